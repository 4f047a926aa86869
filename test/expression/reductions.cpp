#include <ferry/expression.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

using namespace ferry;
using namespace ferry::test;

FERRY_DEVICE_TEST(reductions_match_the_stl) {
    const auto all = random_values<double>(220000, 1, -1, 1);
    const device_vector<double> whole(all, ctx);
    for (const std::size_t n : awkward_sizes)
        for (const std::size_t stride : {1U, 3U}) {
            const auto x = whole.slice(stride - 1, stride, n);
            const std::vector<double> a = x.to_host();
            const auto fold = [&](double from, auto next) { return std::accumulate(a.begin(), a.end(), from, next); };
            const double squares = std::inner_product(a.begin(), a.end(), a.begin(), 0.0);
            constexpr double infinity = std::numeric_limits<double>::infinity();
            BOOST_TEST(agrees(sum(x), fold(0, std::plus<>()), 1e4));
            BOOST_TEST(agrees(dot(x, x), squares, 1e3));
            BOOST_TEST(agrees(norm_1(x), fold(0, [](double s, double v) { return s + std::abs(v); }), 1e3));
            BOOST_TEST(agrees(norm_2(x), std::sqrt(squares), 1e3));
            BOOST_TEST(norm_inf(x) == fold(0, [](double s, double v) { return std::max(s, std::abs(v)); }));
            BOOST_TEST(min_value(x) == fold(infinity, [](double s, double v) { return std::min(s, v); }));
            BOOST_TEST(max_value(x) == fold(-infinity, [](double s, double v) { return std::max(s, v); }));
        }
}

FERRY_DEVICE_TEST(narrow_and_complex_elements_reduce_in_their_promoted_types) {
    const device_vector<std::int8_t> bytes(5001, 100, ctx);
    const device_vector<std::complex<float>> z(5001, std::complex<float>(3, 4), ctx);
    const auto [total, positive, product, length] =
        fuse(deferred::sum(bytes), deferred::sum(bytes > 0), deferred::dot(z, z), deferred::norm_2(z));
    BOOST_TEST(total == 500100);
    BOOST_TEST(positive == 5001);
    BOOST_TEST(product == std::complex<float>(-7 * 5001, 24 * 5001));
    BOOST_TEST(agrees(length, 5 * std::sqrt(5001.0F)));
}

FERRY_DEVICE_TEST(long_float_sums_are_accurate_and_repeat) {
    device_vector<float> x(50'000'000, 1.0F, ctx);
    BOOST_TEST(std::abs(sum(x) - 5e7) <= 50);
    x.fill(0.1F);
    const float total = sum(x);
    BOOST_TEST(std::abs(total / (5e7 * 0.1F) - 1) < 2e-6);
    BOOST_TEST(x[0] == 0.1F);
    BOOST_TEST(sum(x) == total);
}

FERRY_DEVICE_TEST(norm_2_survives_squares_that_overflow_or_underflow) {
    const auto check = [&](auto value) {
        const device_vector<decltype(value)> x(400, value, ctx);
        BOOST_TEST(agrees(norm_2(x) / value, decltype(value){20}, 256));
    };
    for (const float value : {1e30F, 1e-30F, 1e18F, 1e-13F, 1.2e-38F})
        check(value);
    for (const double value : {1e300, 1e-300, 1e150})
        check(value);
}

FERRY_DEVICE_TEST(extremes_skip_nans_and_norms_keep_them) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    const device_vector<double> x({nan, 2, -3, nan, 1}, ctx);
    BOOST_TEST((min_value(x) == -3 && max_value(x) == 2));
    BOOST_TEST((std::isnan(norm_inf(x)) && std::isnan(norm_2(x)) && std::isnan(min_value(x.subspan(0, 1)))));
    BOOST_CHECK_THROW(sum(indices()), size_error);
}

FERRY_DEVICE_TEST_IF(long_counts_pass_32_bits, huge() && ctx.properties().max_allocation > (std::size_t{5} << 30)) {
    const std::size_t n = (std::size_t{1} << 32) + 8;
    device_vector<std::uint8_t> x(n, no_init, ctx);
    x = indices() >= n - 3;
    BOOST_TEST(sum(cast<std::size_t>(x) * indices()) == 3 * n - 6);
}
