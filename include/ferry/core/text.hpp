#ifndef FERRY_CORE_TEXT_HPP
#define FERRY_CORE_TEXT_HPP

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace ferry::detail {

/// Refers to a string, or holds a character or an integer. Messages and kernels are joined from these by one function
/// that is never inlined, which is what keeps their many callers quick to compile.
class text_part {
public:
    text_part(const char* string) : kind_(kind::c_string), characters_(string) {}
    text_part(const std::string& string) : characters_(string.data()), number_(string.size()) {}
    text_part(std::string_view string) : characters_(string.data()), number_(string.size()) {}

    template <class T, class = std::enable_if_t<std::is_integral_v<T>>>
    text_part(T value)
        : kind_(std::is_same_v<T, char> ? kind::character
                : std::is_signed_v<T>   ? kind::signed_number
                                        : kind::unsigned_number),
          number_(static_cast<unsigned long long>(value)) {} // NOLINT(bugprone-signed-char-misuse)

    [[gnu::noinline]] static std::string join(std::initializer_list<text_part> parts) {
        std::string result;
        for (const text_part& part : parts)
            if (part.kind_ == kind::c_string)
                result += part.characters_;
            else if (part.kind_ == kind::string)
                result.append(part.characters_, static_cast<std::size_t>(part.number_));
            else if (part.kind_ == kind::character)
                result += static_cast<char>(part.number_);
            else if (part.kind_ == kind::signed_number)
                result += std::to_string(static_cast<long long>(part.number_));
            else
                result += std::to_string(part.number_);
        return result;
    }

private:
    enum class kind { c_string, string, character, signed_number, unsigned_number };

    kind kind_ = kind::string;
    const char* characters_ = nullptr;
    unsigned long long number_ = 0; ///< Or a string's length.
};

/// Joins strings and integers. Unlike a stream, it ignores the user's locale.
template <class... Parts>
[[gnu::noinline]] std::string text(const Parts&... parts) {
    return text_part::join({parts...});
}

} // namespace ferry::detail

#endif
