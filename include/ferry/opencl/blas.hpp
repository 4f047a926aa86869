#ifndef FERRY_OPENCL_BLAS_HPP
#define FERRY_OPENCL_BLAS_HPP

#ifdef FERRY_WITH_CLBLAST

#include <ferry/core/blas.hpp>
#include <ferry/core/domain.hpp>
#include <ferry/opencl/queue.hpp>

#include <clblast.h>

#include <mutex>

namespace ferry {

template <>
struct blas<opencl_storage> : std::true_type {
    template <class T>
    static void multiply(contract::queue& on, const contract::matrix_product& job) {
        using detail::opencl::memory_of;
        const auto turn = [](bool transposed) {
            return transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
        };
        auto& queue = static_cast<detail::opencl::queue&>(on);
        cl_command_queue native = queue.native().get();
        const clblast::StatusCode status =
            clblast::Gemm(clblast::Layout::kRowMajor, turn(job.a.transposed), turn(job.b.transposed), job.rows,
                          job.columns, job.depth, T(1), memory_of(job.a.start), job.a.start.offset / sizeof(T),
                          job.a.leading, memory_of(job.b.start), job.b.start.offset / sizeof(T), job.b.leading, T(0),
                          memory_of(job.c), job.c.offset / sizeof(T), job.columns, &native);
        queue.check(static_cast<cl_int>(status), "CLBlast's matrix product", job.rows * job.columns * sizeof(T));
    }
};

} // namespace ferry

#endif

#endif
