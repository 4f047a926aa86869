#ifndef FERRY_CORE_TEXT_HPP
#define FERRY_CORE_TEXT_HPP

#include <string>
#include <string_view>
#include <type_traits>

namespace ferry::detail {

template <class Part>
void append(std::string& to, const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>)
        to += std::to_string(part);
    else
        to += part;
}

/// Joins strings and numbers. Unlike a stream, it ignores the user's locale.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::string result;
    (append(result, parts), ...);
    return result;
}

} // namespace ferry::detail

#endif
