#include <ferry/algorithm.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <algorithm>
#include <numeric>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Composes maps x -> a x + b on 16 bits, packed as (a, b). It is associative and does not commute.
const auto compose = [](auto f, auto g) { return ((f >> 16) * (g >> 16)) << 16 | ((f * (g >> 16) + g) & 0xFFFFU); };

std::vector<unsigned> random_maps(std::size_t count) {
    std::vector<unsigned> maps = random_values<unsigned>(count, 1);
    for (unsigned& map : maps)
        map |= 0x10000U; // An even factor would soon forget what came before.
    return maps;
}

} // namespace

FERRY_DEVICE_TEST(scans_keep_their_operands_in_order) {
    for (const std::size_t n : awkward_sizes) {
        std::vector<unsigned> a = random_maps(n);
        std::vector<unsigned> b(n + 4);
        device_vector<unsigned> x(a, ctx);
        device_vector<unsigned> y(n + 4, ctx);
        BOOST_TEST((ferry::inclusive_scan(x, y.begin() + 3, compose) == y.end() - 1));
        std::partial_sum(a.begin(), a.end(), b.begin() + 3, compose);
        BOOST_TEST(y.to_host() == b);
        ferry::inclusive_scan(x, y, compose, 0x30005U);
        std::inclusive_scan(a.begin(), a.end(), b.begin(), compose, 0x30005U);
        BOOST_TEST(y.to_host() == b);
        ferry::exclusive_scan(x, y, 0x30005U, compose);
        std::exclusive_scan(a.begin(), a.end(), b.begin(), 0x30005U, compose);
        BOOST_TEST(y.to_host() == b);
    }
}

FERRY_DEVICE_TEST(a_scan_may_overwrite_its_input) {
    device_vector<double> ones(1000, 1.0, ctx);
    ferry::exclusive_scan(ones, ones, 1.0, std::multiplies<>());
    BOOST_TEST(ones.to_host() == std::vector<double>(1000, 1.0));
    device_vector<std::uint8_t> x(9001, 1, ctx);
    ferry::inclusive_scan(x.begin(), x.end() - 1, x.begin() + 1);
    BOOST_TEST(holds(x, [](std::size_t i) { return std::max<std::size_t>(i, 1) % 256; }));
}

FERRY_DEVICE_TEST(long_scans_are_accurate_and_ordered) {
    device_vector<float> x(20'000'003, 1.0F, ctx);
    ferry::inclusive_scan(x, x);
    BOOST_TEST(holds(
        x, [](std::size_t i) { return i + 1; }, 2));
    std::vector<unsigned> a = random_maps(3'000'001);
    device_vector<unsigned> maps(a, ctx);
    device_vector<unsigned> composed(a.size(), ctx);
    ferry::inclusive_scan(maps, composed, compose);
    std::partial_sum(a.begin(), a.end(), a.begin(), compose);
    BOOST_TEST((composed.to_host() == a));
}

FERRY_DEVICE_TEST(compaction_matches_the_stl) {
    for (const std::size_t n : awkward_sizes) {
        std::vector<int> a = random_values<int>(n, 1, 0, 4);
        std::vector<int> b(n + 1, -1);
        device_vector<int> x(a, ctx);
        device_vector<int> y(b, ctx);
        const auto odd = [](auto v) { return v % 2 == 1; };
        BOOST_TEST((ferry::copy_if(x, y.begin() + 1, odd) - y.begin() ==
                    std::copy_if(a.begin(), a.end(), b.begin() + 1, odd) - b.begin()));
        BOOST_TEST(y.to_host() == b);
        x.erase(ferry::unique(x), x.end());
        a.erase(std::unique(a.begin(), a.end()), a.end());
        BOOST_TEST(x.to_host() == a);
        BOOST_TEST(
            (ferry::partition(x, odd) - x.begin() == std::stable_partition(a.begin(), a.end(), odd) - a.begin()));
        BOOST_TEST(x.to_host() == a);
        x.erase(ferry::remove_if(x, [](auto v) { return v == 1; }), x.end());
        a.erase(std::remove(a.begin(), a.end(), 1), a.end());
        BOOST_TEST(x.to_host() == a);
    }
}

FERRY_DEVICE_TEST(copy_if_fits_structs_into_a_short_output_or_refuses) {
    const auto all = random_particles(3000);
    const device_vector<particle> x(all, ctx);
    device_vector<particle> y(1000, ctx);
    const auto neutral = [](auto p) { return p.member(&particle::charge) == 0; };
    BOOST_CHECK_THROW(ferry::copy_if(x, y.subspan(0, 999), neutral), size_error);
    BOOST_TEST(y.front().get().mass == 0);
    BOOST_TEST((ferry::copy_if(x, y, neutral) == y.end()));
    BOOST_TEST(holds(y, [&](std::size_t i) { return all[3 * i]; }));
}

FERRY_DEVICE_TEST(structs_are_partitioned_and_compared_by_a_member) {
    auto all = random_particles(9001);
    device_vector<particle> x(all, ctx);
    const auto middle = ferry::partition(x, [](auto p) { return p.member(&particle::charge) == 0; });
    const auto expected =
        std::stable_partition(all.begin(), all.end(), [](const particle& p) { return p.charge == 0; });
    BOOST_TEST((middle - x.begin() == expected - all.begin()));
    BOOST_TEST((x.to_host() == all));
    const auto alike = [](auto p, auto q) { return p.member(&particle::charge) == q.member(&particle::charge); };
    x.erase(ferry::unique(x, alike), x.end());
    all.erase(
        std::unique(all.begin(), all.end(), [](const particle& p, const particle& q) { return p.charge == q.charge; }),
        all.end());
    BOOST_TEST((x.to_host() == all));
}

FERRY_DEVICE_TEST(partition_loses_nothing_when_its_predicate_throws) {
    const std::vector<int> a = random_values<int>(9001, 1, 0, 100);
    device_vector<int> x(a, ctx);
    const device_vector<int> table(50, 1, ctx);
    BOOST_CHECK_THROW(ferry::partition(x, [&](auto v) { return gather(table, v) == 1; }), std::out_of_range);
    BOOST_CHECK_THROW(ferry::partition(x, [](int v) { return v != 99 ? v < 50 : throw std::range_error("99"); }),
                      std::range_error);
    BOOST_TEST(x.to_host() == a);
}

FERRY_DEVICE_TEST(reduce_by_key_folds_each_run_in_order) {
    for (const std::size_t n : awkward_sizes)
        for (const double distinct : {1.001, 3.0}) {
            const auto keys = random_values<int>(n, 2, 0, distinct);
            const auto values = random_maps(n);
            std::vector<int> run_keys;
            std::vector<unsigned> folds;
            for (std::size_t i = 0; i < n; ++i)
                if (i != 0 && keys[i] == keys[i - 1]) {
                    folds.back() = compose(folds.back(), values[i]);
                } else {
                    run_keys.push_back(keys[i]);
                    folds.push_back(values[i]);
                }
            device_vector<int> k(keys, ctx);
            device_vector<unsigned> v(n, ctx);
            const auto [k_end, v_end] =
                ferry::reduce_by_key(k, device_vector<unsigned>(values, ctx), k, v, std::equal_to<>(), compose);
            k.erase(k_end, k.end());
            v.erase(v_end, v.end());
            BOOST_TEST(k.to_host() == run_keys);
            BOOST_TEST(v.to_host() == folds);
        }
}

FERRY_DEVICE_TEST(long_compaction_in_place_matches_the_stl) {
    std::vector<int> a = random_values<int>(5'000'011, 1, 0, 4);
    device_vector<int> x(a, ctx);
    x.erase(ferry::unique(x), x.end());
    a.erase(std::unique(a.begin(), a.end()), a.end());
    x.erase(ferry::remove_if(x, [](auto v) { return v == 1; }), x.end());
    a.erase(std::remove(a.begin(), a.end(), 1), a.end());
    const auto low = [](auto v) { return v < 3; };
    BOOST_TEST((ferry::partition(x, low) - x.begin() == std::stable_partition(a.begin(), a.end(), low) - a.begin()));
    BOOST_TEST((x.to_host() == a));
}

FERRY_DEVICE_TEST(long_compaction_by_key_matches_the_lengths_of_the_runs) {
    constexpr std::size_t runs = 400'001;
    const device_vector<unsigned> keys(indices<unsigned>(7 * runs) / 7U, ctx);
    device_vector<unsigned> firsts(keys.size(), ctx);
    device_vector<unsigned> sums(keys.size(), ctx);
    BOOST_TEST((ferry::reduce_by_key(keys, keys, firsts, sums).second == sums.begin() + runs));
    BOOST_TEST(holds(firsts, [](std::size_t i) { return i < runs ? i : 0; }));
    BOOST_TEST(holds(sums, [](std::size_t i) { return i < runs ? 7 * i : 0; }));
}

FERRY_DEVICE_TEST(packing_in_place_reads_other_elements_first) {
    const std::vector<int> before = random_values<int>(9001, 1, 0, 9000);
    device_vector<int> x(before, ctx);
    x.erase(ferry::remove_if(x, [&](auto v) { return gather(x, v) < 4500; }), x.end());
    std::vector<int> a;
    std::copy_if(before.begin(), before.end(), std::back_inserter(a), [&](int v) { return before.begin()[v] >= 4500; });
    BOOST_TEST(x.to_host() == a);
}

FERRY_DEVICE_TEST(long_float_scans_repeat_bit_for_bit) {
    const device_vector<float> x(random_uniform<float>(1, 5'000'011), ctx);
    device_vector<float> first(x.size(), ctx);
    device_vector<float> again(x.size(), ctx);
    ferry::inclusive_scan(x, first);
    BOOST_TEST(agrees<float>(first.back(), sum(x), 64));
    for (int turn = 0; turn < 3; ++turn) {
        ferry::inclusive_scan(x, again);
        BOOST_TEST((again == first));
    }
}

FERRY_DEVICE_TEST_IF(long_and_then_short_scans_use_their_own_kernels,
                     huge() && ctx.properties().max_allocation > (std::size_t{5} << 30)) {
    for (const std::size_t n : {(std::size_t{1} << 32) + 5, std::size_t{100'001}}) {
        device_vector<std::int8_t> x(n, 1, ctx); // No other case scans this type.
        ferry::inclusive_scan(x, x, std::bit_xor<>());
        BOOST_TEST(static_cast<std::size_t>(ferry::count(x, 1)) == (n + 1) / 2);
    }
}
