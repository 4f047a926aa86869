#ifndef FERRY_CUDA_BLAS_HPP
#define FERRY_CUDA_BLAS_HPP

#ifdef FERRY_WITH_CUBLAS

#include <ferry/core/blas.hpp>
#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/cuda/queue.hpp>

#include <cublas_v2.h>

#include <mutex>

namespace ferry {

template <>
struct blas<cuda_storage> : std::true_type {
    template <class T>
    static void multiply(contract::queue& on, const contract::matrix_product& job) {
        auto& queue = static_cast<detail::cuda::queue&>(on);
        const auto check = [&](cublasStatus_t status) {
            if (status != CUBLAS_STATUS_SUCCESS)
                detail::fail<error>("cuBLAS's product of ", job.rows, " x ", job.depth, " and ", job.depth, " x ",
                                    job.columns, " failed on ", on.device()->properties().name, ": ",
                                    cublasGetStatusString(status));
        };
        const int ordinal = queue.native_device().ordinal();
        const detail::cuda::device_guard current(ordinal);
        const auto shared = sessions().get(ordinal, true, [&] {
            auto made = std::make_shared<session>();
            check(cublasCreate(&made->handle));
            return made;
        });
        constexpr cudaDataType type = std::is_same_v<T, float>                 ? CUDA_R_32F
                                      : std::is_same_v<T, double>              ? CUDA_R_64F
                                      : std::is_same_v<T, std::complex<float>> ? CUDA_C_32F
                                                                               : CUDA_C_64F;
        const auto turn = [](bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
        const T one(1);
        const T zero(0);
        const std::lock_guard lock(shared->mutex);
        check(cublasSetStream(shared->handle, queue.native()));
        // cuBLAS is column-major, where a row-major a b reads as b a.
        check(cublasGemmEx(shared->handle, turn(job.b.transposed), turn(job.a.transposed),
                           static_cast<int>(job.columns), static_cast<int>(job.rows), static_cast<int>(job.depth), &one,
                           job.b.start.pointer(), type, static_cast<int>(job.b.leading), job.a.start.pointer(), type,
                           static_cast<int>(job.a.leading), &zero, job.c.pointer(), type, static_cast<int>(job.columns),
                           type == CUDA_R_32F || type == CUDA_C_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F,
                           CUBLAS_GEMM_DEFAULT));
    }

private:
    /// One handle for each device, kept for the life of the process.
    struct session {
        std::mutex mutex;
        cublasHandle_t handle = nullptr;
    };

    static detail::registry<int, session>& sessions() {
        static detail::immortal<detail::registry<int, session>> all;
        return *all;
    }
};

} // namespace ferry

#endif

#endif
