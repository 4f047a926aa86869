#ifndef FERRY_CORE_NUMERIC_HPP
#define FERRY_CORE_NUMERIC_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ferry::detail {

inline constexpr std::size_t kib = 1024;
inline constexpr std::size_t mib = 1024 * kib;

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr std::size_t round_up(std::size_t value, std::size_t step) { return divide_up(value, step) * step; }
constexpr bool is_power_of_two(std::size_t value) { return value != 0 && (value & (value - 1)) == 0; }

/// The largest power of two that is at most `value`, or 0.
constexpr std::size_t floor_power_of_two(std::size_t value) {
    for (unsigned shift = 1; shift < 8 * sizeof value; shift *= 2)
        value |= value >> shift;
    return value - (value >> 1);
}

/// The unsigned integer of 1, 2, 4 or 8 bytes.
template <std::size_t Bytes>
using unsigned_of = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// The half-open interval [begin, end).
struct extent {
    std::size_t begin = 0;
    std::size_t end = 0;

    constexpr bool empty() const { return end <= begin; }
    constexpr std::size_t size() const { return empty() ? 0 : end - begin; }
    constexpr bool covers(extent other) const { return other.empty() || (begin <= other.begin && other.end <= end); }
};

constexpr extent intersection(extent a, extent b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }

constexpr extent hull(extent a, extent b) {
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

} // namespace ferry::detail

#endif
