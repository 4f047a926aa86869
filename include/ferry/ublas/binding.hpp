#ifndef FERRY_UBLAS_BINDING_HPP
#define FERRY_UBLAS_BINDING_HPP

// The two ways in which a translation binds a statement's operands. A binder makes the leaves and the sums, and notes
// what it finds.

#include <ferry/core/small_vector.hpp>
#include <ferry/expression/segmented_sum.hpp>
#include <ferry/ublas/view.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace ferry::detail::ublas {

/// For one of ferry's statements, which runs wherever its operands are.
struct to_buffers {
    /// `part` is what the leaf reads of the view.
    template <class T>
    terminal<T> leaf(const view&, const region& part) {
        return terminal<T>(part);
    }

    template <class T, class Term, class Begin, class End>
    auto sums(const Term& term, const Begin& begin, const End& end, std::size_t count, segment_layout layout) {
        return converted<T>(sum_segments<false>(converted<T>(term), begin, end, count, layout));
    }

    bool possible = true; ///< False for a slice that runs backwards, or a matrix in another layout than `in_order`'s.
};

/// Elements in host memory. It can only be evaluated: no statement visits it.
template <class T>
struct pointer_leaf : expression<pointer_leaf<T>, T> {
    static constexpr bool on_device = false;

    pointer_leaf(const T* start, std::size_t distance) : first(start), step(distance) {}

    template <bool Dense>
    T at(const position& where) const {
        return first[where.index * step];
    }

    const T* first;
    std::size_t step;
};

/// Element (row, column) of a matrix in host memory. A lookup would do, but is too large to stay in registers.
template <class T, class Row, class Column>
struct pointer_grid : expression<pointer_grid<T, Row, Column>, T> {
    static constexpr bool on_device = false;

    pointer_grid(const T* start, const view& shape, Row which_row, Column which_column)
        : first(start), step1(shape.step1), step2(shape.step2), row(which_row), column(which_column) {}

    template <bool Dense>
    T at(const position& where) const {
        return first[row.template at<Dense>(where) * step1 + column.template at<Dense>(where) * step2];
    }

    const T* first;
    std::size_t step1;
    std::size_t step2;
    Row row;
    Column column;
};

/// A `segment_sum` that is too short to need blocks.
template <class T, class Term, class Begin, class End>
struct short_sum : expression<short_sum<T, Term, Begin, End>, T> {
    static constexpr bool on_device = false;

    short_sum(Term summed, Begin first, End last) : term(summed), begin(first), end(last) {}

    template <bool Dense>
    T at(const position& where) const {
        position inner = where.at(begin.template at<Dense>(where));
        inner.segment = where.index;
        T total{};
        for (const std::size_t last = end.template at<Dense>(where); inner.index < last; ++inner.index)
            total = static_cast<T>(total + static_cast<T>(term.template at<Dense>(inner)));
        return total;
    }

    Term term;
    Begin begin;
    End end;
};

/// The buffers that a statement reads, and the most elements that it reads of one.
struct operand_list {
    small_vector<buffer*, 16> owners;
    std::size_t largest = 0;
};

/// For operands that are all on the host already. The tree holds only pointers and numbers, so it compiles to the loop
/// that one would write by hand, with none of a statement's fixed costs.
struct to_pointers {
    template <class T>
    pointer_leaf<T> leaf(const view& whole, const region& part) {
        const std::byte* const memory = whole.on_host(false);
        if (listed != nullptr) {
            listed->owners.push_back(whole.owner);
            listed->largest = std::max(listed->largest, part.count);
        }
        possible &= memory != nullptr;
        reads_target |= whole.owner == target.owner;
        out_of_step |= whole.owner == target.owner && !whole.starts_and_steps_as(target);
        return {reinterpret_cast<const T*>(memory + (memory != nullptr ? part.offset : 0)), part.stride / sizeof(T)};
    }

    template <class T, class Term, class Begin, class End>
    auto sums(const Term& term, const Begin& begin, const End& end, std::size_t, segment_layout layout) {
        work += layout.terms;
        return short_sum<T, Term, node_t<const Begin&>, node_t<const End&>>(term, as_node(begin), as_node(end));
    }

    view target{};
    operand_list* listed = nullptr;
    bool possible = true; ///< Also false for an operand that is not on the host.
    bool reads_target = false;
    bool out_of_step = false; ///< It reads the target's memory through another view.
    std::size_t work = 0;     ///< Of its products.
};

template <class Binder>
inline constexpr bool binds_pointers = std::is_same_v<Binder, to_pointers>;

} // namespace ferry::detail::ublas

#endif
