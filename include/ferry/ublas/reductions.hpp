#ifndef FERRY_UBLAS_REDUCTIONS_HPP
#define FERRY_UBLAS_REDUCTIONS_HPP

// uBLAS's reductions ask traits what to return, so specialising those catches qualified calls too.

#include <ferry/algorithm/extrema.hpp>
#include <ferry/expression/reductions.hpp>
#include <ferry/ublas/statement.hpp>

#include <type_traits>

namespace ferry::detail::ublas {

/// Each element's magnitude, and 0 for a NaN, which uBLAS's `norm_inf` passes over.
template <class Node>
auto magnitudes(const Node& x) {
    const auto size = ferry::abs(x);
    return ferry::max(value_t<decltype(size)>{0}, size);
}

template <class E, class Node>
auto reduced(stock::vector_sum<E>*, const Node& x) {
    return ferry::sum(x);
}

template <class E, class Node>
auto reduced(stock::vector_norm_1<E>*, const Node& x) {
    return ferry::norm_1(x);
}

template <class E, class Node>
auto reduced(stock::vector_norm_2<E>*, const Node& x) {
    return ferry::norm_2(x);
}

template <class E, class Node>
auto reduced(stock::vector_norm_2_square<E>*, const Node& x) {
    return ferry::sum(ferry::norm(x));
}

template <class E, class Node>
auto reduced(stock::vector_norm_inf<E>*, const Node& x) {
    const auto largest = ferry::max_value(magnitudes(x));
    return std::max<decltype(largest)>(largest, 0);
}

template <class E, class Node>
std::size_t reduced(stock::vector_index_norm_inf<E>*, const Node& x) {
    const std::less<> less;
    auto best = extreme_element<true, false>(magnitudes(x), less);
    run_alone(best, "index_norm_inf", nullptr);
    return best.result ? best.result->index : 0;
}

/// Stands where uBLAS's `vector_scalar_unary` and `vector_scalar_binary` would, and is just the result.
template <class Functor>
class reduction {
    using result_type = typename Functor::result_type;

public:
    template <class E>
    explicit reduction(const E& e) {
        if (is_tiny_on_host(e) || !attempt(e, [&](const auto& x) {
                result_ = static_cast<result_type>(reduced(static_cast<Functor*>(nullptr), x));
            }))
            result_ = stock::vector_scalar_unary<E, Functor>(e);
    }

    template <class E1, class E2>
    reduction(const E1& a, const E2& b) {
        const vector_node<E1, E2, stock::scalar_multiplies<typename E1::value_type, typename E2::value_type>> products(
            a, b);
        products.size(); // Checks the operands' sizes.
        if (is_tiny_on_host(a) ||
            !attempt(products, [&](const auto& x) { result_ = static_cast<result_type>(ferry::sum(x)); }))
            result_ = stock::vector_scalar_binary<E1, E2, Functor>(a, b);
    }

    operator result_type() const { return result_; }

private:
    template <class E, class Reduce>
    [[gnu::noinline]] static bool attempt(const E& e, const Reduce& reduce) {
        return store_vector(e, nullptr, reduce);
    }

    template <class E>
    static bool is_tiny_on_host([[maybe_unused]] const E& e) {
        if constexpr (is_view<E>)
            return e.size() <= tiny_statement && is_on_host_side(view_of(e).owner);
        return false;
    }

    result_type result_{};
};

template <class E, class... Others>
using if_reduced = std::enable_if_t<(has_ferry_storage<E> || ... || has_ferry_storage<Others>), E>;

template <class Functor>
using reducing = returning<reduction<Functor>, typename Functor::result_type>;

} // namespace ferry::detail::ublas

namespace boost::numeric::ublas {

template <class E, template <class> class F>
struct vector_scalar_unary_traits<E, F<ferry::detail::ublas::if_reduced<E>>> : ferry::detail::ublas::reducing<F<E>> {};

template <class E1, class E2>
struct vector_scalar_binary_traits<
    E1, E2,
    vector_inner_prod<ferry::detail::ublas::if_reduced<E1, E2>, E2,
                      typename promote_traits<typename E1::value_type, typename E2::value_type>::promote_type>>
    : ferry::detail::ublas::reducing<vector_inner_prod<
          E1, E2, typename promote_traits<typename E1::value_type, typename E2::value_type>::promote_type>> {};

} // namespace boost::numeric::ublas

#endif
