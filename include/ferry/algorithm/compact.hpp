#ifndef FERRY_ALGORITHM_COMPACT_HPP
#define FERRY_ALGORITHM_COMPACT_HPP

// The algorithms that move chosen elements together. A scan of the choices gives each its new place.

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

/// Stores each chosen element after those chosen before it. A kernel first collects a tile's in the group's memory: on
/// a GPU so that neighbouring items write neighbouring elements, and on a CPU so that it need not branch.
template <class Count, class T, class From>
struct packing_store {
    using element = decltype(converted<T>(std::declval<terminal<From>>()));
    static constexpr bool on_device = element::on_device;
    static constexpr bool is_small_copy = std::is_same_v<T, From> && sizeof(T) <= 32;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        value.visit(visitor, space);
        visitor.write(target, kernel_type_of<T>, false);
    }

    template <bool Dense>
    void run(const position& where) const {
        const Count before = exclusive_prefix<Count>().template at<Dense>(where);
        const bool chosen = inclusive_prefix<Count>().template at<Dense>(where) != before;
        T* place = target.address<T, Dense>(before);
        alignas(T) std::byte discarded[sizeof(T)];
        if constexpr (is_small_copy) // A store that goes nowhere costs less than a branch that may be mispredicted.
            place = blend(chosen, place, reinterpret_cast<T*>(discarded));
        if (is_small_copy || chosen)
            ::new (static_cast<void*>(place)) T(value.template at<Dense>(where));
    }
    void emit(generator& out, const cursor& where) const {
        const std::string stored = value.emit(out, where).name;
        if (!is_small_copy)
            return out.line("if (inclusive != exclusive) ", generator::element(target.slot, where.at("exclusive")), " = ", stored, ';');
        out.line("if (!WIDE || inclusive != exclusive) kept[(u32)(exclusive - carry)] = ", stored, ';');
        out.shared += text("    SHARED ", out.type_name(kernel_type_of<T>), " kept[TILE];\n");
        out.cooperative +=
            text("        if (WIDE) BARRIER();\n"
                 "        for (u32 j = WIDE ? ITEM : 0, stop = (u32)(TILE_END - carry); j < stop; j += GROUP_SIZE)\n"
                 "            ",
                 generator::element(target.slot, where.at("(u64)carry + j")), " = kept[j];\n");
    }

    binding target;
    element value;
};

/// Scans the tests and runs the sink that `make_sink(Count(), region)` gives. Returns how many held.
template <class In, class Test, class MakeSink>
std::size_t move_by_rank(const sequence<In>& input, const Test& test, const region& target, bool moves_all,
                         const char* operation, const MakeSink& make_sink) {
    const auto attempt = [&](auto zero, bool overlaps) -> std::optional<std::size_t> {
        using count = decltype(zero);
        staged_output output(target, input.elements, overlaps, operation);
        scan_pass scan(converted<count>(over(input.node(), test)), combiner_of<count>(std::plus<>()),
                       make_sink(zero, output.elements()), operation);
        if (scan.has_hazard() && (moves_all || !scan.pack_in_place()))
            return {};
        const std::size_t chosen = scan.total(zero);
        output.commit(moves_all ? input.size() : chosen);
        return chosen;
    };
    // A GPU scans 32-bit counts nearly twice as fast.
    return staging_if_needed([&](bool overlaps) {
        return input.size() <= UINT32_MAX ? attempt(std::uint32_t{0}, overlaps) : attempt(std::uint64_t{0}, overlaps);
    });
}

template <class In, class Test, class Out>
auto compact(const sequence<In>& input, const Test& kept, const sequence<Out>& target, const char* operation) {
    using T = iterator_value_t<Out>;
    return target.at(
        move_by_rank(input, kept, target.writable(), false, operation, [&](auto zero, const region& output) {
            return packing_store<decltype(zero), T, iterator_value_t<In>>{{output}, converted<T>(input.node())};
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
        const auto test = traced_test(predicate, all.node());
        const std::size_t front = count_where(all, test, "partition");
        return all.at(move_by_rank(all, test, all.writable(), true, "partition", [&](auto zero, const region& output) {
            const exclusive_prefix<decltype(zero)> before;
            const auto destination =
                choose(inclusive_prefix<decltype(zero)>() != before, before, front + indices() - before);
            // A callable that runs on the host might not give the same answer twice.
            return scatter_to<iterator_value_t<In>, !decltype(test)::on_device>(output, true, destination, all.node());
        }));
    }
};

/// A scan of (runs started, fold of the current run). Each run's first element stores its key, and the fold of the
/// run before; the last fold is the scan's total.
struct reduce_by_key_body {
    template <class Keys, class Values, class KeysOut, class ValuesOut, class Predicate = std::equal_to<>,
              class Operator = std::plus<>>
    auto operator()(const sequence<Keys>& keys, Values&& values_in, KeysOut&& keys_out, ValuesOut&& values_out,
                    Predicate same = {}, Operator combine = {}) const {
        const char* operation = "reduce_by_key";
        const auto values = partner_of(values_in, keys.size(), operation);
        const auto starts = starts_run(keys.node(), same);
        const auto key_target = room_for(keys, keys_out, starts, operation);
        const auto value_target = room_for(keys, values_out, starts, operation);
        using T = value_t<decltype(values)>;
        using result = value_t<decltype(value_target)>;

        const auto combiner = combiner_of<indexed<T>>([&](const auto& a, const auto& b) {
            const auto continued = converted<T>(traced(combine, value_part(a), value_part(b)));
            return make_call<make_indexed>(index_part(a) + index_part(b),
                                           choose(index_part(b), value_part(b), continued));
        });
        const exclusive_prefix<indexed<T>> before;
        const auto run = index_part(inclusive_prefix<indexed<T>>()) - std::uint64_t{1};
        const auto begins = is_first() || run == index_part(before);
        const auto terms = make_call<make_indexed>(converted<std::uint64_t>(starts), values.node());

        const std::size_t runs =
            keys.size() == 0 ? 0 : staging_if_needed([&](bool overlaps) -> std::optional<std::size_t> {
                staged_output key_output(key_target.writable(), keys.elements, overlaps, operation);
                staged_output value_output(value_target.writable(), keys.elements, overlaps, operation);
                auto store_key =
                    scatter_to<value_t<decltype(key_target)>, false>(key_output.elements(), begins, run, keys.node());
                auto store_value = scatter_to<result, false>(value_output.elements(), begins && !is_first(),
                                                             run - std::uint64_t{1}, value_part(before));
                scan_pass scan(terms, combiner,
                               both_sinks<decltype(store_key), decltype(store_value)>{store_key, store_value},
                               operation);
                if (scan.has_hazard()) {
                    if (overlaps)
                        fail<error>(operation, ": the two outputs overlap");
                    return {};
                }
                // The first element starts a run, so the initial value is never combined with anything.
                const indexed<T> last = scan.total({0, from_zero_bytes<T>()});
                const auto fold = static_cast<result>(last.value);
                detail::copy(value_output.elements().part(last.index - 1, 1), region::repeating(fold, 1),
                             operation);
                key_output.commit(last.index);
                value_output.commit(last.index);
                return last.index;
            });
        return std::pair(key_target.at(runs), value_target.at(runs));
    }
};

} // namespace detail

/// An output that is too short for the elements kept throws `size_error` before anything is written.
inline constexpr detail::algorithm<detail::copy_if_body> copy_if{};
inline constexpr detail::algorithm<detail::remove_if_body> remove_if{};
inline constexpr detail::algorithm<detail::unique_body> unique{};
/// Both parts keep their order.
inline constexpr detail::algorithm<detail::partition_body> partition{};
/// `reduce_by_key(keys_first, keys_last, values, keys_out, values_out, same = {}, combine = {})` gives the first key of
/// each run of equal keys, and the ordered fold of its values. Returns the ends of the two outputs.
inline constexpr detail::algorithm<detail::reduce_by_key_body> reduce_by_key{};

} // namespace ferry

#endif
