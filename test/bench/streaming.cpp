#ifdef FERRY_WITH_OPENCL

#include "streaming.hpp"

namespace ferry::bench::streaming {

FERRY_BENCH(streaming_opencl) {
    const row r{ctx, work};
    if (!r || !is_gpu(ctx) || !ctx.is<opencl_storage>())
        return;
    const opencl_context card = ctx.as<opencl_storage>();
    const std::string source = text("#define ROUNDS ", rounds, R"(
kernel void slow_add(global const float* data, global float* totals, float one) {
    float x = data[get_global_id(0)];
    for (int i = 0; i < ROUNDS; ++i)
        x = fma(x, one, one - 1);
    totals[get_global_id(0)] += x;
})");
    auto kernel =
        boost::compute::program::build_with_source(source, card.queue().get_context()).create_kernel("slow_add");
    time_ferry(r, card, [&](const auto& data, auto& sums) {
        const auto in = device_view(data);
        const auto out = device_view(sums);
        kernel.set_args(in.begin().get_buffer(), out.begin().get_buffer(), 1.0F);
        card.queue().enqueue_1d_range_kernel(kernel, 0, batch_size, 0);
    });
}

} // namespace ferry::bench::streaming

#endif
