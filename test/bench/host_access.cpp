// The STL's algorithms on a vector whose data starts and ends on the device, and what run-time choices cost.

#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>

namespace ferry::bench {
namespace {

constexpr std::size_t element_count = 1'000'000;

float halve(float x) { return x / 2; }

/// `algorithm(range, out)` may change the range and the host vector `out`. Both must end as they do for `std::vector`.
template <class Storage, class Algorithm>
void algorithm_row(const context<Storage>& ctx, const char* work, std::size_t steps, const Algorithm& algorithm) {
    const row r{ctx, work};
    if (!r)
        return;
    const std::vector<float>& data = samples(element_count * sizeof(float));
    std::vector<float> plain;
    std::vector<float> expected(element_count);
    r.peer("std::vector", {[&] { algorithm(plain, expected); }, [] { return true; }, [&] { plain = data; }, steps});

    const device_vector<float, Storage> original(data, ctx);
    device_vector<float, Storage> v(element_count, no_init, ctx);
    std::vector<float> out(element_count);
    r.ferry({[&] {
                 algorithm(v, out);
                 to_device(v);
             },
             [&] { return v.to_host() == plain && out == expected; },
             [&] {
                 if constexpr (std::is_same_v<Storage, host_storage>) // By this thread alone, as the peer's is.
                     std::copy(data.begin(), data.end(), v.begin());
                 else
                     v = original;
                 ctx.finish();
             },
             steps});
}

template <class Storage>
void algorithm_rows(const context<Storage>& ctx) {
    algorithm_row(ctx, "std::sort, 1M", 1, [](auto& v, auto&) { std::sort(v.begin(), v.end()); });
    algorithm_row(ctx, "std::nth_element, 1M", 1,
                  [](auto& v, auto&) { std::nth_element(v.begin(), v.begin() + element_count / 2, v.end()); });
    algorithm_row(ctx, "std::accumulate, each of 1M", element_count,
                  [](auto& v, auto& out) { out[0] = std::accumulate(v.cbegin(), v.cend(), 0.0F); });
    algorithm_row(ctx, "std::copy, each of 1M", element_count,
                  [](auto& v, auto& out) { std::copy(v.cbegin(), v.cend(), out.begin()); });
    algorithm_row(ctx, "std::transform, each of 1M", element_count, [](auto& v, auto&) {
        std::transform(v.begin(), v.end(), v.begin(), [](float x) { return halve(x); });
    });
}

} // namespace

FERRY_BENCH(stl_algorithms) {
    if (ctx.is<host_storage>())
        algorithm_rows(ctx.as<host_storage>());
    else
        algorithm_rows(ctx);
}

FERRY_BENCH(views) {
    const row r{ctx, sized("std::transform through host_view", 16 * mib)};
    if (!r || ctx.is<host_storage>())
        return;
    const std::vector<float>& data = samples(16 * mib);
    const device_vector<float> original(data, ctx);
    device_vector<float> v(ctx);
    const auto halve_all = [](auto&& range) {
        std::transform(range.begin(), range.end(), range.begin(), [](float x) { return halve(x); });
    };
    std::vector<float> expected = data;
    halve_all(expected);
    const auto right = [&] { return v.to_host() == expected; };
    const auto reset = [&] {
        v = original;
        ctx.finish();
    };
    const auto through_view = [&] {
        halve_all(host_view(v));
        to_device(v);
    };
    const auto by_hand = [&, &plain = landing(16 * mib)] {
        v.to_host(plain);
        halve_all(plain);
        v.from_host(plain);
    };
    r.ferry({through_view, right, reset});
    r.peer("std::vector and two transfers", {by_hand, right, reset});
}

FERRY_BENCH(any_storage_cost) {
    const row r{ctx, sized("any_storage: construct, fill, to_host, destroy", 4 * kib)};
    if (!r)
        return;
    std::vector<float> out(kib);
    const auto cycle = [&](const auto& on) {
        out.back() = 0;
        return trial{[&] { device_vector(kib, 1.5F, on).to_host(out); }, [&] { return out.back() == 1.5F; }};
    };
    r.ferry(cycle(ctx));
    with_storage(ctx, [&](const auto& typed) { r.peer("fixed storage", cycle(typed)); });
}

FERRY_BENCH(wrapping) {
    const row r{ctx, "wrap"};
    if (!r)
        return;
    with_storage(ctx, [&](const auto& typed) {
        device_vector owner(kib, 1.5F, typed);
        const auto view = device_view(owner);
        const auto handle = [&] {
            if constexpr (std::is_same_v<std::decay_t<decltype(typed)>, opencl_context>)
                return view.begin().get_buffer();
            else
                return view.data();
        }();
        r.ferry({[&] { benchmark::DoNotOptimize(wrap<float>(handle, kib, typed).size()); },
                 [&] { return wrap<float>(handle, kib, typed).back() == 1.5F; }});
    });
}

} // namespace ferry::bench
