#ifndef FERRY_TEST_BENCH_THRUST_MEMORY_HPP
#define FERRY_TEST_BENCH_THRUST_MEMORY_HPP

// Where Thrust's temporaries come from: cudaMalloc, as by default, or a pool. One type serves both, which halves the
// time to compile.

#include "table.hpp"

#include <thrust/execution_policy.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/system/cuda/memory_resource.h>

namespace ferry::bench {

using thrust_pool = thrust::mr::disjoint_unsynchronized_pool_resource<thrust::system::cuda::memory_resource,
                                                                      thrust::mr::new_delete_resource>;

struct thrust_memory {
    using value_type = char;

    char* allocate(std::ptrdiff_t bytes) const {
        if (taken != nullptr)
            *taken += static_cast<std::size_t>(bytes);
        return static_cast<char*>(from->allocate(static_cast<std::size_t>(bytes)).get());
    }
    void deallocate(char* block, std::size_t bytes) const {
        from->deallocate(thrust::cuda::pointer<void>(block), bytes);
    }
    auto policy() { return thrust::cuda::par(*this); }

    const char* name;
    thrust::mr::memory_resource<thrust::cuda::pointer<void>>* from;
    std::size_t* taken = nullptr;
};

/// Calls `use(thrust_memory)` for Thrust as called, and then with a pool.
template <class Use>
void with_thrust_memory(const Use& use) {
    thrust::system::cuda::memory_resource plain;
    use(thrust_memory{"Thrust", &plain});
    thrust::mr::pool_options options = thrust_pool::get_default_options();
    options.cache_oversized = true;
    thrust_pool pooled(options);
    use(thrust_memory{"Thrust with a pool", &pooled});
}

} // namespace ferry::bench

#endif
