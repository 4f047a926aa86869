#include <ferry/algorithm.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

using namespace ferry;
using namespace ferry::test;

namespace {

template <class T>
void check_sorts(const any_context& ctx, const std::vector<std::size_t>& sizes, double low = 0, double high = 0) {
    for (const std::size_t n : sizes) {
        std::vector<T> a = random_values<T>(n + 3, 1, low, high);
        a[1] = std::numeric_limits<T>::lowest();
        a[2] = std::numeric_limits<T>::max();
        device_vector<T> x(a, ctx);
        const statistics cost = cost_of(ctx, [&] { ferry::sort(x.begin() + 1, x.end() - 1, std::greater<>()); });
        std::sort(a.begin() + 1, a.end() - 1, std::greater<>());
        BOOST_TEST(cost.host_fallbacks == 0U);
        BOOST_TEST((x.to_host() == a), typeid(T).name() << " downwards, " << n);
        ferry::stable_sort(x);
        std::sort(a.begin(), a.end());
        BOOST_TEST((x.to_host() == a), typeid(T).name() << " upwards, " << n);
    }
}

} // namespace

FERRY_DEVICE_TEST(numbers_sort_as_in_the_stl) {
    check_sorts<int>(ctx, {0, 1, 255, 3839, 3840, 20001});
    check_sorts<std::uint8_t>(ctx, {9000});
    check_sorts<std::int16_t>(ctx, {5000});
    check_sorts<std::uint64_t>(ctx, {2000});
    check_sorts<double>(ctx, {2000}, -1e9, 1e9);
}

FERRY_DEVICE_TEST(long_sorts_match_the_stl) {
    check_sorts<float>(ctx, {ctx.properties().kind == contract::device_kind::gpu ? 3'000'001U : 600'001U}, -1, 1);
}

FERRY_DEVICE_TEST(nans_come_last_and_zeros_keep_their_order) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<float> a = {0.0F, -nan, 2, -0.0F, -infinity, nan, -1.5F, 0.0F, infinity, -0.0F};
    const auto check = [&](auto compare, const std::vector<int>& expected) {
        device_vector<float> keys(a, ctx);
        device_vector<float> alone(a, ctx);
        device_vector<int> origins({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, ctx);
        ferry::sort_by_key(keys, origins, compare);
        ferry::stable_sort(alone, compare);
        BOOST_TEST(origins.subspan(0, 8).to_host() == expected);
        for (std::size_t i = 0; i < a.size(); ++i) {
            const float from = a[static_cast<std::size_t>(origins[i].get())];
            BOOST_TEST((agrees<float>(keys[i], from, 0) && std::signbit(keys[i].get()) == std::signbit(from)));
            BOOST_TEST((i < 8 ? alone[i] == from && std::signbit(alone[i].get()) == std::signbit(from)
                              : std::isnan(alone[i].get())));
        }
    };
    check(std::less<>(), {4, 6, 0, 3, 7, 9, 2, 8});
    check(std::greater<>(), {8, 2, 0, 3, 7, 9, 6, 4});
}

FERRY_DEVICE_TEST(sort_by_key_is_stable_for_values_of_any_size) {
    const auto all = random_particles(9001);
    const auto keys = random_values<int>(all.size(), 3, -300, 300);
    std::vector<std::size_t> order(all.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    device_vector<std::size_t> positions(order, ctx);
    device_vector<particle> particles(all, ctx);
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return keys[a] > keys[b]; });
    device_vector<int> k(keys, ctx);
    ferry::sort_by_key(k.begin(), k.end(), positions.begin(), std::greater<>());
    BOOST_TEST(positions.to_host() == order);
    k.from_host(keys);
    ferry::sort_by_key(k, particles, std::greater<>());
    BOOST_TEST(holds(particles, [&](std::size_t i) { return all[order[i]]; }));
    BOOST_TEST(holds(k, [&](std::size_t i) { return keys[order[i]]; }));
    BOOST_CHECK_THROW(ferry::sort_by_key(k, positions.subspan(0, 5)), size_error);
    BOOST_CHECK_THROW(ferry::sort_by_key(k, k), error);
}

FERRY_DEVICE_TEST(keys_are_traced_and_slices_sort_in_place) {
    auto all = random_particles(2500);
    device_vector<particle> x(all, ctx);
    auto a = random_values<int>(5000, 1, -50, 50);
    device_vector<int> y(a, ctx);
    const statistics cost = cost_of(ctx, [&] {
        ferry::stable_sort(x, std::less<>(), &particle::mass);
        ferry::stable_sort(y.slice(1, 2, 2500), std::less<>(), [](auto v) { return v * v; });
    });
    BOOST_TEST(cost.host_fallbacks == 0U);
    std::stable_sort(all.begin(), all.end(), [](const particle& p, const particle& q) { return p.mass < q.mass; });
    BOOST_TEST((x.to_host() == all));
    const auto odd = wrap<int>(a.data(), 2500, host_context(), 1, 2);
    std::stable_sort(odd.begin(), odd.end(), [](int p, int q) { return std::abs(p) < std::abs(q); });
    BOOST_TEST(y.to_host() == a);
}

FERRY_DEVICE_TEST(any_other_comparator_sorts_on_the_host) {
    auto a = random_values<int>(5000, 1, 0, 1000);
    device_vector<int> x(a, ctx);
    device_vector<int> keys(a, ctx);
    device_vector<int> values(a, ctx);
    const auto by_last_digit = [](auto p, auto q) { return p % 10 < q % 10; };
    const statistics cost = cost_of(ctx, [&] {
        ferry::stable_sort(x, by_last_digit);
        ferry::sort_by_key(keys, values, by_last_digit);
    });
    std::stable_sort(a.begin(), a.end(), by_last_digit);
    BOOST_TEST(cost.host_fallbacks == (on_host(ctx) ? 0U : 2U));
    BOOST_TEST((x.to_host() == a && keys == x && values == x));
}

#ifdef _OPENMP
FERRY_DOMAIN_TEST("host", long_merges_are_stable_on_a_team_of_any_size) {
    const int usual = omp_get_max_threads();
    const auto by_last_digit = [](int p, int q) { return p % 10 < q % 10; };
    for (const int threads : {16, 5, 1, usual}) {
        omp_set_num_threads(threads);
        auto a = random_values<int>(1'050'003, 1, 0, 100'000); // Long enough to get every thread on a busy machine.
        device_vector<int> x(a, ctx);
        ferry::stable_sort(x, by_last_digit);
        std::stable_sort(a.begin(), a.end(), by_last_digit);
        BOOST_TEST((x.to_host() == a), threads << " threads");
    }
}
#endif

FERRY_DEVICE_TEST(scratch_comes_from_the_vectors_resource_and_its_lack_loses_nothing) {
    const auto a = random_values<int>(6000, 1);
    limiting_resource resource(a.size() * sizeof(int));
    device_vector<int> x(a, allocator<any_storage>(ctx, &resource));
    BOOST_CHECK_THROW(ferry::stable_sort(x, std::greater<>(), std::negate<>()), out_of_memory);
    BOOST_CHECK_THROW(ferry::partition(x, [](auto v) { return v < 0; }), out_of_memory);
    BOOST_TEST(x.to_host() == a);
    BOOST_TEST(resource.bytes_in_use() == a.size() * sizeof(int));
}
