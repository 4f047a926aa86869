// One vector passes between this plain C++ file, which calls cuBLAS on it, and kernels.cu.

#include "kernels.hpp"

#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>
#include <memory>

namespace {

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error(cublasGetStatusString(status));
}

void scale(gpu_vector& v, float factor) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(handle, cublasDestroy);
    check(cublasSetStream(handle, v.get_context().stream()));
    const auto view = ferry::device_view(v);
    check(cublasSscal(handle, static_cast<int>(view.size()), &factor, view.data(), 1));
}

} // namespace

int main() try {
    const auto devices = ferry::contexts();
    if (std::none_of(devices.begin(), devices.end(),
                     [](const auto& c) { return c.template is<ferry::cuda_storage>(); })) {
        constexpr int skipped = 77;
        std::puts("This example needs a CUDA device.");
        return skipped;
    }
    gpu_vector v(4, 1.0F, ferry::cuda_context(0));
    v[3] = 7; // Written on the host; the view uploads it.
    add_index(v);
    v = squares(v);
    scale(v, 0.5F);
    const bool right = v.to_host() == std::vector<float>{0.5, 2, 4.5, 50};
    std::printf("%s: %s\n", v.get_context().name().c_str(), right ? "right" : "WRONG");
    return right ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
