#include "streaming.hpp"

#include <thrust/device_vector.h>
#include <thrust/transform.h>

namespace ferry::bench::streaming {
namespace {

struct slow_add {
    float one; ///< A parameter, so that the compiler cannot see through the loop.

    __device__ float operator()(float x, float total) const {
        for (int i = 0; i < rounds; ++i)
            x = fmaf(x, one, one - 1);
        return total + x;
    }
};

} // namespace

FERRY_BENCH(streaming_cuda) {
    const row r{ctx, work};
    if (!r || !ctx.is<cuda_storage>())
        return;
    const cuda_context card = ctx.as<cuda_storage>();
    cudaSetDevice(card.device());
    time_ferry(r, card, [&](const auto& data, auto& sums) {
        const auto in = device_view(data);
        const auto out = device_view(sums);
        thrust::transform(thrust::cuda::par_nosync.on(card.stream()), in.begin(), in.end(), out.begin(), out.begin(),
                          slow_add{1});
    });

    thrust::device_vector<float> data(batch_size);
    thrust::device_vector<float> totals(batch_size);
    const auto plain_loop = [&] {
        for (std::size_t i = 0; i < batches; ++i) {
            thrust::copy(batch(i).begin(), batch(i).end(), data.begin());
            thrust::transform(data.begin(), data.end(), totals.begin(), totals.begin(), slow_add{1});
        }
    };
    const auto right = [&] {
        std::vector<float> seen(batch_size);
        thrust::copy(totals.begin(), totals.end(), seen.begin());
        return is_total(seen);
    };
    r.peer("Thrust", {plain_loop, right, [&] { thrust::fill(totals.begin(), totals.end(), 0.0F); }});
}

} // namespace ferry::bench::streaming
