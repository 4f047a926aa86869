#ifndef FERRY_ALGORITHM_HOST_SORT_HPP
#define FERRY_ALGORITHM_HOST_SORT_HPP

// Sorts numbers on the host's threads, by their bytes.

#include <ferry/core/host_bytes.hpp>
#include <ferry/core/parallel.hpp>
#include <ferry/memory/allocation.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <vector>

namespace ferry::detail {

/// A stable radix sort, with NaNs last and the two zeros equal. Each key has `ValueWidth` bytes of value.
template <class Key, std::size_t ValueWidth>
class host_radix_sort {
public:
    host_radix_sort(std::byte* keys, std::byte* values, std::size_t count, bool descending)
        : home_{keys, values}, count_(count), flip_(descending ? all_ones : bits{0}) {}

    void run(const any_allocator& scratch_source) {
        std::size_t ordered = 1;
        while (ordered < count_ && rank(key(home_, ordered - 1)) <= rank(key(home_, ordered)))
            ++ordered;
        if (ordered >= count_)
            return;
        if (count_ <= few)
            return insert_from(ordered);

        const allocation spare_keys(scratch_source, count_ * sizeof(Key), "sort");
        const allocation spare_values(scratch_source, count_ * ValueWidth, "sort");
        std::vector<histogram> places(std::min(team_size(count_ / grain), divide_up(count_, grain)));
        arrays from = home_;
        arrays to{spare_keys.start().pointer(), spare_values.start().pointer()};
        for (unsigned shift = 0; shift < 8 * sizeof(Key); shift += 8)
            if (order_by_byte(to, from, shift, places))
                std::swap(from, to);
        if (from.keys == home_.keys)
            return;
        copy_host_bytes(home_.keys, from.keys, count_ * sizeof(Key));
        if (ValueWidth != 0)
            copy_host_bytes(home_.values, from.values, count_ * ValueWidth);
    }

private:
    using bits = unsigned_of<sizeof(Key)>;
    using histogram = std::array<std::size_t, 256>;
    struct arrays {
        std::byte* keys;
        std::byte* values;
    };
    static constexpr bits all_ones = std::numeric_limits<bits>::max();
    static constexpr bits sign = all_ones / 2 + 1;
    static constexpr std::size_t grain = 16 * kib;
    /// Up to this many keys, insertion costs less than the histograms.
    static constexpr std::size_t few = 16 * sizeof(Key);

    static bits key(arrays in, std::size_t index) {
        bits value = 0;
        std::memcpy(&value, in.keys + index * sizeof value, sizeof value);
        return value;
    }

    static void move(arrays to, std::size_t place, arrays from, std::size_t index) {
        std::memcpy(to.keys + place * sizeof(Key), from.keys + index * sizeof(Key), sizeof(Key));
        if constexpr (ValueWidth != 0)
            std::memcpy(to.values + place * ValueWidth, from.values + index * ValueWidth, ValueWidth);
    }

    /// An unsigned number that is ordered as the keys are to be.
    static bits rank_of(bits value, bits flip) {
        if constexpr (std::is_floating_point_v<Key>) {
            constexpr bits infinity = (sign - 1) & all_ones << (std::numeric_limits<Key>::digits - 1);
            const bits magnitude = value & (sign - 1);
            const bits negative = 0 - value / sign;
            return magnitude > infinity ? all_ones : (sign + ((magnitude ^ negative) - negative)) ^ flip;
        } else {
            return static_cast<bits>(value ^ (std::is_signed_v<Key> ? sign : 0) ^ flip);
        }
    }
    bits rank(bits value) const { return rank_of(value, flip_); }

    void insert_from(std::size_t next) {
        for (std::byte spare[sizeof(Key) + ValueWidth]; next < count_; ++next) {
            const arrays held{spare, spare + sizeof(Key)};
            move(held, 0, home_, next);
            std::size_t place = next;
            for (; place != 0 && rank(key(held, 0)) < rank(key(home_, place - 1)); --place)
                move(home_, place, home_, place - 1);
            move(home_, place, held, 0);
        }
    }

    /// Each part of the keys has a histogram. Returns false, having moved nothing, if the byte is the same in all keys.
    bool order_by_byte(arrays to, arrays from, unsigned shift, std::vector<histogram>& places) const {
        const std::size_t share = divide_up(count_, places.size());
        const auto walk = [&](const auto& take) {
            parallel_for(places.size(), 1, [=, &places, count = count_, flip = flip_](extent mine) {
                const arrays source = from; // Locals are known not to change under the stores.
                const auto use = take;
                for (std::size_t part = mine.begin, by = shift, order = flip; part < mine.end; ++part) {
                    std::size_t* const next = places[part].data();
                    for (std::size_t i = part * share, end = std::min(count, i + share); i < end; ++i)
                        use(next[rank_of(key(source, i), static_cast<bits>(order)) >> by & 255U]++, i);
                }
            });
        };
        std::fill(places.begin(), places.end(), histogram{});
        walk([](std::size_t, std::size_t) {});
        std::size_t total = 0;
        for (std::size_t byte = 0; byte < 256; ++byte) {
            const std::size_t before = total;
            for (histogram& part : places)
                total += std::exchange(part[byte], total);
            if (total - before == count_)
                return false;
        }
        walk([to, from](std::size_t place, std::size_t index) { move(to, place, from, index); });
        return true;
    }

    arrays home_;
    std::size_t count_;
    bits flip_;
};

} // namespace ferry::detail

#endif
