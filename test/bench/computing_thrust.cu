// Expressions and reductions for Thrust, as called and with a pool for its temporaries, and for cuBLAS.

#include "computing.hpp"
#include "thrust_memory.hpp"

#include <cublas_v2.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include <memory>

namespace ferry::bench {
namespace {

using vector = thrust::device_vector<float>;

struct on_cuda {
    static vector make(const std::vector<float>& host) { return host; }
    static void download(const vector& v, std::vector<float>& host) { thrust::copy(v.begin(), v.end(), host.begin()); }
    static void finish() { cudaDeviceSynchronize(); }
};

struct weighted {
    __device__ float operator()(float u, float v, float w, float x) const { return 2 * u + 3 * v - 4 * w + 5 * x; }
};
struct stencil {
    __device__ float operator()(float before, float here, float after) const {
        return diagonal * here - before - after;
    }
};
struct scaled_sum {
    __device__ float operator()(float r, float p) const { return r + b * p; }
    float b;
};

struct computing_with_thrust : on_cuda {
    auto policy() { return memory.policy(); }
    void report(const row& r, const trial& one) const { r.peer(memory.name, one); }

    void add(vector& z, const vector& x, const vector& y) {
        thrust::transform(policy(), x.begin(), x.end(), y.begin(), z.begin(), ::cuda::std::plus<>());
    }
    void combine(vector& z, const vector& u, const vector& v, const vector& w, const vector& x) {
        const auto all = thrust::make_zip_iterator(u.begin(), v.begin(), w.begin(), x.begin());
        thrust::transform(policy(), all, all + static_cast<std::ptrdiff_t>(z.size()), z.begin(),
                          thrust::make_zip_function(weighted()));
    }
    float sum(const vector& x) { return thrust::reduce(policy(), x.begin(), x.end()); }
    float dot(const vector& x, const vector& y) {
        return thrust::inner_product(policy(), x.begin(), x.end(), y.begin(), 0.0F);
    }

    thrust_memory memory;
};

struct computing_with_cublas : on_cuda {
    void report(const row& r, const trial& one) const { r.peer(name, one); }
    static int length(const vector& v) { return static_cast<int>(v.size()); }

    void add(vector& z, const vector& x, const vector& y) const {
        const float one = 1;
        const int rows = std::min(length(z), 1024);
        cublasSgeam(handle, CUBLAS_OP_N, CUBLAS_OP_N, rows, length(z) / rows, &one, x.data().get(), rows, &one,
                    y.data().get(), rows, z.data().get(), rows);
    }
    /// The numbers are not negative.
    float sum(const vector& x) const {
        float result = 0;
        cublasSasum(handle, length(x), x.data().get(), 1, &result);
        return result;
    }
    float dot(const vector& x, const vector& y, std::size_t y_first = 0) const {
        float result = 0;
        cublasSdot(handle, length(x), x.data().get(), 1, y.data().get() + y_first, 1, &result);
        return result;
    }

    float multiply_and_dot(vector& q, const vector& p) const {
        const auto all = thrust::make_zip_iterator(p.begin() + halo - 1, p.begin() + halo, p.begin() + halo + 1);
        thrust::transform(all, all + length(q), q.begin(), thrust::make_zip_function(stencil()));
        return dot(q, p, halo);
    }
    float advance(vector& x, vector& r, float a, const vector& p, const vector& q) const {
        const float minus_a = -a;
        cublasSaxpy(handle, length(x), &a, p.data().get() + halo, 1, x.data().get(), 1);
        cublasSaxpy(handle, length(x), &minus_a, q.data().get(), 1, r.data().get(), 1);
        return dot(r, r);
    }
    static void turn(vector& p, const vector& r, float b) {
        thrust::transform(r.begin(), r.end(), p.begin() + halo, p.begin() + halo, scaled_sum{b});
    }

    const char* name;
    cublasHandle_t handle;
};

} // namespace

FERRY_BENCH(computing_thrust) {
    if (!ctx.is<cuda_storage>())
        return;
    with_thrust_memory([&](const thrust_memory& memory) {
        const computing_with_thrust lib{{}, memory};
        reduction_rows(ctx, lib, 1e-4);
        if (memory.name == std::string("Thrust")) { // These need no temporaries.
            add_rows(ctx, lib);
            combine_rows(ctx, lib);
        }
    });

    cublasHandle_t handle = nullptr;
    cublasCreate(&handle);
    const std::unique_ptr<cublasContext, cublasStatus_t (*)(cublasHandle_t)> owner(handle, cublasDestroy);
    add_rows(ctx, computing_with_cublas{{}, "cuBLAS", handle});
    reduction_rows(ctx, computing_with_cublas{{}, "cuBLAS", handle}, 1e-4);
    solver_rows(ctx, computing_with_cublas{{}, "Thrust and cuBLAS", handle});
}

} // namespace ferry::bench
