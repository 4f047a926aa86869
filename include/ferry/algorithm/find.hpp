#ifndef FERRY_ALGORITHM_FIND_HPP
#define FERRY_ALGORITHM_FIND_HPP

// Searches. Each finds the least index at which something holds.

#include <ferry/algorithm/reduce.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>

namespace ferry {
namespace detail {

/// Looks at ever longer stretches, so an early match costs little and a late one few more launches.
template <class In, class Test>
std::size_t first_where(const sequence<In>& input, const Test& test, const char* operation) {
    const auto least = [](const auto& a, const auto& b) { return ferry::min(a, b); };
    auto search = reduction_of<std::size_t>(over(input.node(), choose(test, indices(), input.size())), least);
    pass all(&kernel_name_for<decltype(search)>, {&search}, operation);
    constexpr std::size_t one_launch = 4 * mib; // A GPU reads this many elements in about the time of a launch.
    const bool on_gpu = input.elements.context().properties().kind == contract::device_kind::gpu;
    for (extent part{0, on_gpu ? one_launch : host_chunk}; part.begin < input.size(); part = {part.end, 4 * part.end}) {
        all.run(nullptr, part);
        if (*search.result != input.size())
            return *search.result;
    }
    return input.size();
}

template <bool Wanted>
struct find_if_body {
    template <class In, class Predicate>
    In operator()(const sequence<In>& input, Predicate predicate) const {
        return input.at(first_where(input, traced_test(predicate, input.node()) == Wanted, "find"));
    }
};

/// Whether the search for an element whose test gives `Wanted` ends as `Found` says.
template <bool Wanted, bool Found>
struct quantifier_body {
    template <class In, class Predicate>
    bool operator()(const sequence<In>& input, Predicate predicate) const {
        return (find_if_body<Wanted>()(input, predicate) != input.end()) == Found;
    }
};

struct equal_body {
    template <class In, class Second, class Predicate = std::equal_to<>,
              class = std::enable_if_t<!is_iterator<Predicate>>>
    bool operator()(const sequence<In>& input, Second&& second, Predicate same = {}) const {
        if (is_range<Second> && rest_of(second).size() != input.size())
            return false;
        const auto other = partner_of(second, input.size(), "equal");
        return first_where(input, !traced_test(same, input.node(), other.node()), "equal") == input.size();
    }

    template <class In, class Second, class Predicate = std::equal_to<>, class = std::enable_if_t<is_iterator<Second>>>
    bool operator()(const sequence<In>& input, Second first, Second last, Predicate same = {}) const {
        return static_cast<std::size_t>(last - first) == input.size() && (*this)(input, first, same);
    }
};

/// Each round tests evenly spaced samples at once, so a billion elements take three launches.
template <bool Upper>
struct bound_body {
    template <class In, class T, class Compare = std::less<>>
    In operator()(const sequence<In>& input, const T& value, Compare compare = {}) const {
        const auto goes_before = over(input.node(), [&] {
            if constexpr (Upper)
                return !traced_test(compare, as_node(value), input.node());
            else
                return traced_test(compare, input.node(), as_node(value));
        }());
        const std::plus<> add;
        const std::size_t fan_out = input.elements.in_host_memory() ? 16 : 2048;
        extent open{0, input.size()};
        while (!open.empty()) {
            const std::size_t step = divide_up(open.size(), fan_out);
            const auto samples = open.begin + step - 1 + step * indices(open.size() / step);
            open.begin += step * fold_terms(look_up<false>(goes_before, samples), std::size_t{0}, add,
                                            Upper ? "upper_bound" : "lower_bound");
            open.end = std::min(open.end, open.begin + step - 1);
        }
        return input.at(open.begin);
    }
};

} // namespace detail

inline constexpr detail::algorithm<detail::find_if_body<true>> find_if{};
inline constexpr detail::algorithm<detail::find_if_body<false>> find_if_not{};
inline constexpr detail::algorithm<detail::by_value<detail::find_if_body<true>>> find{};
inline constexpr detail::algorithm<detail::quantifier_body<false, false>> all_of{};
inline constexpr detail::algorithm<detail::quantifier_body<true, true>> any_of{};
inline constexpr detail::algorithm<detail::quantifier_body<true, false>> none_of{};
inline constexpr detail::algorithm<detail::equal_body> equal{};
inline constexpr detail::algorithm<detail::bound_body<false>> lower_bound{};
inline constexpr detail::algorithm<detail::bound_body<true>> upper_bound{};

} // namespace ferry

#endif
