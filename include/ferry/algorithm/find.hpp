#ifndef FERRY_ALGORITHM_FIND_HPP
#define FERRY_ALGORITHM_FIND_HPP

#include <ferry/algorithm/reduce.hpp>
#include <ferry/expression/search.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>

namespace ferry {
namespace detail {

template <bool Wanted>
struct find_if_body {
    template <class In, class Predicate>
    In operator()(const sequence<In>& input, Predicate predicate) const {
        return input.at(first_where(over(input.node(), traced_test(predicate, input.node()) == Wanted), "find"));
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
        return first_where(over(input.node(), !traced_test(same, input.node(), other.node())), "equal") == input.size();
    }

    template <class In, class Second, class Predicate = std::equal_to<>, class = std::enable_if_t<is_iterator<Second>>>
    bool operator()(const sequence<In>& input, Second first, Second last, Predicate same = {}) const {
        return static_cast<std::size_t>(last - first) == input.size() && (*this)(input, first, same);
    }
};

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
        return input.at(fold_terms(bisection(goes_before), std::size_t{0}, add, Upper ? "upper_bound" : "lower_bound"));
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
