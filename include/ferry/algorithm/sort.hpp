#ifndef FERRY_ALGORITHM_SORT_HPP
#define FERRY_ALGORITHM_SORT_HPP

#include <ferry/algorithm/host_sort.hpp>
#include <ferry/algorithm/library_sort.hpp>
#include <ferry/algorithm/merge_sort.hpp>
#include <ferry/algorithm/radix_sort.hpp>
#include <ferry/algorithm/sequence.hpp>
#include <ferry/algorithm/staged_output.hpp>
#include <ferry/algorithm/trace.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

namespace ferry {
namespace detail {

/// Calls `work(region)` with the elements side by side and aligned to `alignment`, and keeps what it leaves.
template <class Work>
void packed(const region& elements, std::size_t alignment, const char* operation, const Work& work) {
    staged_output dense(elements, elements, !elements.dense() || misalignment(home_of(elements), alignment) != 0,
                        operation);
    dense.preload();
    work(dense.elements());
    dense.commit(elements.count);
}

template <class Key, std::size_t ValueWidth>
void sort_numbers(const sort_request& job) {
    binding keys{job.keys};
    binding values{job.values};
    operands all(job.operation);
    all.write(keys, kernel_type_of<Key>, false);
    if (job.values.count != 0)
        all.write(values, kernel_type_of<std::byte>, false);
    context_state& context = job.keys.context();
    if (!context.is_host() && !prefers_host(all, job.keys.count) && library_sort<Key>(job))
        return;
    const auto on_host = [&] {
        host_radix_sort<Key, ValueWidth>(keys.host, values.host, job.keys.count, job.descending)
            .run(context.is_host() ? job.keys.allocator() : host_allocator());
    };
    run_placed(all, context, job.keys.count, true, on_host,
               [&] { radix_sort(job, all.streams.front().start, all.streams.back().start); });
}

/// Reorders elements of type T so that element i is the one that stood at `order[i]`.
template <class T, class Index>
void reorder(const region& elements, const region& order, scratch_buffer& scratch, const char* operation) {
    assign_region<T>(scratch.elements(), look_up<false>(terminal<T>(elements), terminal<Index>(order)), operation);
    copy(elements, scratch.elements(), operation);
}

/// Values of 4 or 8 bytes travel with their keys. For any other, their positions do.
template <class Key, class Value>
void sort_pairs(const region& keys, const region& values, bool descending, const char* operation) {
    const auto carry = [&](auto width, const region& payload) {
        packed(keys, sizeof(Key), operation, [&](const region& dense) {
            sort_numbers<Key, decltype(width)::value>({dense, payload, &kernel_type_of<Key>, descending, operation});
        });
    };
    if constexpr (sizeof(Value) == 4 || sizeof(Value) == 8) {
        packed(values, sizeof(Value), operation,
               [&](const region& dense) { carry(std::integral_constant<std::size_t, sizeof(Value)>(), dense); });
    } else {
        const auto by_position = [&](auto index) {
            scratch_buffer order(keys.allocator(), keys.count, sizeof index, operation);
            scratch_buffer moved(values.allocator(), values.count, values.width, operation);
            assign_region<decltype(index)>(order.elements(), indices(), operation);
            carry(std::integral_constant<std::size_t, sizeof index>(), order.elements());
            reorder<Value, decltype(index)>(values, order.elements(), moved, operation);
        };
        counting_to(keys.count, by_position);
    }
}

/// Calls `work(first, last)` with real pointers, and counts a fallback.
template <class T, class Work>
void on_host_as_fallback(const region& elements, bool writes, const char* operation, const Work& work) {
    count_fallback(elements.context(), operation, "only less and greater on numbers are sorted on the device");
    packed(elements, alignof(T), operation, [&](const region& dense) {
        const loan lent(dense, side::host, writes, operation);
        T* const first =
            reinterpret_cast<T*>(dense.owner != nullptr ? lent.start().pointer() : dense.raw + dense.offset);
        work(first, first + dense.count);
    });
}

struct whole_element {
    template <class T>
    const T& operator()(const T& element) const {
        return element;
    }
};

template <bool Stable>
struct sort_body {
    template <class In, class Compare = std::less<>, class Projection = whole_element>
    void operator()(const sequence<In>& all, Compare compare = {}, Projection key = {}) const {
        using T = iterator_value_t<In>;
        const char* operation = Stable ? "stable_sort" : "sort";
        if (all.size() < 2)
            return;
        const auto keys = traced(key, all.node());
        using Key = value_t<decltype(keys)>;
        if constexpr (!std::is_same_v<Projection, whole_element>) {
            scratch_buffer computed(all.elements.allocator(), all.size(), sizeof(Key), operation);
            assign_region<Key>(computed.elements(), keys, operation);
            sort_by<Key, T>(computed.elements(), all.writable(), compare, operation);
        } else if constexpr (orders_numbers<Compare, T>) {
            packed(all.writable(), sizeof(T), operation, [&](const region& dense) {
                sort_numbers<T, 0>({dense, {}, &kernel_type_of<T>, is_descending<Compare, T>, operation});
            });
        } else {
            on_host_as_fallback<T>(all.writable(), true, operation, [&](T* first, T* last) {
                merge_sort<Stable>(first, static_cast<std::size_t>(last - first), compare);
            });
        }
    }

    /// Stable.
    template <class Key, class Value, class Compare>
    static void sort_by(const region& keys, const region& values, Compare& compare, const char* operation) {
        if constexpr (orders_numbers<Compare, Key>) {
            sort_pairs<Key, Value>(keys, values, is_descending<Compare, Key>, operation);
        } else {
            std::vector<std::size_t> positions(keys.count);
            std::iota(positions.begin(), positions.end(), std::size_t{0});
            on_host_as_fallback<const Key>(keys, false, operation, [&](const Key* key, const Key*) {
                merge_sort<true>(positions.data(), positions.size(),
                                 [&](std::size_t a, std::size_t b) { return compare(key[a], key[b]); });
            });
            scratch_buffer order(keys.allocator(), keys.count, sizeof(std::size_t), operation);
            scratch_buffer moved_keys(keys.allocator(), keys.count, keys.width, operation);
            scratch_buffer moved_values(values.allocator(), values.count, values.width, operation);
            detail::copy(order.elements(), region::of_host(positions.data(), positions.size()), operation);
            reorder<Key, std::size_t>(keys, order.elements(), moved_keys, operation);
            reorder<Value, std::size_t>(values, order.elements(), moved_values, operation);
        }
    }
};

struct sort_by_key_body {
    template <class Keys, class Values, class Compare = std::less<>>
    void operator()(const sequence<Keys>& keys, Values&& given, Compare compare = {}) const {
        const char* operation = "sort_by_key";
        const auto values = partner_of(given, keys.size(), operation);
        auto both = over(keys.node(), values.node());
        const survey same_context(both, operation);
        if (overlap(keys.elements, values.elements))
            fail<error>(operation, " on ", same_context.device_name(), ": the keys and the values overlap");
        if (keys.size() >= 2)
            sort_body<true>::sort_by<iterator_value_t<Keys>, value_t<decltype(values)>>(
                keys.writable(), values.writable(), compare, operation);
    }
};

} // namespace detail

/// `sort(range, compare = less, key = the element)`. `key` is a traced callable or a pointer to a data member. With
/// `std::less` or `std::greater` on numbers it runs on the device and puts NaNs last; any other comparator runs on the
/// host, and counts as a fallback.
inline constexpr detail::algorithm<detail::sort_body<false>> sort{};
inline constexpr detail::algorithm<detail::sort_body<true>> stable_sort{};
/// `sort_by_key(keys, values, compare = less)` sorts the keys, stably, and moves each value with its key.
inline constexpr detail::algorithm<detail::sort_by_key_body> sort_by_key{};

} // namespace ferry

#endif
