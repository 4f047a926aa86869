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
    std::less<> less;
    return first_extreme<true>(magnitudes(x), less, "index_norm_inf");
}

/// As much of a vector expression as uBLAS's reductions use, over operands on the host.
template <class E>
class bound_vector : public stock::vector_expression<bound_vector<E>> {
public:
    using size_type = std::size_t;
    using value_type = typename E::value_type;

    bound_vector(const E& e, to_pointers* binder) : size_(e.size()), elements_(e, binder) {}
    std::size_t size() const { return size_; }
    value_type operator()(std::size_t i) const { return elements_(0, i); }

private:
    std::size_t size_;
    lines_of<E, false> elements_;
};

/// Stands where uBLAS's `vector_scalar_unary` and `vector_scalar_binary` would, and is just the result.
template <class Functor>
class reduction {
    using result_type = typename Functor::result_type;

public:
    template <class E>
    explicit reduction(const E& e) {
        if (!reduce(e, static_cast<Functor*>(nullptr)))
            result_ = stock::vector_scalar_unary<E, Functor>(e);
    }

    template <class E1, class E2>
    reduction(const E1& a, const E2& b) {
        using products =
            vector_node<E1, E2, stock::scalar_multiplies<typename E1::value_type, typename E2::value_type>>;
        const products terms(a, b);
        terms.size(); // Checks the operands' sizes.
        if (!reduce(terms, static_cast<stock::vector_sum<products>*>(nullptr)))
            result_ = stock::vector_scalar_binary<E1, E2, Functor>(a, b);
    }

    operator result_type() const { return result_; }

private:
    /// Up to this many elements, uBLAS's serial loop is done before one of ferry's reductions has begun.
    static constexpr std::size_t short_loop = 128;

    template <class E, class Kind>
    bool reduce([[maybe_unused]] const E& e, [[maybe_unused]] Kind* kind) {
        if constexpr (translates<E>())
            return reduced_on_host<Kind>(e) || store_vector(e, nullptr, [&](const auto& x) {
                       result_ = static_cast<result_type>(reduced(kind, x));
                   });
        return false;
    }

    template <class Kind, class E>
    [[gnu::flatten]] bool reduced_on_host(const E& e) {
        to_pointers binder;
        const bound_vector<E> elements(e, &binder);
        if (!binder.possible || elements.size() > short_loop || binder.work > serial_work)
            return false;
        result_ = static_cast<result_type>(Kind::apply(elements));
        return true;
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
