#ifndef FERRY_UBLAS_VECTOR_PRODUCTS_HPP
#define FERRY_UBLAS_VECTOR_PRODUCTS_HPP

// Matrix-vector products are segmented sums.

#include <ferry/expression/survey.hpp>
#include <ferry/ublas/translate.hpp>

#include <boost/numeric/ublas/matrix_sparse.hpp>

namespace ferry::detail::ublas {

/// A dense matrix, or its transpose, times a vector.
template <class T, bool Transposed, class M, class V, class Binder,
          std::enable_if_t<translates<M>() && translates<V>(), int> = 0>
auto times_vector(const M& m, const V& v, Binder* binder) {
    const std::size_t rows = Transposed ? m.size2() : m.size1();
    const std::size_t columns = same_size(Transposed ? m.size1() : m.size2(), v.size());
    const auto indices = at(binder, segment_index(), element_index());
    const auto entry = [&] {
        if constexpr (Transposed)
            return translate(m, indices.transposed());
        else
            return translate(m, indices);
    }();
    return binder->template sums<T>(entry * translate(v, in_order{binder}), std::size_t{0}, columns, rows,
                                    {rows * columns, runs_by_columns<M> != Transposed});
}

/// One of a compressed matrix's arrays. One in ordinary memory is copied beside the vector for each product, since
/// nothing tells when it changes.
template <class T, class Storage, bool B, class Binder, class Vector>
auto array_beside(const lent_array<T, Storage, B>& array, std::size_t count, Binder* binder, Vector&) {
    const view elements = view::of(array.vector());
    return binder->template leaf<T>(elements, elements.column().part(0, count));
}

template <class Array, class Binder, class Vector>
auto array_beside(const Array& array, std::size_t count, [[maybe_unused]] Binder* binder, [[maybe_unused]] Vector& x) {
    using T = typename Array::value_type;
    const T* const first = count != 0 ? &array[0] : nullptr;
    if constexpr (binds_pointers<Binder>) {
        return pointer_leaf<T>(first, 1);
    } else {
        const any_allocator* source = binder->possible ? survey(x, "prod").source() : nullptr;
        if (source == nullptr || state_of(*source).is_host())
            return terminal<T>(region::of_host(first, count));
        return as_node(device_vector<T>(first, first + count, *source));
    }
}

/// A compressed matrix whose segments are the result's elements, times a vector.
template <class T, bool Transposed, class U, class L, class Indices, class Values, class V, class Binder,
          std::enable_if_t<runs_by_columns<L> == Transposed && are_numbers<U> && translates<V>(), int> = 0>
auto times_vector(const stock::matrix_reference<const stock::compressed_matrix<U, L, 0, Indices, Values>>& closure,
                  const V& v, Binder* binder) {
    const auto& m = closure.expression();
    const std::size_t rows = Transposed ? m.size2() : m.size1();
    same_size(Transposed ? m.size1() : m.size2(), v.size());
    auto x = translate(v, in_order{binder});
    const auto starts = array_beside(m.index1_data(), m.filled1(), binder, x);
    const auto terms = array_beside(m.value_data(), m.filled2(), binder, x) *
                       look_up<false>(x, array_beside(m.index2_data(), m.filled2(), binder, x));
    // The starts end at the last row that has entries.
    const auto start = [&](std::size_t ahead) {
        return look_up<false>(starts, ferry::min(indices() + ahead, m.filled1() - 1));
    };
    return binder->template sums<T>(terms, start(0), start(1), rows, {m.filled2(), false});
}

template <class E1, class E2, class T>
struct translator<stock::matrix_vector_binary1<E1, E2, stock::matrix_vector_prod1<E1, E2, T>>> {
    template <class E, class Binder>
    static auto apply(const E& e, const in_order<Binder>& where)
        -> decltype(times_vector<T, false>(e.expression1(), e.expression2(), where.binder)) {
        return times_vector<T, false>(e.expression1(), e.expression2(), where.binder);
    }
};

template <class E1, class E2, class T>
struct translator<stock::matrix_vector_binary2<E1, E2, stock::matrix_vector_prod2<E1, E2, T>>> {
    template <class E, class Binder>
    static auto apply(const E& e, const in_order<Binder>& where)
        -> decltype(times_vector<T, true>(e.expression2(), e.expression1(), where.binder)) {
        return times_vector<T, true>(e.expression2(), e.expression1(), where.binder);
    }
};

} // namespace ferry::detail::ublas

#endif
