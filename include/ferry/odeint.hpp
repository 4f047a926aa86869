#ifndef FERRY_ODEINT_HPP
#define FERRY_ODEINT_HPP

// `ferry::device_vector`, and a `ublas::vector` stored in one, as the state of Odeint's steppers. Each of a stepper's
// operations is one kernel, and its temporaries come from the state's allocator.

#include <ferry/ublas.hpp>

#include <boost/numeric/odeint/algebra/algebra_dispatcher.hpp>
#include <boost/numeric/odeint/algebra/default_operations.hpp>
#include <boost/numeric/odeint/util/copy.hpp>
#include <boost/numeric/odeint/util/is_resizeable.hpp>
#include <boost/numeric/odeint/util/resize.hpp>
#include <boost/numeric/odeint/util/same_size.hpp>
#include <boost/numeric/odeint/util/ublas_wrapper.hpp>

#include <tuple>
#include <type_traits>
#include <vector>

namespace ferry {
namespace detail {

template <class State>
auto& state_elements(State& state) {
    if constexpr (is_device_range<State>)
        return state;
    else
        return state.elements();
}

template <class State>
struct state_operations {
    static bool same_size(const State& a, const State& b) { return a.size() == b.size(); }

    static void resize(State& temporary, const State& model) {
        auto& elements = state_elements(temporary);
        elements.clear();
        elements.migrate(model.get_allocator());
        elements.resize(model.size());
    }

    static void copy(const State& from, State& to) { state_elements(to) = state_elements(from); }
};

} // namespace detail

/// Applies Odeint's operations, which are written for single numbers, to whole spans.
struct odeint_algebra {
#define FERRY_FOR_EACH(count)                                                                                          \
    template <class... Args>                                                                                           \
    static void for_each##count(Args&&... args) {                                                                      \
        apply(std::tie(args...), std::make_index_sequence<count>());                                                   \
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
    static void apply(const Arguments& arguments, std::index_sequence<Numbers...>) {
        // On uBLAS's own vectors Odeint assigns expressions, which ends references to the result's elements.
        if constexpr (!detail::is_device_range<std::tuple_element_t<0, Arguments>>)
            if (std::get<0>(arguments).size() > detail::small_statement)
                detail::region_of(std::get<0>(arguments).elements()).owner->recall();
        run(std::get<sizeof...(Numbers)>(arguments),
            device_span(detail::state_elements(std::get<Numbers>(arguments)))...);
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
struct is_resizeable<ferry::device_vector<T, Storage>> : is_resizeable<std::vector<T>> {};

#define FERRY_STATE(...)                                                                                               \
    template <class T, class Storage>                                                                                  \
    struct algebra_dispatcher<__VA_ARGS__> {                                                                           \
        using algebra_type = ferry::odeint_algebra;                                                                    \
    };                                                                                                                 \
    template <class T, class Storage>                                                                                  \
    struct same_size_impl<__VA_ARGS__, __VA_ARGS__> : ferry::detail::state_operations<__VA_ARGS__> {};                 \
    template <class T, class Storage>                                                                                  \
    struct resize_impl<__VA_ARGS__, __VA_ARGS__> : ferry::detail::state_operations<__VA_ARGS__> {};                    \
    template <class T, class Storage>                                                                                  \
    struct copy_impl<__VA_ARGS__, __VA_ARGS__> : ferry::detail::state_operations<__VA_ARGS__> {};
FERRY_STATE(ferry::device_vector<T, Storage>)
FERRY_STATE(ublas::vector<T, ferry::device_vector<T, Storage>>)
#undef FERRY_STATE

} // namespace boost::numeric::odeint

#endif
