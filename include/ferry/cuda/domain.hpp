#ifndef FERRY_CUDA_DOMAIN_HPP
#define FERRY_CUDA_DOMAIN_HPP

#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/cuda/api.hpp>
#include <ferry/cuda/device.hpp>
#include <ferry/cuda/queue.hpp>

#include <thrust/device_ptr.h>

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace ferry {

template <>
struct domain<cuda_storage> : domain_defaults {
private:
    using queue = detail::cuda::queue;

    static queue& typed(contract::queue& erased) { return static_cast<queue&>(erased); }

public:
    static constexpr const char* name = "cuda";

    static std::vector<contract::device_kind> devices() {
        int count = 0;
        if (!detail::cuda::succeeded(cudaGetDeviceCount(&count)))
            count = 0;
        return {static_cast<std::size_t>(count), contract::device_kind::gpu};
    }

    static std::shared_ptr<contract::queue> open_device(std::size_t index) { return open(static_cast<int>(index)); }

    /// The device's shared context. Its stream is a blocking one, so it is ordered with CUDA's default stream.
    static std::shared_ptr<contract::queue> open(int ordinal) {
        static detail::immortal<detail::registry<int, queue>> shared;
        return shared->get(ordinal, true, [&] {
            const auto on = device_for(ordinal);
            return queues().get({ordinal, nullptr}, true,
                                [&] { return std::make_shared<queue>(on, cudaStreamDefault, true); });
        });
    }

    /// A context on the user's stream, which must outlive the context and its vectors.
    static std::shared_ptr<contract::queue> open(int ordinal, cudaStream_t stream) {
        const auto on = device_for(ordinal);
        stream = named(stream);
        if (stream == cudaStreamPerThread)
            detail::fail<context_error>("cuda_context on ", on->properties().name,
                                        ": cudaStreamPerThread is another stream on each thread; create a stream");
        const detail::cuda::device_guard current(ordinal);
        int owner = ordinal;
        if (!detail::cuda::succeeded(cudaStreamGetDevice(stream, &owner)) || owner != ordinal)
            detail::fail<context_error>("cuda_context: the stream does not belong to ", on->properties().name);
        for (const auto& known : queues().living())
            if (known->native() == stream && known->device() == on)
                return known;
        return queues().get({ordinal, stream}, false, [&] { return std::make_shared<queue>(on, stream); });
    }

    template <class Context>
    struct members {
        cudaStream_t stream() const { return ours().native(); }
        int device() const { return ours().native_device().ordinal(); }

    private:
        queue& ours() const { return typed(static_cast<const Context&>(*this).native_queue()); }
    };

    template <class T>
    static thrust::device_ptr<T> iterator(contract::queue&, contract::address at) {
        return thrust::device_ptr<T>(reinterpret_cast<T*>(at.pointer()));
    }

    template <class T>
    static contract::foreign_memory adopt(contract::queue& on, T* pointer) {
        if (pointer == nullptr)
            return {};
        const detail::cuda::device& device = typed(on).native_device();
        const cudaPointerAttributes found = device.describe(pointer);
        if (found.type == cudaMemoryTypeUnregistered ||
            (found.type == cudaMemoryTypeDevice && found.device != device.ordinal()))
            detail::fail<context_error>("wrap: the pointer is not into memory of ", device.properties().name);
        return {{const_cast<std::remove_const_t<T>*>(pointer), 0}, bytes_after(pointer), nullptr};
    }

    template <class T, class U>
    static contract::foreign_memory adopt(contract::queue& on, thrust::device_ptr<U> pointer) {
        return adopt<T>(on, pointer.get());
    }

    /// A `thrust::device_vector`.
    template <class T, class Container, class = decltype(std::declval<Container&>().data().get())>
    static contract::foreign_memory adopt(contract::queue& on, Container& container) {
        contract::foreign_memory memory = adopt<T>(on, container.empty() ? nullptr : container.data().get());
        memory.bytes = container.size() * sizeof(typename Container::value_type);
        return memory;
    }

    static void order(contract::queue& on, cudaStream_t stream, contract::ordering way) {
        const detail::cuda::device& device = typed(on).native_device();
        cudaStream_t first = named(stream);
        cudaStream_t second = typed(on).native();
        if (first == second)
            return;
        const detail::cuda::device_guard current(device.ordinal());
        int owner = device.ordinal();
        if (!detail::cuda::succeeded(cudaStreamGetDevice(first, &owner)) || owner != device.ordinal())
            detail::fail<context_error>("the stream belongs to another device than the vector on ",
                                        device.properties().name);
        if (way == contract::ordering::native_waits)
            std::swap(first, second);
        detail::cuda::marker reached(device);
        reached.record(first);
        device.check(cudaStreamWaitEvent(second, reached.native(), 0), "ordering two streams");
    }

    static cudaStream_t default_native_queue() { return cudaStreamLegacy; }

private:
    /// What stream 0 means depends on how each file is compiled, and inline code is shared between files.
    static cudaStream_t named(cudaStream_t stream) { return stream != nullptr ? stream : cudaStreamLegacy; }

    /// By device and stream; a device's shared context is under the null stream.
    static detail::registry<std::pair<int, cudaStream_t>, queue>& queues() {
        static detail::immortal<detail::registry<std::pair<int, cudaStream_t>, queue>> known;
        return *known;
    }

    static std::shared_ptr<detail::cuda::device> device_for(int ordinal) {
        static detail::immortal<detail::registry<int, detail::cuda::device>> known;
        return known->get(ordinal, true, [&] {
            int count = 0;
            const cudaError_t status = cudaGetDeviceCount(&count);
            if (!detail::cuda::succeeded(status))
                detail::fail<context_error>("there is no device cuda:", ordinal, ": ", cudaGetErrorString(status));
            if (ordinal < 0 || ordinal >= count)
                detail::fail<context_error>("there is no device cuda:", ordinal, "; this machine has ", count);
            return std::make_shared<detail::cuda::device>(ordinal);
        });
    }

    /// How much of its allocation lies after a pointer.
    static std::size_t bytes_after(const void* pointer) {
        static const auto query =
            detail::cuda::driver_function<decltype(cuPointerGetAttributes)>("cuPointerGetAttributes");
        CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
        CUdeviceptr start = 0;
        std::size_t size = 0;
        void* values[] = {&start, &size};
        const auto at = reinterpret_cast<std::uintptr_t>(pointer);
        return query(2, names, values, at) == CUDA_SUCCESS && size != 0 ? start + size - at : SIZE_MAX;
    }
};

} // namespace ferry

#endif
