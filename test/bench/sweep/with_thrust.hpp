#ifndef FERRY_TEST_BENCH_SWEEP_WITH_THRUST_HPP
#define FERRY_TEST_BENCH_SWEEP_WITH_THRUST_HPP

#include "../thrust_memory.hpp"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/logical.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

#define FERRY_CALL(name, ...) on_thrust::name(lib.memory.policy(), __VA_ARGS__)
#define FERRY_MEMBER(v, name, ...) (v).name(__VA_ARGS__)

namespace ferry::bench {
namespace {

/// Thrust, under the STL's names.
namespace on_thrust {

using namespace thrust;

template <class... Args>
void iota(const Args&... args) {
    thrust::sequence(args...);
}

/// ferry's keeps the order.
template <class... Args>
auto partition(const Args&... args) {
    return thrust::stable_partition(args...);
}

template <class Policy, class In, class T, class Operator, class Function>
T transform_reduce(const Policy& policy, In first, In last, T initial, Operator combine, Function function) {
    return thrust::transform_reduce(policy, first, last, function, initial, combine);
}

} // namespace on_thrust

struct times {
    __host__ __device__ std::size_t operator()(std::size_t i) const { return i * step; }
    std::size_t step;
};

struct library : like_the_stl {
    static constexpr bool is_ferry = false;
    static constexpr const char* label = "Thrust";
    template <class T>
    using vector = thrust::device_vector<T>;

    template <class Use>
    static void each(const device& on, const Use& use) {
        if (on.is("cuda"))
            with_thrust_memory([&](const thrust_memory& memory) {
                library lib{{}, memory.name, memory};
                use(lib);
            });
    }

    template <class T>
    static vector<T> make(const std::vector<T>& host) {
        return host;
    }
    template <class T>
    static void upload(const std::vector<T>& host, vector<T>& v) {
        thrust::copy(host.begin(), host.end(), v.begin());
    }
    template <class T>
    static void download(const vector<T>& v, std::vector<T>& host) {
        host.resize(v.size());
        thrust::copy(v.begin(), v.end(), host.begin());
    }
    template <class T>
    static vector<T> copy_of(const vector<T>& v) {
        return v;
    }
    template <class T>
    static auto strided(vector<T>& v, std::size_t step) {
        return thrust::make_permutation_iterator(
            v.begin(), thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), times{step}));
    }
    template <class T, class Run>
    std::size_t peak_with(const std::vector<T>& host, const Run& run) {
        vector<T> v = host;
        std::size_t peak = host.size() * sizeof(T); // A call's temporaries all live until it returns.
        memory.taken = &peak;
        run(v);
        memory.taken = nullptr;
        return peak;
    }
    static void finish() {} // Thrust's calls wait.

    const char* name;
    thrust_memory memory;
};

} // namespace
} // namespace ferry::bench

#endif
