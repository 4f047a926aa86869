#ifndef FERRY_ALGORITHM_EXTREMA_HPP
#define FERRY_ALGORITHM_EXTREMA_HPP

#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/fuse.hpp>

#include <functional>
#include <utility>

namespace ferry {
namespace detail {

/// The reduction to the least or the greatest element, and of equal ones the first or the last.
template <bool Greatest, bool Last, class Node, class Compare>
auto extreme_element(const Node& elements, Compare& compare) {
    using value = value_t<Node>;
    const auto better = [&](const auto& a, const auto& b) {
        auto wins = [&] {
            if constexpr (Greatest)
                return traced_test(compare, value_part(b), value_part(a));
            else
                return traced_test(compare, value_part(a), value_part(b));
        }();
        if constexpr (std::is_floating_point_v<value>) // Any number beats a NaN, so that the order is total.
            return wins | (ferry::isnan(value_part(b)) & !ferry::isnan(value_part(a)));
        else
            return wins;
    };
    const auto keep = [&](const auto& a, const auto& b) {
        return choose(better(b, a) | (((index_part(b) > index_part(a)) == Last) & !better(a, b)), b, a);
    };
    return reduction_of<indexed<value>>(make_call<make_indexed>(indices(), elements), keep);
}

template <bool Greatest>
struct extreme_element_body {
    template <class In, class Compare = std::less<>>
    In operator()(const sequence<In>& input, Compare compare = {}) const {
        auto best = extreme_element<Greatest, false>(input.node(), compare);
        run_alone(best, Greatest ? "max_element" : "min_element", nullptr);
        return best.result ? input.at(best.result->index) : input.end();
    }
};

struct minmax_element_body {
    template <class In, class Compare = std::less<>>
    std::pair<In, In> operator()(const sequence<In>& input, Compare compare = {}) const {
        auto least = extreme_element<false, false>(input.node(), compare);
        auto greatest = extreme_element<true, true>(input.node(), compare);
        run_steps("minmax_element", nullptr, least, greatest);
        if (!least.result || !greatest.result)
            return {input.end(), input.end()};
        return {input.at(least.result->index), input.at(greatest.result->index)};
    }
};

} // namespace detail

/// These skip NaNs unless there is nothing else.
inline constexpr detail::algorithm<detail::extreme_element_body<false>> min_element{};
inline constexpr detail::algorithm<detail::extreme_element_body<true>> max_element{};
inline constexpr detail::algorithm<detail::minmax_element_body> minmax_element{};

} // namespace ferry

#endif
