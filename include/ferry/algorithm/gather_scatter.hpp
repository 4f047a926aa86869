#ifndef FERRY_ALGORITHM_GATHER_SCATTER_HPP
#define FERRY_ALGORITHM_GATHER_SCATTER_HPP

#include <ferry/algorithm/staged_output.hpp>
#include <ferry/algorithm/transform.hpp>
#include <ferry/expression/gather.hpp>
#include <ferry/expression/reductions.hpp>

namespace ferry {
namespace detail {

struct gather_body {
    template <class Map, class In, class Out>
    auto operator()(const sequence<Map>& map, In&& in, Out&& out) const {
        const auto target = output_of(out, map.size(), "gather");
        return assign_sequence(target, look_up<true>(rest_of(in).node(), map.node()), "gather");
    }
};

struct gather_function {
    template <class Source, class Index, class = std::enable_if_t<is_operand<Source> && is_operand<Index>>>
    auto operator()(Source&& source, Index&& index) const {
        return look_up<true>(std::forward<Source>(source), std::forward<Index>(index));
    }

    template <class... Args, class = std::enable_if_t<(sizeof...(Args) > 2)>>
    auto operator()(Args&&... args) const {
        return algorithm<gather_body>()(std::forward<Args>(args)...);
    }
};

struct scatter_body {
    template <class In, class Map, class Out>
    void operator()(const sequence<In>& input, Map&& map, Out&& out) const {
        const char* operation = "scatter";
        const auto places = partner_of(map, input.size(), operation);
        static_assert(std::is_integral_v<value_t<decltype(places)>>, "scatter's indices must be integers");
        auto target = rest_of(out);
        if (input.size() == 0)
            return;
        // Behind a pointer there are as many elements as the largest index needs.
        if (target.size() == unbounded)
            target.elements.count = std::min(
                unbounded,
                static_cast<std::size_t>(std::max<std::int64_t>(max_value(cast<std::int64_t>(places.node())), 0)) + 1);
        staging_if_needed([&](bool overlaps) -> std::optional<std::size_t> {
            staged_output output(target.writable(), input.elements, overlaps, operation);
            sink_step writer(
                scatter_to<value_t<decltype(target)>, true>(output.elements(), true, places.node(), input.node()));
            pass all(&kernel_name_for<decltype(writer)>, {&writer}, operation);
            if (all.has_hazard())
                return {};
            output.preload();
            all.run();
            output.commit(target.size());
            return 0;
        });
    }
};

} // namespace detail

/// `gather(x, indices)` is the expression whose element i is `x[indices[i]]`.
/// `gather(map_first, map_last, input, output)` and `gather(map, input, output)` store `input[map[i]]` in `output[i]`.
/// An index out of range reads nothing, and the statement throws `std::out_of_range` when it has run.
inline constexpr detail::gather_function gather{};

/// `scatter(first, last, map, output)` stores `first[i]` in `output[map[i]]`. Of equal indices, any one wins. An index
/// out of range writes nothing, and the call throws `std::out_of_range` when the others are done.
inline constexpr detail::algorithm<detail::scatter_body> scatter{};

} // namespace ferry

#endif
