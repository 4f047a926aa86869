#ifndef FERRY_TEST_BENCH_STREAMING_HPP
#define FERRY_TEST_BENCH_STREAMING_HPP

// A data set of pageable memory goes through a kernel in batches, and the next batch is uploaded meanwhile. The kernel
// adds each element to a running total, after `rounds` of arithmetic that leave a whole number as it was.

#include "harness.hpp"

#include <boost/range/iterator_range_core.hpp>

#include <array>

namespace ferry::bench::streaming {

inline constexpr std::size_t batches = 16;
inline constexpr std::size_t batch_size = gib / batches / sizeof(float);
inline constexpr int rounds = 1000; // Makes the kernel's time on an H100 about half of the wire's.
inline const char* const work = "stream 1 GiB through a kernel";

inline auto batch(std::size_t index) {
    return boost::make_iterator_range_n(&samples(gib)[index * batch_size], batch_size);
}

inline bool is_total(const std::vector<float>& totals) {
    std::vector<float> expected(batch_size);
    for (std::size_t i = 0; i < batches; ++i)
        std::transform(expected.begin(), expected.end(), batch(i).begin(), expected.begin(), std::plus<>());
    return totals == expected;
}

/// `add(batch, totals)` queues the kernel.
template <class Storage, class Add>
void time_ferry(const row& r, const context<Storage>& ctx, const Add& add) {
    device_vector<float, Storage> totals(batch_size, ctx);
    std::array<device_vector<float, Storage>, 2> buffers{totals, totals};
    const auto clear = [&] {
        totals.fill(0);
        ctx.finish();
    };
    const auto overlapped = [&] {
        event arriving = buffers[0].from_host_async(batch(0));
        for (std::size_t i = 0; i < batches; ++i) {
            event next = i + 1 < batches ? buffers[(i + 1) % 2].from_host_async(batch(i + 1)) : event();
            add(buffers[i % 2], totals);
            arriving = std::move(next);
        }
        ctx.finish();
    };
    r.ferry({overlapped, [&] { return is_total(totals.to_host()); }, clear});

    const auto transfers = [&] {
        for (std::size_t i = 0; i < batches; ++i)
            buffers[0].from_host(batch(i));
    };
    const auto kernels = [&] {
        for (std::size_t i = 0; i < batches; ++i)
            add(buffers[0], totals);
        ctx.finish();
    };
    r.limit("the transfers alone", {transfers, [&] { return buffers[0].back() == samples(gib).back(); }});
    r.limit("the kernels alone", {kernels, [&] { return totals.back() == batches * samples(gib).back(); }, clear});
}

} // namespace ferry::bench::streaming

#endif
