#ifndef FERRY_CUDA_SORT_HPP
#define FERRY_CUDA_SORT_HPP

#include <ferry/core/sort.hpp>

#include <cuda_runtime_api.h>

namespace ferry::detail::cuda {

/// Queues CUB's radix sort, or sets `job.workspace_bytes`. Defined in sort.cu, the one unit that needs nvcc.
cudaError_t cub_sort(contract::sort_job& job, cudaStream_t stream);

} // namespace ferry::detail::cuda

#endif
