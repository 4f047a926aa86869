#ifndef FERRY_TEST_SUPPORT_NUMBERS_HPP
#define FERRY_TEST_SUPPORT_NUMBERS_HPP

// Seeded inputs, and comparisons of a device's results with the host's own arithmetic.

#include <ferry/device_vector.hpp>
#include <ferry/expression/kernel_type.hpp>

#include <boost/test/unit_test.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace ferry::test {

/// Around the sizes of a wide access, a tile and a host block, and one of several groups' runs. FERRY_TEST_SMALL=1
/// keeps to the few that a simulated device gets through.
inline const std::vector<std::size_t> awkward_sizes =
    detail::switch_setting("FERRY_TEST_SMALL") ? std::vector<std::size_t>{5, 4099}
                                               : std::vector<std::size_t>{0, 1, 2, 5, 255, 1025, 4096, 4099, 70001};

/// Integers cover their whole type unless bounds are given.
template <class T>
std::vector<T> random_values(std::size_t count, unsigned seed, double low = 0, double high = 0) {
    std::mt19937_64 bits(seed);
    const auto real = [&] { return std::uniform_real_distribution<double>(low, high)(bits); };
    std::vector<T> values;
    for (std::size_t i = 0; i < count; ++i)
        if constexpr (detail::is_complex<T>)
            values.push_back(
                {static_cast<typename T::value_type>(real()), static_cast<typename T::value_type>(real())});
        else if constexpr (std::is_same_v<T, bool>)
            values.push_back(bits() % 2 == 0);
        else
            values.push_back(low == high ? static_cast<T>(bits()) : static_cast<T>(real()));
    return values;
}

/// Within `ulps` units in the last place of the larger of 1 and the expected value. NaNs match NaNs.
template <class T>
bool agrees(const T& got, const T& expected, double ulps = 16) {
    using real = detail::real_t<T>;
    if constexpr (std::is_floating_point_v<real>) {
        const double allowed = ulps * std::numeric_limits<real>::epsilon() * std::max<double>(1, std::abs(expected));
        if (std::isnan(std::abs(expected)))
            return std::isnan(std::abs(got));
        return got == expected || (std::isfinite(allowed) && std::abs(got - expected) <= allowed);
    } else {
        return got == expected;
    }
}

/// Whether element i of a vector or span is `expected(i)`, for all i.
template <class Range, class Expected>
boost::test_tools::predicate_result holds(const Range& range, const Expected& expected, double ulps = 16) {
    using T = typename Range::value_type;
    const std::vector<T> got = range.to_host();
    for (std::size_t i = 0; i < got.size(); ++i)
        if (!agrees<T>(got[i], static_cast<T>(expected(i)), ulps)) {
            boost::test_tools::predicate_result failure(false);
            failure.message() << "element " << i << " of " << got.size() << " differs";
            if constexpr (std::is_arithmetic_v<detail::real_t<T>>)
                failure.message() << ": " << +got[i] << " for " << +static_cast<T>(expected(i));
            return failure;
        }
    return true;
}

/// What `work()` adds to a context's counters.
template <class Work>
statistics cost_of(const any_context& ctx, const Work& work) {
    const statistics before = ctx.statistics();
    work();
    statistics after = ctx.statistics();
    for (const auto counter : {&statistics::bytes_uploaded, &statistics::bytes_downloaded,
                               &statistics::kernels_launched, &statistics::kernels_built, &statistics::host_fallbacks})
        after.*counter -= before.*counter;
    return after;
}

/// An element with padding, that kernels can only move.
struct particle {
    double mass;
    float speed;
    std::int8_t charge;

    friend bool operator==(const particle& a, const particle& b) {
        return a.mass == b.mass && a.speed == b.speed && a.charge == b.charge;
    }
};

inline std::vector<particle> random_particles(std::size_t count) {
    std::vector<particle> all;
    for (const double mass : random_values<double>(count, 7, 1, 100))
        all.push_back({std::floor(mass), static_cast<float>(all.size()), static_cast<std::int8_t>(all.size() % 3)});
    return all;
}

} // namespace ferry::test

#endif
