#ifndef FERRY_CORE_ERROR_HPP
#define FERRY_CORE_ERROR_HPP

#include <ferry/core/text.hpp>

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

namespace ferry {

/// A device, a driver or a setting failed, or an operation broke a rule of the library.
class error : public std::runtime_error {
public:
    explicit error(const std::string& message) : std::runtime_error("ferry: " + message) {}
};

/// Two sizes that must agree do not.
class size_error : public error {
public:
    using error::error;
};

/// A device is absent, or a handle or an operand belongs to another context.
class context_error : public error {
public:
    using error::error;
};

/// Memory ran out even after every cache was emptied.
class out_of_memory : public std::bad_alloc {
public:
    explicit out_of_memory(const std::string& message) : message_(message) {}
    const char* what() const noexcept override { return message_.what(); }

private:
    error message_; // Copies without throwing, which a std::string does not.
};

namespace detail {

/// Throws an `Exception` whose message is the parts in a row. Out of line, so that a check costs its caller one branch.
template <class Exception, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Parts... parts) {
    if constexpr (std::is_base_of_v<std::logic_error, Exception>)
        throw Exception(text("ferry: ", parts...));
    else
        throw Exception(text(parts...));
}

/// Reports a fault from a destructor, which must not throw it.
inline void report(const char* message) noexcept { std::fprintf(stderr, "%s\n", message); }

} // namespace detail
} // namespace ferry

#endif
