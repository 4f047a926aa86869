// The peers of uBLAS and Odeint on CUDA: ViennaCL, cuBLAS, and Odeint's own back end for Thrust.

#include "ublas.hpp"

#include <boost/numeric/odeint/external/thrust/thrust_algebra.hpp>
#include <boost/numeric/odeint/external/thrust/thrust_operations.hpp>
#include <cublas_v2.h>
#include <thrust/device_vector.h>

#ifdef FERRY_BENCH_VIENNACL
#define VIENNACL_WITH_CUDA
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/vector.hpp>
#endif

// Odeint's own headers for these do not compile with Thrust 3.
template <>
struct boost::numeric::odeint::algebra_dispatcher<thrust::device_vector<double>> {
    using algebra_type = thrust_algebra;
};
template <>
struct boost::numeric::odeint::operations_dispatcher<thrust::device_vector<double>> {
    using operations_type = thrust_operations;
};
template <>
struct boost::numeric::odeint::is_resizeable<thrust::device_vector<double>> : boost::true_type {};
template <>
struct boost::numeric::odeint::copy_impl<thrust::device_vector<double>, thrust::device_vector<double>> {
    static void copy(const thrust::device_vector<double>& from, thrust::device_vector<double>& to) { to = from; }
};

namespace ferry::bench {
namespace {

using doubles = thrust::device_vector<double>;

#ifdef FERRY_BENCH_VIENNACL
struct statements_with_viennacl {
    using vector = viennacl::vector<double>;

    static vector make(std::size_t count, double value) { return viennacl::scalar_vector<double>(count, value); }
    template <class E>
    static void assign(vector& z, const E& e) {
        z = e;
    }
    static double inner(const vector& x, const vector& y) { return viennacl::linalg::inner_prod(x, y); }
    static double norm(const vector& x) { return viennacl::linalg::norm_2(x); }
    static double last(const vector& z) { return z[z.size() - 1]; }
    static void finish() { viennacl::backend::finish(); }
    static void report(const row& r, const trial& one) { r.peer("ViennaCL", one); }
};
#endif

void decay(const doubles& now, doubles& slope, double) {
    thrust::transform(now.begin(), now.end(), slope.begin(), ::cuda::std::negate<>());
}

} // namespace

FERRY_BENCH(ublas_peers) {
    if (!ctx.is<cuda_storage>())
        return;
#ifdef FERRY_BENCH_VIENNACL
    statement_rows(ctx, long_vector, statements_with_viennacl());
#endif
    if (const row r{ctx, matrix_work}) {
        const doubles a(matrix_side * matrix_side, 0.5);
        const doubles x(matrix_side, 2.0);
        doubles y(matrix_side);
        cublasHandle_t handle = nullptr;
        cublasCreate(&handle);
        const auto multiply = [&, one = 1.0, zero = 0.0, n = static_cast<int>(matrix_side)] {
            cublasDgemv(handle, CUBLAS_OP_T, n, n, &one, a.data().get(), n, x.data().get(), 1, &zero, y.data().get(),
                        1);
            cudaDeviceSynchronize();
        };
        r.peer("cuBLAS", {multiply, [&] { return y.back() == static_cast<double>(matrix_side); }});
        cublasDestroy(handle);
    }
    if (const row r{ctx, odeint_work}) {
        doubles x(unknowns, 1.0);
        r.peer("Odeint on Thrust", odeint_trial(x, &decay, [](const doubles& v) -> double { return v.back(); }));
    }
}

} // namespace ferry::bench
