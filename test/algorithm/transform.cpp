#include <ferry/algorithm.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <stdexcept>

using namespace ferry;
using namespace ferry::test;

FERRY_STORAGE_TEST(algorithms_take_each_storages_iterators_and_ranges) {
    device_vector<int, Storage> x(6, ctx);
    device_vector<int, Storage> y(7, ctx);
    ferry::iota(x, 10);
    int traced = 0;
    const auto end = ferry::transform(x.cbegin() + 1, x.cend(), y.begin() + 1, [&traced, a = 2](auto v) {
        ++traced;
        return a * v + 1;
    });
    BOOST_TEST((end == y.end() - 1 && traced == 1));
    ferry::fill(y.slice(0, 6, 2), -1);
    BOOST_TEST(y.to_host() == (std::vector<int>{-1, 23, 25, 27, 29, 31, -1}));
}

FERRY_DEVICE_TEST(element_wise_algorithms_match_the_stl) {
    for (const std::size_t n : awkward_sizes) {
        std::vector<int> a = random_values<int>(n + 3, 1, -99, 99);
        std::vector<int> b = random_values<int>(n + 3, 2, -99, 99);
        device_vector<int> x(a, ctx);
        device_vector<int> y(b, ctx);
        const auto count = static_cast<std::ptrdiff_t>(n);

        ferry::transform(x.begin() + 1, x.end() - 2, y.begin() + 3, y.begin() + 3, std::minus<>());
        std::transform(a.begin() + 1, a.end() - 2, b.begin() + 3, b.begin() + 3, std::minus<>());
        ferry::replace_if(
            y, [](auto v) { return v % 3 == 0; }, 7);
        std::replace_if(
            b.begin(), b.end(), [](int v) { return v % 3 == 0; }, 7);
        ferry::reverse(y.begin() + 1, y.begin() + 1 + count);
        std::reverse(b.begin() + 1, b.begin() + 1 + count);
        ferry::adjacent_difference(y.begin(), y.begin() + count, y.begin());
        std::adjacent_difference(b.begin(), b.begin() + count, b.begin());
        BOOST_TEST((ferry::copy(y.begin() + 2, y.end(), y.begin()) == y.end() - 2));
        std::copy(b.begin() + 2, b.end(), b.begin());
        BOOST_TEST(y.to_host() == b);
    }
}

FERRY_DEVICE_TEST(long_ranges_lose_no_element) {
    constexpr std::size_t n = (1 << 24) + 1;
    device_vector<int> x(n, no_init, ctx);
    ferry::iota(x, 0);
    ferry::transform(x, x, std::negate<>());
    BOOST_TEST(x.back() == -(1 << 24));
    BOOST_TEST((ferry::find(x, -(1 << 24)) == x.end() - 1));
    BOOST_TEST(ferry::reduce(x, std::int64_t{0}) == -(std::int64_t{1} << 23) * static_cast<std::int64_t>(n));
}

FERRY_DEVICE_TEST(copy_converts_and_crosses_contexts) {
    const device_vector<float> x({1.5F, -2.5F}, ctx);
    std::vector<int> truncated(2);
    std::vector<float> appended;
    ferry::copy(x, truncated.begin());
    ferry::copy(x, std::back_inserter(appended));
    BOOST_TEST(truncated == (std::vector<int>{1, -2}));
    BOOST_TEST(appended == (std::vector<float>{1.5F, -2.5F}));
    device_vector<float> y(3, ctx);
    ferry::copy(appended, y.begin() + 1);
    BOOST_TEST(y.to_host() == (std::vector<float>{0, 1.5F, -2.5F}));
    BOOST_CHECK_THROW(ferry::copy(x, y.begin() + 2), size_error);
    BOOST_CHECK_THROW(ferry::fill(y.end(), y.begin(), 0.0F), size_error);
}

FERRY_DEVICE_TEST(a_callable_that_cannot_be_traced_runs_on_the_host) {
    device_vector<int> x(5000, 3, ctx);
    const statistics cost = cost_of(ctx, [&] {
        ferry::transform(x, x, [](int v) { return v > 0 ? v * v : 0; });
        ferry::transform(x, x, std::negate<int>()); // NOLINT(modernize-use-transparent-functors): it is traced too.
    });
    BOOST_TEST(cost.host_fallbacks == (on_host(ctx) ? 0U : 1U));
    BOOST_TEST(x.to_host() == std::vector<int>(5000, -9));
}

FERRY_DEVICE_TEST(gather_and_scatter_invert_each_other) {
    const auto all = random_particles(5003);
    std::vector<int> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    device_vector<int> map(order, ctx);
    const device_vector<particle> x(all, ctx);
    device_vector<particle> y(all.size(), ctx);
    ferry::gather(map.begin(), map.end(), x.begin(), y.begin());
    BOOST_TEST(holds(y, [&](std::size_t i) { return all[static_cast<std::size_t>(order[i])]; }));
    ferry::scatter(y, map, y);
    BOOST_TEST((y == x));

    for (const int bad : {5002, -1}) {
        map.fill(0);
        map[77] = bad;
        BOOST_CHECK_THROW(ferry::scatter(x.subspan(77, 1), map.subspan(77, 1), y.subspan(0, 5002)), std::out_of_range);
        BOOST_TEST((y == x));
        BOOST_CHECK_THROW(ferry::gather(map, x.subspan(0, 5002), device_vector<particle>(5003, ctx)),
                          std::out_of_range);
    }
}
