#ifndef FERRY_ALGORITHM_TRACE_HPP
#define FERRY_ALGORITHM_TRACE_HPP

// Turns a user's callable into an expression, by calling it once with expressions for its arguments.

#include <ferry/expression/functions.hpp>
#include <ferry/expression/reduction_step.hpp>

#include <boost/mp11/algorithm.hpp>

#include <functional>
#include <type_traits>

namespace ferry::detail {

/// `std::plus<int>` and its kin take only values, but their meaning is known.
template <class Callable>
struct typed_functor : std::false_type {};

template <template <class> class Functor, class T>
struct typed_functor<Functor<T>> {
    using known =
        boost::mp11::mp_list<std::plus<T>, std::minus<T>, std::multiplies<T>, std::divides<T>, std::modulus<T>,
                             std::negate<T>, std::equal_to<T>, std::not_equal_to<T>, std::less<T>, std::less_equal<T>,
                             std::greater<T>, std::greater_equal<T>, std::logical_and<T>, std::logical_or<T>,
                             std::logical_not<T>, std::bit_and<T>, std::bit_or<T>, std::bit_xor<T>, std::bit_not<T>>;
    static constexpr bool value = !std::is_void_v<T> && boost::mp11::mp_contains<known, Functor<T>>::value;

    template <class... Nodes>
    static auto apply(const Nodes&... nodes) {
        using result = std::invoke_result_t<Functor<T>, std::conditional_t<true, T, Nodes>...>;
        return converted<result>(Functor<void>()(converted<T>(nodes)...));
    }
};

/// The comparators whose meaning is known, on numbers.
template <class Compare, class T>
inline constexpr bool is_descending = operations::is_one_of<Compare, std::greater<>, std::greater<T>>;
template <class Compare, class T>
inline constexpr bool orders_numbers = std::is_arithmetic_v<T>&& are_numbers<T> &&
                                       (is_descending<Compare, T> ||
                                        operations::is_one_of<Compare, std::less<>, std::less<T>>);

/// A callable that does not take symbolic arguments is called on the host for each element, so it must outlive the
/// expression.
template <class Callable, class... Nodes>
auto traced(Callable& callable, const Nodes&... nodes) {
    using plain = std::remove_const_t<Callable>;
    if constexpr (std::is_member_object_pointer_v<plain>)
        return (nodes.member(callable), ...);
    else if constexpr (typed_functor<plain>::value)
        return typed_functor<plain>::apply(nodes...);
    else if constexpr (std::is_invocable_v<Callable&, const Nodes&...>)
        return as_node(callable(nodes...));
    else
        return call<host_function<Callable>, Nodes...>({std::addressof(callable)}, nodes...);
}

template <class Callable, class... Nodes>
auto traced_test(Callable& predicate, const Nodes&... nodes) {
    return converted<bool>(traced(predicate, nodes...));
}

/// For `combiner_of`.
template <class Callable>
auto tracing_of(Callable& callable) {
    return [&callable](const auto& a, const auto& b) { return traced(callable, a, b); };
}

struct first_operand {
    template <class A, class B>
    A operator()(const A& a, const B&) const {
        return a;
    }

    template <class...>
    static constexpr bool on_device = true;

    template <class...>
    static symbol emit(generator&, const std::vector<symbol>& operands) {
        return operands[0];
    }
};

template <class A, class B>
inline constexpr bool is_harmless<first_operand, A, A, B> = true;

/// Gives a node the size and the context of an input that it may not mention: a callable may ignore its argument.
template <class Node, class Input>
auto over(const Input& input, Node&& node) {
    return make_call<first_operand>(std::forward<Node>(node), input);
}

/// `x == value`, for a value of any type.
template <class T>
auto equals(const T& value) {
    return [wanted = as_node(value)](const auto& x) { return make_call<operations::equal_to>(x, wanted); };
}

} // namespace ferry::detail

#endif
