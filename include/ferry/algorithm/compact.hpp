#ifndef FERRY_ALGORITHM_COMPACT_HPP
#define FERRY_ALGORITHM_COMPACT_HPP

// The algorithms that move chosen elements together. A scan of the choices gives each its new place.

#include <ferry/algorithm/predecessors.hpp>
#include <ferry/algorithm/reduce.hpp>
#include <ferry/algorithm/scan_pass.hpp>
#include <ferry/algorithm/staged_output.hpp>

#include <cstdint>
#include <functional>
#include <utility>

namespace ferry {
namespace detail {

/// An output for up to one element per input. One that may be too short is checked before anything is written.
template <class In, class Out, class Test>
auto room_for(const sequence<In>& input, Out&& out, const Test& kept, const char* operation) {
    const bool ample = rest_of(out).size() >= input.size();
    return output_of(out, ample ? input.size() : count_where(input, kept, operation), operation);
}

/// Stores each chosen element after those chosen before it and, if it `Partitions`, the others likewise in `rest` from
/// `front` on. A kernel first collects a tile's in the group's memory: on a GPU so that neighbouring items write
/// neighbouring elements, and on a CPU so that it need not branch.
template <class Count, class T, class From, bool Partitions>
struct packing_store {
    using element = decltype(converted<T>(std::declval<terminal<From>>()));
    static constexpr bool on_device = element::on_device;
    static constexpr bool is_small_copy = std::is_same_v<T, From> && sizeof(T) <= 16;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        value.visit(visitor, space);
        front.visit(visitor, space);
        visitor.write(target, kernel_type_of<T>, false);
        visitor.write(rest, kernel_type_of<T>, false);
    }
    template <bool Dense>
    void run(const position& where) const {
        const std::size_t before = exclusive_prefix<Count>().template at<Dense>(where);
        const bool chosen = inclusive_prefix<Count>().template at<Dense>(where) != before;
        T* place = target.address<T, Dense>(before);
        alignas(T) std::byte discarded[sizeof(T)];
        if constexpr (Partitions) // The limit guards against a callable that does not give the same answer twice.
            place =
                blend(chosen, place,
                      rest.address<T, Dense>(std::min(front.value + where.index - before, rest.elements.count - 1)));
        else if constexpr (is_small_copy) // A store that goes nowhere costs less than a mispredicted branch.
            place = blend(chosen, place, reinterpret_cast<T*>(discarded));
        if (Partitions || is_small_copy || chosen)
            ::new (static_cast<void*>(place)) T(value.template at<Dense>(where));
    }
    void emit(generator& out, const cursor& where) const {
        const auto written = [&](const char* source) {
            return fill_in(source, {{"at", generator::element(target.slot, where.at("place"))},
                                    {"rest", generator::element(rest.slot, where.at("place"))},
                                    {"T", out.type_name(kernel_type_of<T>)},
                                    {"front", front.emit(out, where).name},
                                    {"partitions", Partitions ? "1" : "0"}});
        };
        const std::string stored = value.emit(out, where).name;
        out.line(written(is_small_copy ? collect_source : store_source), stored, "; }");
        if (is_small_copy) {
            out.shared += written("    SHARED @T@ kept[TILE];\n");
            out.cooperative += written(deliver_source);
        }
    }

    binding target;
    binding rest;
    element value;
    scalar<std::size_t> front;

private:
    static constexpr const char* store_source = R"(if (@partitions@ || inclusive != exclusive) {
            const u64 place = inclusive != exclusive ? exclusive : @front@ + i - exclusive;
            *(!@partitions@ || inclusive != exclusive ? &@at@ : &@rest@) = )";
    static constexpr const char* collect_source = R"(if (@partitions@ || !WIDE || inclusive != exclusive) {
            const u32 rank = (u32)(exclusive - carry); // Those that are not chosen go from the end down.
            kept[!@partitions@ || inclusive != exclusive ? rank : TILE - 1 - ((u32)(i - base) - rank)] = )";
    static constexpr const char* deliver_source = R"(
        if (WIDE)
            BARRIER();
        const u32 chosen = (u32)(TILE_END - carry);
        for (u32 j = WIDE ? ITEM : 0; j < chosen; j += GROUP_SIZE) {
            const u64 place = (u64)carry + j;
            @at@ = kept[j];
        }
        for (u32 j = WIDE ? ITEM : 0; @partitions@ && j < left - chosen; j += GROUP_SIZE) {
            const u64 place = @front@ + base - carry + j;
            @rest@ = kept[TILE - 1 - j];
        }
)";
};

/// The scan whose total is the number of elements that pass the test.
template <class Count, class T, bool Partitions, class In, class Test>
auto packing_scan(const sequence<In>& input, const Test& test, const region& target, const region& rest,
                  std::size_t front, const char* operation) {
    return scan_pass(converted<Count>(over(input.node(), test)), combiner_of<Count>(std::plus<>()),
                     packing_store<Count, T, iterator_value_t<In>, Partitions>{
                         {target}, {rest}, converted<T>(input.node()), scalar(front)},
                     operation);
}

template <class In, class Test, class Out>
auto compact(const sequence<In>& input, const Test& kept, const sequence<Out>& target, const char* operation) {
    return target.at(counting_to(input.size(), [&](auto zero) {
        return staging_if_needed([&](bool overlaps) -> std::optional<std::size_t> {
            staged_output output(target.writable(), input.elements, overlaps, operation);
            auto scan = packing_scan<decltype(zero), iterator_value_t<Out>, false>(input, kept, output.elements(),
                                                                                   output.elements(), 0, operation);
            if (scan.has_hazard() && !scan.pack_in_place())
                return {};
            const std::size_t chosen = scan.total(zero);
            output.commit(chosen);
            return chosen;
        });
    }));
}

/// True for each element that starts a run of equal ones.
template <class Node, class Predicate>
auto starts_run(const Node& x, Predicate& same) {
    return is_first() || !traced_test(same, predecessors(x), x);
}

struct copy_if_body {
    template <class In, class Out, class Predicate>
    auto operator()(const sequence<In>& input, Out&& out, Predicate predicate) const {
        const auto kept = traced_test(predicate, input.node());
        return compact(input, kept, room_for(input, out, kept, "copy_if"), "copy_if");
    }
};

struct remove_if_body {
    template <class In, class Predicate>
    In operator()(const sequence<In>& all, Predicate predicate) const {
        return compact(all, !traced_test(predicate, all.node()), all, "remove_if");
    }
};

struct unique_body {
    template <class In, class Predicate = std::equal_to<>>
    In operator()(const sequence<In>& all, Predicate same = {}) const {
        return compact(all, starts_run(all.node(), same), all, "unique");
    }
};

struct partition_body {
    template <class In, class Predicate>
    In operator()(const sequence<In>& all, Predicate predicate) const {
        const char* operation = "partition";
        if (all.size() == 0)
            return all.first;
        const auto test = traced_test(predicate, all.node());
        scratch_buffer scratch(all.elements.allocator(), all.size(), all.elements.width, operation);
        const region spare = scratch.elements();
        return all.at(counting_to(all.size(), [&](auto zero) -> std::size_t {
            const auto scan_into = [&](const region& target, std::size_t front) {
                return packing_scan<decltype(zero), iterator_value_t<In>, true>(all, test, target, spare, front,
                                                                                operation);
            };
            if (auto scan = scan_into(all.writable(), 0); !scan.may_throw() && scan.pack_in_place()) {
                const std::size_t chosen = scan.total(zero);
                detail::copy(all.elements.part(chosen, all.size() - chosen), spare.part(0, all.size() - chosen),
                             operation);
                return chosen;
            }
            const std::size_t chosen = scan_into(spare, count_where(all, test, operation)).total(zero);
            detail::copy(all.elements, spare, operation);
            return chosen;
        }));
    }
};

} // namespace detail

/// An output that is too short for the elements kept throws `size_error` before anything is written.
inline constexpr detail::algorithm<detail::copy_if_body> copy_if{};
inline constexpr detail::algorithm<detail::remove_if_body> remove_if{};
inline constexpr detail::algorithm<detail::unique_body> unique{};
/// Both parts keep their order.
inline constexpr detail::algorithm<detail::partition_body> partition{};

} // namespace ferry

#endif
