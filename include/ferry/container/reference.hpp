#ifndef FERRY_CONTAINER_REFERENCE_HPP
#define FERRY_CONTAINER_REFERENCE_HPP

#include <ferry/memory/buffer.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdlib>
#include <iosfwd>
#include <optional>
#include <type_traits>
#include <utility>

// The operators below stand for expressions that the user wrote, where a literal operand would not have warned.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wfloat-conversion"

namespace ferry::detail::proxy {

template <class T>
class reference;

template <class T>
inline constexpr bool is_reference = false;
template <class T>
inline constexpr bool is_reference<reference<T>> = true;

template <class... Operands>
using if_any_reference = std::enable_if_t<(is_reference<Operands> || ...)>;

template <class T>
const T& value_of(const T& value) {
    return value;
}

template <class T>
T value_of(const reference<T>& element) {
    return element;
}

/// Stands for one element of a buffer, and reads or writes it afresh at every use.
///
/// Containers hand it out as a const prvalue, so a non-const rvalue can only be a named copy that was moved from.
/// Generic code, libstdc++'s `ranges::rotate` and `ranges::max` among it, does that to `auto` variables which it takes
/// for values. Both idioms get the result that they would on a `std::vector`:
///
///     auto saved = std::move(*a); *a = ...; *b = std::move(saved);   // stores the value from before
///     auto best = *a; auto next = *b; best = std::move(next);        // leaves the elements alone
template <class T>
class reference {
public:
    explicit reference(access, buffer* owner, std::size_t offset) noexcept : owner_(owner), offset_(offset) {}
    reference(const reference& other) noexcept : owner_(other.owner_), offset_(other.offset_) {}
    reference(reference&&) noexcept = default;
    // NOLINTNEXTLINE(performance-noexcept-move-constructor): it reads the element.
    reference(const reference&& other) : owner_(other.owner_), offset_(other.offset_), moved_(other.get()) {}

    T get() const { return owner_->template load<T>(offset_); }
    operator T() const { return get(); }

    // NOLINTBEGIN(misc-unconventional-assign-operator,performance-noexcept-move-constructor)
    const reference& operator=(const T& value) const& {
        owner_->store(offset_, value);
        return *this;
    }
    const reference& operator=(const reference& other) const& { return *this = other.get(); }
    const reference& operator=(reference&& other) const& { return *this = other.moved_ ? *other.moved_ : other.get(); }

    template <class U, class = std::enable_if_t<!std::is_same_v<U, T> && std::is_convertible_v<U, T>>>
    const reference& operator=(const reference<U>& other) const& {
        return *this = static_cast<T>(other.get());
    }
    // NOLINTEND(misc-unconventional-assign-operator,performance-noexcept-move-constructor)

    template <class Moved, class = std::enable_if_t<std::is_same_v<Moved, reference>>>
    reference& operator=(Moved&& other) & noexcept {
        owner_ = other.owner_;
        offset_ = other.offset_;
        moved_.reset();
        return *this;
    }

#define FERRY_COMPOUND(op)                                                                                             \
    template <class U, class = decltype(std::declval<T&>() op value_of(std::declval<const U&>()))>                     \
    const reference& operator op(const U& operand) const {                                                             \
        T value = get();                                                                                               \
        value op value_of(operand);                                                                                    \
        return *this = value;                                                                                          \
    }
    FERRY_COMPOUND(+=)
    FERRY_COMPOUND(-=)
    FERRY_COMPOUND(*=)
    FERRY_COMPOUND(/=)
    FERRY_COMPOUND(%=)
    FERRY_COMPOUND(&=)
    FERRY_COMPOUND(|=)
    FERRY_COMPOUND(^=)
    FERRY_COMPOUND(<<=)
    FERRY_COMPOUND(>>=)
#undef FERRY_COMPOUND

    const reference& operator++() const {
        T value = get();
        return *this = ++value;
    }
    const reference& operator--() const {
        T value = get();
        return *this = --value;
    }
    T operator++(int) const {
        T before = get();
        ++*this;
        return before;
    }
    T operator--(int) const {
        T before = get();
        --*this;
        return before;
    }

private:
    buffer* owner_;
    std::size_t offset_;
    std::optional<T> moved_;
};

template <class T>
void swap(reference<T> a, reference<T> b) {
    const T first = a;
    std::as_const(a) = b.get();
    std::as_const(b) = first;
}

template <class T>
void swap(reference<T> a, T& b) {
    const T first = a;
    std::as_const(a) = b;
    b = first;
}

template <class T>
void swap(T& a, reference<T> b) {
    swap(b, a);
}

template <class Char, class Traits, class T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const reference<T>& element) {
    return out << element.get();
}

template <class Char, class Traits, class T>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, const reference<T>& element) {
    T value = element;
    in >> value;
    element = value;
    return in;
}

// The conversion to T is not enough for operators and functions that are templates or members, as std::complex's are.

#define FERRY_UNARY(op)                                                                                                \
    template <class T>                                                                                                 \
    auto operator op(const reference<T>& a)->decltype(op a.get()) {                                                    \
        return op a.get();                                                                                             \
    }
FERRY_UNARY(+)
FERRY_UNARY(-)
FERRY_UNARY(~)
FERRY_UNARY(!)
#undef FERRY_UNARY

#define FERRY_BINARY(op)                                                                                               \
    template <class A, class B, class = if_any_reference<A, B>>                                                        \
    auto operator op(const A& a, const B& b)->decltype(value_of(a) op value_of(b)) {                                   \
        return value_of(a) op value_of(b);                                                                             \
    }
FERRY_BINARY(+)
FERRY_BINARY(-)
FERRY_BINARY(*)
FERRY_BINARY(/)
FERRY_BINARY(%)
FERRY_BINARY(&)
FERRY_BINARY(|)
FERRY_BINARY(^)
FERRY_BINARY(==)
FERRY_BINARY(!=)
FERRY_BINARY(<)
FERRY_BINARY(<=)
FERRY_BINARY(>)
FERRY_BINARY(>=)
#if defined(__cpp_impl_three_way_comparison)
// clang-format off
FERRY_BINARY(<=>)
// clang-format on
#endif
#undef FERRY_BINARY

#define FERRY_COMPLEX_COMPOUND(op)                                                                                     \
    template <class Real, class T>                                                                                     \
    auto operator op(std::complex<Real>& a, const reference<T>& b)->decltype(a op b.get()) {                           \
        return a op b.get();                                                                                           \
    }
FERRY_COMPLEX_COMPOUND(+=)
FERRY_COMPLEX_COMPOUND(-=)
FERRY_COMPLEX_COMPOUND(*=)
FERRY_COMPLEX_COMPOUND(/=)
#undef FERRY_COMPLEX_COMPOUND

#define FERRY_FUNCTION(name)                                                                                           \
    template <class... Args, class = if_any_reference<Args...>>                                                        \
    auto name(const Args&... args)->decltype(std::name(value_of(args)...)) {                                           \
        return std::name(value_of(args)...);                                                                           \
    }
// clang-format off
FERRY_FUNCTION(abs) FERRY_FUNCTION(fabs) FERRY_FUNCTION(fmod) FERRY_FUNCTION(remainder) FERRY_FUNCTION(fma)
FERRY_FUNCTION(fmax) FERRY_FUNCTION(fmin) FERRY_FUNCTION(fdim) FERRY_FUNCTION(exp) FERRY_FUNCTION(exp2)
FERRY_FUNCTION(expm1) FERRY_FUNCTION(log) FERRY_FUNCTION(log2) FERRY_FUNCTION(log10) FERRY_FUNCTION(log1p)
FERRY_FUNCTION(pow) FERRY_FUNCTION(sqrt) FERRY_FUNCTION(cbrt) FERRY_FUNCTION(hypot) FERRY_FUNCTION(sin)
FERRY_FUNCTION(cos) FERRY_FUNCTION(tan) FERRY_FUNCTION(asin) FERRY_FUNCTION(acos) FERRY_FUNCTION(atan)
FERRY_FUNCTION(atan2) FERRY_FUNCTION(sinh) FERRY_FUNCTION(cosh) FERRY_FUNCTION(tanh) FERRY_FUNCTION(asinh)
FERRY_FUNCTION(acosh) FERRY_FUNCTION(atanh) FERRY_FUNCTION(erf) FERRY_FUNCTION(erfc) FERRY_FUNCTION(tgamma)
FERRY_FUNCTION(lgamma) FERRY_FUNCTION(ceil) FERRY_FUNCTION(floor) FERRY_FUNCTION(trunc) FERRY_FUNCTION(round)
FERRY_FUNCTION(lround) FERRY_FUNCTION(llround) FERRY_FUNCTION(nearbyint) FERRY_FUNCTION(rint) FERRY_FUNCTION(lrint)
FERRY_FUNCTION(llrint) FERRY_FUNCTION(frexp) FERRY_FUNCTION(ldexp) FERRY_FUNCTION(modf) FERRY_FUNCTION(scalbn)
FERRY_FUNCTION(ilogb) FERRY_FUNCTION(logb) FERRY_FUNCTION(nextafter) FERRY_FUNCTION(copysign)
FERRY_FUNCTION(fpclassify) FERRY_FUNCTION(isfinite) FERRY_FUNCTION(isinf) FERRY_FUNCTION(isnan)
FERRY_FUNCTION(isnormal) FERRY_FUNCTION(signbit) FERRY_FUNCTION(real) FERRY_FUNCTION(imag) FERRY_FUNCTION(arg)
FERRY_FUNCTION(norm) FERRY_FUNCTION(conj) FERRY_FUNCTION(proj) FERRY_FUNCTION(polar)
// clang-format on
#undef FERRY_FUNCTION

} // namespace ferry::detail::proxy

#pragma GCC diagnostic pop

namespace std {

// `std::swap(v[0], v[1])`, which the standard libraries also allow for std::vector<bool>.
using ferry::detail::proxy::swap;

#if defined(__cpp_lib_concepts)
template <class T, class U, template <class> class TQualifiers, template <class> class UQualifiers>
requires(!ferry::detail::proxy::is_reference<U>) struct basic_common_reference<ferry::detail::proxy::reference<T>, U,
                                                                               TQualifiers, UQualifiers>
    : common_type<T, U> {};

template <class T, class U, template <class> class TQualifiers, template <class> class UQualifiers>
requires(!ferry::detail::proxy::is_reference<U>) struct basic_common_reference<U, ferry::detail::proxy::reference<T>,
                                                                               UQualifiers, TQualifiers>
    : common_type<T, U> {};
#endif

} // namespace std

#endif
