#ifndef FERRY_EXPRESSION_INDEXED_HPP
#define FERRY_EXPRESSION_INDEXED_HPP

// Nodes that make an `indexed` value, and take one apart.

#include <ferry/expression/call.hpp>

#include <vector>

namespace ferry::detail {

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

} // namespace ferry::detail

#endif
