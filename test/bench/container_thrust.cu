// The container's rows for Thrust, as called and with a pool, and the limits that the card's memory sets.

#include "container.hpp"
#include "thrust_memory.hpp"

#include <thrust/device_vector.h>
#include <thrust/mr/allocator.h>

namespace ferry::bench {
namespace {

struct with_thrust {
    static constexpr std::size_t many = 5000;
    static constexpr std::size_t loop_length = 256;

    static thrust::device_vector<float> make(std::size_t count) { return thrust::device_vector<float>(count); }
    template <class T>
    thrust::device_vector<T> make(std::size_t count, T value) const {
        return thrust::device_vector<T>(count, value);
    }
    static void upload(const std::vector<float>& host, thrust::device_vector<float>& v) {
        thrust::copy(host.begin(), host.end(), v.begin());
    }
    template <class Vector>
    void download(const Vector& v, std::vector<float>& host) const {
        thrust::copy(v.begin(), v.end(), host.begin());
    }
    template <class T>
    void copy(const thrust::device_vector<T>& from, thrust::device_vector<T>& to) const {
        thrust::copy(from.begin(), from.end(), to.begin());
    }
    template <class T>
    void fill(thrust::device_vector<T>& v, T value) const {
        thrust::fill(v.begin(), v.end(), value);
    }
    static void push_back(thrust::device_vector<float>& v, float value) { v.push_back(value); }
    template <class Vector>
    void finish(const Vector&) const {} // Thrust's calls wait.
    static void report(const row& r, const trial& one) { r.peer("Thrust", one); }
};

struct with_pooled_thrust : with_thrust {
    using allocator = thrust::mr::allocator<float, thrust_pool>;

    auto make(std::size_t count, float value = 0) const {
        return thrust::device_vector<float, allocator>(count, value, allocator(memory));
    }
    static void report(const row& r, const trial& one) { r.peer("Thrust with a pool", one); }

    thrust_pool* memory;
};

void memory_limits(const any_context& device) {
    thrust::device_vector<char> from(gib, 1);
    thrust::device_vector<char> to(gib);
    const auto ends_in = [&](char value) { return [&, value] { return to.back() == value; }; };
    const trial set{[&] { cudaMemset(to.data().get(), 2, gib), cudaDeviceSynchronize(); }, ends_in(2)};
    const trial copy{
        [&] { cudaMemcpy(to.data().get(), from.data().get(), gib, cudaMemcpyDefault), cudaDeviceSynchronize(); },
        ends_in(1)};
    for (const int width : {1, 4, 8, 12}) {
        if (const row r{device, sized(text("fill ", width, "-byte elements"), gib), gib})
            r.limit("cudaMemset", set);
        if (const row r{device, sized(text("copy ", width, "-byte elements"), gib), 2 * gib})
            r.limit("cudaMemcpy", copy);
    }
}

} // namespace

FERRY_BENCH(container_thrust) {
    if (!ctx.is<cuda_storage>())
        return;
    cudaSetDevice(ctx.as<cuda_storage>().device());
    container_rows(ctx, with_thrust());
    bandwidth_rows(ctx, with_thrust(), twelve_bytes{1.1F, 2.2F, 3.3F});
    thrust_pool pool;
    lifetime_rows(ctx, with_pooled_thrust{{}, &pool});
    for (const any_context& device : same_card(ctx))
        memory_limits(device);
}

} // namespace ferry::bench
