#ifndef FERRY_ALGORITHM_MERGE_SORT_HPP
#define FERRY_ALGORITHM_MERGE_SORT_HPP

// Sorts with any comparator on the host's threads. Each sorts a part; then neighbouring runs are merged until one is
// left. Every thread makes its own part of each merge's output, so the last merges are as parallel as the first.

#include <ferry/core/host_bytes.hpp>
#include <ferry/core/parallel.hpp>
#include <ferry/memory/allocation.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace ferry::detail {

/// What is left of two sorted runs.
template <class T>
struct merging_runs {
    /// Removes and returns the `count` elements that a stable merge gives next. Whatever the comparator says, no
    /// element is given twice or never.
    template <class Compare>
    merging_runs take(std::size_t count, Compare& compare) {
        std::size_t low = count - std::min(count, static_cast<std::size_t>(b_end - b));
        for (std::size_t high = std::min(count, static_cast<std::size_t>(a_end - a)); low < high;)
            if (const std::size_t middle = (low + high) / 2; compare(b[count - middle - 1], a[middle]))
                high = middle;
            else
                low = middle + 1;
        const merging_runs taken{a, a + low, b, b + (count - low)};
        a = taken.a_end;
        b = taken.b_end;
        return taken;
    }

    T *a, *a_end, *b, *b_end;
};

template <bool Stable, class T, class Compare>
void merge_sort(T* first, std::size_t count, Compare compare) {
    constexpr std::size_t least_part = 2 * kib; // Takes about 100 microseconds.
    const std::size_t parts =
        floor_power_of_two(std::clamp<std::size_t>(count / least_part, 1, team_size(count / 256)));
    const auto edge = [&](std::size_t part) { return std::min(count, part * divide_up(count, parts)); };
    const allocation spare(host_allocator(), parts > 1 ? count * sizeof(T) : 0, "sort", alignof(T));
    parallel_each(parts, [&](std::size_t part) {
        if constexpr (Stable)
            std::stable_sort(first + edge(part), first + edge(part + 1), compare);
        else
            std::sort(first + edge(part), first + edge(part + 1), compare);
    });

    T* from = first;
    T* to = static_cast<T*>(spare.handle());
    std::vector<merging_runs<T>> shares;
    for (std::size_t span = 1; span < parts; span *= 2, std::swap(from, to), shares.clear()) {
        for (std::size_t start = 0; start < parts; start += 2 * span) {
            T* const middle = from + edge(start + span);
            merging_runs<T> rest{from + edge(start), middle, middle, from + edge(start + 2 * span)};
            for (std::size_t part = start; part < start + 2 * span; ++part)
                shares.push_back(rest.take(edge(part + 1) - edge(part), compare));
        }
        parallel_each(parts, [&](std::size_t part) {
            const merging_runs<T>& mine = shares[part];
            std::merge(mine.a, mine.a_end, mine.b, mine.b_end, to + edge(part), compare);
        });
    }
    if (from != first)
        copy_host_bytes(first, from, count * sizeof(T));
}

} // namespace ferry::detail

#endif
