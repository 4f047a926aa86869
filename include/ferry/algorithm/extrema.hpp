#ifndef FERRY_ALGORITHM_EXTREMA_HPP
#define FERRY_ALGORITHM_EXTREMA_HPP

#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/trace.hpp>
#include <ferry/expression/fuse.hpp>
#include <ferry/expression/indexed.hpp>
#include <ferry/expression/reductions.hpp>
#include <ferry/expression/search.hpp>

#include <cmath>
#include <functional>
#include <optional>
#include <utility>

namespace ferry {
namespace detail {

/// The reduction to the least or the greatest element, and of equal ones the first or the last.
template <bool Greatest, bool Last, class Node, class Compare>
auto extreme_element(const Node& elements, Compare& compare) {
    using value = value_t<Node>;
    const auto better = [&](const auto& a, const auto& b) {
        auto wins = [&] {
            if constexpr (Greatest)
                return traced_test(compare, value_part(b), value_part(a));
            else
                return traced_test(compare, value_part(a), value_part(b));
        }();
        if constexpr (std::is_floating_point_v<value>) // Any number beats a NaN, so that the order is total.
            return wins | (ferry::isnan(value_part(b)) & !ferry::isnan(value_part(a)));
        else
            return wins;
    };
    const auto keep = [&](const auto& a, const auto& b) {
        return choose(better(b, a) | (((index_part(b) > index_part(a)) == Last) & !better(a, b)), b, a);
    };
    return reduction_of<indexed<value>>(make_call<make_indexed>(indices<std::uint64_t>(), elements), keep);
}

template <class Compare, class T, bool Greatest>
using better_t = std::conditional_t<Greatest != is_descending<Compare, T>, operations::greater, operations::less>;

/// The reduction to the best number.
template <class Better, class Node>
auto extreme_value(const Node& x) {
    return reduction_of<value_t<Node>>(x, keep_extreme<Better>());
}

/// Runs that reduction. Empty for no elements.
template <class Compare, bool Greatest, class Node>
std::optional<value_t<Node>> best_number(const Node& x, const char* operation) {
    auto best = extreme_value<better_t<Compare, value_t<Node>, Greatest>>(x);
    run_alone(best, operation, nullptr);
    return best.result;
}

/// The index of the first least or greatest element; 0 if there is none. The host uses vectors to find the best number
/// and then to search for it, which it cannot do while it carries indices.
template <bool Greatest, class Node, class Compare>
std::size_t first_extreme(Node x, Compare& compare, const char* operation) {
    using T = value_t<Node>;
    if constexpr (orders_numbers<Compare, T>) {
        if (const survey found(x, operation); found.source() != nullptr && state_of(*found.source()).is_host()) {
            const std::optional<T> best = best_number<Compare, Greatest>(x, operation);
            const std::size_t index = best ? first_where(x == *best, operation) : 0;
            return index != found.size() ? index : 0; // Only NaNs.
        }
    }
    auto best = extreme_element<Greatest, false>(x, compare);
    run_alone(best, operation, nullptr);
    return best.result ? best.result->index : 0;
}

/// Likewise for the last of the greatest, of fewer than 2^32 numbers on the host. Of only NaNs it is the last.
template <class Compare, class T>
std::size_t last_greatest(const terminal<T>& x, const char* operation) {
    const T greatest = *best_number<Compare, true>(x, operation);
    return std::isnan(greatest) ? x.source.elements.count - 1
                                : max_value(where(x == greatest, indices<std::uint32_t>(), 0U));
}

/// Finds which of a pass's runs holds the first or the last best number. It carries no indices, and so is several times
/// faster than `extreme_element`, which then needs to look at that run alone.
template <class Better, bool Last, class T>
struct best_run final : decltype(extreme_value<Better>(std::declval<terminal<T>>())) {
    explicit best_run(const region& elements)
        : best_run::reduction_step(extreme_value<Better>(terminal<T>(elements))) {}

    void finish(void* totals, std::size_t count) override {
        const T* const best = static_cast<T*>(totals);
        // NOLINTNEXTLINE(misc-redundant-expression): a number beats a NaN.
        const auto beats = [](T a, T b) { return Better()(a, b) || (b != b && a == a); };
        for (std::size_t i = 1; i < count; ++i)
            if (Last ? !beats(best[run], best[i]) : beats(best[i], best[run]))
                run = i;
    }

    /// The run's elements; a short last one takes in some of those before it.
    extent within(const pass& done) const {
        const std::size_t end = std::min((run + 1) * done.indices_per_total(), this->term.source.elements.count);
        return {end - std::min(end, done.indices_per_total()), end};
    }

    std::size_t run = 0;
};

/// For each of `Greatest`, a stretch of the input that holds the answer. A second one is for the last of equals.
template <class Compare, bool... Greatest, class In>
std::array<extent, sizeof...(Greatest)> narrowed(const sequence<In>& input, const char* operation) {
    using T = iterator_value_t<In>;
    if constexpr (orders_numbers<Compare, T>) {
        const bool on_gpu = input.elements.context().properties().kind == contract::device_kind::gpu;
        const auto find = [&](auto... runs) {
            pass all(&kernel_name_for<decltype(runs)...>, {&runs...}, operation);
            all.run();
            return std::array{runs.within(all)...};
        };
        constexpr bool both = sizeof...(Greatest) == 2;
        if (input.size() > (on_gpu ? 4 * mib : 4 * host_chunk)) // It repays a second launch.
            return find(best_run<better_t<Compare, T, Greatest>, (Greatest && both), T>(input.elements)...);
    }
    return {(static_cast<void>(Greatest), extent{0, input.size()})...};
}

template <class In>
auto node_of(const sequence<In>& input, extent part) {
    return terminal<iterator_value_t<In>>(input.elements.part(part.begin, part.size()));
}

template <bool Greatest>
struct extreme_element_body {
    template <class In, class Compare = std::less<>>
    In operator()(const sequence<In>& input, Compare compare = {}) const {
        const char* operation = Greatest ? "max_element" : "min_element";
        const extent part = narrowed<Compare, Greatest>(input, operation)[0];
        return input.at(part.begin + first_extreme<Greatest>(node_of(input, part), compare, operation));
    }
};

struct minmax_element_body {
    template <class In, class Compare = std::less<>>
    std::pair<In, In> operator()(const sequence<In>& input, Compare compare = {}) const {
        const char* operation = "minmax_element";
        const auto [low, high] = narrowed<Compare, false, true>(input, operation);
        if constexpr (orders_numbers<Compare, iterator_value_t<In>>)
            if (input.size() != 0 && input.elements.context().is_host())
                return {input.at(low.begin + first_extreme<false>(node_of(input, low), compare, operation)),
                        input.at(high.begin + last_greatest<Compare>(node_of(input, high), operation))};
        auto least = extreme_element<false, false>(node_of(input, low), compare);
        auto greatest = extreme_element<true, true>(node_of(input, high), compare);
        run_steps(operation, nullptr, least, greatest);
        if (!least.result || !greatest.result)
            return {input.end(), input.end()};
        return {input.at(low.begin + least.result->index), input.at(high.begin + greatest.result->index)};
    }
};

} // namespace detail

/// These skip NaNs unless there is nothing else.
inline constexpr detail::algorithm<detail::extreme_element_body<false>> min_element{};
inline constexpr detail::algorithm<detail::extreme_element_body<true>> max_element{};
inline constexpr detail::algorithm<detail::minmax_element_body> minmax_element{};

} // namespace ferry

#endif
