// CUB's radix sorts. The CMake and B2 targets compile this unit and define FERRY_WITH_CUB. Each instantiation takes
// a second to compile, so only the common ones are here: ferry's own kernels sort narrower keys and wider values.

#include <ferry/cuda/sort.hpp>

#include <cub/device/device_radix_sort.cuh>

#include <cstdint>

namespace ferry::detail::cuda {
namespace {

template <class T>
cub::DoubleBuffer<T> double_buffer(contract::address current, contract::address spare) {
    return {reinterpret_cast<T*>(current.pointer()), reinterpret_cast<T*>(spare.pointer())};
}

/// A sort ends in either half of a double buffer.
template <class T>
cudaError_t bring_home(cub::DoubleBuffer<T>& halves, std::size_t count, cudaStream_t stream) {
    if (halves.selector == 0)
        return cudaSuccess;
    return cudaMemcpyAsync(halves.Alternate(), halves.Current(), count * sizeof(T), cudaMemcpyDeviceToDevice, stream);
}

template <class Key>
cudaError_t sort_as(contract::sort_job& job, cudaStream_t stream) {
    auto keys = double_buffer<Key>(job.keys, job.spare_keys);
    auto values = double_buffer<std::uint32_t>(job.values, job.spare_values);
    void* workspace = job.workspace.pointer();
    const auto sort = [&](auto&... halves) {
        using cub_sorts = cub::DeviceRadixSort;
        constexpr int bits = 8 * sizeof(Key);
        std::size_t& bytes = job.workspace_bytes;
        if constexpr (sizeof...(halves) == 2)
            return job.descending
                       ? cub_sorts::SortPairsDescending(workspace, bytes, halves..., job.count, 0, bits, stream)
                       : cub_sorts::SortPairs(workspace, bytes, halves..., job.count, 0, bits, stream);
        else
            return job.descending
                       ? cub_sorts::SortKeysDescending(workspace, bytes, halves..., job.count, 0, bits, stream)
                       : cub_sorts::SortKeys(workspace, bytes, halves..., job.count, 0, bits, stream);
    };
    cudaError_t status = job.values.handle != nullptr ? sort(keys, values) : sort(keys);
    if (status == cudaSuccess)
        status = bring_home(keys, job.count, stream);
    return status == cudaSuccess ? bring_home(values, job.count, stream) : status;
}

} // namespace

cudaError_t cub_sort(contract::sort_job& job, cudaStream_t stream) {
    using kind = contract::sort_job::key_kind;
    const bool narrow = job.key_width == 4;
    if (job.kind == kind::floating)
        return narrow ? sort_as<float>(job, stream) : sort_as<double>(job, stream);
    if (job.kind == kind::signed_integer)
        return narrow ? sort_as<std::int32_t>(job, stream) : sort_as<std::int64_t>(job, stream);
    return narrow ? sort_as<std::uint32_t>(job, stream) : sort_as<std::uint64_t>(job, stream);
}

} // namespace ferry::detail::cuda
