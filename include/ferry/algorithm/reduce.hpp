#ifndef FERRY_ALGORITHM_REDUCE_HPP
#define FERRY_ALGORITHM_REDUCE_HPP

#include <ferry/algorithm/scan_pass.hpp>
#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/fuse.hpp>

#include <numeric>

#include <cstddef>
#include <functional>

namespace ferry {
namespace detail {

/// Folds terms into `initial`, in any order.
template <class T, class Term, class Operator>
T fold_terms(Term&& term, T initial, Operator& combine, const char* operation) {
    auto reduction = reduction_of<T>(std::forward<Term>(term), tracing_of(combine));
    run_alone(reduction, operation, nullptr);
    return reduction.result ? reduction.combine(initial, *reduction.result) : initial;
}

/// Counts in 32 bits, which is twice as fast, and adds up the totals in 64.
template <class Term>
struct count_step final : reduction_step<Term, sum_combiner_t<std::uint32_t>> {
    explicit count_step(Term ones)
        : count_step::reduction_step(std::move(ones), combiner_of<std::uint32_t>(std::plus<>())) {}

    void finish(void* totals, std::size_t parts) override {
        const auto* const each = static_cast<std::uint32_t*>(totals);
        count = std::accumulate(each, each + parts, std::size_t{0});
    }

    std::size_t count = 0;
};

template <class In, class Predicate>
std::size_t count_where(const sequence<In>& input, const Predicate& test, const char* operation) {
    count_step ones(converted<std::uint32_t>(over(input.node(), test)));
    run_alone(ones, operation, nullptr);
    return ones.count;
}

struct reduce_body {
    template <class In, class T = iterator_value_t<In>, class Operator = std::plus<>>
    T operator()(const sequence<In>& input, T initial = T(), Operator combine = {}) const {
        return fold_terms(input.node(), initial, combine, "reduce");
    }
};

struct transform_reduce_body {
    template <class In, class T, class Operator, class Function,
              class = std::enable_if_t<!is_range<T> && !is_iterator<T>>>
    T operator()(const sequence<In>& input, T initial, Operator combine, Function function) const {
        return fold_terms(over(input.node(), traced(function, input.node())), initial, combine, "transform_reduce");
    }

    template <class In, class Second, class T, class Operator = std::plus<>, class Function = std::multiplies<>,
              class = if_range_or_iterator<Second>>
    T operator()(const sequence<In>& input, Second&& second, T initial, Operator combine = {},
                 Function function = {}) const {
        const auto other = partner_of(second, input.size(), "transform_reduce");
        return fold_terms(over(input.node(), traced(function, input.node(), other.node())), initial, combine,
                          "transform_reduce");
    }
};

struct inner_product_body {
    template <class In, class Second, class T>
    T operator()(const sequence<In>& input, Second&& second, T initial) const {
        const std::plus<> add;
        return fold_terms(input.node() * partner_of(second, input.size(), "inner_product").node(), initial, add,
                          "inner_product");
    }

    /// The user's operator need not commute, so this one is a scan.
    template <class In, class Second, class T, class Operator, class Function>
    T operator()(const sequence<In>& input, Second&& second, T initial, Operator combine, Function function) const {
        const auto other = partner_of(second, input.size(), "inner_product");
        const auto terms = converted<T>(over(input.node(), traced(function, input.node(), other.node())));
        return scan_pass(terms, combiner_of<T>(tracing_of(combine)), no_sink(), "inner_product").total(initial);
    }
};

struct count_if_body {
    template <class In, class Predicate>
    std::ptrdiff_t operator()(const sequence<In>& input, Predicate predicate) const {
        return static_cast<std::ptrdiff_t>(count_where(input, traced_test(predicate, input.node()), "count"));
    }
};

/// Makes `count` of `count_if`, and so on.
template <class Body>
struct by_value {
    template <class In, class T>
    auto operator()(const sequence<In>& input, const T& value) const {
        return Body()(input, equals(value));
    }
};

} // namespace detail

/// These two fold in any order, so the operator must be associative and commutative.
inline constexpr detail::algorithm<detail::reduce_body> reduce{};
inline constexpr detail::algorithm<detail::transform_reduce_body> transform_reduce{};
/// The operator must be associative.
inline constexpr detail::algorithm<detail::inner_product_body> inner_product{};
inline constexpr detail::algorithm<detail::count_if_body> count_if{};
inline constexpr detail::algorithm<detail::by_value<detail::count_if_body>> count{};

} // namespace ferry

#endif
