// The part that nvcc compiles.

#include "kernels.hpp"

#include <thrust/transform.h>

namespace {

__global__ void add_index_kernel(float* data, std::size_t size) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size)
        data[i] += static_cast<float>(i);
}

} // namespace

void add_index(gpu_vector& v) {
    constexpr unsigned block = 256;
    const auto view = ferry::device_view(v);
    const auto blocks = static_cast<unsigned>(view.size() / block + 1);
    add_index_kernel<<<blocks, block, 0, v.get_context().stream()>>>(view.data(), view.size());
}

gpu_vector squares(const gpu_vector& v) {
    gpu_vector result(v.size(), ferry::no_init, v.get_context());
    const auto in = ferry::device_view(v);
    const auto out = ferry::device_view(result);
    // On CUDA's default stream, which is ordered with ferry's.
    thrust::transform(in.begin(), in.end(), out.begin(), [] __device__(float x) { return x * x; });
    return result;
}
