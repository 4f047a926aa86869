#include <ferry/algorithm.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <algorithm>
#include <numeric>

using namespace ferry;
using namespace ferry::test;

FERRY_DEVICE_TEST(folds_match_the_stl) {
    for (const std::size_t n : awkward_sizes) {
        const auto a = random_values<unsigned>(n + 1, 1);
        const device_vector<unsigned> x(a, ctx);
        const auto first = x.begin() + 1;
        const auto from = a.begin() + 1;
        const auto odd = [](auto v) { return v | 1U; };
        const auto last = [](auto, auto b) { return b; };
        const auto halves = [](auto p, auto q) { return ((p >> 16) * (q >> 16)) << 16 | ((p + q) & 0xFFFFU); };
        BOOST_TEST(ferry::reduce(first, x.end()) == std::accumulate(from, a.end(), 0U));
        BOOST_TEST(ferry::reduce(first, x.end(), 0x10000U, halves) == std::accumulate(from, a.end(), 0x10000U, halves));
        BOOST_TEST(ferry::transform_reduce(first, x.end(), 3U, std::multiplies<>(), odd) ==
                   std::transform_reduce(from, a.end(), 3U, std::multiplies<>(), odd));
        BOOST_TEST(ferry::transform_reduce(first, x.end(), x.begin(), 1U) ==
                   std::inner_product(from, a.end(), a.begin(), 1U));
        BOOST_TEST(ferry::inner_product(first, x.end(), x.begin(), 1U) ==
                   std::inner_product(from, a.end(), a.begin(), 1U));
        BOOST_TEST(ferry::inner_product(first, x.end(), x.begin(), 1U, last, std::bit_xor<>()) ==
                   std::inner_product(from, a.end(), a.begin(), 1U, last, std::bit_xor<>()));
    }
}

FERRY_DEVICE_TEST(searches_match_the_stl) {
    for (const std::size_t n : awkward_sizes) {
        const auto a = random_values<short>(n, 1, 0, 0.4 * static_cast<double>(n) + 1);
        const device_vector<short> x(a, ctx);
        for (const int wanted : {n != 0 ? a.back() : 0, 3, -1}) {
            const auto above = [wanted](auto v) { return v > wanted; };
            BOOST_TEST(ferry::count(x, wanted) == std::count(a.begin(), a.end(), wanted));
            BOOST_TEST(ferry::count_if(x, above) == std::count_if(a.begin(), a.end(), above));
            BOOST_TEST((ferry::find(x, wanted) - x.begin() == std::find(a.begin(), a.end(), wanted) - a.begin()));
            BOOST_TEST(
                (ferry::find_if_not(x, above) - x.begin() == std::find_if_not(a.begin(), a.end(), above) - a.begin()));
            BOOST_TEST(ferry::all_of(x, above) == std::all_of(a.begin(), a.end(), above));
            BOOST_TEST(ferry::any_of(x, above) == std::any_of(a.begin(), a.end(), above));
            BOOST_TEST(ferry::none_of(x, above) == std::none_of(a.begin(), a.end(), above));
        }
        device_vector<short> y = x;
        BOOST_TEST(ferry::equal(x, y));
        y.push_back(1);
        BOOST_TEST((!ferry::equal(x, y) && !ferry::equal(x.begin(), x.end(), y.cbegin(), y.cend())));
        y[n / 2] = -1;
        BOOST_TEST(ferry::equal(x.begin(), x.end(), y.cbegin()) == (n == 0));
    }
}

FERRY_DEVICE_TEST(bounds_match_the_stl) {
    for (const std::size_t n : awkward_sizes) {
        auto a = random_values<int>(n, 1, 0, 0.3 * static_cast<double>(n) + 1);
        std::sort(a.begin(), a.end(), std::greater<>());
        const device_vector<int> x(a, ctx);
        for (const int wanted : random_values<int>(6, 2, -2, 0.35 * static_cast<double>(n) + 3)) {
            const auto [low, high] = std::equal_range(a.begin(), a.end(), wanted, std::greater<>());
            BOOST_TEST((ferry::lower_bound(x, wanted, std::greater<>()) - x.begin() == low - a.begin()));
            BOOST_TEST((ferry::upper_bound(x, wanted, std::greater<>()) - x.begin() == high - a.begin()));
        }
    }
}

FERRY_DEVICE_TEST(extreme_elements_break_ties_as_the_stl_does) {
    for (const std::size_t n : awkward_sizes) {
        const auto whole = random_values<int>(n, 1, -30, 30);
        const std::vector<float> a(whole.begin(), whole.end());
        const device_vector<float> x(a, ctx);
        const auto by_size = [](auto p, auto q) { return p * p < q * q; };
        BOOST_TEST((ferry::min_element(x) - x.begin() == std::min_element(a.begin(), a.end()) - a.begin()));
        BOOST_TEST(
            (ferry::max_element(x, by_size) - x.begin() == std::max_element(a.begin(), a.end(), by_size) - a.begin()));
        const auto [least, greatest] = ferry::minmax_element(x);
        BOOST_TEST((least - x.begin() == std::minmax_element(a.begin(), a.end()).first - a.begin()));
        BOOST_TEST((greatest - x.begin() == std::minmax_element(a.begin(), a.end()).second - a.begin()));
    }
    const device_vector<float> x({NAN, 2, NAN, 1, 3, NAN}, ctx);
    BOOST_TEST((ferry::minmax_element(x) == std::pair(x.begin() + 3, x.begin() + 4)));
    BOOST_TEST((ferry::min_element(x) == x.begin() + 3 && ferry::max_element(x) == x.begin() + 4));
    const device_vector<float> equals({NAN, NAN, 0.0F, -0.0F}, ctx);
    BOOST_TEST((ferry::min_element(equals) == equals.begin() + 2));
    BOOST_TEST((ferry::max_element(equals.begin(), equals.begin() + 2) == equals.begin()));
    BOOST_TEST((ferry::minmax_element(equals, std::greater<>()) == std::pair(equals.begin() + 2, equals.begin() + 3)));
    BOOST_TEST((ferry::minmax_element(equals.begin(), equals.begin() + 2).second == equals.begin() + 1));
}

FERRY_DEVICE_TEST(structs_are_searched_by_member_or_on_the_host) {
    const auto all = random_particles(5000);
    const device_vector<particle> x(all, ctx);
    const statistics cost = cost_of(ctx, [&] {
        BOOST_TEST(ferry::count_if(x, [](auto p) { return p.member(&particle::charge) == 1; }) == 1667);
        BOOST_TEST(ferry::count(x, all[4321]) == 1);
    });
    BOOST_TEST(cost.host_fallbacks == (on_host(ctx) ? 0U : 1U));
}

FERRY_DEVICE_TEST(long_searches_find_the_first_or_last_of_equals) {
    const std::ptrdiff_t n = 5'000'011;
    device_vector<float> x(n, 1.0F, ctx);
    const device_vector<float> ones = x;
    BOOST_TEST((x == ones && !(x < ones)));
    BOOST_TEST((ferry::minmax_element(x) == std::pair(x.begin(), x.end() - 1)));
    for (const std::ptrdiff_t at : {n - 1, n - 70'000, std::ptrdiff_t{1'048'576}, std::ptrdiff_t{16'384}}) {
        x.begin()[at] = -2;
        x.begin()[at - 1] = 3;
        BOOST_TEST((ferry::find(x, -2.0F) - x.begin() == at));
        BOOST_TEST((ferry::min_element(x) - x.begin() == at));
        BOOST_TEST((ferry::min_element(x, std::greater<>()) - x.begin() == at - 1));
        BOOST_TEST((ferry::max_element(x) - x.begin() == at - 1));
        BOOST_TEST((ferry::minmax_element(x) == std::pair(x.begin() + at, x.end() - 2)));
        BOOST_TEST((x != ones && ones < x));
    }
    x.subspan(0, 2'000'000).fill(NAN);
    BOOST_TEST((ferry::minmax_element(x) == std::pair(x.end() - 70'000, x.end() - 2)));
    BOOST_TEST(ferry::count(x, 1.0F) == n - 2'000'004);
    BOOST_TEST((x != x && !(x < x)));
}

FERRY_DEVICE_TEST(an_operator_may_read_another_vector) {
    const device_vector<int> weights(random_values<int>(9001, 1), ctx);
    device_vector<int> positions(weights.size(), ctx);
    ferry::iota(positions, 0);
    const auto lighter = [&](auto a, auto b) { return gather(weights, a) < gather(weights, b); };
    BOOST_TEST((*ferry::min_element(positions, lighter) == ferry::min_element(weights) - weights.begin()));
}
