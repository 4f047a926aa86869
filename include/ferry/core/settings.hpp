#ifndef FERRY_CORE_SETTINGS_HPP
#define FERRY_CORE_SETTINGS_HPP

#include <ferry/core/error.hpp>

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace ferry::detail {

/// An environment variable as typed; empty when it is not set.
inline std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// An environment variable that holds keywords: in lower case and without spaces.
inline std::string keyword_setting(const char* name) {
    std::string result;
    for (const char typed : environment(name)) {
        const auto c = static_cast<unsigned char>(typed);
        if (std::isspace(c) == 0)
            result += static_cast<char>(std::tolower(c));
    }
    return result;
}

inline bool switch_setting(const char* name) {
    const std::string value = keyword_setting(name);
    if (value == "1" || value == "on" || value == "true" || value == "yes")
        return true;
    if (value.empty() || value == "0" || value == "off" || value == "false" || value == "no")
        return false;
    fail<error>(name, " is '", environment(name), "'; the choices are 1, on, true, yes and 0, off, false, no");
}

inline bool tracing() {
    static const bool on = switch_setting("FERRY_TRACE");
    return on;
}

/// Writes one line of FERRY_TRACE's log.
template <class... Parts>
void trace(const Parts&... parts) {
    if (tracing())
        std::fputs(text("ferry: ", parts..., '\n').c_str(), stderr);
}

} // namespace ferry::detail

#endif
