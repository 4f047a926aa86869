#ifndef FERRY_ALGORITHM_REDUCE_BY_KEY_HPP
#define FERRY_ALGORITHM_REDUCE_BY_KEY_HPP

#include <ferry/algorithm/compact.hpp>
#include <ferry/expression/indexed.hpp>

namespace ferry {
namespace detail {

/// A scan of (runs started, fold of the current run). Each run's first element stores its key, and the fold of the
/// run before; the last fold is the scan's total. Returns the number of runs, or nothing if an output overlaps an
/// input.
template <class Count, class KeyOut, class ValueOut, class Starts, class Key, class T, class Operator>
std::optional<std::size_t> fold_runs(const Starts& starts, const terminal<Key>& keys, const terminal<T>& values,
                                     const region& keys_out, const region& values_out, Operator& combine,
                                     const char* operation) {
    using pair = indexed<T, Count>;
    const auto combiner = combiner_of<pair>([&](const auto& a, const auto& b) {
        const auto continued = converted<T>(traced(combine, value_part(a), value_part(b)));
        return make_call<make_indexed>(index_part(a) + index_part(b), choose(index_part(b), value_part(b), continued));
    });
    const exclusive_prefix<pair> before; // For the first element, the initial value: no runs.
    const auto run = index_part(before);
    const inclusive_prefix<pair> after;
    const auto begins = index_part(after) != run;
    auto store_key = scatter_to<KeyOut, false>(keys_out, begins, run, keys);
    auto store_value =
        scatter_to<ValueOut, false>(values_out, !is_first() && begins, run - Count{1}, value_part(before));
    scan_pass scan(make_call<make_indexed>(converted<Count>(starts), values), combiner,
                   both_sinks<decltype(store_key), decltype(store_value)>{store_key, store_value}, operation,
                   scatter_to<ValueOut, false>(values_out, true, index_part(after) - Count{1}, value_part(after)));
    if (scan.has_hazard())
        return {};
    return scan.total({0, from_zero_bytes<T>()}).index;
}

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

        const auto attempt = [&](auto zero, bool overlaps) {
            staged_output key_output(key_target.writable(), keys.elements, overlaps, operation);
            staged_output value_output(value_target.writable(), keys.elements, overlaps, operation);
            const auto runs = fold_runs<decltype(zero), value_t<decltype(key_target)>, value_t<decltype(value_target)>>(
                starts, keys.node(), values.node(), key_output.elements(), value_output.elements(), combine, operation);
            if (runs) {
                key_output.commit(*runs);
                value_output.commit(*runs);
            }
            return runs;
        };
        const std::size_t runs = keys.size() == 0 ? 0 : counting_to(keys.size(), [&](auto zero) {
            return staging_if_needed([&](bool overlaps) { return attempt(zero, overlaps); });
        });
        return std::pair(key_target.at(runs), value_target.at(runs));
    }
};

} // namespace detail

/// `reduce_by_key(keys_first, keys_last, values, keys_out, values_out, same = {}, combine = {})` gives the first key of
/// each run of equal keys, and the ordered fold of its values. Returns the ends of the two outputs.
inline constexpr detail::algorithm<detail::reduce_by_key_body> reduce_by_key{};

} // namespace ferry

#endif
