#ifndef FERRY_EXPRESSION_REDUCTIONS_HPP
#define FERRY_EXPRESSION_REDUCTIONS_HPP

#include <ferry/expression/functions.hpp>
#include <ferry/expression/fuse.hpp>

#include <cmath>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace ferry {
namespace detail {

template <class Operand>
using operand_value_t = value_t<node_t<Operand>>;

template <class Operand>
using sum_t = decltype(std::declval<operand_value_t<Operand>>() + std::declval<operand_value_t<Operand>>());

/// Integers' Euclidean norm is a double, as their `sqrt` is.
template <class Operand>
using floating_t = std::conditional_t<std::is_integral_v<operand_value_t<Operand>>, double, operand_value_t<Operand>>;

template <class T, class Term, class Combine>
auto deferred_reduction(Term&& term, const Combine& combine, const T& when_empty) {
    return deferring([when_empty](const auto& done) { return std::tuple<T>(done.result.value_or(when_empty)); },
                     reduction_of<T>(std::forward<Term>(term), combine));
}

/// Keeps `b` if `Better` prefers it, or if `a` is a NaN.
template <class Better>
struct extreme {
    template <class T>
    T operator()(const T& a, const T& b) const {
        if constexpr (std::is_floating_point_v<T>)
            return (Better()(b, a) | (a != a)) ? b : a; // NOLINT(misc-redundant-expression)
        else
            return Better()(b, a) ? b : a;
    }

    template <class... Types>
    static constexpr bool on_device = are_numbers<Types...>;

    template <class Result, class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        const std::string& a = operands[0].name;
        const std::string better = Better::template emit<bool, Result, Result>(out, {operands[1], operands[0]}).name;
        return out.let(kernel_type_of<Result>, better, " || ", a, " != ", a, " ? ", operands[1].name, " : ", a);
    }
};

template <class Better>
struct keep_extreme {
    template <class A, class B>
    auto operator()(const A& a, const B& b) const {
        return make_call<extreme<Better>>(a, b);
    }
};

template <class Better, class Operand, class T>
auto deferred_extreme(Operand&& x, const T& when_empty) {
    return deferred_reduction<T>(std::forward<Operand>(x), keep_extreme<Better>(), when_empty);
}

/// The magnitudes within which squares, and sums of up to 2^40 of them, neither overflow nor lose digits.
template <class T>
struct safe_range {
    static constexpr int exponent = std::numeric_limits<T>::max_exponent / 4 + 8;
    static T high() { return std::ldexp(T{1}, exponent); }
    static T low() { return std::ldexp(T{1}, -exponent); }
    /// Brings all that lies outside to where its square is a normal number.
    static T scale() { return std::ldexp(T{1}, 5 * std::numeric_limits<T>::max_exponent / 8 + 10); }
};

} // namespace detail

/// The reductions as steps for `fuse`.
namespace deferred {

template <class Operand, class = detail::if_operands<Operand>>
auto sum(Operand&& x) {
    return detail::deferred_reduction(std::forward<Operand>(x), std::plus<>(), detail::sum_t<Operand>{});
}

template <class A, class B, class = detail::if_operands<A, B>>
auto dot(A&& x, B&& y) {
    return deferred::sum(std::forward<A>(x) * std::forward<B>(y));
}

template <class Operand, class = detail::if_operands<Operand>>
auto norm_1(Operand&& x) {
    return deferred::sum(ferry::abs(std::forward<Operand>(x)));
}

/// Sums large, middling and small magnitudes apart, each at a scale where its squares are safe.
template <class Operand, class = detail::if_operands<Operand>>
auto norm_2(Operand&& x) {
    using real = detail::real_t<detail::floating_t<Operand>>;
    using range = detail::safe_range<real>;
    const auto size = ferry::abs(cast<detail::floating_t<Operand>>(std::forward<Operand>(x)));
    const auto squares = [&](const auto& condition, real scale) {
        return detail::reduction_of<real>(where(condition, ferry::norm(size * scale), real{0}), std::plus<>());
    };
    const auto finish = [](const auto& large, const auto& middle, const auto& small) {
        const auto root = [](const auto& done) { return std::sqrt(done.result.value_or(0)); };
        return std::tuple<real>(
            std::hypot(std::hypot(root(large) * range::scale(), root(middle)), root(small) / range::scale()));
    };
    return detail::deferring(finish, squares(size > range::high(), 1 / range::scale()),
                             squares(!(size > range::high() || size < range::low()), 1),
                             squares(size < range::low(), range::scale()));
}

template <class Operand, class = detail::if_operands<Operand>>
auto norm_inf(Operand&& x) {
    auto size = ferry::abs(std::forward<Operand>(x));
    using real = detail::value_t<decltype(size)>;
    const auto keep = [](const auto& a, const auto& b) { return where(greater(b, a) | not_equal_to(b, b), b, a); };
    return detail::deferred_reduction(std::move(size), keep, real{});
}

template <class Operand, class = detail::if_operands<Operand>>
auto min_value(Operand&& x) {
    using limits = std::numeric_limits<detail::operand_value_t<Operand>>;
    return detail::deferred_extreme<detail::operations::less>(
        std::forward<Operand>(x), limits::has_infinity ? limits::infinity() : limits::max());
}

template <class Operand, class = detail::if_operands<Operand>>
auto max_value(Operand&& x) {
    using value = detail::operand_value_t<Operand>;
    using limits = std::numeric_limits<value>;
    value lowest = limits::lowest();
    if constexpr (limits::has_infinity)
        lowest = -limits::infinity();
    return detail::deferred_extreme<detail::operations::greater>(std::forward<Operand>(x), lowest);
}

} // namespace deferred

namespace detail {

/// Runs one reduction. Its last argument may be a context, for an expression that reads no memory.
template <class Deferred, class... Where>
auto reduce_now(const char* operation, Deferred steps, const Where&... where) {
    if constexpr (sizeof...(Where) == 0) {
        return run_deferred(operation, nullptr, steps);
    } else {
        const any_allocator otherwise(where...);
        return run_deferred(operation, &otherwise, steps);
    }
}

} // namespace detail

#define FERRY_REDUCTION(name)                                                                                          \
    template <class Operand, class... Where, class = detail::if_operands<Operand>>                                     \
    auto name(Operand&& x, const Where&... on) {                                                                       \
        return detail::reduce_now(#name, deferred::name(std::forward<Operand>(x)), on...);                             \
    }

/// In the type of `x[0] + x[0]`. Floating-point sums are blocked and pairwise, and repeat bit for bit on one device.
FERRY_REDUCTION(sum)
FERRY_REDUCTION(norm_1)
/// A NaN gives NaN.
FERRY_REDUCTION(norm_inf)
/// These two skip NaNs unless there is nothing else. No elements give infinity or the type's limit.
FERRY_REDUCTION(min_value)
FERRY_REDUCTION(max_value)
#undef FERRY_REDUCTION

/// The sum of `x * y`. Complex elements are not conjugated.
template <class A, class B, class... Where, class = detail::if_operands<A, B>>
auto dot(A&& x, B&& y, const Where&... on) {
    return detail::reduce_now("dot", deferred::dot(std::forward<A>(x), std::forward<B>(y)), on...);
}

/// Right even where the squares would overflow or underflow, which takes a second pass.
template <class Operand, class... Where, class = detail::if_operands<Operand>>
auto norm_2(Operand&& x, const Where&... on) {
    using range = detail::safe_range<detail::real_t<detail::floating_t<Operand>>>;
    const auto terms = cast<detail::floating_t<Operand>>(std::forward<Operand>(x));
    const auto plain = std::sqrt(detail::reduce_now("norm_2", deferred::sum(ferry::norm(terms)), on...));
    return plain >= range::low() && std::isfinite(plain) ? plain
                                                         : detail::reduce_now("norm_2", deferred::norm_2(terms), on...);
}

} // namespace ferry

#endif
