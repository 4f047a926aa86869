#ifndef FERRY_UBLAS_PRODUCTS_HPP
#define FERRY_UBLAS_PRODUCTS_HPP

// Matrix-vector products are segmented sums. A matrix-matrix product is computed ahead, into a temporary.

#include <ferry/core/blas.hpp>
#include <ferry/cuda/blas.hpp>
#include <ferry/expression/assign.hpp>
#include <ferry/expression/segmented_sum.hpp>
#include <ferry/host/blas.hpp>
#include <ferry/opencl/blas.hpp>
#include <ferry/ublas/translate.hpp>

#include <boost/mp11/algorithm.hpp>
#include <boost/numeric/ublas/matrix_sparse.hpp>

#include <climits>
#include <memory>

namespace ferry::detail::ublas {

template <class T, class L, std::size_t Base, class Indices, class Values>
inline constexpr bool has_ferry_storage<stock::compressed_matrix<T, L, Base, Indices, Values>> =
    has_ferry_storage<Values>;

template <class E>
inline constexpr bool has_product = false;
template <class E>
inline constexpr bool has_product<const E> = has_product<E>;
template <template <class...> class Template, class... Args>
inline constexpr bool has_product<Template<Args...>> = (has_product<Args> || ...);
template <class E1, class E2, class F>
inline constexpr bool has_product<stock::matrix_matrix_binary<E1, E2, F>> = true;

template <class M>
inline constexpr bool runs_by_columns = std::is_same_v<typename M::orientation_category, stock::column_major_tag>;

/// A dense matrix, or its transpose, times a vector.
template <class T, bool Transposed, class M, class V, std::enable_if_t<translates<M>() && translates<V>(), int> = 0>
auto times_vector(const M& m, const V& v, findings* found) {
    const std::size_t rows = Transposed ? m.size2() : m.size1();
    const std::size_t columns = same_size(Transposed ? m.size1() : m.size2(), v.size());
    const auto indices = at(found, segment_index(), element_index());
    const auto entry = [&] {
        if constexpr (Transposed)
            return translate(m, indices.transposed());
        else
            return translate(m, indices);
    }();
    return converted<T>(sum_segments<false>(converted<T>(entry * translate(v, in_order{found})), std::size_t{0},
                                            columns, rows, {rows * columns, runs_by_columns<M> != Transposed}));
}

/// One of a compressed matrix's arrays. One in ordinary memory is copied beside the vector for each product, since
/// nothing tells when it changes.
template <class T, class Storage, bool B>
terminal<T> array_beside(const lent_array<T, Storage, B>& array, std::size_t count, const any_allocator*) {
    return terminal<T>(view::of(array).column().part(0, count));
}

template <class Array>
auto array_beside(const Array& array, std::size_t count, const any_allocator* source) {
    using T = typename Array::value_type;
    const T* const first = count != 0 ? &array[0] : nullptr;
    if (source == nullptr || state_of(*source).is_host())
        return terminal<T>(region::of_host(first, count));
    return as_node(device_vector<T>(first, first + count, *source));
}

/// A compressed matrix whose segments are the result's elements, times a vector.
template <class T, bool Transposed, class U, class L, class Indices, class Values, class V,
          std::enable_if_t<runs_by_columns<L> == Transposed && are_numbers<U> && translates<V>(), int> = 0>
auto times_vector(const stock::matrix_reference<const stock::compressed_matrix<U, L, 0, Indices, Values>>& closure,
                  const V& v, findings* found) {
    const auto& m = closure.expression();
    const std::size_t rows = Transposed ? m.size2() : m.size1();
    same_size(Transposed ? m.size1() : m.size2(), v.size());
    auto x = translate(v, in_order{found});
    const any_allocator* source = found->possible ? survey(x, "prod").source() : nullptr;
    const auto starts = array_beside(m.index1_data(), m.filled1(), source);
    const auto terms = array_beside(m.value_data(), m.filled2(), source) *
                       look_up<false>(x, array_beside(m.index2_data(), m.filled2(), source));
    // The starts end at the last row that has entries.
    const auto start = [&](std::size_t ahead) {
        return look_up<false>(starts, ferry::min(indices() + ahead, m.filled1() - 1));
    };
    return converted<T>(sum_segments<false>(converted<T>(terms), start(0), start(1), rows, {m.filled2(), false}));
}

template <class E1, class E2, class T>
struct translator<stock::matrix_vector_binary1<E1, E2, stock::matrix_vector_prod1<E1, E2, T>>> {
    template <class E>
    static auto apply(const E& e, const in_order& where)
        -> decltype(times_vector<T, false>(e.expression1(), e.expression2(), where.found)) {
        return times_vector<T, false>(e.expression1(), e.expression2(), where.found);
    }
};

template <class E1, class E2, class T>
struct translator<stock::matrix_vector_binary2<E1, E2, stock::matrix_vector_prod2<E1, E2, T>>> {
    template <class E>
    static auto apply(const E& e, const in_order& where)
        -> decltype(times_vector<T, true>(e.expression2(), e.expression1(), where.found)) {
        return times_vector<T, true>(e.expression2(), e.expression1(), where.found);
    }
};

/// A matrix in device memory: a view of the user's, or a temporary that is packed by rows.
template <class T>
struct stored_matrix {
    view elements;
    std::shared_ptr<device_vector<T>> kept;

    stored_matrix(const view& given) : elements(given) {}
    stored_matrix(std::size_t rows, std::size_t columns, const any_allocator& source)
        : kept(std::make_shared<device_vector<T>>(rows * columns, no_init, source)) {
        elements = {region_of(*kept).owner, sizeof(T), 0, rows, columns, columns, 1};
    }

    /// As a BLAS wants it: with one of its steps 1.
    template <class E>
    static stored_matrix of(const E& e, const any_allocator& source, findings* found) {
        if constexpr (is_view<E> && std::is_same_v<typename E::value_type, T>)
            if (const view given = view_of(e); given.has_contiguous_rows() || given.transposed().has_contiguous_rows())
                return given;
        stored_matrix copy(e.size1(), e.size2(), source);
        assign_region<T>(copy.elements.covered(),
                         translate(e, unpacked<true>(found, element_index(), e.size1(), e.size2())), "prod");
        return copy;
    }

    contract::matrix_product::factor open() const {
        const bool by_rows = elements.has_contiguous_rows();
        return {elements.covered().open(use::read, side::device, "prod").at, by_rows ? elements.step1 : elements.step2,
                !by_rows};
    }
};

/// Multiplies with the BLAS of the result's domain, or returns false if there is none or it would not pay.
template <class T, class A, class B>
bool multiply_by_blas(const stored_matrix<T>& result, const A& a, const B& b, findings* found) {
    constexpr std::size_t least_multiplications = 32 * kib;
    const region target = result.elements.covered();
    const std::size_t largest = std::max({a.size1(), a.size2(), b.size2()});
    bool done = false;
    using storages = boost::mp11::mp_list<host_storage, opencl_storage, cuda_storage>;
    boost::mp11::mp_for_each<storages>([&](auto storage) {
        using Storage = decltype(storage);
        if constexpr (blas<Storage>::value && is_blas_type<T>) {
            if (!belongs_to<Storage>(target.context()) || target.count * a.size2() < least_multiplications ||
                largest > INT_MAX)
                return;
            const auto left = stored_matrix<T>::of(a, target.allocator(), found);
            const auto right = stored_matrix<T>::of(b, target.allocator(), found);
            const contract::matrix_product job{a.size1(),    b.size2(),
                                               a.size2(),    left.open(),
                                               right.open(), target.open(use::overwrite, side::device, "prod").at};
            if (job.a.leading > INT_MAX || job.b.leading > INT_MAX)
                return;
            blas<Storage>::template multiply<T>(target.context().queue(), job);
            target.context().kernels_launched.fetch_add(1, std::memory_order_relaxed);
            left.elements.covered().close(use::read, side::device, true, "prod");
            right.elements.covered().close(use::read, side::device, true, "prod");
            target.close(use::overwrite, side::device, true, "prod");
            done = true;
        }
    });
    return done;
}

template <class E1, class E2, class T>
struct translator<
    stock::matrix_matrix_binary<E1, E2, stock::matrix_matrix_prod<E1, E2, T>>,
    std::enable_if_t<translates<E1>() && translates<E2>() && (has_ferry_storage<E1> || has_ferry_storage<E2>)>> {
    template <class E, class Row, class Column>
    static auto apply(const E& e, const at_indices<Row, Column>& where) {
        const auto& a = e.expression1();
        const auto& b = e.expression2();
        const std::size_t depth = same_size(a.size2(), b.size1());
        const std::size_t count = a.size1() * b.size2();
        const auto outer = unpacked<true>(where.found, segment_index(), a.size1(), b.size2());
        const auto terms = translate(a, at(where.found, outer.row, element_index())) *
                           translate(b, at(where.found, element_index(), outer.column));
        auto product =
            converted<T>(sum_segments<false>(converted<T>(terms), std::size_t{0}, depth, count, {count * depth, true}));
        const any_allocator* source = where.found->possible ? survey(product, "prod").source() : nullptr;
        where.found->possible &= source != nullptr;
        if (!where.found->possible)
            return elements_of<T>(view{}, where);
        const stored_matrix<T> result(a.size1(), b.size2(), *source);
        if (count != 0 && !multiply_by_blas(result, a, b, where.found))
            assign_region<T>(result.elements.covered(), product, "prod");
        return elements_of<T>(result.elements, where, result.kept);
    }
};

} // namespace ferry::detail::ublas

#endif
