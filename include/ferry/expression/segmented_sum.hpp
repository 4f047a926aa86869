#ifndef FERRY_EXPRESSION_SEGMENTED_SUM_HPP
#define FERRY_EXPRESSION_SEGMENTED_SUM_HPP

#include <ferry/expression/call.hpp>
#include <ferry/expression/gather.hpp>
#include <ferry/expression/operations.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail {

/// What a statement needs to know to share long segments among several work items.
struct segment_layout {
    std::size_t terms = 0;    ///< In all segments together.
    bool interleaved = false; ///< Neighbouring segments lie side by side in memory, and not a segment's own terms.
};

/// Element i is the sum of `term` over [begin[i], end[i]). If it is `Checked`, bounds that run backwards or past the
/// terms give 0 and raise the fault.
template <class Term, class Begin, class End, bool Checked>
struct segment_sum : expression<segment_sum<Term, Begin, End, Checked>, value_t<Term>> {
    using result = value_t<Term>;
    static constexpr bool on_device = Term::on_device && Begin::on_device && End::on_device && are_numbers<result>;

    /// Terms are added in blocks of this many, which keeps long floating-point sums accurate.
    static constexpr std::size_t block = 1024;

    segment_sum(Term summed, Begin first, End last, std::size_t segments, segment_layout hint = {})
        : term(std::move(summed)), begin(std::move(first)), end(std::move(last)), count(segments), layout(hint) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        index_space bounds{false};
        begin.visit(visitor, bounds);
        end.visit(visitor, bounds);
        index_space terms{false};
        term.visit(visitor, terms);
        space.match(count, visitor);
        if constexpr (Checked) {
            limit.value = layout.terms = terms.size;
            limit.visit(visitor, space);
            visitor.check(fault, "segmented_sum", terms.size);
        }
        if (space.elementwise)
            visitor.segments(layout);
    }

    template <bool Dense>
    result at(const position& where) const {
        const std::uint64_t last = end.template at<Dense>(where);
        position inner = where.at(begin.template at<Dense>(where));
        inner.segment = where.index;
        if (Checked && (inner.index > last || last > limit.value)) {
            fault.raise();
            return {};
        }
        result total{};
        while (inner.index < last) {
            result part{};
            for (const std::size_t stop = std::min<std::size_t>(last, inner.index + block); inner.index < stop;
                 ++inner.index)
                part += term.template at<Dense>(inner);
            total += part;
        }
        return total;
    }

    /// At a statement's top level on a GPU, `lanes` items share each segment and then add their parts together.
    symbol emit(generator& out, const cursor& where) const {
        const kernel_type& type = kernel_type_of<result>;
        const bool together = where.in_registers && out.may_cooperate;
        const std::string name = out.fresh_name();
        const auto add = [&](const std::string& to, const symbol& value) {
            out.line(to, " = ", out.apply(operations::plus::spelled, type, type, {{to, &type}, value}).name, ';');
        };
        const std::string source =
            fill_in(skeleton, {{"share", together ? group_skeleton : ""},
                               {"type", out.type_name(type)},
                               {"guard", together ? "row < left" : "1"},
                               {"lane", together ? "lane" : "0"},
                               {"lanes", together ? "lanes" : "1"},
                               {"block", text(block)},
                               {"bounds", out.capture([&] {
                                    const cursor here = where.at(where.index);
                                    const std::string first = begin.emit(out, here).name;
                                    out.line("u64 @sum@_at = ", first, ", @sum@_end = ", end.emit(out, here).name, ';');
                                    if (Checked)
                                        out.line("if (@sum@_at > @sum@_end || @sum@_end > ", limit.emit(out, here).name,
                                                 ") { ", fault_flag::raise_in_kernel, " @sum@_at = @sum@_end = 0; }");
                                })},
                               {"add term", out.capture([&] {
                                    cursor inner = where.at(name + "_j");
                                    inner.segment = where.index;
                                    add(name + "_part", term.emit(out, inner));
                                })},
                               {"add part", out.capture([&] {
                                    add(name, {name + "_part", &type});
                                })},
                               {"add lane", out.capture([&] {
                                    add(name, {name + "_lanes[ITEM + reach * lane_step]", &type});
                                })},
                               {"sum", name}});
        (together ? out.cooperative : out.body) += source;
        if (together)
            out.shared += text("    SHARED ", out.type_name(type), ' ', name, "_lanes[GROUP_SIZE];\n");
        return {name, &type};
    }

    Term term;
    Begin begin;
    End end;
    std::size_t count;
    segment_layout layout;
    scalar<std::uint64_t> limit{0};
    fault_flag fault;

private:
    static constexpr const char* skeleton = R"(
        @type@ @sum@ = {0};
        if (@guard@) {
@bounds@
            for (@sum@_at += @lane@; @sum@_at < @sum@_end; @sum@_at += @block@ * @lanes@) {
                const u32 @sum@_steps = (u32)(min(@sum@_end - @sum@_at, (u64)(@block@ * @lanes@)) - 1) / @lanes@ + 1;
                @type@ @sum@_part = {0};
                UNROLL_FOUR
                for (u32 @sum@_k = 0; @sum@_k < @sum@_steps; ++@sum@_k) {
                    const u64 @sum@_j = @sum@_at + (u64)@sum@_k * @lanes@;
@add term@
                }
@add part@
            }
        }
@share@)";

    static constexpr const char* group_skeleton = R"(
        for (u32 reach = lanes / 2; reach > 0; reach /= 2) {
            @sum@_lanes[ITEM] = @sum@;
            BARRIER();
            if (lane < reach) {
@add lane@
            }
            BARRIER();
        }
)";
};

template <bool Checked, class Term, class Begin, class End>
auto sum_segments(Term&& term, Begin&& begin, End&& end, std::size_t segments, segment_layout layout = {}) {
    using value = value_t<node_t<Term>>;
    auto terms = converted<decltype(std::declval<value>() + std::declval<value>())>(std::forward<Term>(term));
    auto first = converted<std::uint64_t>(std::forward<Begin>(begin));
    auto last = converted<std::uint64_t>(std::forward<End>(end));
    return segment_sum<decltype(terms), decltype(first), decltype(last), Checked>(std::move(terms), std::move(first),
                                                                                  std::move(last), segments, layout);
}

} // namespace detail

/// Element i is the sum of `terms` over [offsets[i], offsets[i + 1]), so there is one element fewer than `offsets` has.
/// With `gather`, it is a sparse matrix times a vector. Offsets that fall, or pass the terms, throw
/// `std::out_of_range`.
template <class Terms, class Offsets,
          class = std::enable_if_t<detail::is_operand<Terms> && detail::is_device_range<Offsets>>>
auto segmented_sum(Terms&& terms, Offsets&& offsets) {
    static_assert(std::is_integral_v<detail::value_t<Offsets>>, "segmented_sum's offsets must be integers");
    auto begins = detail::as_node(std::forward<Offsets>(offsets));
    auto ends = begins;
    const detail::region all = begins.source.elements;
    const std::size_t count = std::max<std::size_t>(all.count, 1) - 1;
    begins.source.elements = all.part(0, count);
    ends.source.elements = all.part(all.count - count, count);
    return detail::sum_segments<true>(std::forward<Terms>(terms), std::move(begins), std::move(ends), count);
}

} // namespace ferry

#endif
