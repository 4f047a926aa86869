#ifndef FERRY_EXPRESSION_FUSE_HPP
#define FERRY_EXPRESSION_FUSE_HPP

#include <ferry/container/host_view.hpp>
#include <ferry/expression/assign.hpp>
#include <ferry/expression/pass.hpp>
#include <ferry/expression/reduction_step.hpp>
#include <ferry/expression/sinks.hpp>
#include <ferry/expression/survey.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail {

/// Steps that have not run, and what makes the user's result of them: `finish(steps...)` returns a tuple.
template <class Finish, class... Steps>
struct [[nodiscard]] deferred_steps {
    Finish finish;
    std::tuple<Steps...> steps;
};

template <class Finish, class... Steps>
deferred_steps<Finish, Steps...> deferring(Finish finish, Steps... steps) {
    return {std::move(finish), {std::move(steps)...}};
}

template <class Value>
void run_alone(sink_step<store<Value>>& writer, const char* operation, const any_allocator*) {
    const survey found(writer.sink.value, operation);
    run_store(writer, found.source(), operation);
}

template <class Term, class Combiner>
void run_alone(reduction_step<Term, Combiner>& reduction, const char* operation, const any_allocator* otherwise) {
    const survey found(reduction, operation);
    if (found.size() != 0 && found.source() != nullptr && found.is_short_host_loop(found.size())) {
        using total_type = value_t<Term>;
        alignas(total_type) std::byte total[sizeof(total_type)];
        for (std::size_t begin = 0; begin < found.size(); begin += host_block)
            reduction.run({begin, std::min(begin + host_block, found.size())}, found.dense(), total, begin == 0);
        return reduction.finish(total, 1);
    }
    pass(&kernel_name_for<Term, Combiner>, {&reduction}, operation).run(otherwise);
}

template <class... Steps>
void run_steps(const char* operation, const any_allocator* otherwise, Steps&... steps) {
    if constexpr (sizeof...(Steps) > 1) {
        pass together(&kernel_name_for<Steps...>, {&steps...}, operation);
        if (!together.has_hazard())
            return together.run(otherwise);
    }
    (run_alone(steps, operation, otherwise), ...);
}

template <class... Deferred>
auto run_deferred(const char* operation, const any_allocator* otherwise, Deferred&... all) {
    const auto references = [](auto& one) {
        return std::apply([](auto&... each) { return std::tie(each...); }, one.steps);
    };
    std::apply([&](auto&... steps) { run_steps(operation, otherwise, steps...); }, std::tuple_cat(references(all)...));
    auto results = std::tuple_cat(std::apply(all.finish, all.steps)...);
    if constexpr (std::tuple_size_v<decltype(results)> == 1)
        return std::get<0>(results);
    else if constexpr (std::tuple_size_v<decltype(results)> > 1)
        return results;
}

/// The left side of a deferred assignment.
template <class T>
class deferred_target {
public:
    explicit deferred_target(terminal<T> elements) : elements_(std::move(elements)) {}

    template <class Source>
    auto operator=(Source&& source) const { // NOLINT(misc-unconventional-assign-operator)
        // The finisher keeps wrapped memory's buffer alive.
        return deferring([kept = elements_.kept](const auto&) { return std::tuple<>(); },
                         sink_step(store_to<T>(elements_.source.elements, std::forward<Source>(source))));
    }

#define FERRY_COMPOUND(sign, operation)                                                                                \
    template <class Source>                                                                                            \
    auto operator sign(Source&& source) const {                                                                        \
        return *this = make_call<operations::operation>(elements_, std::forward<Source>(source));                      \
    }
    FERRY_EACH_COMPOUND(FERRY_COMPOUND)
#undef FERRY_COMPOUND

private:
    terminal<T> elements_;
};

} // namespace detail

/// `defer(x) = e`, `defer(x) += e` and so on are assignments for `fuse`. They do not resize.
template <class Destination, class = detail::if_viewable<Destination>>
detail::deferred_target<detail::value_t<Destination>> defer(Destination&& destination) {
    static_assert(!std::is_const_v<detail::element_t<Destination>>, "the destination's elements are const");
    return detail::deferred_target<detail::value_t<Destination>>(detail::as_node(destination));
}

/// Runs deferred assignments and reductions of one size and context, as if one after another, in one pass over memory.
/// Returns nothing, the one reduction's result, or a tuple of several. If a step reads what one writes at another
/// index, they take a pass each.
template <class... Deferred>
auto fuse(Deferred... steps) {
    return detail::run_deferred("fuse", nullptr, steps...);
}

} // namespace ferry

#endif
