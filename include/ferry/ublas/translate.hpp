#ifndef FERRY_UBLAS_TRANSLATE_HPP
#define FERRY_UBLAS_TRANSLATE_HPP

// Turns uBLAS's element-wise expressions into ferry's. `translate(e, at)` exists for the expressions that can be, and
// gives the node for the element that `at` stands for. Other files add the products.

#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/gather.hpp>
#include <ferry/ublas/binding.hpp>
#include <ferry/ublas/functors.hpp>
#include <ferry/ublas/nodes.hpp>
#include <ferry/ublas/unpack.hpp>

#include <type_traits>
#include <utility>

namespace ferry::detail::ublas {

/// Element k of a statement is element k of a vector, or of a packed matrix that runs by rows or by columns.
template <class Binder>
struct in_order {
    Binder* binder;
    bool by_rows = true;

    in_order transposed() const { return {binder, !by_rows}; }
};

template <class Binder>
in_order(Binder*) -> in_order<Binder>;
template <class Binder>
in_order(Binder*, bool) -> in_order<Binder>;

/// Element k of a statement is element (row[k], column[k]), where both are expressions.
template <class Binder, class Row, class Column>
struct at_indices {
    Binder* binder;
    Row row;
    Column column;

    at_indices<Binder, Column, Row> transposed() const { return {binder, column, row}; }
};

template <class Binder, class Row, class Column>
at_indices<Binder, Row, Column> at(Binder* binder, Row row, Column column) {
    return {binder, std::move(row), std::move(column)};
}

template <class E, class = void>
struct translator {};

template <class E, class At>
auto translate(const E& e, const At& where) -> decltype(translator<E>::apply(e, where)) {
    return translator<E>::apply(e, where);
}

template <class E, class At>
using translation_t = decltype(translate(std::declval<const E&>(), std::declval<const At&>()));

template <class T, class Binder>
auto elements_of(const view& where, const in_order<Binder>& order) {
    order.binder->possible &= where.runs_forwards() && (order.by_rows ? where : where.transposed()).is_packed_by_rows();
    return order.binder->template leaf<T>(where, where.covered());
}

template <class T, class Binder, class Row, class Column>
auto elements_of(const view& where, const at_indices<Binder, Row, Column>& indices) {
    indices.binder->possible &= where.runs_forwards();
    auto all = indices.binder->template leaf<T>(where, where.covered());
    if constexpr (binds_pointers<Binder>)
        return pointer_grid<T, Row, Column>(all.first, where, indices.row, indices.column);
    else
        return look_up<false>(std::move(all), indices.row * where.step1 + indices.column * where.step2);
}

template <class E>
struct translator<E, std::enable_if_t<is_view<E>>> {
    template <class At>
    static auto apply(const E& e, const At& where) {
        const view elements = view_of(e);
        if constexpr (is_matrix<E>) {
            return elements_of<typename E::value_type>(elements, where);
        } else {
            where.binder->possible &= elements.runs_forwards();
            return where.binder->template leaf<typename E::value_type>(elements, elements.column());
        }
    }
};

#define FERRY_TRANSLATION(Type, parameter, ...)                                                                        \
    template <class At>                                                                                                \
    static auto apply([[maybe_unused]] const Type& parameter, [[maybe_unused]] const At& where)                        \
        ->decltype(__VA_ARGS__) {                                                                                      \
        return __VA_ARGS__;                                                                                            \
    }

template <class T>
struct translator<constant<T>, std::enable_if_t<are_numbers<T>>> {
    FERRY_TRANSLATION(constant<T>, e, scalar<T>(e.value))
};

/// Declares how the specialisations of one of uBLAS's templates translate.
#define FERRY_TRANSLATOR(parameters, Type, condition, ...)                                                             \
    template <FERRY_UNPACK parameters>                                                                                 \
    struct translator<FERRY_UNPACK Type, std::enable_if_t<condition>> {                                                \
        using self = FERRY_UNPACK Type;                                                                                \
        FERRY_TRANSLATION(self, e, __VA_ARGS__)                                                                        \
    };
#define FERRY_UNPACK(...) __VA_ARGS__

template <class T>
auto repeated(const T& value, std::size_t count) {
    return over(element_index(count), scalar<T>(value));
}

template <class Functor, class... Nodes>
auto applied(const Nodes&... nodes) -> decltype(functor<Functor>::apply(nodes...)) {
    return functor<Functor>::apply(nodes...);
}

template <class Functor, class E, class At>
auto binary(const E& e, const At& where)
    -> decltype(applied<Functor>(translate(e.expression1(), where), translate(e.expression2(), where))) {
    return applied<Functor>(translate(e.expression1(), where), translate(e.expression2(), where));
}

/// An outer product's factors.
template <class E, class Binder, class Index>
auto picked(const E& e, Binder* binder, const Index& index)
    -> decltype(look_up<false>(translate(e, in_order{binder}), index)) {
    return look_up<false>(translate(e, in_order{binder}), index);
}

FERRY_TRANSLATOR((class T, class A), (stock::zero_vector<T, A>), are_numbers<T>, repeated(T(), e.size()))
FERRY_TRANSLATOR((class T, class A), (stock::scalar_vector<T, A>), are_numbers<T>,
                 repeated(e.size() == 0 ? T() : e(0), e.size()))
FERRY_TRANSLATOR((class T, class A), (stock::unit_vector<T, A>), are_numbers<T>,
                 choose(indices(e.size()) == e.index(), T(1), T()))
FERRY_TRANSLATOR((class T, class A), (stock::zero_matrix<T, A>), are_numbers<T>, scalar<T>(T()))
FERRY_TRANSLATOR((class T, class A), (stock::scalar_matrix<T, A>), are_numbers<T>,
                 scalar<T>(e.size1() * e.size2() == 0 ? T() : e(0, 0)))
FERRY_TRANSLATOR((class T, class A), (stock::identity_matrix<T, A>), are_numbers<T>,
                 choose(where.row == where.column, T(1), T()))
FERRY_TRANSLATOR((class E), (stock::vector_reference<E>), !is_view<std::remove_const_t<E>>,
                 translate(e.expression(), where))
FERRY_TRANSLATOR((class E), (stock::matrix_reference<E>), !is_view<std::remove_const_t<E>>,
                 translate(e.expression(), where))
FERRY_TRANSLATOR((class E, class F), (stock::vector_unary<E, F>), true, applied<F>(translate(e.expression(), where)))
FERRY_TRANSLATOR((class E, class F), (stock::matrix_unary1<E, F>), true, applied<F>(translate(e.expression(), where)))
FERRY_TRANSLATOR((class E, class F), (stock::matrix_unary2<E, F>), (!is_view<stock::matrix_unary2<E, F>>),
                 applied<F>(translate(e.expression(), where.transposed())))
FERRY_TRANSLATOR((class E1, class E2, class F), (vector_node<E1, E2, F>), true, binary<F>(e, where))
FERRY_TRANSLATOR((class E1, class E2, class F), (matrix_node<E1, E2, F>), true, binary<F>(e, where))
FERRY_TRANSLATOR((class E1, class E2, class F), (stock::matrix_binary<E1, E2, F>), true,
                 (same_size(e.expression1().size1(), e.expression2().size1()),
                  same_size(e.expression1().size2(), e.expression2().size2()), binary<F>(e, where)))
FERRY_TRANSLATOR((class E1, class E2, class F), (stock::vector_matrix_binary<E1, E2, F>), true,
                 (e.expression1().size(), e.expression2().size(),
                  applied<F>(picked(e.expression1(), where.binder, where.row),
                             picked(e.expression2(), where.binder, where.column))))

#undef FERRY_UNPACK
#undef FERRY_TRANSLATOR
#undef FERRY_TRANSLATION

/// Row and column of element k, for a matrix of this shape that is packed by rows or by columns.
template <bool ByRows, class Index>
auto unpacked(to_buffers* binder, const Index& k, std::size_t size1, std::size_t size2) {
    const std::size_t lines = ByRows ? size1 : size2;
    const std::size_t length = ByRows ? size2 : size1;
    return at(binder, unpacked_index<Index, !ByRows>(k, lines, length),
              unpacked_index<Index, ByRows>(k, lines, length));
}

using general_order = decltype(unpacked<true>(nullptr, element_index(), 0, 0));

template <class E>
constexpr bool translates() {
    return is_valid<translation_t, E, std::conditional_t<is_matrix<E>, general_order, in_order<to_buffers>>>;
}

} // namespace ferry::detail::ublas

#endif
