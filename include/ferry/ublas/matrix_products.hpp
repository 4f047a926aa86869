#ifndef FERRY_UBLAS_MATRIX_PRODUCTS_HPP
#define FERRY_UBLAS_MATRIX_PRODUCTS_HPP

// A matrix-matrix product is computed ahead of its statement, into a temporary, by a BLAS where there is one.

#include <ferry/core/blas.hpp>
#include <ferry/cuda/blas.hpp>
#include <ferry/expression/assign.hpp>
#include <ferry/host/blas.hpp>
#include <ferry/opencl/blas.hpp>
#include <ferry/ublas/translate.hpp>

#include <boost/mp11/algorithm.hpp>

#include <climits>
#include <memory>

namespace ferry::detail::ublas {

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
    static stored_matrix of(const E& e, const any_allocator& source, to_buffers* binder) {
        if constexpr (is_view<E> && std::is_same_v<typename E::value_type, T>)
            if (const view given = view_of(e); given.has_contiguous_rows() || given.transposed().has_contiguous_rows())
                return given;
        stored_matrix copy(e.size1(), e.size2(), source);
        assign_region<T>(copy.elements.covered(),
                         translate(e, unpacked<true>(binder, element_index(), e.size1(), e.size2())), "prod");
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
bool multiply_by_blas(const stored_matrix<T>& result, const A& a, const B& b, to_buffers* binder) {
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
            const auto left = stored_matrix<T>::of(a, target.allocator(), binder);
            const auto right = stored_matrix<T>::of(b, target.allocator(), binder);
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

template <class Node>
inline constexpr bool is_placeholder = false;
template <class T, int Number>
inline constexpr bool is_placeholder<placeholder<T, Number>> = true;

template <class E1, class E2, class T>
struct translator<
    stock::matrix_matrix_binary<E1, E2, stock::matrix_matrix_prod<E1, E2, T>>,
    std::enable_if_t<translates<E1>() && translates<E2>() && (has_ferry_storage<E1> || has_ferry_storage<E2>)>> {
    /// In a host loop, each element is summed where it is wanted. That needs indices which the sum leaves alone.
    template <class E, class Row, class Column>
    static auto apply(const E& e, const at_indices<to_pointers, Row, Column>& where) {
        const auto& a = e.expression1();
        const auto& b = e.expression2();
        const std::size_t depth = same_size(a.size2(), b.size1());
        where.binder->possible &= is_placeholder<Row> && is_placeholder<Column>;
        return sums(a, b, where, a.size1() * b.size2(), depth);
    }

    template <class E, class Row, class Column>
    static auto apply(const E& e, const at_indices<to_buffers, Row, Column>& where) {
        const auto& a = e.expression1();
        const auto& b = e.expression2();
        const std::size_t depth = same_size(a.size2(), b.size1());
        const std::size_t count = a.size1() * b.size2();
        auto product = sums(a, b, unpacked<true>(where.binder, segment_index(), a.size1(), b.size2()), count, depth);
        const any_allocator* source = where.binder->possible ? survey(product, "prod").source() : nullptr;
        where.binder->possible &= source != nullptr;
        if (!where.binder->possible)
            return elements_of<T>(view{}, where);
        const stored_matrix<T> result(a.size1(), b.size2(), *source);
        if (count != 0 && !multiply_by_blas(result, a, b, where.binder))
            assign_region<T>(result.elements.covered(), product, "prod");
        auto node = elements_of<T>(result.elements, where);
        node.source.kept = result.kept;
        return node;
    }

private:
    template <class A, class B, class Outer>
    static auto sums(const A& a, const B& b, const Outer& outer, std::size_t count, std::size_t depth) {
        const auto terms = translate(a, at(outer.binder, outer.row, element_index())) *
                           translate(b, at(outer.binder, element_index(), outer.column));
        return outer.binder->template sums<T>(terms, std::size_t{0}, depth, count, {count * depth, true});
    }
};

} // namespace ferry::detail::ublas

#endif
