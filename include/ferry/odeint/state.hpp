#ifndef FERRY_ODEINT_STATE_HPP
#define FERRY_ODEINT_STATE_HPP

// How Odeint sizes, copies and reaches a `device_vector`, or a `ublas::vector` stored in one.

#include <ferry/ublas.hpp>

#include <boost/numeric/odeint/util/copy.hpp>
#include <boost/numeric/odeint/util/is_resizeable.hpp>
#include <boost/numeric/odeint/util/resize.hpp>
#include <boost/numeric/odeint/util/same_size.hpp>
#include <boost/numeric/odeint/util/ublas_wrapper.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace ferry::detail {

template <class State>
auto& state_elements(State& state) {
    if constexpr (is_device_range<State>)
        return state;
    else
        return state.elements();
}

/// A vector's elements if they are on the host, or else null.
template <class State>
auto* elements_on_host(State& state) {
    using vector = std::remove_reference_t<decltype(state_elements(state))>;
    std::byte* memory = nullptr;
    if constexpr (is_device_vector<std::remove_const_t<vector>>)
        memory = ublas::view::of(state_elements(state)).on_host(!std::is_const_v<State>);
    return reinterpret_cast<element_t<vector>*>(memory);
}

/// As uBLAS's short statements do, this keeps short uBLAS states on the host once one of them is there.
template <class... States>
[[gnu::noinline]] void lend_together(States&... states) {
    ublas::keep_together(
        [&](const auto& use) { (use(region_of(states.elements()).owner, !std::is_const_v<States>), ...); });
}

/// Calls `visit(elements...)` for each index of short states that are on the host. Returns false for others.
template <class Visit, class First, class... Others>
[[gnu::flatten]] bool for_each_on_host(Visit visit, First& first, Others&... others) {
    const std::size_t count = first.size();
    if (count == 0 || count > small_statement || ((others.size() != count) || ...))
        return false;
    const auto loop = [&](auto*... elements) {
        if (((elements == nullptr) || ...))
            return false;
        for (std::size_t i = 0; i < count; ++i)
            visit(elements[i]...);
        return true;
    };
    if (loop(elements_on_host(first), elements_on_host(others)...))
        return true;
    if constexpr (!(is_device_range<First> || ... || is_device_range<Others>))
        lend_together(first, others...); // For the next time.
    return false;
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

    static void copy(const State& from, State& to) {
        if (!for_each_on_host([](auto& target, const auto& source) { target = source; }, to, from))
            state_elements(to) = state_elements(from);
    }

    /// The same from a temporary that is done with. Where nothing can point into either's memory, they trade that.
    static void take(State& from, State& to) {
        buffer* const source = region_of(state_elements(from)).owner;
        buffer* const target = region_of(state_elements(to)).owner;
        if (is_host<storage_t<decltype(state_elements(to))>> || source == nullptr || target == nullptr ||
            target->room() == 0 || source->room() != target->room() || source->size() != target->size() ||
            source->memory().source() != target->memory().source())
            return copy(from, to);
        target->prepare_to_move("try_step");
        target->swap_contents(*source);
    }
};

} // namespace ferry::detail

namespace boost::numeric::odeint {

template <class T, class Storage>
struct is_resizeable<ferry::device_vector<T, Storage>> : is_resizeable<std::vector<T>> {};

#define FERRY_STATE(...)                                                                                               \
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
