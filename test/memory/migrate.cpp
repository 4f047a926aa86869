#include <support/checks.hpp>
#include <support/toy_domain.hpp>

#include <filesystem>
#include <fstream>
#include <thread>

using namespace ferry;
using namespace ferry::test;

namespace {

std::ptrdiff_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), std::filesystem::directory_iterator());
}

std::size_t resident_bytes() {
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// Sanitizers hold freed memory back.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool resident_size_is_telling = false;
#else
constexpr bool resident_size_is_telling = true;
#endif

/// The same card through another domain, or the context itself.
any_context twin_of(const any_context& ctx) {
    for (const any_context& other : devices())
        if (other != ctx && ctx.properties().uuid != contract::device_uuid{} &&
            other.properties().uuid == ctx.properties().uuid)
            return other;
    return ctx;
}

/// The route that intact bytes took.
std::string route_of(const any_context& from, const any_context& to, std::size_t size) {
    const bytes data = noise(size);
    device_vector<unsigned char> v(data, from);
    v.migrate(to);
    const std::string route(last_route());
    return v.get_context() == to && device_bytes(v) == data ? route : "damaged";
}

} // namespace

FERRY_DEVICE_TEST(migration_keeps_every_byte_on_both_sides_of_each_threshold) {
    for (const any_context& target : devices())
        for (const std::size_t limit : {std::size_t{1}, detail::small_work, detail::staging_threshold,
                                        detail::bridge::threshold, 9 * detail::staging::slot_bytes / 2})
            for (const std::size_t size : {limit - 1, limit, limit + 13})
                BOOST_CHECK_MESSAGE(route_of(ctx, target, size) != "damaged", size << " bytes to " << target.name());
}

FERRY_STORAGE_TEST(migration_empties_and_releases_its_source) {
    for (const any_context& target : devices()) {
        const std::size_t before = ctx.statistics().bytes_in_use;
        ints model = counting(30'000);
        device_vector<int, Storage> v(model, ctx);
        v[20'000] = model[20'000] = -1;
        auto moved = migrate(std::move(v), target);
        EXPECT(v.empty() && v.capacity() == 0); // NOLINT(bugprone-use-after-move): the state is promised.
        EXPECT(moved.get_context() == target && (target == ctx || ctx.statistics().bytes_in_use == before));
        const auto back = migrate(std::move(moved), ctx);
        static_assert(std::is_same_v<decltype(back), const device_vector<int, Storage>>);
        EXPECT(holds(back, model));
    }
}

FERRY_DEVICE_TEST(each_operation_has_its_rule_for_the_context) {
    const any_context other = toy::context(toy::options{});
    const device_vector<int> source({1, 2, 3}, ctx);
    EXPECT(device_vector(source).get_context() == ctx);
    device_vector<int> v(source, other);
    v = source;
    v.resize(100'000);
    v.resize(3);
    EXPECT(v.get_context() == other && v == source);

    device_vector<int> unplaced(3);
    unplaced = v;
    device_vector<int> moved(ctx);
    moved = std::move(unplaced);
    EXPECT(moved.get_context() == other);
    device_vector<int> swapped(ctx);
    swap(swapped, moved);
    EXPECT(swapped.get_context() == other && moved.get_context() == ctx);
    const device_vector<int> rehoused(std::move(swapped), ctx);
    EXPECT(rehoused.get_context() == ctx && holds(rehoused, {1, 2, 3}));
    EXPECT(device_vector<int>(1).get_context() == default_context());
}

FERRY_DEVICE_TEST_IF(the_route_to_the_host_suits_the_size, !on_host(ctx) && !staging_forced()) {
    const std::string large_route = ctx.properties().shares_host_memory ? "direct" : "staged";
    EXPECT(route_of(host_context(), ctx, 1000) == "direct" && route_of(ctx, host_context(), 1000) == "direct");
    EXPECT(route_of(host_context(), ctx, 16 * mib) == large_route);
    EXPECT(route_of(ctx, host_context(), 16 * mib) == large_route);
}

FERRY_DEVICE_TEST_IF(pinned_memory_needs_no_staging, !on_host(ctx)) {
    const ints data = counting(mib);
    std::vector<int, pinned_allocator<int>> pinned(data.begin(), data.end(), ctx);
    device_vector<int> v(ctx);
    v.from_host(pinned);
    EXPECT(last_route() == "direct");
    pinned.assign(mib, 0);
    v.to_host(pinned);
    EXPECT(last_route() == "direct" && ints(pinned.begin(), pinned.end()) == data);
}

FERRY_DOMAIN_TEST_IF("cuda", one_card_is_crossed_by_the_bridge, twin_of(ctx) != ctx && !staging_forced()) {
    const any_context twin = twin_of(ctx);
    const std::size_t size = (huge() ? 1100 : 24) * mib + 5;
    EXPECT(route_of(ctx, twin, size) == "bridge" && route_of(twin, ctx, size) == "bridge");
    ctx.trim();
    const auto descriptors = open_descriptors();
    for (int round = 0; round < 20; ++round) {
        EXPECT(route_of(ctx, twin, 2 * detail::bridge::threshold) == "bridge");
        ctx.trim();
    }
    EXPECT(open_descriptors() <= descriptors);
}

FERRY_DEVICE_TEST_IF(many_migrations_leave_memory_and_descriptors_flat, !on_host(ctx)) {
    device_vector<int> v(counting(16), ctx);
    const auto shuttle = [&, host = host_context()](int migrations) {
        for (int i = 0; i < migrations; i += 2) {
            v.migrate(host);
            v.migrate(ctx);
        }
    };
    shuttle(2000);
    const auto descriptors = open_descriptors();
    const std::size_t resident = resident_bytes();
    const std::size_t reserved = ctx.statistics().bytes_reserved;
    shuttle(100'000);
    EXPECT(open_descriptors() <= descriptors && ctx.statistics().bytes_reserved == reserved);
    EXPECT(!resident_size_is_telling || resident_bytes() <= resident + 4 * mib);
    EXPECT(holds(v, counting(16)));
}

FERRY_DEVICE_TEST(threads_migrate_and_destroy_their_own_vectors) {
    std::atomic<int> right{0};
    std::vector<std::thread> threads;
    threads.reserve(16);
    for (unsigned seed = 0; seed < 16; ++seed)
        threads.emplace_back([&, seed] {
            const bytes data = noise(seed % 4 == 0 ? 5 * mib : 5000, seed);
            device_vector<unsigned char> v(data, ctx);
            for (std::size_t hop = 0; hop < 2 * devices().size(); ++hop)
                v.migrate(devices()[(seed + hop) % devices().size()]);
            right += device_bytes(v) == data ? 1 : 0;
        });
    for (std::thread& thread : threads)
        thread.join();
    EXPECT(right == 16);
}

FERRY_DEVICE_TEST_IF(more_than_four_billion_elements_migrate_intact,
                     huge() && ctx.properties().memory > (std::size_t{16} << 30)) {
    const std::size_t count = (std::size_t{1} << 32) + 8;
    const bytes data = noise(count);
    device_vector<unsigned char> v(data, ctx);
    v.migrate(twin_of(ctx));
    v.migrate(host_context());
    v.migrate(ctx);
    EXPECT(v.back() == data.back() && v.to_host() == data);
    v.fill(7);
    EXPECT(v.back() == 7 && v[count / 2] == 7);
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(devices_take_the_best_route_that_they_offer) {
    const std::size_t size = 5 * detail::bridge::threshold / 2;
    toy::options shape;
    shape.memory = 16 * detail::bridge::threshold; // The bridge is then shorter than the data.
    const toy::context plain(shape);
    shape.card = 1;
    const toy::context importer(shape);
    shape.exports = true;
    const toy::context exporter(shape);
    shape = {};
    shape.reaches_peers = true;
    const toy::context peer(shape);
    shape = {};
    shape.pins = false;
    const toy::context unpinned(shape);

    const auto descriptors = open_descriptors();
    const std::string on_one_card = staging_forced() ? "staged through the host" : "bridge";
    EXPECT(route_of(exporter, importer, size) == on_one_card && route_of(importer, exporter, size) == on_one_card);
    EXPECT(route_of(plain, peer, size) == "peer copy");
    EXPECT(route_of(plain, importer, size) == "staged through the host");
    EXPECT(route_of(plain, unpinned, size) == "through the host");
    EXPECT(route_of(host_context(), unpinned, size) == "direct");
    EXPECT(open_descriptors() == descriptors);
}

BOOST_AUTO_TEST_CASE(staging_is_made_on_first_need_and_is_bounded) {
    const toy::context ctx(toy::options{});
    const bytes data = noise(6 * mib);
    EXPECT(device_vector<int, toy::storage>(1000, 1, ctx).size() == 1000 && ctx.device().peak_pinned == 0);
    std::vector<std::thread> threads;
    threads.reserve(24);
    toy::wire_blocked = true;
    for (int i = 0; i < 24; ++i)
        threads.emplace_back([&] { device_vector<unsigned char>(data, ctx).clear(); });
    while (ctx.statistics().bytes_in_use < 24 * data.size())
        std::this_thread::yield();
    toy::wire_blocked = false;
    for (std::thread& thread : threads)
        thread.join();
    EXPECT(ctx.device().peak_pinned > 0 && ctx.device().peak_pinned <= 128 * mib);
    ctx.trim();
    EXPECT(ctx.device().bytes_pinned == 0 && ctx.device().bytes_allocated == 0);
}

BOOST_AUTO_TEST_SUITE_END()
