#ifndef FERRY_CONTAINER_COMPARE_HPP
#define FERRY_CONTAINER_COMPARE_HPP

// `std::vector`'s comparisons, between vectors and spans of any storage. They use the element's own operators, on the
// host, and fetch only as far as the first difference.

#include <ferry/container/range_interface.hpp>

#include <algorithm>
#include <type_traits>

#if defined(__cpp_impl_three_way_comparison)
#include <compare>
#endif

namespace ferry {
namespace detail {

template <class A, class B>
using if_device_ranges = std::enable_if_t<is_device_range<A> && is_device_range<B>, bool>;

} // namespace detail

template <class A, class B>
detail::if_device_ranges<A, B> operator==(const A& a, const B& b) {
    return a.size() == b.size() && std::equal(a.cbegin(), a.cend(), b.cbegin());
}

template <class A, class B>
detail::if_device_ranges<A, B> operator<(const A& a, const B& b) {
    return std::lexicographical_compare(a.cbegin(), a.cend(), b.cbegin(), b.cend());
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
    return std::lexicographical_compare_three_way(a.cbegin(), a.cend(), b.cbegin(), b.cend());
}
// clang-format on
#endif

} // namespace ferry

#endif
