// Every allocation and transfer step fails in turn: once, and from then on.

#include <support/checks.hpp>
#include <support/toy_domain.hpp>

#include <functional>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Each allocation is one of the toy domain's steps.
class failing_resource final : public memory_resource<any_storage> {
    void* do_allocate(std::size_t size, std::size_t alignment, const any_context& on) override {
        if (toy::faults.next_fails())
            throw std::bad_alloc();
        return default_resource()->allocate(size, alignment, on);
    }
    void do_deallocate(void* handle, std::size_t size, std::size_t alignment, const any_context& on) override {
        default_resource()->deallocate(handle, size, alignment, on);
    }
};

using change = std::function<void(device_vector<int>&, const allocator<any_storage>& other)>;

/// A vector of `count` elements in `home` undergoes the change. If that throws, the vector must be as it was, and the
/// change must then work. Either way nothing may leak.
void fail_every_step(const any_context& home, const any_context& other, std::size_t count, const change& apply,
                     bool lasting_faults = true) {
    failing_resource resource;
    const allocator<any_storage> elsewhere(other, &resource);
    ints before = counting(count);
    before[1] = -1;
    device_vector<int> oracle(before, host_context());
    apply(oracle, host_context());
    const ints after = oracle.to_host();
    const auto in_use = [&] {
        return home.statistics().bytes_in_use + other.statistics().bytes_in_use +
               host_context().statistics().bytes_in_use;
    };
    const std::size_t baseline = in_use();
    for (const bool lasting : {false, lasting_faults})
        for (const std::size_t room : {count, count + 100})
            for (std::size_t step = 0, steps = 1; step < steps; ++step) {
                {
                    device_vector<int> v(before, allocator<any_storage>(home, &resource));
                    v.reserve(room);
                    v[1] = -1; // A dirty block adds its own steps.
                    home.trim();
                    other.trim();
                    toy::faults.steps = 0;
                    toy::faults.last = lasting ? SIZE_MAX : step + 1;
                    toy::faults.first = step;
                    bool threw = false;
                    try {
                        apply(v, elsewhere);
                    } catch (const std::exception&) {
                        threw = true;
                    }
                    toy::faults.first = SIZE_MAX;
                    steps = toy::faults.steps > step ? step + 2 : 0;
                    if (threw) {
                        BOOST_CHECK_MESSAGE(v.get_context() == home && holds(v, before), "damaged at step " << step);
                        apply(v, elsewhere);
                    }
                    BOOST_CHECK_MESSAGE(holds(v, after), "wrong after a fault at step " << step);
                }
                EXPECT(in_use() == baseline);
            }
}

void migration(device_vector<int>& v, const allocator<any_storage>& other) { v = migrate(std::move(v), other); }

} // namespace

FERRY_DEVICE_TEST(a_fault_in_a_change_leaves_the_vector_intact) {
    const toy::context other(toy::options{});
    for (const std::size_t count : {std::size_t{10}, std::size_t{30'000}}) {
        const ints values = counting(count + 50, 7);
        const std::vector<change> changes = {
            [&](auto& v, auto& to) { v = device_vector<int>(v, to); },
            [&](auto& v, auto& to) { v = device_vector<int>(count, 3, to); },
            [&](auto& v, auto& to) { v = device_vector<int>(values, to).subspan(0, values.size()); },
            [&](auto& v, auto&) { v.from_host(values); },
            [&](auto& v, auto&) { v.assign(count + 9, 5); },
            [&](auto& v, auto&) { v.insert(v.begin() + 2, values.begin(), values.begin() + 20); },
            [&](auto& v, auto&) { v.insert(v.begin() + 2, v.begin(), v.begin() + 5); },
            [&](auto& v, auto&) { v.insert(v.begin() + 2, 4, 9); },
            [&](auto& v, auto&) { v.erase(v.begin() + 2); },
            [&](auto& v, auto&) { v.push_back(4); },
            [&](auto& v, auto&) { v.resize(count + 30); },
            [&](auto& v, auto&) { v.shrink_to_fit(); },
            migration};
        for (std::size_t i = 0; i < changes.size(); ++i)
            BOOST_TEST_CONTEXT("change " << i << " of " << count << " elements") {
                fail_every_step(ctx, other, count, changes[i]);
            }
    }
}

FERRY_DEVICE_TEST_IF(real_memory_runs_out_and_recovers, huge() && ctx.properties().kind == contract::device_kind::gpu) {
    device_vector<int> kept(counting(1000), ctx);
    const std::size_t piece = ctx.properties().memory / 16;
    std::vector<device_vector<char>> hoard;
    const auto exhaust = [&] {
        for (int i = 0; i < 17; ++i) {
            hoard.emplace_back(piece, 'x', ctx);
            ctx.finish();
        }
    };
    EXPECT_ERROR(out_of_memory, ctx.name(), exhaust());
    hoard.clear();
    kept.resize(piece / 2, 1);
    EXPECT(kept[999] == 999 && kept.back() == 1);
    kept = device_vector<int>(ctx);
    ctx.trim();
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(a_fault_on_any_route_leaves_the_source_intact) {
    const std::size_t count = detail::bridge::threshold / sizeof(int) + 3;
    toy::options shape;
    const toy::context plain(shape);
    shape.card = 1;
    const toy::context importer(shape);
    shape.exports = true;
    const toy::context exporter(shape);
    shape.reaches_peers = true;
    const toy::context peer(shape);
    const std::vector<std::pair<any_context, any_context>> routes = {
        {host_context(), plain}, {plain, host_context()}, {plain, importer}, {exporter, importer},
        {importer, exporter},    {plain, peer},           {plain, plain}};
    for (std::size_t i = 0; i < routes.size(); ++i)
        BOOST_TEST_CONTEXT("route " << i) { fail_every_step(routes[i].first, routes[i].second, count, migration); }
    for (const toy::context& used : {plain, importer, exporter, peer}) {
        used.trim();
        EXPECT(used.device().bytes_allocated == 0 && used.device().bytes_pinned == 0);
    }
}

BOOST_AUTO_TEST_CASE(a_staged_upload_in_place_survives_a_fault_in_any_chunk) {
    const ints values = counting(mib, 5);
    const toy::context ctx(toy::options{});
    fail_every_step(
        ctx, ctx, mib, [&](auto& v, auto&) { v.from_host(values); }, false);
}

BOOST_AUTO_TEST_SUITE_END()
