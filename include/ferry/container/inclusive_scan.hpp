#ifndef FERRY_CONTAINER_INCLUSIVE_SCAN_HPP
#define FERRY_CONTAINER_INCLUSIVE_SCAN_HPP

// Given no initial value, libstdc++'s `std::inclusive_scan` keeps its running total in `auto total = *first`. With a
// proxy that would overwrite the input's first element, so these overloads start the scan from a value.

#include <ferry/container/iterator.hpp>

#include <functional>
#include <iterator>
#include <numeric>

namespace ferry::detail::proxy {

template <class T, bool Strided>
using iterator = element_iterator<T, false, Strided>;

template <class In, class Out, class Operation>
Out scan_from_first(In first, In last, Out out, Operation operation) {
    if (first == last)
        return out;
    const typename std::iterator_traits<In>::value_type total = *first;
    *out = total;
    return std::inclusive_scan(++first, last, ++out, operation, total);
}

template <class T, bool Strided, class Out, class Operation = std::plus<>>
Out inclusive_scan(iterator<T, Strided> first, iterator<T, Strided> last, Out out, Operation operation = {}) {
    return scan_from_first(first, last, out, operation);
}

template <class T, bool Strided, class Out, class Operation = std::plus<>>
Out inclusive_scan(std::reverse_iterator<iterator<T, Strided>> first, std::reverse_iterator<iterator<T, Strided>> last,
                   Out out, Operation operation = {}) {
    return scan_from_first(first, last, out, operation);
}

} // namespace ferry::detail::proxy

namespace std {
using ferry::detail::proxy::inclusive_scan;
} // namespace std

#endif
