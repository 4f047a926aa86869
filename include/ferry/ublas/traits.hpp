#ifndef FERRY_UBLAS_TRAITS_HPP
#define FERRY_UBLAS_TRAITS_HPP

// What the type of a uBLAS expression says about it.

#include <ferry/ublas/lent_array.hpp>

#include <boost/numeric/ublas/matrix_expression.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace ferry::detail::ublas {

/// Whether `Is` holds of a type or, however deeply, of one of its arguments.
template <template <class> class Is, class T>
struct contains : Is<T> {};
template <template <class> class Is, class T>
struct contains<Is, const T> : contains<Is, T> {};
template <template <class> class Is, template <class...> class Template, class... Args>
struct contains<Is, Template<Args...>> : std::disjunction<Is<Template<Args...>>, contains<Is, Args>...> {};
template <template <class> class Is, class T, class L, std::size_t Base, class Indices, class Values>
struct contains<Is, stock::compressed_matrix<T, L, Base, Indices, Values>> : contains<Is, Values> {};

template <class T>
struct is_ferry_array : std::bool_constant<is_device_vector<T>> {};
template <class T, class Storage, bool WritesThroughConst>
struct is_ferry_array<lent_array<T, Storage, WritesThroughConst>> : std::true_type {};

template <class E>
struct is_vector_product : std::false_type {};
template <class E1, class E2, class F>
struct is_vector_product<stock::matrix_vector_binary1<E1, E2, F>> : std::true_type {};
template <class E1, class E2, class F>
struct is_vector_product<stock::matrix_vector_binary2<E1, E2, F>> : std::true_type {};

template <class E>
struct is_matrix_product : std::false_type {};
template <class E1, class E2, class F>
struct is_matrix_product<stock::matrix_matrix_binary<E1, E2, F>> : std::true_type {};

/// An operation that reads its operands at other indices than its result's: a product or a transposition.
template <class E>
struct is_reordering : std::disjunction<is_vector_product<E>, is_matrix_product<E>> {};
template <class E1, class E2, class F>
struct is_reordering<stock::vector_matrix_binary<E1, E2, F>> : std::true_type {};
template <class E, class F>
struct is_reordering<stock::matrix_unary2<E, F>> : std::true_type {};

template <class E>
inline constexpr bool has_ferry_storage = contains<is_ferry_array, E>::value;

template <class E>
using row_count_t = decltype(std::declval<const E&>().size1());
template <class E>
inline constexpr bool is_matrix = is_valid<row_count_t, E>;

/// Whether it owns its elements, and is no part of another's.
template <class E>
using array_t = typename E::array_type;
template <class E>
inline constexpr bool is_container = is_valid<array_t, E>;

template <class M>
inline constexpr bool runs_by_columns = std::is_same_v<typename M::orientation_category, stock::column_major_tag>;

/// A vector is one column.
template <class E>
constexpr bool is_stored_by_rows() {
    if constexpr (is_matrix<E>)
        return !runs_by_columns<E>;
    return false;
}

} // namespace ferry::detail::ublas

#endif
