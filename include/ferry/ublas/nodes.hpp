#ifndef FERRY_UBLAS_NODES_HPP
#define FERRY_UBLAS_NODES_HPP

// uBLAS keeps the operands of its sums and scalings private. Where ferry's containers take part, its operators are told
// to return these nodes instead, which are the same to uBLAS and open to translation.

#include <ferry/ublas/traits.hpp>

#include <boost/numeric/ublas/matrix.hpp>
#include <boost/numeric/ublas/vector.hpp>

#include <type_traits>

namespace ferry::detail::ublas {

/// A scalar operand: the same value at every index. It is a copy, so `v = v(0) * v` scales by the old `v(0)`.
template <class T>
struct constant {
    using value_type = T;
    using const_closure_type = constant;
    using orientation_category = stock::unknown_orientation_tag;

    constant(const T& given) : value(given) {}
    template <class... Index>
    const T& operator()(Index...) const {
        return value;
    }
    bool same_closure(const constant& other) const { return value == other.value; }

    T value;
};

template <class E>
inline constexpr bool is_constant = false;
template <class T>
inline constexpr bool is_constant<constant<T>> = true;

/// Only a product's iterator skips a sparse matrix's zeros.
template <class E>
typename E::value_type element(const E& e, std::size_t i) {
    if constexpr (is_vector_product<E>::value)
        if (const auto found = e.find(i); found.index() == i)
            return *found;
    return e(i);
}

template <class E1, class E2, class Functor>
class operand_pair {
public:
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using value_type = typename Functor::result_type;
    using const_reference = value_type;
    using reference = value_type;
    using storage_category = stock::unknown_storage_tag;

    operand_pair(const E1& first, const E2& second) : first_(first), second_(second) {}

    const auto& expression1() const { return first_; }
    const auto& expression2() const { return second_; }
    bool same_closure(const operand_pair& other) const {
        return first_.same_closure(other.first_) && second_.same_closure(other.second_);
    }

protected:
    template <class Measure>
    size_type common(const Measure& measure) const {
        if constexpr (is_constant<E1>)
            return measure(second_);
        else if constexpr (is_constant<E2>)
            return measure(first_);
        else
            return same_size(measure(first_), measure(second_));
    }

    typename E1::const_closure_type first_;
    typename E2::const_closure_type second_;
};

template <class E1, class E2, class Functor>
class vector_node : public stock::vector_expression<vector_node<E1, E2, Functor>>,
                    public operand_pair<E1, E2, Functor> {
    using base = operand_pair<E1, E2, Functor>;

public:
    using base::base;
    using const_closure_type = const vector_node;
    using closure_type = const_closure_type;
    using const_iterator = stock::indexed_const_iterator<const_closure_type, stock::dense_random_access_iterator_tag>;
    using iterator = const_iterator;
    using const_reverse_iterator = stock::reverse_iterator_base<const_iterator>;

    std::size_t size() const {
        return this->common([](const auto& e) { return e.size(); });
    }
    typename base::value_type operator()(std::size_t i) const {
        return Functor::apply(element(this->first_, i), element(this->second_, i));
    }
    typename base::value_type operator[](std::size_t i) const { return (*this)(i); }

    const_iterator find(std::size_t i) const { return {*this, i}; }
    const_iterator begin() const { return find(0); }
    const_iterator end() const { return find(size()); }
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
};

/// A matrix times or over a scalar.
template <class E1, class E2, class Functor>
class matrix_node : public stock::matrix_expression<matrix_node<E1, E2, Functor>>,
                    public operand_pair<E1, E2, Functor> {
    using base = operand_pair<E1, E2, Functor>;

public:
    using base::base;
    using const_closure_type = const matrix_node;
    using closure_type = const_closure_type;
    using orientation_category = typename std::conditional_t<is_constant<E1>, E2, E1>::orientation_category;
    using const_iterator1 = stock::indexed_const_iterator1<const_closure_type, stock::dense_random_access_iterator_tag>;
    using const_iterator2 = stock::indexed_const_iterator2<const_closure_type, stock::dense_random_access_iterator_tag>;
    using iterator1 = const_iterator1;
    using iterator2 = const_iterator2;
    using const_reverse_iterator1 = stock::reverse_iterator_base1<const_iterator1>;
    using const_reverse_iterator2 = stock::reverse_iterator_base2<const_iterator2>;

    std::size_t size1() const {
        return this->common([](const auto& e) { return e.size1(); });
    }
    std::size_t size2() const {
        return this->common([](const auto& e) { return e.size2(); });
    }
    typename base::value_type operator()(std::size_t i, std::size_t j) const {
        return Functor::apply(this->first_(i, j), this->second_(i, j));
    }

    const_iterator1 find1(int /*rank*/, std::size_t i, std::size_t j) const { return {*this, i, j}; }
    const_iterator2 find2(int /*rank*/, std::size_t i, std::size_t j) const { return {*this, i, j}; }
    const_iterator1 begin1() const { return find1(0, 0, 0); }
    const_iterator1 end1() const { return find1(0, size1(), 0); }
    const_iterator2 begin2() const { return find2(0, 0, 0); }
    const_iterator2 end2() const { return find2(0, 0, size2()); }
    const_reverse_iterator1 rbegin1() const { return const_reverse_iterator1(end1()); }
    const_reverse_iterator1 rend1() const { return const_reverse_iterator1(begin1()); }
    const_reverse_iterator2 rbegin2() const { return const_reverse_iterator2(end2()); }
    const_reverse_iterator2 rend2() const { return const_reverse_iterator2(begin2()); }
};

template <class Iterator>
inline constexpr bool is_dense_iterator =
    std::is_same_v<typename Iterator::iterator_category, stock::dense_random_access_iterator_tag>;

/// A sparse operand keeps uBLAS's own node, which skips its zeros.
template <class E>
inline constexpr bool joins_node = is_dense_iterator<typename E::const_iterator> || is_vector_product<E>::value;
template <class T, class A>
inline constexpr bool joins_node<stock::zero_vector<T, A>> = true;
template <class T, class A>
inline constexpr bool joins_node<stock::unit_vector<T, A>> = true;

template <class... E>
struct all_join : std::bool_constant<(joins_node<E> && ...)> {};
template <class E>
struct is_dense_matrix : std::bool_constant<is_dense_iterator<typename E::const_iterator1>> {};

/// A specialisation of uBLAS's traits has nowhere to put a condition but inside its functor's arguments.
template <class Value, class... E>
using if_ours = std::enable_if_t<std::conjunction_v<std::bool_constant<(has_ferry_storage<E> || ...)>, all_join<E...>>,
                                 typename Value::value_type>;
template <class E>
using if_our_matrix = std::enable_if_t<std::conjunction_v<std::bool_constant<has_ferry_storage<E>>, is_dense_matrix<E>>,
                                       typename E::value_type>;

template <class Expression, class Result = Expression>
struct returning {
    using expression_type = Expression;
    using result_type = Result;
};

} // namespace ferry::detail::ublas

namespace boost::numeric::ublas {

#define FERRY_OURS ferry::detail::ublas

template <class E1, class E2, template <class, class> class F, class T2>
struct vector_binary_traits<E1, E2, F<FERRY_OURS::if_ours<E1, E1, E2>, T2>>
    : FERRY_OURS::returning<FERRY_OURS::vector_node<E1, E2, F<typename E1::value_type, T2>>> {};

template <class T1, class E2, template <class, class> class F>
struct vector_binary_scalar1_traits<const T1, E2, F<T1, FERRY_OURS::if_ours<E2, E2>>>
    : FERRY_OURS::returning<FERRY_OURS::vector_node<FERRY_OURS::constant<T1>, E2, F<T1, typename E2::value_type>>> {};

template <class E1, class T2, template <class, class> class F>
struct vector_binary_scalar2_traits<E1, const T2, F<FERRY_OURS::if_ours<E1, E1>, T2>>
    : FERRY_OURS::returning<FERRY_OURS::vector_node<E1, FERRY_OURS::constant<T2>, F<typename E1::value_type, T2>>> {};

template <class T1, class E2, template <class, class> class F>
struct matrix_binary_scalar1_traits<const T1, E2, F<T1, FERRY_OURS::if_our_matrix<E2>>>
    : FERRY_OURS::returning<FERRY_OURS::matrix_node<FERRY_OURS::constant<T1>, E2, F<T1, typename E2::value_type>>> {};

template <class E1, class T2, template <class, class> class F>
struct matrix_binary_scalar2_traits<E1, const T2, F<FERRY_OURS::if_our_matrix<E1>, T2>>
    : FERRY_OURS::returning<FERRY_OURS::matrix_node<E1, FERRY_OURS::constant<T2>, F<typename E1::value_type, T2>>> {};

#undef FERRY_OURS

} // namespace boost::numeric::ublas

#endif
