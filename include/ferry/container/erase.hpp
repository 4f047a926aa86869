#ifndef FERRY_CONTAINER_ERASE_HPP
#define FERRY_CONTAINER_ERASE_HPP

#include <ferry/container/vector.hpp>

#include <algorithm>
#include <iterator>

namespace ferry {

/// C++20's `std::erase_if` and `std::erase`. They run on the host.
template <class T, class Storage, class Predicate>
std::size_t erase_if(device_vector<T, Storage>& vector, Predicate unwanted) {
    const std::size_t before = vector.size();
    const auto goes = [&](const T& x) { return unwanted(x); };
    auto kept_end = std::find_if(vector.begin(), vector.end(), goes);
    if (kept_end == vector.end())
        return 0;
    detail::access::inner(vector).prepare_to_move("erase_if");
    for (auto it = std::next(kept_end); it != vector.end(); ++it)
        if (!goes(*it))
            *kept_end++ = *it;
    vector.erase(kept_end, vector.end());
    return before - vector.size();
}

template <class T, class Storage, class U>
std::size_t erase(device_vector<T, Storage>& vector, const U& value) {
    return ferry::erase_if(vector, [unwanted = detail::proxy::value_of(value)](const T& x) { return x == unwanted; });
}

} // namespace ferry

#endif
