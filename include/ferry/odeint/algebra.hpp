#ifndef FERRY_ODEINT_ALGEBRA_HPP
#define FERRY_ODEINT_ALGEBRA_HPP

#include <ferry/odeint/state.hpp>

#include <boost/numeric/odeint/algebra/algebra_dispatcher.hpp>
#include <boost/numeric/odeint/algebra/default_operations.hpp>

#include <tuple>
#include <utility>

namespace ferry {
namespace detail {

/// Stands for a result that is wanted only as the argument of `use(operation, operands...)`, and is never stored.
template <class Use>
struct unstored {
    Use use;
};

} // namespace detail

/// Applies Odeint's operations, which are written for single numbers, to whole spans.
struct odeint_algebra {
#define FERRY_FOR_EACH(count)                                                                                          \
    template <class... Args>                                                                                           \
    static void for_each##count(Args&&... args) {                                                                      \
        rotate(std::tie(args...), std::make_index_sequence<count>());                                                  \
    }
    // clang-format off
    FERRY_FOR_EACH(1) FERRY_FOR_EACH(2) FERRY_FOR_EACH(3) FERRY_FOR_EACH(4) FERRY_FOR_EACH(5)
    FERRY_FOR_EACH(6) FERRY_FOR_EACH(7) FERRY_FOR_EACH(8) FERRY_FOR_EACH(9) FERRY_FOR_EACH(10)
    FERRY_FOR_EACH(11) FERRY_FOR_EACH(12) FERRY_FOR_EACH(13) FERRY_FOR_EACH(14) FERRY_FOR_EACH(15)
#undef FERRY_FOR_EACH

    template <class State>
    static auto norm_inf(const State& state) { return ferry::norm_inf(detail::state_elements(state)); }
    // clang-format on

private:
    /// The arguments are the states, and then the operation.
    template <class Arguments, std::size_t... Numbers>
    static void rotate(const Arguments& arguments, std::index_sequence<Numbers...>) {
        apply(std::get<sizeof...(Numbers)>(arguments), std::get<Numbers>(arguments)...);
    }

    template <class Operation, class Use, class... States>
    static void apply(Operation operation, detail::unstored<Use>& result, States&... states) {
        result.use(operation, states...);
    }

    template <class Operation, class First, class... Others>
    static void apply(Operation operation, First& first, Others&... others) {
        if (detail::for_each_on_host(operation, first, others...))
            return;
        // On uBLAS's own vectors Odeint assigns expressions, which ends references to the result's elements.
        if constexpr (!detail::is_device_range<First>)
            if (first.size() > detail::small_statement)
                detail::region_of(first.elements()).owner->recall();
        run(operation, device_span(detail::state_elements(first)), device_span(detail::state_elements(others))...);
    }

    template <class Operation, class... Spans>
    static void run(Operation operation, Spans... spans) {
        operation(spans...);
    }

    /// This one saves a copy of its first operand, and a copy of a span is no copy of the elements.
    template <class A, class B, class T, class Storage, class Second, class Third>
    static void run(boost::numeric::odeint::default_operations::scale_sum_swap2<A, B> operation,
                    device_span<T, Storage> first, Second second, Third third) {
        device_vector<T, Storage> saved(first.size(), no_init, first.get_allocator());
        fuse(defer(saved) = first, defer(first) = operation.m_alpha1 * second + operation.m_alpha2 * third,
             defer(second) = saved);
    }
};

} // namespace ferry

namespace boost::numeric::odeint {

template <class T, class Storage>
struct algebra_dispatcher<ferry::device_vector<T, Storage>> {
    using algebra_type = ferry::odeint_algebra;
};

template <class T, class Storage>
struct algebra_dispatcher<ublas::vector<T, ferry::device_vector<T, Storage>>> {
    using algebra_type = ferry::odeint_algebra;
};

} // namespace boost::numeric::odeint

#endif
