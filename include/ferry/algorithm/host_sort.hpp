#ifndef FERRY_ALGORITHM_HOST_SORT_HPP
#define FERRY_ALGORITHM_HOST_SORT_HPP

// Sorting numbers on the host: Boost.Sort's pattern-defeating quicksort on each thread, then merges.

#include <ferry/core/parallel.hpp>
#include <ferry/memory/allocation.hpp>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace ferry::detail {

template <class T>
void parallel_sort(T* first, std::size_t count) {
    constexpr std::size_t least_part = 8 * kib; // Takes about 100 microseconds.
    const std::size_t parts = floor_power_of_two(std::clamp<std::size_t>(count / least_part, 1, team_size()));
    const auto edge = [&](std::size_t part) { return first + std::min(count, part * divide_up(count, parts)); };
    for (std::size_t span = 1; span <= parts; span *= 2)
        parallel_for(parts / span, 1, [&](extent mine) {
            for (std::size_t part = mine.begin * span; part < mine.end * span; part += span)
                if (span == 1)
                    boost::sort::pdqsort_branchless(edge(part), edge(part + 1), std::less<T>());
                else
                    std::inplace_merge(edge(part), edge(part + span / 2), edge(part + span));
        });
}

/// A key as an unsigned number in the wanted order, and where it stood. No two are equal, so any sort of them is
/// stable.
struct ranked_key {
    std::uint64_t rank;
    std::uint64_t origin;

    friend bool operator<(const ranked_key& a, const ranked_key& b) {
        return (a.rank < b.rank) | ((a.rank == b.rank) & (a.origin < b.origin)); // No branch to mispredict.
    }

    template <class Key>
    static std::uint64_t rank_of(Key key, bool descending) {
        constexpr std::uint64_t sign = std::uint64_t{1} << 63;
        std::uint64_t rank = 0;
        if constexpr (std::is_floating_point_v<Key>) {
            if (std::isnan(key))
                return ~std::uint64_t{0};
            const double magnitude = std::fabs(key);
            std::memcpy(&rank, &magnitude, sizeof rank);
            rank = key < 0 ? sign - rank : sign + rank;
        } else {
            rank = static_cast<std::uint64_t>(key) ^
                   (std::is_signed_v<Key> ? sign : 0); // NOLINT(bugprone-signed-char-misuse)
        }
        return descending ? ~rank : rank;
    }
};

/// Puts element `order[i].origin` at i.
inline void permute(std::byte* elements, std::size_t width, const ranked_key* order, std::size_t count,
                    std::byte* scratch) {
    copy_host_bytes(scratch, elements, count * width);
    parallel_for(count, thread_grain / 16, [&](extent mine) {
        for (std::size_t i = mine.begin; i < mine.end; ++i)
            std::memcpy(elements + i * width, scratch + order[i].origin * width, width);
    });
}

/// Stable, with NaNs last. `values` may be null.
template <class Key>
void host_sort(Key* keys, std::byte* values, std::size_t value_width, std::size_t count, bool descending,
               const any_allocator& scratch_source) {
    // Equal keys can be told apart only by their values, or if they are NaNs or zeros of both signs.
    bool plain = values == nullptr;
    if constexpr (std::is_floating_point_v<Key>)
        plain = plain && std::none_of(keys, keys + count,
                                      [](Key key) { return std::isnan(key) || (key == 0 && std::signbit(key)); });
    if (plain) {
        parallel_sort(keys, count);
        if (descending)
            std::reverse(keys, keys + count);
        return;
    }
    const allocation ranks(scratch_source, count * sizeof(ranked_key), "sort");
    const allocation scratch(scratch_source, count * std::max(sizeof(Key), value_width), "sort");
    auto* const order = static_cast<ranked_key*>(ranks.handle());
    for (std::size_t i = 0; i < count; ++i)
        order[i] = {ranked_key::rank_of(keys[i], descending), i};
    parallel_sort(order, count);
    permute(reinterpret_cast<std::byte*>(keys), sizeof(Key), order, count, scratch.start().pointer());
    if (values != nullptr)
        permute(values, value_width, order, count, scratch.start().pointer());
}

} // namespace ferry::detail

#endif
