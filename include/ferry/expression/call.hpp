#ifndef FERRY_EXPRESSION_CALL_HPP
#define FERRY_EXPRESSION_CALL_HPP

// The nodes that compute an element from other nodes' elements at the same index.

#include <ferry/expression/node.hpp>
#include <ferry/expression/operations.hpp>

#include <cstddef>
#include <cstring>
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

/// Makes an `indexed` value, and takes one apart.
struct make_indexed {
    template <class Index, class T>
    indexed<T, Index> operator()(Index index, const T& value) const {
        return {index, value};
    }

    template <class...>
    static constexpr bool on_device = true;

    template <class Result, class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        return out.let(kernel_type_of<Result>, '{', operands[0].name, ", ", operands[1].name, '}');
    }
};

template <bool Index>
struct indexed_part {
    template <class T, class Number>
    auto operator()(const indexed<T, Number>& pair) const {
        if constexpr (Index)
            return pair.index;
        else
            return pair.value;
    }

    template <class...>
    static constexpr bool on_device = true;

    template <class Result, class...>
    static symbol emit(generator&, const std::vector<symbol>& operands) {
        return {operands[0].name + (Index ? ".index" : ".value"), &kernel_type_of<Result>};
    }
};

template <bool Index, class Result, class Pair>
inline constexpr bool is_harmless<indexed_part<Index>, Result, Pair> = true;

template <class Node>
auto index_part(const Node& pair) {
    return make_call<indexed_part<true>>(pair);
}

template <class Node>
auto value_part(const Node& pair) {
    return make_call<indexed_part<false>>(pair);
}

/// `first ? a : b` with no branch. Compilers keep one wherever a side has floating-point arithmetic.
template <class T>
T blend(bool first, T a, T b) {
    unsigned_of<sizeof(T)> x = 0, y = 0;
    std::memcpy(&x, &a, sizeof x);
    std::memcpy(&y, &b, sizeof y);
    x = static_cast<decltype(x)>(y ^ ((x ^ y) & (decltype(x + 0U){0} - first)));
    std::memcpy(&a, &x, sizeof x);
    return a;
}

/// Evaluates only the branch that is chosen, so the other may hold a gather that would be out of range. The host
/// evaluates both if they are harmless, which lets it use vectors.
template <class Condition, class Then, class Else>
struct choice : expression<choice<Condition, Then, Else>, value_t<Then>> {
    static constexpr bool on_device = Condition::on_device && Then::on_device && Else::on_device;
    static constexpr bool blends =
        Then::harmless && Else::harmless && std::is_arithmetic_v<value_t<Then>> && are_numbers<value_t<Then>>;
    static constexpr bool harmless = blends && Condition::harmless;

    choice(Condition test, Then yes, Else no)
        : condition(std::move(test)), when_true(std::move(yes)), when_false(std::move(no)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        condition.visit(visitor, space);
        when_true.visit(visitor, space);
        when_false.visit(visitor, space);
    }

    template <bool Dense>
    value_t<Then> at(const position& where) const {
        if constexpr (blends)
            return blend(condition.template at<Dense>(where), when_true.template at<Dense>(where),
                         when_false.template at<Dense>(where));
        else
            return condition.template at<Dense>(where) ? when_true.template at<Dense>(where)
                                                       : when_false.template at<Dense>(where);
    }

    symbol emit(generator& out, const cursor& where) const {
        symbol result = out.declare(kernel_type_of<value_t<Then>>);
        out.line("if (", condition.emit(out, where).name, ") {");
        out.line(result.name, " = ", when_true.emit(out, where).name, ';');
        out.line("} else {");
        out.line(result.name, " = ", when_false.emit(out, where).name, ';');
        out.line('}');
        return result;
    }

    Condition condition;
    Then when_true;
    Else when_false;
};

template <class Condition, class Then, class Else>
auto choose(Condition&& condition, Then&& when_true, Else&& when_false) {
    using result = std::common_type_t<value_t<node_t<Then>>, value_t<node_t<Else>>>;
    return choice(converted<bool>(std::forward<Condition>(condition)), converted<result>(std::forward<Then>(when_true)),
                  converted<result>(std::forward<Else>(when_false)));
}

} // namespace ferry::detail

#endif
