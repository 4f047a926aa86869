#ifndef FERRY_CONTAINER_RANGE_TRAITS_HPP
#define FERRY_CONTAINER_RANGE_TRAITS_HPP

// What ferry needs to know of the user's iterators and ranges.

#include <ferry/container/iterator.hpp>

#include <boost/mp11/utility.hpp>

#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace ferry::detail {

template <template <class...> class Probe, class... Args>
inline constexpr bool is_valid = boost::mp11::mp_valid<Probe, Args...>::value;

template <class Iterator>
using category_t = typename std::iterator_traits<Iterator>::iterator_category;
template <class Iterator>
using iterator_value_t = typename std::iterator_traits<Iterator>::value_type;
template <class Range>
using range_iterator_t = decltype(std::begin(std::declval<Range&>()));
template <class Range>
using range_value_t = iterator_value_t<range_iterator_t<Range>>;
template <class Range>
using data_pointer_t = std::enable_if_t<std::is_pointer_v<decltype(std::data(std::declval<Range&>()))>,
                                        decltype(std::size(std::declval<Range&>()))>;
/// A dense uBLAS vector, whose `data()` is its storage array.
template <class Range, class Pointer = decltype(std::declval<Range&>().data().begin())>
using stored_pointer_t = std::enable_if_t<std::is_pointer_v<Pointer> &&
                                              std::is_same_v<iterator_value_t<Pointer>, typename Range::value_type>,
                                          typename Range::array_type>;
template <class Range>
using resize_t = decltype(std::declval<Range&>().resize(std::size_t{}));

template <class Iterator>
inline constexpr bool is_multipass = std::is_base_of_v<std::forward_iterator_tag, category_t<Iterator>>;

template <class Iterator, class T>
constexpr bool is_contiguous_iterator_of() {
    if constexpr (std::is_pointer_v<Iterator>)
        return std::is_same_v<iterator_value_t<Iterator>, T>;
    else if constexpr (std::is_same_v<T, bool> || !std::is_same_v<iterator_value_t<Iterator>, T>)
        return false;
    else
        return std::is_same_v<Iterator, typename std::vector<T>::iterator> ||
               std::is_same_v<Iterator, typename std::vector<T>::const_iterator>;
}

/// A range's bounds: pointers where it is contiguous.
template <class Range>
auto bounds_of(Range& range) {
    if constexpr (is_valid<data_pointer_t, Range>)
        return std::pair(std::data(range), std::data(range) + std::size(range));
    else if constexpr (is_valid<stored_pointer_t, Range>)
        return std::pair(range.data().begin(), range.data().begin() + range.size());
    else
        return std::pair(std::begin(range), std::end(range));
}

/// Whether these iterators' elements are a region of T as they lie.
template <class Iterator, class T>
inline constexpr bool is_region_of = is_contiguous_iterator_of<Iterator, T>() ||
                                     (is_element_iterator<Iterator> && std::is_same_v<iterator_value_t<Iterator>, T>);

template <class Iterator>
region region_at(const Iterator& first, std::size_t count) {
    if constexpr (is_element_iterator<Iterator>)
        return first.region_of(count);
    else if constexpr (std::is_pointer_v<Iterator>)
        return region::of_host(first, count);
    else
        return region_at(count != 0 ? std::addressof(*first) : nullptr, count);
}

template <class Range>
using borrowed_t = std::enable_if_t<
    std::is_trivially_copyable_v<Range> && !std::is_array_v<Range> &&
    std::is_same_v<decltype(*std::begin(std::declval<Range&>())), decltype(*std::begin(std::declval<const Range&>()))>>;

/// Whether a range that is passed as `Range&&` outlives the call: an lvalue, or a view such as `std::span`.
template <class Range>
inline constexpr bool outlives_call =
    std::is_lvalue_reference_v<Range> || is_valid<borrowed_t, std::remove_cv_t<Range>>;

template <class T>
inline constexpr bool outlives_call<std::initializer_list<T>> = false;

} // namespace ferry::detail

#endif
