#ifndef FERRY_HOST_BLAS_HPP
#define FERRY_HOST_BLAS_HPP

#ifdef FERRY_WITH_CBLAS

#include <ferry/core/blas.hpp>
#include <ferry/core/domain.hpp>

#include <cblas.h>

namespace ferry {

template <>
struct blas<host_storage> : std::true_type {
    template <class T>
    static void multiply(contract::queue&, const contract::matrix_product& job) {
        const auto call = [&](auto gemm, auto one, auto zero) {
            const auto elements = [](contract::address at) { return reinterpret_cast<T*>(at.pointer()); };
            gemm(CblasRowMajor, job.a.transposed ? CblasTrans : CblasNoTrans,
                 job.b.transposed ? CblasTrans : CblasNoTrans, static_cast<int>(job.rows),
                 static_cast<int>(job.columns), static_cast<int>(job.depth), one, elements(job.a.start),
                 static_cast<int>(job.a.leading), elements(job.b.start), static_cast<int>(job.b.leading), zero,
                 elements(job.c), static_cast<int>(job.columns));
        };
        const T one(1);
        const T zero(0);
        if constexpr (std::is_same_v<T, float>)
            call(cblas_sgemm, one, zero);
        else if constexpr (std::is_same_v<T, double>)
            call(cblas_dgemm, one, zero);
        else
            call(std::is_same_v<T, std::complex<float>> ? cblas_cgemm : cblas_zgemm, &one, &zero);
    }
};

} // namespace ferry

#endif

#endif
