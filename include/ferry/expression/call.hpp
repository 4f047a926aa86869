#ifndef FERRY_EXPRESSION_CALL_HPP
#define FERRY_EXPRESSION_CALL_HPP

// The nodes that compute an element from other nodes' elements at the same index.

#include <ferry/expression/node.hpp>
#include <ferry/expression/operations.hpp>

#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace ferry::detail {

template <std::size_t Number, class Node>
struct child {
    Node node;
};

/// Whether a function is cheap, and defined for all operands of these types.
template <class Function, class Result, class... Operands>
inline constexpr bool is_harmless = operations::is_total<Function, Result, Operands...>;

template <class Function, class Numbers, class... Nodes>
struct basic_call;

/// Applies a function, which has `operator()` for the host, `on_device<Types...>` and `emit<Result, Types...>`.
template <class Function, std::size_t... Numbers, class... Nodes>
struct basic_call<Function, std::index_sequence<Numbers...>, Nodes...>
    : expression<basic_call<Function, std::index_sequence<Numbers...>, Nodes...>,
                 plain_t<std::invoke_result_t<const Function&, value_t<Nodes>...>>>,
      private child<Numbers, Nodes>... {
    using result = plain_t<std::invoke_result_t<const Function&, value_t<Nodes>...>>;
    static constexpr bool on_device =
        (Function::template on_device<result, value_t<Nodes>...> && ... && Nodes::on_device);
    static constexpr bool harmless = (is_harmless<Function, result, value_t<Nodes>...> && ... && Nodes::harmless);

    explicit basic_call(Function applied, Nodes... nodes)
        : child<Numbers, Nodes>{std::move(nodes)}..., function(std::move(applied)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        (child<Numbers, Nodes>::node.visit(visitor, space), ...);
    }

    template <bool Dense>
    result at(const position& where) const {
        return function(child<Numbers, Nodes>::node.template at<Dense>(where)...);
    }

    symbol emit(generator& out, const cursor& where) const {
        if constexpr (on_device)
            return Function::template emit<result, value_t<Nodes>...>(
                out, {child<Numbers, Nodes>::node.emit(out, where)...});
        else
            return {};
    }

    Function function;
};

template <class Function, class... Nodes>
using call = basic_call<Function, std::index_sequence_for<Nodes...>, Nodes...>;

template <class Function, class... Operands>
[[gnu::flatten]] inline auto make_call(Operands&&... operands) {
    return call<Function, node_t<Operands>...>(Function(), as_node(std::forward<Operands>(operands))...);
}

template <class To>
struct conversion {
    template <class From>
    To operator()(const From& value) const {
        return static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): it is what was asked for.
    }

    template <class, class From>
    static constexpr bool on_device = are_numbers<To, From>;

    template <class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        return out.convert(operands[0], kernel_type_of<To>);
    }
};

template <class To, class From>
inline constexpr bool is_harmless<conversion<To>, To, From> =
    std::is_arithmetic_v<To> &&
    (std::is_integral_v<From> || (std::is_floating_point_v<From> && std::is_floating_point_v<To>));

template <class To, class Operand>
inline auto converted(Operand&& operand) {
    if constexpr (std::is_same_v<value_t<node_t<Operand>>, To>)
        return as_node(std::forward<Operand>(operand));
    else
        return make_call<conversion<To>>(std::forward<Operand>(operand));
}

/// A callable that cannot be traced. Its statement runs on the host, as a fallback.
template <class Callable>
struct host_function {
    template <class... Args>
    auto operator()(Args... args) const -> decltype(std::invoke(std::declval<Callable&>(), args...)) {
        return std::invoke(*callable, args...);
    }

    template <class...>
    static constexpr bool on_device = false;

    Callable* callable;
};

} // namespace ferry::detail

#endif
