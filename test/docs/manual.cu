// The manual's code blocks for CUDA, with nvcc as the user's compiler.

#include <ferry/ferry.hpp>
#include <support/checks.hpp>

#include <cublas_v2.h>
#include <thrust/transform.h>

#include <vector>

namespace {

using gpu_vector = ferry::device_vector<float, ferry::cuda_storage>;

#include <docs/memory.3.inc>

__global__ void my_kernel(float* data, std::size_t size) {
    if (threadIdx.x < size)
        data[threadIdx.x] += 1;
}

void lend(gpu_vector& v, cublasHandle_t handle, float factor) {
    const unsigned blocks = 1;
#include <docs/interop.1.inc>
}

} // namespace

FERRY_DOMAIN_TEST("cuda", the_interop_page_runs_a_kernel_thrust_and_cublas) {
    const ferry::cuda_context on = ctx.as<ferry::cuda_storage>();
    const ferry::detail::cuda::device_guard current(on.device());
    cublasHandle_t handle = nullptr;
    REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
    gpu_vector v({1, 2}, on);
    lend(v, handle, 10);
    EXPECT(v.to_host() == std::vector<float>{40, 90});
    cublasDestroy(handle);
}

FERRY_DOMAIN_TEST("cuda", the_memory_page_defines_a_resource) {
    managed_resource managed;
    gpu_vector v({3, 1, 2}, ferry::allocator(ctx.as<ferry::cuda_storage>(), &managed));
    ferry::sort(v);
    v = 2.0F * v;
    cudaPointerAttributes found{};
    REQUIRE(cudaPointerGetAttributes(&found, ferry::device_view(v).data()) == cudaSuccess);
    EXPECT(found.type == cudaMemoryTypeManaged && ferry::sum(v) == 12 && v[0] == 2);
}
