#ifndef FERRY_DLPACK_DEVICES_HPP
#define FERRY_DLPACK_DEVICES_HPP

// What DLPack calls each domain's memory, and how work on it is ordered with another library's.

#include <ferry/container/queue_order.hpp>
#include <ferry/container/range_interface.hpp>

#include <boost/mp11/algorithm.hpp>
#include <dlpack/dlpack.h>

#include <algorithm>
#include <string>

namespace ferry::detail::dlpack {

/// A specialisation has:
///
///   has(type)             whether memory of this `DLDeviceType` is the domain's
///   of(context)           the context's `DLDevice`
///   context_for(tensor)   a context that can use the tensor's memory
///   order(context, way)   orders ferry's work with that of a library that has named no queue
///   reclaim(context, q)   makes ferry's work follow what a consumer has put on `q`
template <class Storage>
struct device;

template <>
struct device<host_storage> {
    static bool has(DLDeviceType type) { return type == kDLCPU || type == kDLCUDAHost; }
    static DLDevice of(const host_context&) { return {kDLCPU, 0}; }
    static host_context context_for(const DLTensor&) {
        return access::make<host_context>(unowned(context_state::host()));
    }
    static void order(const host_context&, contract::ordering) {}
};

#ifdef FERRY_WITH_CUDA
template <>
struct device<cuda_storage> {
    static bool has(DLDeviceType type) { return type == kDLCUDA || type == kDLCUDAManaged; }
    static DLDevice of(const cuda_context& on) { return {kDLCUDA, on.device()}; }
    static cuda_context context_for(const DLTensor& tensor) { return cuda_context(tensor.device.device_id); }

    static void order(const cuda_context& on, contract::ordering way) {
        domain<cuda_storage>::order(on.native_queue(), domain<cuda_storage>::default_native_queue(), way);
    }

    /// A stream cannot be retained, and may be gone by now. So this waits for the device, as `cudaFree` does.
    static void reclaim(const cuda_context& on, cudaStream_t stream) {
        if (stream == nullptr || stream == cudaStreamLegacy || stream == on.stream())
            return;
        const cuda::device_guard current(on.device());
        cuda::check(cudaDeviceSynchronize(), "queued work", on.name());
    }
};
#endif

#ifdef FERRY_WITH_OPENCL
template <>
struct device<opencl_storage> {
    static bool has(DLDeviceType type) { return type == kDLOpenCL; }

    static DLDevice of(const opencl_context& on) {
        const auto& all = opencl::all_devices();
        const auto found = std::find(all.begin(), all.end(), on.device().id());
        return {kDLOpenCL, found != all.end() ? static_cast<int>(found - all.begin()) : 0};
    }

    /// Libraries number OpenCL devices as they please, so the buffer is asked.
    static opencl_context context_for(const DLTensor& tensor) {
        if (tensor.data == nullptr)
            return {};
        return opencl_context(boost::compute::buffer(static_cast<cl_mem>(tensor.data)).get_context());
    }

    /// There is no default queue.
    static void order(const opencl_context& on, contract::ordering way) {
        if (way == contract::ordering::native_waits)
            on.finish();
    }

    static void reclaim(const opencl_context& on, const boost::compute::command_queue& queue) {
        domain<opencl_storage>::order(on.native_queue(), queue, contract::ordering::ferry_waits);
    }
};
#endif

using storages = boost::mp11::mp_list<
#ifdef FERRY_WITH_CUDA
    cuda_storage,
#endif
#ifdef FERRY_WITH_OPENCL
    opencl_storage,
#endif
    host_storage>;

/// Calls `use(storage)` for each storage that `Storage` can stand for, and whose domain has queues of this type.
template <class Storage, class... Queue, class Use>
void for_each_storage(const Use& use) {
    boost::mp11::mp_for_each<storages>([&](auto storage) {
        using one = decltype(storage);
        if constexpr (storage_converts<one, Storage> && (is_valid<if_native_queue, one, Queue> && ...))
            use(storage);
    });
}

/// Orders ferry's work with another library's, on its queue if one is given.
template <class Storage, class... Queue>
void order(const context<Storage>& on, contract::ordering way, const Queue&... queue) {
    if constexpr (sizeof...(Queue) == 0)
        device<Storage>::order(on, way);
    (domain<Storage>::order(on.native_queue(), queue, way), ...);
}

inline std::string name_of(DLDevice where) {
    const DLDeviceType type = where.device_type;
    if (device<host_storage>::has(type))
        return "host";
    const bool cuda = type == kDLCUDA || type == kDLCUDAManaged;
    return text(cuda                ? "cuda"
                : type == kDLOpenCL ? "opencl"
                                    : text("DLDeviceType ", static_cast<int>(type)),
                ':', where.device_id);
}

} // namespace ferry::detail::dlpack

#endif
