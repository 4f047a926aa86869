#ifndef FERRY_ALGORITHM_TRANSFORM_HPP
#define FERRY_ALGORITHM_TRANSFORM_HPP

// The algorithms that give each element a value of its own: each is one assignment.

#include <ferry/algorithm/predecessors.hpp>
#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/assign.hpp>

#include <algorithm>
#include <functional>

namespace ferry {
namespace detail {

template <class Iterator, class Value>
Iterator assign_sequence(const sequence<Iterator>& target, Value&& value, const char* operation) {
    assign_region<iterator_value_t<Iterator>>(target.writable(), std::forward<Value>(value), operation);
    return target.end();
}

struct copy_body {
    template <class In, class Out>
    auto operator()(const sequence<In>& input, Out&& out) const {
        if constexpr (is_iterator<Out> && !is_addressable<std::decay_t<Out>>()) {
            return std::copy(input.first, input.end(), out);
        } else {
            const auto target = output_of(out, input.size(), "copy");
            if constexpr (std::is_same_v<value_t<decltype(target)>, iterator_value_t<In>>)
                detail::copy(target.writable(), input.elements, "copy");
            else
                assign_sequence(target, input.node(), "copy");
            return target.end();
        }
    }

    template <class Iterator>
    static constexpr bool is_addressable() {
        if constexpr (is_iterator<Iterator>)
            if constexpr (!std::is_void_v<iterator_value_t<Iterator>>)
                return is_region_of<Iterator, iterator_value_t<Iterator>>;
        return false;
    }
};

struct fill_body {
    template <class Out>
    void operator()(const sequence<Out>& target, const iterator_value_t<Out>& value) const {
        detail::copy(target.writable(), region::repeating(value, target.size()), "fill");
    }
};

struct iota_body {
    template <class Out, class T>
    void operator()(const sequence<Out>& target, const T& first) const {
        using value = plain_t<decltype(proxy::value_of(first))>;
        // Integers count in 64 unsigned bits, where wrapping is defined.
        if constexpr (std::is_integral_v<value>)
            assign_sequence(target, cast<value>(static_cast<std::uint64_t>(first) + indices()), "iota");
        else
            assign_sequence(target, as_node(first) + indices<value>(), "iota");
    }
};

struct transform_body {
    template <class In, class Out, class Function>
    auto operator()(const sequence<In>& input, Out&& out, Function function) const {
        return assign_sequence(output_of(out, input.size(), "transform"), traced(function, input.node()), "transform");
    }

    template <class In, class Second, class Out, class Function>
    auto operator()(const sequence<In>& input, Second&& second, Out&& out, Function function) const {
        const auto other = partner_of(second, input.size(), "transform");
        return assign_sequence(output_of(out, input.size(), "transform"), traced(function, input.node(), other.node()),
                               "transform");
    }
};

struct replace_if_body {
    template <class In, class Predicate>
    void operator()(const sequence<In>& all, Predicate predicate, const iterator_value_t<In>& value) const {
        assign_sequence(all, choose(traced(predicate, all.node()), value, all.node()), "replace_if");
    }
};

struct adjacent_difference_body {
    template <class In, class Out, class Difference = std::minus<>>
    auto operator()(const sequence<In>& input, Out&& out, Difference difference = {}) const {
        const auto target = output_of(out, input.size(), "adjacent_difference");
        using result = value_t<decltype(target)>;
        const auto x = input.node();
        return assign_sequence(
            target, choose(is_first(), converted<result>(x), converted<result>(traced(difference, x, predecessors(x)))),
            "adjacent_difference");
    }
};

} // namespace detail

/// Between any two contexts. The output may also be any output iterator.
inline constexpr detail::algorithm<detail::copy_body> copy{};
inline constexpr detail::algorithm<detail::fill_body> fill{};
/// Element i is `first + i`, so floating-point counting does not stall as repeated increments do.
inline constexpr detail::algorithm<detail::iota_body> iota{};
inline constexpr detail::algorithm<detail::transform_body> transform{};
inline constexpr detail::algorithm<detail::replace_if_body> replace_if{};
inline constexpr detail::algorithm<detail::adjacent_difference_body> adjacent_difference{};

} // namespace ferry

#endif
