#ifndef FERRY_EXAMPLE_CUDA_INTEROP_KERNELS_HPP
#define FERRY_EXAMPLE_CUDA_INTEROP_KERNELS_HPP

#include <ferry/device_vector.hpp>

using gpu_vector = ferry::device_vector<float, ferry::cuda_storage>;

/// A kernel of our own.
void add_index(gpu_vector& v);
/// A Thrust algorithm with a lambda.
gpu_vector squares(const gpu_vector& v);

#endif
