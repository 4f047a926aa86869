#ifndef FERRY_EXPRESSION_FUNCTIONS_HPP
#define FERRY_EXPRESSION_FUNCTIONS_HPP

// The operators and functions that build expressions. Each needs one of ferry's operands, and takes only numbers
// beside it, so none captures another library's expressions.

#include <ferry/expression/call.hpp>
#include <ferry/expression/choice.hpp>
#include <ferry/expression/operations.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail {

template <class T>
inline constexpr bool is_plain_number = std::is_arithmetic_v<T> || std::is_enum_v<T> || is_complex<T>;

template <class Value, class Operand>
constexpr bool is_element_of() {
    if constexpr (is_operand<Operand>)
        return std::is_same_v<Value, value_t<Operand>>;
    return false;
}

template <class T, class... All>
inline constexpr bool may_join = is_operand<T> || is_plain_number<plain_t<T>> || proxy::is_reference<plain_t<T>> ||
                                 (is_element_of<plain_t<T>, All>() || ...);

template <class... Args>
using if_operands = std::enable_if_t<(is_operand<Args> || ...) && (may_join<Args, Args...> && ...)>;

/// A proxy's own operators come back here with its value.
template <class A, class B>
using if_infix =
    std::enable_if_t<!proxy::is_reference<plain_t<A>> && !proxy::is_reference<plain_t<B>>, if_operands<A, B>>;

/// Two vectors or spans compare as containers do.
template <class A, class B>
using if_comparison = std::enable_if_t<!(is_device_range<A> && is_device_range<B>), if_infix<A, B>>;

template <class Function, class... Args>
using if_callable = std::void_t<std::invoke_result_t<Function, value_t<node_t<Args>>...>>;

} // namespace detail

#define FERRY_FUNCTION(name)                                                                                           \
    template <class... Args, class = detail::if_operands<Args...>,                                                     \
              class = detail::if_callable<detail::operations::name, Args...>>                                          \
    auto name(Args&&... args) {                                                                                        \
        return detail::make_call<detail::operations::name>(std::forward<Args>(args)...);                               \
    }

FERRY_UNARY_MATH(FERRY_FUNCTION)
FERRY_BINARY_MATH(FERRY_FUNCTION)
FERRY_FUNCTION(abs)
FERRY_FUNCTION(min)
FERRY_FUNCTION(max)
FERRY_FUNCTION(fma)
FERRY_FUNCTION(ldexp)
FERRY_FUNCTION(nearbyint)
FERRY_FUNCTION(isnan)
FERRY_FUNCTION(isinf)
FERRY_FUNCTION(isfinite)
FERRY_FUNCTION(signbit)
FERRY_FUNCTION(real)
FERRY_FUNCTION(imag)
FERRY_FUNCTION(arg)
FERRY_FUNCTION(norm)
FERRY_FUNCTION(conj)
FERRY_FUNCTION(make_complex)
FERRY_FUNCTION(equal_to)
FERRY_FUNCTION(not_equal_to)
FERRY_FUNCTION(less)
FERRY_FUNCTION(less_equal)
FERRY_FUNCTION(greater)
FERRY_FUNCTION(greater_equal)
#undef FERRY_FUNCTION

#define FERRY_PREFIX(sign, operation)                                                                                  \
    template <class A, class = detail::if_operands<A>, class = detail::if_callable<detail::operations::operation, A>>  \
    auto operator sign(A&& a) {                                                                                        \
        return detail::make_call<detail::operations::operation>(std::forward<A>(a));                                   \
    }
FERRY_PREFIX(+, identity)
FERRY_PREFIX(-, negate)
FERRY_PREFIX(~, bit_not)
FERRY_PREFIX(!, logical_not)
#undef FERRY_PREFIX

#define FERRY_INFIX(sign, operation, condition)                                                                        \
    template <class A, class B, class = detail::condition<A, B>,                                                       \
              class = detail::if_callable<detail::operations::operation, A, B>>                                        \
    auto operator sign(A&& a, B&& b) {                                                                                 \
        return detail::make_call<detail::operations::operation>(std::forward<A>(a), std::forward<B>(b));               \
    }
FERRY_INFIX(+, plus, if_infix)
FERRY_INFIX(-, minus, if_infix)
FERRY_INFIX(*, multiplies, if_infix)
FERRY_INFIX(/, divides, if_infix)
FERRY_INFIX(%, modulus, if_infix)
FERRY_INFIX(&, bit_and, if_infix)
FERRY_INFIX(|, bit_or, if_infix)
FERRY_INFIX(^, bit_xor, if_infix)
FERRY_INFIX(<<, shift_left, if_infix)
FERRY_INFIX(>>, shift_right, if_infix)
FERRY_INFIX(==, equal_to, if_comparison)
FERRY_INFIX(!=, not_equal_to, if_comparison)
FERRY_INFIX(<, less, if_comparison)
FERRY_INFIX(<=, less_equal, if_comparison)
FERRY_INFIX(>, greater, if_comparison)
FERRY_INFIX(>=, greater_equal, if_comparison)
#undef FERRY_INFIX

/// These two evaluate their right side only where C++ would.
template <class A, class B, class = detail::if_operands<A, B>>
auto operator&&(A&& a, B&& b) {
    return detail::choose(std::forward<A>(a), detail::converted<bool>(std::forward<B>(b)), false);
}

template <class A, class B, class = detail::if_operands<A, B>>
auto operator||(A&& a, B&& b) {
    return detail::choose(std::forward<A>(a), true, detail::converted<bool>(std::forward<B>(b)));
}

/// `condition ? a : b` for each element. Only the chosen side is evaluated.
template <class Condition, class Then, class Else>
auto where(Condition&& condition, Then&& when_true, Else&& when_false) {
    static_assert(detail::is_operand<Condition>,
                  "where needs a condition for each element; == and < between two vectors give one bool, so write "
                  "equal_to(x, y) or less(x, y)");
    return detail::choose(std::forward<Condition>(condition), std::forward<Then>(when_true),
                          std::forward<Else>(when_false));
}

/// `static_cast<T>` of each element.
template <class T, class Operand, class = detail::if_operands<Operand>>
auto cast(Operand&& operand) {
    return detail::converted<T>(std::forward<Operand>(operand));
}

/// 0, 1, 2 and so on. Without a count, it takes the size of the rest of the statement.
template <class T = std::size_t>
auto indices(std::size_t count = detail::index_space::unsized) {
    return detail::converted<T>(detail::element_index(count));
}

} // namespace ferry

#endif
