#ifndef FERRY_EXPRESSION_COMPARE_HPP
#define FERRY_EXPRESSION_COMPARE_HPP

// `std::vector`'s comparisons, between vectors and spans of any storage. They use the element's own operators on the
// host, after the device has skipped the numbers that are equal.

#include <ferry/expression/operations.hpp>
#include <ferry/expression/search.hpp>

#include <algorithm>
#include <type_traits>
#if defined(__cpp_impl_three_way_comparison)
#include <compare>
#endif

namespace ferry {
namespace detail {

template <class A, class B>
using if_device_ranges = std::enable_if_t<is_device_range<A> && is_device_range<B>, bool>;

/// A number of leading elements that are equal: all of them, where the device can tell sooner than the host.
template <class A, class B>
std::ptrdiff_t known_equal([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
    using T = value_t<A>;
    if constexpr (std::is_arithmetic_v<T> && are_numbers<T> && std::is_same_v<T, value_t<B>>) {
        const std::size_t count = std::min(a.size(), b.size());
        const region x = region_of(a).part(0, count);
        const region y = region_of(b).part(0, count);
        const context_state& context = x.context();
        const bool capable = context.runs_kernels() && (!std::is_same_v<T, double> || context.properties().has_double);
        if (&context == &y.context() && (context.is_host() || (capable && x.packed_size() > small_work)))
            return static_cast<std::ptrdiff_t>(
                first_where(make_call<operations::not_equal_to>(terminal<T>(x), terminal<T>(y)), "comparison"));
    }
    return 0;
}

} // namespace detail

template <class A, class B>
detail::if_device_ranges<A, B> operator==(const A& a, const B& b) {
    if (a.size() != b.size())
        return false;
    const std::ptrdiff_t same = detail::known_equal(a, b);
    return std::equal(a.cbegin() + same, a.cend(), b.cbegin() + same);
}

template <class A, class B>
detail::if_device_ranges<A, B> operator<(const A& a, const B& b) {
    const std::ptrdiff_t same = detail::known_equal(a, b);
    return std::lexicographical_compare(a.cbegin() + same, a.cend(), b.cbegin() + same, b.cend());
}

template <class A, class B>
detail::if_device_ranges<A, B> operator!=(const A& a, const B& b) {
    return !(a == b);
}

template <class A, class B>
detail::if_device_ranges<A, B> operator>(const A& a, const B& b) {
    return b < a;
}

template <class A, class B>
detail::if_device_ranges<A, B> operator<=(const A& a, const B& b) {
    return !(b < a);
}

template <class A, class B>
detail::if_device_ranges<A, B> operator>=(const A& a, const B& b) {
    return !(a < b);
}

#if defined(__cpp_lib_three_way_comparison)
// clang-format off
template <class A, class B, class = detail::if_device_ranges<A, B>>
auto operator<=>(const A& a, const B& b) -> decltype(*a.cbegin() <=> *b.cbegin()) {
    const std::ptrdiff_t same = detail::known_equal(a, b);
    return std::lexicographical_compare_three_way(a.cbegin() + same, a.cend(), b.cbegin() + same, b.cend());
}
// clang-format on
#endif

} // namespace ferry

#endif
