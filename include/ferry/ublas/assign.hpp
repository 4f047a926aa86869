#ifndef FERRY_UBLAS_ASSIGN_HPP
#define FERRY_UBLAS_ASSIGN_HPP

// Every assignment in uBLAS ends in one of these functions, which it calls unqualified. The overloads here are more
// specific than its own, and apply to ferry's containers and their parts.

#include <ferry/ublas/statement.hpp>

#include <boost/numeric/ublas/operation.hpp>

namespace ferry::detail::ublas {

template <template <class, class> class F, class Target, class E>
using assigning = F<typename Target::reference, typename E::value_type>;

/// Whether `target op= source` has a translation. uBLAS's own check of the types is then left to reject it.
template <class Functor, class T, class U>
using update_t = decltype(converted<T>(functor<Functor>::apply(std::declval<scalar<T>>(), std::declval<scalar<U>>())));

template <template <class, class> class F, class Target, class U>
inline constexpr bool updates =
    are_numbers<U>&& is_valid<update_t, F<typename Target::reference, U>, typename Target::value_type, U>;

} // namespace ferry::detail::ublas

namespace boost::numeric::ublas {

template <template <class, class> class F, template <class...> class V, class... Args, class E,
          class = ferry::detail::ublas::if_view<V<Args...>>>
void vector_assign(V<Args...>& v, const vector_expression<E>& e) {
    namespace ours = ferry::detail::ublas;
    ours::same_size(v.size(), e().size());
    if constexpr (ours::updates<F, V<Args...>, typename E::value_type>)
        if (ours::update_vector<ours::assigning<F, V<Args...>, E>>(v, e()))
            return;
    ours::on_passing_loan(ours::view_of(v).owner, [&] { vector_assign<F, V<Args...>, E>(v, e); });
}

template <template <class, class> class F, template <class...> class V, class... Args, class T,
          class = ferry::detail::ublas::if_view<V<Args...>>>
void vector_assign_scalar(V<Args...>& v, const T& scalar) {
    namespace ours = ferry::detail::ublas;
    const T value = scalar; // It may be one of the elements.
    if constexpr (ours::updates<F, V<Args...>, T>)
        if (ours::update_vector<F<typename V<Args...>::reference, T>>(v, scalar_vector<T>(v.size(), value)))
            return;
    ours::on_passing_loan(ours::view_of(v).owner, [&] { vector_assign_scalar<F, V<Args...>, T>(v, value); });
}

template <template <class, class> class F, template <class...> class V, class... Args, class E,
          class = std::enable_if_t<ferry::detail::ublas::is_view<V<Args...>> && ferry::detail::ublas::is_view<E> &&
                                   std::is_same_v<typename V<Args...>::value_type, typename E::value_type>>>
void vector_swap(V<Args...>& v, vector_expression<E>& e) {
    namespace ours = ferry::detail::ublas;
    const ours::view a = ours::view_of(v);
    const ours::view b = ours::view_of(e());
    if (ours::same_size(v.size(), e().size()) == 0)
        return;
    if (!a.runs_forwards() || !b.runs_forwards() || (ours::is_on_host_side(a.owner) && ours::is_on_host_side(b.owner)))
        return vector_swap<F, V<Args...>, E>(v, e);
    ferry::detail::scratch_buffer saved(a.column().allocator(), a.size1, a.width, "swap");
    ferry::detail::copy(saved.elements(), a.column(), "swap");
    ferry::detail::copy(a.column(), b.column(), "swap");
    ferry::detail::copy(b.column(), saved.elements(), "swap");
}

template <template <class, class> class F, template <class...> class M, class... Args, class E,
          class = ferry::detail::ublas::if_view<M<Args...>>>
void matrix_assign(M<Args...>& m, const matrix_expression<E>& e) {
    namespace ours = ferry::detail::ublas;
    ours::same_size(m.size1(), e().size1());
    ours::same_size(m.size2(), e().size2());
    if constexpr (ours::updates<F, M<Args...>, typename E::value_type>)
        if (ours::update_matrix<ours::assigning<F, M<Args...>, E>>(m, e()))
            return;
    ours::on_passing_loan(ours::view_of(m).owner, [&] { matrix_assign<F, basic_full<std::size_t>>(m, e); });
}

template <template <class, class> class F, template <class...> class M, class... Args, class T,
          class = ferry::detail::ublas::if_view<M<Args...>>>
void matrix_assign_scalar(M<Args...>& m, const T& scalar) {
    namespace ours = ferry::detail::ublas;
    const T value = scalar;
    if constexpr (ours::updates<F, M<Args...>, T>)
        if (ours::update_matrix<F<typename M<Args...>::reference, T>>(m, scalar_matrix<T>(m.size1(), m.size2(), value)))
            return;
    ours::on_passing_loan(ours::view_of(m).owner, [&] { matrix_assign_scalar<F, M<Args...>, T>(m, value); });
}

// axpy_prod has loops of its own. Into one of ferry's containers it is `noalias(result) += prod(a, b)`.

#define FERRY_AXPY_PROD(First, Second, Result, ...)                                                                    \
    template <class T, class Storage, __VA_ARGS__>                                                                     \
    Result& axpy_prod(const First& a, const Second& b, Result& result, bool init = true) {                             \
        if constexpr (ferry::detail::ublas::translates<decltype(prod(a, b))>())                                        \
            init ? result.assign(prod(a, b)) : result.plus_assign(prod(a, b));                                         \
        else                                                                                                           \
            axpy_prod(a, b, static_cast<typename Result::expression_type&>(result), init);                             \
        return result;                                                                                                 \
    }
#define FERRY_VECTOR vector<T, ferry::device_vector<T, Storage>>
#define FERRY_MATRIX matrix<T, L, ferry::device_vector<T, Storage>>
#define FERRY_SPARSE compressed_matrix<U, L, 0, IA, TA>
FERRY_AXPY_PROD(matrix_expression<E1>, vector_expression<E2>, FERRY_VECTOR, class E1, class E2)
FERRY_AXPY_PROD(vector_expression<E1>, matrix_expression<E2>, FERRY_VECTOR, class E1, class E2)
FERRY_AXPY_PROD(matrix_expression<E1>, matrix_expression<E2>, FERRY_MATRIX, class L, class E1, class E2)
FERRY_AXPY_PROD(FERRY_SPARSE, vector_expression<E>, FERRY_VECTOR, class U, class L, class IA, class TA, class E)
FERRY_AXPY_PROD(vector_expression<E>, FERRY_SPARSE, FERRY_VECTOR, class U, class L, class IA, class TA, class E)
#undef FERRY_SPARSE
#undef FERRY_MATRIX
#undef FERRY_VECTOR
#undef FERRY_AXPY_PROD

} // namespace boost::numeric::ublas

#endif
