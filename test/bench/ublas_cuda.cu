// The peers of uBLAS and Odeint on CUDA: ViennaCL, cuBLAS, and Odeint's own back end for Thrust.

#include "ublas.hpp"

#include <boost/numeric/odeint/external/thrust/thrust_algebra.hpp>
#include <boost/numeric/odeint/external/thrust/thrust_operations.hpp>
#include <cublas_v2.h>
#include <thrust/device_vector.h>

#ifdef FERRY_BENCH_VIENNACL
#define VIENNACL_WITH_CUDA
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/norm_inf.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/matrix_proxy.hpp>
#include <viennacl/vector.hpp>
#include <viennacl/vector_proxy.hpp>

// So that they are found as uBLAS's are.
namespace viennacl {
using linalg::index_norm_inf;
using linalg::inner_prod;
using linalg::norm_2;
using linalg::norm_inf;
using linalg::prod;
} // namespace viennacl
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
struct with_viennacl : reporter {
    using range = viennacl::range;
    using slice = viennacl::slice;
    using vector_type = viennacl::vector<double>;

    static vector_type vector(const std::vector<double>& values) {
        vector_type v(values.size());
        viennacl::fast_copy(values, v);
        return v;
    }

    /// Its rows, or columns, are padded.
    template <bool ByRows>
    static auto matrix(std::size_t side, const std::vector<double>& values) {
        viennacl::matrix<double, std::conditional_t<ByRows, viennacl::row_major, viennacl::column_major>> m(side, side);
        const std::size_t line = side * sizeof(double);
        cudaMemcpy2D(viennacl::cuda_arg(m), m.internal_size1() * sizeof(double), values.data(), line, line, side,
                     cudaMemcpyHostToDevice);
        return m;
    }
    static std::vector<double> rows_of(const viennacl::matrix<double>& m) {
        std::vector<double> values(m.size1() * m.size2());
        const std::size_t line = m.size2() * sizeof(double);
        cudaMemcpy2D(values.data(), line, viennacl::cuda_arg(m), m.internal_size2() * sizeof(double), line, m.size1(),
                     cudaMemcpyDeviceToHost);
        return values;
    }

    static viennacl::compressed_matrix<double> sparse(const banded& band) {
        const std::size_t side = band.starts.size() - 1;
        viennacl::compressed_matrix<double> m;
        m.set(band.starts.data(), band.columns.data(), band.values.data(), side, side, band.values.size());
        return m;
    }
    static void sparse_prod(const viennacl::compressed_matrix<double>& a, const vector_type& x, vector_type& y) {
        y = viennacl::linalg::prod(a, x);
    }

    /// It can only add one.
    static void outer(viennacl::matrix<double>& c, const vector_type& x) {
        c.clear();
        c += viennacl::linalg::outer_prod(x, x);
    }

    template <class Target>
    static Target& direct(Target& target) {
        return target;
    }
    static std::vector<double> to_host(const vector_type& v) {
        std::vector<double> values(v.size());
        viennacl::fast_copy(v, values);
        return values;
    }
    static void finish() { cudaDeviceSynchronize(); }
};
#endif

struct with_thrust : reporter {
    static doubles state(std::size_t count) { return doubles(count, 1.0); }
    static double last(const doubles& x) { return x.back(); }
    static void finish() { cudaDeviceSynchronize(); }
};

void decay(const doubles& now, doubles& slope, double) {
    thrust::transform(now.begin(), now.end(), slope.begin(), ::cuda::std::negate<>());
}

/// cuBLAS is column-major, so it sees the transpose of each row-major matrix.
class cublas_rows {
public:
    explicit cublas_rows(const device& on) : table_{on, "cuBLAS"} { cublasCreate(&handle_); }
    cublas_rows(const cublas_rows&) = delete;
    cublas_rows& operator=(const cublas_rows&) = delete;
    ~cublas_rows() { cublasDestroy(handle_); }

    void add_all() {
        double number = 0;
        const auto reduces = [&](const char* statement, int n, const auto& run) {
            const std::string work = ublas_work(statement, n);
            if (load(work, n, n, 0, 0))
                table_.report(work, compared(work, run, [&] { return number; }));
        };
        for (const int n : {int{middling_vector}, int{long_vector}})
            reduces("inner_prod", n, [&] { cublasDdot(handle_, n, at(a_), 1, at(b_), 1, &number); });
        reduces("norm_2", long_vector, [&] { cublasDnrm2(handle_, long_vector, at(a_), 1, &number); });
        reduces("index_norm_inf", long_vector, [&] {
            int from_one = 0;
            cublasIdamax(handle_, long_vector, at(a_), 1, &from_one);
            number = from_one - 1;
        });

        const int n = large_side;
        const auto gemv = [&](const char* statement, cublasOperation_t turn, std::size_t which) {
            if (load(square_work(statement, n), n * n, n, n, which))
                writes(square_work(statement, n),
                       [&] { cublasDgemv(handle_, turn, n, n, &one, at(a_), n, at(b_), 1, &zero, at(c_), 1); });
        };
        gemv("y = prod(A, x)", CUBLAS_OP_T, 0);
        gemv("y = prod(trans(A), x)", CUBLAS_OP_N, 0);
        gemv("y = prod(A, x), column-major", CUBLAS_OP_N, 3);
        const auto geam = [&](const char* statement, cublasOperation_t turn, double of_a, double of_b) {
            if (load(square_work(statement, n), n * n, n * n, n * n, 0))
                writes(square_work(statement, n), [&] {
                    cublasDgeam(handle_, turn, CUBLAS_OP_N, n, n, &of_a, at(a_), n, &of_b, at(b_), n, at(c_), n);
                });
        };
        geam("C = 2A + B", CUBLAS_OP_N, 2, 1);
        geam("C = trans(A)", CUBLAS_OP_T, 1, 0);

        const int m = product_side;
        if (const std::string work = square_work("C = prod(A, B)", m); load(work, m * m, m * m, m * m, 0))
            writes(work, [&] {
                cublasDgemm(handle_, CUBLAS_OP_N, CUBLAS_OP_N, m, m, m, &one, at(b_), m, at(a_), m, &zero, at(c_), m);
            });
    }

private:
    static double* at(doubles& v) { return v.data().get(); }

    /// Makes the two operands and room for the result, if the row is wanted.
    bool load(const std::string& work, std::size_t a, std::size_t b, std::size_t c, std::size_t which_a) {
        if (!table_.wants(work))
            return false;
        a_ = operand(a, which_a);
        b_ = operand(b, 1);
        c_.resize(c);
        return true;
    }

    template <class Run>
    void writes(const std::string& work, const Run& run) {
        const auto digest = [&] {
            std::vector<double> result(c_.size());
            thrust::copy(c_.begin(), c_.end(), result.begin());
            return digest_of(result);
        };
        table_.report(work, compared(
                                work, [&] { run(), cudaDeviceSynchronize(); }, digest));
    }

    const double one = 1;
    const double zero = 0;
    reporter table_;
    cublasHandle_t handle_ = nullptr;
    doubles a_, b_, c_;
};

const bool peers_added = add_topic([](const device& on) {
    if (!on.is("cuda"))
        return;
#ifdef FERRY_BENCH_VIENNACL
    ublas_rows(with_viennacl{{on, "ViennaCL"}}).large();
#endif
    cublas_rows(on).add_all();
    odeint_rows(with_thrust{{on, "Odeint on Thrust"}}, unknowns, &decay);
});

} // namespace
} // namespace ferry::bench
