#ifndef FERRY_UBLAS_STATEMENT_HPP
#define FERRY_UBLAS_STATEMENT_HPP

// Runs a uBLAS statement as one of ferry's, where that is possible and pays. Otherwise uBLAS's own loops run it on lent
// host memory.

#include <ferry/expression/assign.hpp>
#include <ferry/expression/placement.hpp>
#include <ferry/ublas/products.hpp>
#include <ferry/ublas/translate.hpp>

#include <cstddef>
#include <type_traits>

namespace ferry::detail::ublas {

/// Up to this many elements, uBLAS's loop is done before a translation would be.
inline constexpr std::size_t tiny_statement = 16;

inline bool is_on_host_side(const buffer* memory) {
    return memory != nullptr && (memory->on_host() || memory->has_open_loan(false));
}

/// Keeps short statements on the host once one of their operands is there.
class locality {
public:
    template <class Node>
    locality(Node& node, const buffer* target)
        : host_side_(is_on_host_side(target)), lendable_(target == nullptr || target->caches()) {
        index_space space;
        node.visit(*this, space);
        if (space.size != index_space::unsized)
            work_ = std::max(work_, space.size);
    }

    bool is_short_on_host() const { return host_side_ && lendable_ && work_ <= small_statement; }
    /// Whether it is one dense loop, the only kind of short statement that ferry runs faster than uBLAS.
    bool is_plain() const { return plain_; }

    /// Lends every operand, so that the next such statement finds them ready.
    template <class Node>
    void lend_all(Node& node) {
        if (all_lent_)
            return;
        lending_ = true;
        index_space space;
        node.visit(*this, space);
    }

    // The visitor.

    static const char* operation() { return "a uBLAS statement"; }
    static const char* device_name() { return "its device"; }
    static unsigned constant(const void*, const kernel_type&) { return 0; }
    void check(fault_flag&, const char*, std::size_t) { plain_ = false; }
    void segments(segment_layout) { plain_ = false; }

    void read(const binding& source, const kernel_type&, bool elementwise) {
        buffer* const owner = source.elements.owner;
        const bool there = is_on_host_side(owner);
        if (lending_ && owner != nullptr && !there)
            owner->lend_open_ended(false, "a short uBLAS statement");
        host_side_ |= there;
        all_lent_ &= there;
        lendable_ &= there || owner == nullptr || (owner->caches() && owner->size() <= small_work);
        plain_ &= elementwise && source.elements.dense();
        work_ = std::max(work_, source.elements.count);
    }

private:
    bool host_side_;
    bool lendable_;
    bool all_lent_ = true;
    bool plain_ = true;
    bool lending_ = false;
    std::size_t work_ = 0;
};

/// Calls `run(node)` and returns true, unless the statement is better left to uBLAS.
template <class Node, class Run>
bool run_if_worthwhile(Node node, const findings& found, buffer* target, std::size_t count, const Run& run) {
    if (!found.possible)
        return false;
    if (locality where(node, target); count <= small_statement && where.is_short_on_host()) {
        if (!where.is_plain())
            return false;
        where.lend_all(node);
        if (target != nullptr && !target->on_host() && target->size() <= small_work)
            target->lend_open_ended(true, "a short uBLAS statement");
    }
    run(node);
    return true;
}

/// Calls `store(node)` with the elements of a vector expression.
template <class E, class Store>
bool store_vector(const E& e, buffer* target, const Store& store) {
    if constexpr (translates<E>()) {
        const std::size_t count = e.size();
        findings found;
        return (count > tiny_statement || !is_on_host_side(target)) &&
               run_if_worthwhile(translate(e, in_order{&found}), found, target, count, store);
    }
    return false;
}

/// Calls `store(node)` with the elements of a matrix expression, packed by rows or by columns.
template <bool ByRows, class E, class Store>
bool store_matrix(const E& e, buffer* target, const Store& store) {
    if constexpr (translates<E>()) {
        const std::size_t count = e.size1() * e.size2();
        const auto attempt = [&](const auto& where) {
            return run_if_worthwhile(over(element_index(count), translate(e, where)), *where.found, target, count,
                                     store);
        };
        if (count <= tiny_statement && is_on_host_side(target))
            return false;
        if constexpr (is_valid<translation_t, E, in_order>)
            if (findings packed; attempt(in_order{&packed, ByRows}))
                return true;
        // The host would spend longer dividing indices than uBLAS spends on the whole statement, unless it has a
        // product.
        findings general;
        return (has_product<E> || target == nullptr || !target->on_host()) &&
               attempt(unpacked<ByRows>(&general, element_index(count), e.size1(), e.size2()));
    }
    return false;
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

/// `v op= e`, for a vector or part of one.
template <class Functor, class V, class E>
bool update_vector(V& v, const E& e) {
    using T = typename V::value_type;
    const view target = view_of(v);
    return target.runs_forwards() && store_vector(e, target.owner, [&](const auto& node) {
               const auto value = functor<Functor>::apply(terminal<T>(target.column()), node);
               if constexpr (is_container<V>)
                   v.data().vector() = value; // So that a new temporary takes its operands' context.
               else
                   assign_region<T>(target.column(), value, "a uBLAS assignment");
           });
}

/// `m op= e`, for a matrix or part of one.
template <class Functor, class M, class E>
bool update_matrix(M& m, const E& e) {
    using T = typename M::value_type;
    constexpr bool by_rows = !runs_by_columns<M>;
    const char* operation = "a uBLAS assignment";
    const view target = view_of(m);
    const bool packed = (by_rows ? target : target.transposed()).is_packed_by_rows();
    if (!target.runs_forwards() || (!packed && is_on_host_side(target.owner) && !has_product<E>))
        return false;
    return store_matrix<by_rows>(e, target.owner, [&](const auto& node) {
        if constexpr (is_container<M>) {
            m.data().vector() = functor<Functor>::apply(terminal<T>(target.covered()), node);
        } else if (packed) {
            assign_region<T>(target.covered(), functor<Functor>::apply(terminal<T>(target.covered()), node), operation);
        } else {
            // A block of a larger matrix is computed whole, and then put in its place.
            findings found;
            const std::size_t count = target.size1 * target.size2;
            const auto where = unpacked<by_rows>(&found, element_index(count), target.size1, target.size2);
            scratch_buffer result(target.covered().allocator(), count, sizeof(T), operation);
            assign_region<T>(result.elements(), functor<Functor>::apply(elements_of<T>(target, where), node),
                             operation);
            sink_step writer(scatter_to<T, false>(target.covered(), true,
                                                  where.row * target.step1 + where.column * target.step2,
                                                  terminal<T>(result.elements())));
            pass(&kernel_name_for<decltype(writer)>, {&writer}, operation).run();
        }
    });
}

} // namespace ferry::detail::ublas

#endif
