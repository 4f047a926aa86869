#ifndef FERRY_EXPRESSION_OPERATIONS_HPP
#define FERRY_EXPRESSION_OPERATIONS_HPP

// Every built-in operation: what it computes on the host, and how a kernel spells it. Result types are C++'s own.

#include <ferry/expression/generator.hpp>

#include <cmath>
#include <complex>
#include <cstdlib>
#include <type_traits>
#include <vector>

// The operands' types are the user's, and mix as they would in the user's own scalar code.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wfloat-conversion"

namespace ferry::detail::operations {

/// The type in which C++ computes an operation that takes these operands and gives `Result`.
template <class Result, class... Operands>
constexpr const kernel_type& computed_in() {
    if constexpr (is_complex<Result>)
        return kernel_type_of<Result>;
    else if constexpr ((is_complex<Operands> || ...) || (std::is_enum_v<Operands> && ...))
        return kernel_type_of<std::common_type_t<Operands...>>;
    else if constexpr (std::is_same_v<Result, bool>)
        return kernel_type_of<decltype((std::declval<Operands>() + ... + 0))>;
    else
        return kernel_type_of<Result>;
}

template <class Operation, class... Listed>
inline constexpr bool is_one_of = (std::is_same_v<Operation, Listed> || ...);

template <class Derived>
struct operation {
    template <class... Types>
    static constexpr bool on_device = are_numbers<Types...>;

    template <class Result, class... Operands>
    static symbol emit(generator& out, std::vector<symbol> operands) {
        return out.apply(Derived::spelled, kernel_type_of<Result>, computed_in<Result, Operands...>(),
                         std::move(operands));
    }
};

#define FERRY_UNARY(name, value, ...)                                                                                  \
    struct name : operation<name> {                                                                                    \
        static constexpr spelling spelled{#name, __VA_ARGS__};                                                         \
        template <class A>                                                                                             \
        auto operator()(const A& a) const -> decltype(value) {                                                         \
            return value;                                                                                              \
        }                                                                                                              \
    };

#define FERRY_BINARY(name, value, ...)                                                                                 \
    struct name : operation<name> {                                                                                    \
        static constexpr spelling spelled{#name, __VA_ARGS__};                                                         \
        template <class A, class B>                                                                                    \
        auto operator()(const A& a, const B& b) const -> decltype(value) {                                             \
            return value;                                                                                              \
        }                                                                                                              \
    };

/// Integer division never traps: x / 0 is 0, x % 0 is x, and the lowest value over -1 wraps.
template <bool Remainder, class A, class B>
auto divide(const A& a, const B& b) {
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
        using result = decltype(a / b);
        const result x = +a;
        const result y = +b;
        if (y == 0)
            return Remainder ? x : result{0};
        if (std::is_signed_v<result> && y == result(-1))
            return Remainder ? result{0} : static_cast<result>(0 - static_cast<std::make_unsigned_t<result>>(x));
        return Remainder ? x % y : x / y;
    } else if constexpr (Remainder) {
        return a % b;
    } else {
        return a / b;
    }
}

/// A shift's count is taken modulo the width, as OpenCL and most processors do.
template <class A, class B>
auto shift_count(const B& count) -> decltype(count & 1) {
    return count & static_cast<int>(8 * sizeof(+std::declval<A>()) - 1);
}

template <class T>
auto magnitude(const T& a) {
    if constexpr (std::is_unsigned_v<T>)
        return +a;
    else
        return std::abs(a);
}

template <class A, class B>
std::common_type_t<A, B> either(bool second, const A& a, const B& b) {
    return second ? b : a;
}

FERRY_UNARY(identity, +a, "$0")
FERRY_UNARY(negate, -a, "-$0")
FERRY_UNARY(bit_not, ~+a, "~$0")
FERRY_UNARY(logical_not, !a, "$0 == 0")
FERRY_BINARY(plus, a + b, "$0 + $1")
FERRY_BINARY(minus, a - b, "$0 - $1")
FERRY_BINARY(multiplies, (a * b), "$0 * $1")
FERRY_BINARY(divides, static_cast<decltype(a / b)>(divide<false>(a, b)), "$0 / $1",
             "$1 == 0 ? 0 : ($T)-1 < 0 && $1 == ($T)-1 ? ($T)(0 - (u64)$0) : $0 / $1")
FERRY_BINARY(modulus, static_cast<decltype(a % b)>(divide<true>(a, b)),
             "$1 == 0 ? $0 : ($T)-1 < 0 && $1 == ($T)-1 ? 0 : $0 % $1")
FERRY_BINARY(bit_and, (a & b), "$0 & $1")
FERRY_BINARY(bit_or, a | b, "$0 | $1")
FERRY_BINARY(bit_xor, a ^ b, "$0 ^ $1")
FERRY_BINARY(shift_left, a << shift_count<A>(b), "$0 << ($1 & (8 * sizeof($T) - 1))")
FERRY_BINARY(shift_right, a >> shift_count<A>(b), "$0 >> ($1 & (8 * sizeof($T) - 1))")
FERRY_BINARY(equal_to, a == b, "$0 == $1")
FERRY_BINARY(not_equal_to, a != b, "$0 != $1")
FERRY_BINARY(less, a < b, "$0 < $1")
FERRY_BINARY(less_equal, a <= b, "$0 <= $1")
FERRY_BINARY(greater, a > b, "$0 > $1")
FERRY_BINARY(greater_equal, a >= b, "$0 >= $1")
FERRY_BINARY(min, either(b < a, a, b), "$1 < $0 ? $1 : $0")
FERRY_BINARY(max, either(a < b, a, b), "$0 < $1 ? $1 : $0")

FERRY_UNARY(abs, magnitude(a), "fabs($0)", "$0 < 0 ? -$0 : $0")
FERRY_UNARY(real, std::real(a), "$0")
FERRY_UNARY(imag, std::imag(a), "0")
FERRY_UNARY(arg, std::arg(a), "atan2(($T)0, $0)")
FERRY_UNARY(norm, std::norm(a), "$0 * $0")
FERRY_UNARY(conj, std::conj(a), "$0")
FERRY_UNARY(isnan, std::isnan(a), "isnan($0)", "0")
FERRY_UNARY(isinf, std::isinf(a), "isinf($0)", "0")
FERRY_UNARY(isfinite, std::isfinite(a), "isfinite($0)", "1")
FERRY_UNARY(signbit, std::signbit(a), "signbit($0)", "$0 < 0")
FERRY_UNARY(nearbyint, std::nearbyint(a), "rint($0)")

/// The <cmath> functions that both kernel languages know by the same name.
// clang-format off
#define FERRY_UNARY_MATH(X)                                                                                            \
    X(fabs) X(sqrt) X(cbrt) X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(logb)                           \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)                    \
    X(erf) X(erfc) X(tgamma) X(lgamma) X(ceil) X(floor) X(trunc) X(round) X(rint)
#define FERRY_BINARY_MATH(X)                                                                                           \
    X(pow) X(hypot) X(atan2) X(fmod) X(remainder) X(fmin) X(fmax) X(fdim) X(copysign) X(nextafter)
// clang-format on

#define FERRY_DEFINE(name) FERRY_UNARY(name, std::name(a), #name "($0)")
FERRY_UNARY_MATH(FERRY_DEFINE)
#undef FERRY_DEFINE
#define FERRY_DEFINE(name) FERRY_BINARY(name, std::name(a, b), #name "($0, $1)")
FERRY_BINARY_MATH(FERRY_DEFINE)
#undef FERRY_DEFINE
#undef FERRY_UNARY
#undef FERRY_BINARY

struct fma : operation<fma> {
    static constexpr spelling spelled{"fma", "fma($0, $1, $2)"};
    template <class A, class B, class C>
    auto operator()(const A& a, const B& b, const C& c) const -> decltype(std::fma(a, b, c)) {
        return std::fma(a, b, c);
    }
};

/// The operands keep their own types.
struct ldexp : operation<ldexp> {
    template <class A>
    auto operator()(const A& a, int exponent) const -> decltype(std::ldexp(a, exponent)) {
        return std::ldexp(a, exponent);
    }

    template <class Result, class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        const kernel_type& result = kernel_type_of<Result>;
        return out.let(result, "ldexp(", out.convert(operands[0], result).name, ", (int)", operands[1].name, ')');
    }
};

struct make_complex : operation<make_complex> {
    template <class A, class B>
    std::complex<std::common_type_t<A, B>> operator()(const A& re, const B& im) const {
        return std::complex<std::common_type_t<A, B>>(re, im);
    }

    template <class Result, class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        const kernel_type& result = kernel_type_of<Result>;
        return out.let(result, out.type_name(result), "_make(", operands[0].name, ", ", operands[1].name, ')');
    }
};

/// Cheap, and defined for all operands of these types. Signed integers can overflow.
template <class Operation, class Result, class... Operands>
inline constexpr bool
    is_total = (std::is_arithmetic_v<Operands> && ...) &&
               (is_one_of<Operation, identity, bit_not, logical_not, bit_and, bit_or, bit_xor, shift_right, equal_to,
                          not_equal_to, less, less_equal, greater, greater_equal, min, max, fabs, isnan> ||
                (is_one_of<Operation, negate, plus, minus, multiplies, abs> &&
                 (std::is_floating_point_v<Result> || std::is_unsigned_v<Result>)));

} // namespace ferry::detail::operations

#pragma GCC diagnostic pop

#endif
