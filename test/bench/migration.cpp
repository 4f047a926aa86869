// migrate(), and transfers in both directions at once.

#include "harness.hpp"

namespace ferry::bench {
namespace {

bool intact(const device_vector<float>& v) {
    std::vector<float>& seen = landing(gib);
    v.to_host(seen);
    return same_bytes(seen.data(), samples(gib));
}

template <class Host>
void duplex_row(const row& r, const any_context& ctx, const Host& source, Host& target) {
    device_vector<float> arriving(source.size(), no_init, ctx);
    const device_vector<float> leaving(source, ctx);
    const auto right = [&] { return same_bytes(target.data(), samples(gib)) && intact(arriving); };
    const auto at_once = [&] {
        const event up = arriving.from_host_async(source);
        const event down = leaving.to_host_async(target);
    };
    const auto in_turn = [&] {
        arriving.from_host_async(source).wait();
        leaving.to_host_async(target).wait();
    };
    r.ferry({at_once, right});
    r.peer("one at a time", {in_turn, right});
}

} // namespace

FERRY_BENCH(round_trip) {
    const row warm{ctx, sized("migrate from the host and back", gib)};
    const row cold{ctx, sized("migrate from the host and back, first trip", gib)};
    if (!is_gpu(ctx) || (!warm && !cold))
        return;
    const any_context host = host_context();
    device_vector<float> v(samples(gib), host);
    const auto trip = [&] {
        v.migrate(ctx);
        v.migrate(host);
    };
    const auto drop_caches = [&] {
        ctx.trim();
        host.trim();
    };
    if (warm)
        warm.ferry({trip, [&] { return intact(v); }});
    if (cold)
        cold.ferry({trip, [&] { return intact(v); }, drop_caches});
}

FERRY_BENCH(between_domains) {
    if (!is_gpu(ctx))
        return;
    for (const any_context& source : same_card(ctx)) {
        const row r{ctx, sized("migrate from " + source.properties().domain, gib)};
        if (!r || source == ctx)
            continue;
        device_vector<float> v(samples(gib), source);
        r.ferry({[&] { v.migrate(ctx); }, [&] { return intact(v); }, [&] { v.migrate(source); }});

        // The drivers' own blocking copies of pageable memory, as Thrust and Boost.Compute make them.
        device_vector<float> from(samples(gib), source);
        v.fill(0);
        const auto start = [](auto& x) { return detail::access::inner(x).get()->memory().start().at; };
        const auto by_hand = [&, &middle = landing(gib)] {
            source.native_queue().read(middle.data(), start(from), gib);
            ctx.native_queue().write(start(v), middle.data(), gib);
        };
        r.peer("by hand through the host", {by_hand, [&] { return intact(v); }});
    }
}

FERRY_BENCH(duplex) {
    if (!is_gpu(ctx))
        return;
    if (const row r{ctx, sized("upload and download at once, pageable", gib), 2 * gib})
        duplex_row(r, ctx, samples(gib), landing(gib));
    if (const row r{ctx, sized("upload and download at once, pinned", gib), 2 * gib}) {
        const std::vector<float, pinned_allocator<float>> source(samples(gib).begin(), samples(gib).end(), ctx);
        std::vector<float, pinned_allocator<float>> target(source.size(), ctx);
        duplex_row(r, ctx, source, target);
    }
}

} // namespace ferry::bench
