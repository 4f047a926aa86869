#ifndef FERRY_EXPRESSION_RANDOM_HPP
#define FERRY_EXPRESSION_RANDOM_HPP

// Counter-based random numbers. An element depends on the seed and its counter alone, so it is the same whichever
// device or thread computes it. The generator is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC 2011).

#include <ferry/expression/functions.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

/// Defines a function for the host, and `name` as its source for kernels.
#define FERRY_HOST_AND_KERNEL(name, ...)                                                                               \
    inline __VA_ARGS__ inline constexpr const char* name = "FUNCTION " #__VA_ARGS__ "\n";

namespace ferry {
namespace detail::philox {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

// The low or the high half of the 128 bits for a counter.
FERRY_HOST_AND_KERNEL(
    source, u64 philox_bits(u64 seed, u64 counter, int high) {
        u32 key0 = (u32)seed, key1 = (u32)(seed >> 32);
        u32 x0 = (u32)counter, x1 = (u32)(counter >> 32), x2 = 0, x3 = 0;
        for (int turn = 0; turn < 10; ++turn) {
            const u64 first = (u64)0xD2511F53U * x0, second = (u64)0xCD9E8D57U * x2;
            x0 = (u32)(second >> 32) ^ x1 ^ key0;
            x1 = (u32)second;
            x2 = (u32)(first >> 32) ^ x3 ^ key1;
            x3 = (u32)first;
            key0 += 0x9E3779B9U;
            key1 += 0xBB67AE85U;
        }
        return high != 0 ? (u64)x3 << 32 | x2 : (u64)x1 << 32 | x0;
    })

/// As many random bits as T holds exactly, scaled into [0, 1).
template <class T>
struct unit {
    static constexpr int digits = std::numeric_limits<T>::digits;

    static T from(u64 seed, u64 counter, int high) {
        return static_cast<T>(static_cast<std::int64_t>(philox_bits(seed, counter, high) >> (64 - digits))) /
               static_cast<T>(u64{1} << digits);
    }

    static symbol emit(generator& out, const std::vector<symbol>& operands, int high) {
        out.define("philox", source);
        const std::string type = out.type_name(kernel_type_of<T>);
        return out.let(kernel_type_of<T>, '(', type, ")(", digits < 32 ? "u32" : "u64", ")(philox_bits(",
                       operands[0].name, ", ", operands[1].name, ", ", high, ") >> ", 64 - digits, ") * (", type,
                       ")0x1p-", digits, 'f');
    }
};

template <class T>
struct uniform {
    T operator()(u64 seed, u64 counter) const {
        if constexpr (std::is_integral_v<T>)
            return static_cast<T>(philox_bits(seed, counter, 0));
        else
            return unit<T>::from(seed, counter, 0);
    }

    template <class...>
    static constexpr bool on_device = true;

    template <class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        if constexpr (std::is_integral_v<T>) {
            out.define("philox", source);
            return out.let(kernel_type_of<T>, "philox_bits(", operands[0].name, ", ", operands[1].name, ", 0)");
        } else {
            return unit<T>::emit(out, operands, 0);
        }
    }
};

/// The Box-Muller transform of the two halves.
template <class T>
struct normal {
    T operator()(u64 seed, u64 counter) const {
        const auto full_turn = static_cast<T>(6.283185307179586);
        return std::sqrt(-2 * std::log(1 - unit<T>::from(seed, counter, 0))) *
               std::cos(full_turn * unit<T>::from(seed, counter, 1));
    }

    template <class...>
    static constexpr bool on_device = true;

    template <class...>
    static symbol emit(generator& out, const std::vector<symbol>& operands) {
        const std::string radius = unit<T>::emit(out, operands, 0).name;
        return out.let(kernel_type_of<T>, "sqrt(-2 * log(1 - ", radius, ")) * cospi(2 * ",
                       unit<T>::emit(out, operands, 1).name, ')');
    }
};

template <class Distribution, class Counters>
auto draw(u64 seed, Counters&& counters) {
    if constexpr (is_operand<Counters>)
        return make_call<Distribution>(seed, converted<u64>(std::forward<Counters>(counters)));
    else
        return draw<Distribution>(seed, element_index(static_cast<std::size_t>(counters)));
}

} // namespace detail::philox

/// Uniform in [0, 1) for float and double, or over all values of an integer type; the same bits on every domain.
/// `counters` is a number of elements, or an expression that numbers them; by default they are the indices.
template <class T, class Counters = detail::element_index>
auto random_uniform(std::uint64_t seed, Counters&& counters = Counters()) {
    static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                  "random_uniform gives float, double or an integer type");
    return detail::philox::draw<detail::philox::uniform<T>>(seed, std::forward<Counters>(counters));
}

/// Normal with mean 0 and deviation 1. Domains agree to within the rounding of `log` and `cos`.
template <class T, class Counters = detail::element_index>
auto random_normal(std::uint64_t seed, Counters&& counters = Counters()) {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "random_normal gives float or double");
    return detail::philox::draw<detail::philox::normal<T>>(seed, std::forward<Counters>(counters));
}

} // namespace ferry

#undef FERRY_HOST_AND_KERNEL

#endif
