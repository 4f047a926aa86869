#ifndef FERRY_UBLAS_FUNCTORS_HPP
#define FERRY_UBLAS_FUNCTORS_HPP

// uBLAS's scalar functors as ferry's operations.

#include <ferry/expression/functions.hpp>
#include <ferry/ublas/lent_array.hpp>

#include <boost/numeric/ublas/functional.hpp>

namespace ferry::detail::ublas {

/// Has `apply(nodes...)` for each functor that ferry knows.
template <class Functor>
struct functor {};

#define FERRY_UNARY(name, value)                                                                                       \
    template <class T>                                                                                                 \
    struct functor<stock::name<T>> {                                                                                   \
        template <class A>                                                                                             \
        static auto apply(const A& a) {                                                                                \
            return converted<typename stock::name<T>::result_type>(value);                                             \
        }                                                                                                              \
    };

/// uBLAS's `conj` of a real number is real, where the standard library's is complex.
template <class Node>
auto conjugate(const Node& a) {
    if constexpr (is_complex<value_t<Node>>)
        return ferry::conj(a);
    else
        return a;
}

FERRY_UNARY(scalar_identity, a)
FERRY_UNARY(scalar_negate, -a)
FERRY_UNARY(scalar_conj, conjugate(a))
FERRY_UNARY(scalar_real, ferry::real(a))
FERRY_UNARY(scalar_imag, ferry::imag(a))
#undef FERRY_UNARY

#define FERRY_BINARY(name, sign)                                                                                       \
    template <class T1, class T2>                                                                                      \
    struct functor<stock::name<T1, T2>> {                                                                              \
        template <class A, class B>                                                                                    \
        static auto apply(const A& a, const B& b)                                                                      \
            -> decltype(converted<typename stock::name<T1, T2>::result_type>(a sign b)) {                              \
            return converted<typename stock::name<T1, T2>::result_type>(a sign b);                                     \
        }                                                                                                              \
    };                                                                                                                 \
    template <class T1, class T2>                                                                                      \
    struct functor<stock::name##_assign<T1, T2>> {                                                                     \
        template <class A, class B>                                                                                    \
        static auto apply(const A& a, const B& b) -> decltype(a sign b) {                                              \
            return a sign b;                                                                                           \
        }                                                                                                              \
    };
FERRY_BINARY(scalar_plus, +)
FERRY_BINARY(scalar_minus, -)
FERRY_BINARY(scalar_multiplies, *)
FERRY_BINARY(scalar_divides, /)
#undef FERRY_BINARY

template <class T1, class T2>
struct functor<stock::scalar_assign<T1, T2>> {
    template <class A, class B>
    static B apply(const A&, const B& b) {
        return b;
    }
};

} // namespace ferry::detail::ublas

#endif
