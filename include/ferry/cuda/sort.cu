// CUB's radix sorts. The CMake and B2 targets compile this unit and define FERRY_WITH_CUB. Each instantiation takes
// a second to compile, so only the common ones are here: ferry's own kernels sort with wider values, and
// with values on keys of 1 or 2 bytes.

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
    cudaError_t status = cudaErrorNotSupported;
    if (job.values.handle == nullptr)
        status = sort(keys);
    else if constexpr (sizeof(Key) >= 4)
        status = sort(keys, values);
    if (status == cudaSuccess)
        status = bring_home(keys, job.count, stream);
    return status == cudaSuccess ? bring_home(values, job.count, stream) : status;
}

} // namespace

cudaError_t cub_sort(contract::sort_job& job, cudaStream_t stream) {
    using kind = contract::sort_job::key_kind;
    if (job.kind == kind::floating)
        return job.key_width == 4 ? sort_as<float>(job, stream) : sort_as<double>(job, stream);
    const auto integers = [&](auto word) {
        return job.kind == kind::signed_integer ? sort_as<std::make_signed_t<decltype(word)>>(job, stream)
                                                : sort_as<decltype(word)>(job, stream);
    };
    if (job.key_width <= 2)
        return job.key_width == 1 ? integers(std::uint8_t{}) : integers(std::uint16_t{});
    return job.key_width == 4 ? integers(std::uint32_t{}) : integers(std::uint64_t{});
}

} // namespace ferry::detail::cuda
