#ifndef FERRY_UBLAS_STATEMENT_HPP
#define FERRY_UBLAS_STATEMENT_HPP

// Runs a uBLAS statement as a host loop, or else as one of ferry's statements. What has no translation is left to
// uBLAS's own loops, on lent host memory.

#include <ferry/expression/assign.hpp>
#include <ferry/ublas/host_loops.hpp>
#include <ferry/ublas/locality.hpp>
#include <ferry/ublas/transpose.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace ferry::detail::ublas {

/// Lends a short statement's containers to the host, if one of them is there.
template <class E>
void prepare_short(const E& e, buffer* target, std::size_t count) {
    if (count > small_statement)
        return;
    if (const operands_of operands(e); operands.largest <= small_statement)
        keep_together([&](const auto& use) {
            use(target, true);
            for (buffer* const owner : operands.owners)
                use(owner, false);
        });
}

/// Calls `store(node)` with the elements of a vector expression.
template <class E, class Store>
[[gnu::noinline]] bool store_vector(const E& e, buffer* target, const Store& store) {
    prepare_short(e, target, e.size());
    to_buffers binder;
    const auto node = translate(e, in_order{&binder});
    if (binder.possible)
        store(node);
    return binder.possible;
}

/// Calls `store(node)` with the elements of a matrix expression, packed by rows or by columns.
template <bool ByRows, class E, class Store>
[[gnu::noinline]] bool store_matrix(const E& e, buffer* target, const Store& store) {
    const std::size_t count = e.size1() * e.size2();
    prepare_short(e, target, count);
    const auto attempt = [&](const auto& where) {
        const auto node = over(element_index(count), translate(e, where));
        if (where.binder->possible)
            store(node);
        return where.binder->possible;
    };
    if constexpr (is_valid<translation_t, E, in_order<to_buffers>>)
        if (to_buffers packed; attempt(in_order{&packed, ByRows}))
            return true;
    to_buffers general;
    return attempt(unpacked<ByRows>(&general, element_index(count), e.size1(), e.size2()));
}

inline void count_ublas_fallback(const buffer& target) {
    count_fallback(target.context(), "a uBLAS statement", "it has a part that only uBLAS can evaluate");
}

/// Lets uBLAS's own code write to a container. No reference outlives that, so neither does a loan that it causes.
template <class Work>
void on_passing_loan(buffer* target, const Work& work) {
    const bool lent = target == nullptr || is_on_host_side(target) || target->size() <= small_work;
    if (!lent)
        count_ublas_fallback(*target);
    work();
    if (!lent)
        target->recall();
}

/// `v op= e`, for a vector or part of one. Returns false if it is left to uBLAS.
template <class Functor, class V, class E>
bool update_vector(V& v, const E& e) {
    using T = typename V::value_type;
    if constexpr (translates<E>()) {
        if (assigned_on_host<Functor>(v, e))
            return true;
        const view target = view_of(v);
        return target.runs_forwards() && store_vector(e, target.owner, [&](const auto& node) {
                   const auto value = functor<Functor>::apply(terminal<T>(target.column()), node);
                   if constexpr (is_container<V>)
                       v.data().vector() = value; // So that a new temporary takes its operands' context.
                   else
                       assign_region<T>(target.column(), value, "a uBLAS assignment");
               });
    }
    return false;
}

/// Stores a value, packed by rows or by columns, in a block of a larger matrix. One kernel does it, unless the value
/// reads that matrix or is in another context.
template <class Functor, class T, bool ByRows, class Node>
void update_block(const view& target, const Node& node, const operand_list& operands) {
    const char* operation = "a uBLAS assignment";
    to_buffers binder;
    const std::size_t count = target.size1 * target.size2;
    const auto where = unpacked<ByRows>(&binder, element_index(count), target.size1, target.size2);
    const auto scatter = [&](const auto& value) {
        sink_step writer(scatter_to<T, false>(target.covered(), true,
                                              where.row * target.step1 + where.column * target.step2,
                                              functor<Functor>::apply(elements_of<T>(target, where), value)));
        pass(&kernel_name_for<decltype(writer)>, {&writer}, operation).run();
    };
    const auto is_beside = [&](const buffer* other) {
        return other != nullptr && other != target.owner && &other->context() == &target.owner->context();
    };
    if (std::all_of(operands.owners.begin(), operands.owners.end(), is_beside))
        return scatter(node);
    using U = value_t<Node>;
    scratch_buffer saved(target.covered().allocator(), count, sizeof(U), operation);
    assign_region<U>(saved.elements(), node, operation);
    scatter(terminal<U>(saved.elements()));
}

/// `m op= e`, for a matrix or part of one. Returns false if it is left to uBLAS.
template <class Functor, class M, class E>
bool update_matrix(M& m, const E& e) {
    using T = typename M::value_type;
    constexpr bool by_rows = is_stored_by_rows<M>();
    if constexpr (translates<E>()) {
        if (assigned_on_host<Functor>(m, e))
            return true;
        if constexpr (is_container<M> && std::is_same_v<Functor, stock::scalar_assign<T&, T>>)
            if (transposed_in_tiles<by_rows>(m.data().vector(), e))
                return true;
        const view target = view_of(m);
        return target.runs_forwards() && store_matrix<by_rows>(e, target.owner, [&](const auto& node) {
                   const auto value = functor<Functor>::apply(terminal<T>(target.covered()), node);
                   if constexpr (is_container<M>)
                       m.data().vector() = value;
                   else if ((by_rows ? target : target.transposed()).is_packed_by_rows())
                       assign_region<T>(target.covered(), value, "a uBLAS assignment");
                   else if (target.covered().count != 0)
                       update_block<Functor, T, by_rows>(target, node, operands_of(e));
               });
    }
    return false;
}

} // namespace ferry::detail::ublas

#endif
