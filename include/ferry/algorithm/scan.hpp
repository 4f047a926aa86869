#ifndef FERRY_ALGORITHM_SCAN_HPP
#define FERRY_ALGORITHM_SCAN_HPP

#include <ferry/algorithm/scan_pass.hpp>
#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/staged_output.hpp>
#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/sinks.hpp>

#include <functional>
#include <optional>

namespace ferry {
namespace detail {

template <class Prefix, class In, class Out, class Operator>
auto scan_into(const sequence<In>& input, Out&& out, const std::optional<value_t<Prefix>>& initial, Operator& combine,
               const char* operation) {
    using T = value_t<Prefix>;
    const auto target = output_of(out, input.size(), operation);
    const auto combiner = combiner_of<T>(tracing_of(combine));
    return target.at(staging_if_needed([&](bool overlaps) -> std::optional<std::size_t> {
        staged_output output(target.writable(), input.elements, overlaps, operation);
        scan_pass scan(converted<T>(input.node()), combiner,
                       store_to<value_t<decltype(target)>>(output.elements(), Prefix()), operation);
        if (scan.has_hazard())
            return {};
        scan.run(initial);
        output.commit(input.size());
        return input.size();
    }));
}

struct inclusive_scan_body {
    template <class In, class Out, class Operator = std::plus<>>
    auto operator()(const sequence<In>& input, Out&& out, Operator combine = {}) const {
        return scan_into<inclusive_prefix<iterator_value_t<In>>>(input, out, std::nullopt, combine, "inclusive_scan");
    }

    template <class In, class Out, class Operator, class T>
    auto operator()(const sequence<In>& input, Out&& out, Operator combine, T initial) const {
        return scan_into<inclusive_prefix<T>>(input, out, initial, combine, "inclusive_scan");
    }
};

struct exclusive_scan_body {
    template <class In, class Out, class T, class Operator = std::plus<>>
    auto operator()(const sequence<In>& input, Out&& out, T initial, Operator combine = {}) const {
        return scan_into<exclusive_prefix<T>>(input, out, initial, combine, "exclusive_scan");
    }
};

} // namespace detail

/// The operator must be associative, and need not commute. The output may be the input.
inline constexpr detail::algorithm<detail::inclusive_scan_body> inclusive_scan{};
inline constexpr detail::algorithm<detail::exclusive_scan_body> exclusive_scan{};

} // namespace ferry

#endif
