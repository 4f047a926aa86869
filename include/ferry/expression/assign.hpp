#ifndef FERRY_EXPRESSION_ASSIGN_HPP
#define FERRY_EXPRESSION_ASSIGN_HPP

#include <ferry/expression/functions.hpp>
#include <ferry/expression/pass.hpp>
#include <ferry/expression/sinks.hpp>
#include <ferry/expression/survey.hpp>

#include <type_traits>
#include <utility>

namespace ferry {
namespace detail {

/// Overwrites a region. If the value reads it other than element for element, or is in another context, the result
/// goes through a temporary beside the operands.
template <class Value>
void run_store(sink_step<store<Value>>& writer, const any_allocator* operands_source, const char* operation) {
    binding& target = writer.sink.target;
    const region destination = target.elements;
    const void* name = &kernel_name_for<store<Value>>;
    if (operands_source == nullptr || &state_of(*operands_source) == &destination.context() || destination.count == 0) {
        pass direct(name, {&writer}, operation);
        if (!direct.has_hazard())
            return direct.run();
    }
    scratch_buffer result(operands_source != nullptr ? *operands_source : destination.allocator(), destination.count,
                          destination.width, operation);
    target.elements = result.elements();
    pass(name, {&writer}, operation).run();
    copy(destination, result.elements(), operation);
}

/// Assigns to elements of type T. `resize(count, source, write)` is called only if the value has another size than
/// `target`, or if `unplaced`; it calls `write(region)`.
template <class T, class Value, class Resize>
void assign_value(const region& target, bool unplaced, Value&& value, const char* operation, const Resize& resize) {
    auto sink = store_to<T>(target, std::forward<Value>(value));
    using writer = sink_step<decltype(sink)>;
    const survey found(sink.value, operation, unplaced ? nullptr : &target);
    const std::size_t count = found.size() != index_space::unsized ? found.size() : target.count;
    const bool fits = count == target.count && !unplaced;
    if (fits && found.is_short_host_loop(count)) {
        sink.target.host = found.target();
        return writer::loop(sink, {0, count}, found.dense());
    }
    // The operands' allocator lives in a buffer that the assignment may replace.
    const std::optional<any_allocator> source =
        found.source() != nullptr ? std::optional(*found.source()) : std::nullopt;
    const auto write = [&](const region& elements) {
        writer only(sink);
        only.sink.target.elements = elements;
        run_store(only, source ? &*source : nullptr, operation);
    };
    if (fits)
        write(target);
    else
        resize(count, source, write);
}

template <class T, class Value>
void assign_region(const region& target, Value&& value, const char* operation) {
    assign_value<T>(target, false, std::forward<Value>(value), operation,
                    [&](std::size_t count, const auto&, const auto&) {
                        fail<size_error>(operation, " on ", target.context().name(), ": the destination has ",
                                         target.count, " elements, but the source has ", count);
                    });
}

template <class Destination, class Expression>
void assign_expression(Destination& destination, const Expression& source) {
    using element = value_t<Destination>;
    static_assert(!std::is_const_v<element_t<Destination>>, "the destination's elements are const");
    const char* operation = "assignment";
    if constexpr (is_device_vector<Destination>) {
        raw_vector& raw = access::inner(destination);
        const vector_type& type = type_of<element, storage_t<Destination>>;
        assign_value<element>(region_of(destination), raw.is_unplaced(), source, operation,
                              [&](std::size_t count, const std::optional<any_allocator>& operands, const auto& write) {
                                  if (operands)
                                      raw.follow(type, *operands);
                                  raw.overwrite(type, count, operation, write);
                              });
    } else {
        assign_region<element>(region_of(destination), source, operation);
    }
}

template <class Destination, class Source>
using if_updatable = std::enable_if_t<is_device_range<Destination>, if_operands<Destination&, Source>>;

} // namespace detail

#define FERRY_COMPOUND(sign, operation)                                                                                \
    template <class Destination, class Source, class = detail::if_updatable<Destination, Source>>                      \
    Destination&& operator sign(Destination&& destination, Source&& source) {                                          \
        destination = detail::make_call<detail::operations::operation>(destination, std::forward<Source>(source));     \
        return std::forward<Destination>(destination);                                                                 \
    }
#define FERRY_EACH_COMPOUND(X)                                                                                         \
    X(+=, plus)                                                                                                        \
    X(-=, minus)                                                                                                       \
    X(*=, multiplies)                                                                                                  \
    X(/=, divides)                                                                                                     \
    X(%=, modulus)                                                                                                     \
    X(&=, bit_and)                                                                                                     \
    X(|=, bit_or)                                                                                                      \
    X(^=, bit_xor)                                                                                                     \
    X(<<=, shift_left)                                                                                                 \
    X(>>=, shift_right)
FERRY_EACH_COMPOUND(FERRY_COMPOUND)
#undef FERRY_COMPOUND

} // namespace ferry

#endif
