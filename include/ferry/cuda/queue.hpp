#ifndef FERRY_CUDA_QUEUE_HPP
#define FERRY_CUDA_QUEUE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/numeric.hpp>
#include <ferry/core/small_vector.hpp>
#include <ferry/cuda/api.hpp>
#include <ferry/cuda/device.hpp>
#include <ferry/cuda/sort.hpp>

#include <thrust/system/cuda/detail/util.h>

#include <cstdint>
#include <cstring>
#include <memory>

namespace ferry::detail::cuda {

class marker final : public contract::marker {
public:
    /// The device must be current.
    explicit marker(const device& on) : device_(on) {
        cudaEvent_t created = nullptr;
        on.check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "creating an event");
        event_.reset(created);
    }

    void record(cudaStream_t stream) { device_.check(cudaEventRecord(event_.get(), stream), "recording an event"); }
    void wait() override {
        const device_guard current(device_.ordinal());
        device_.check(cudaEventSynchronize(event_.get()), "queued work");
    }
    cudaEvent_t native() const { return event_.get(); }

private:
    const device& device_;
    owner<cudaEvent_t, cudaEventDestroy> event_;
};

class queue final : public contract::queue {
public:
    /// On the user's stream.
    queue(const std::shared_ptr<cuda::device>& on, cudaStream_t stream)
        : contract::queue(on), device_(*on), stream_(stream) {}

    /// On a stream of its own.
    queue(const std::shared_ptr<cuda::device>& on, unsigned stream_flags, bool permanent)
        : contract::queue(on, permanent), device_(*on), follows_default_stream_(stream_flags == cudaStreamDefault) {
        const device_guard current(device_.ordinal());
        device_.check(cudaStreamCreateWithFlags(&stream_, stream_flags), "creating a stream");
        owned_.reset(stream_);
    }

    cudaStream_t native() const { return stream_; }
    cuda::device& native_device() const { return device_; }

    void* allocate(std::size_t bytes, std::size_t) override {
        const device_guard current(device_.ordinal());
        void* pointer = nullptr;
        const cudaError_t status = is_small(bytes)
                                       ? cudaMallocFromPoolAsync(&pointer, bytes, device_.small_blocks(), stream_)
                                       : cudaMalloc(&pointer, bytes);
        if (status != cudaErrorMemoryAllocation)
            device_.check(status, "an allocation", bytes);
        return succeeded(status) ? pointer : nullptr;
    }

    void deallocate(void* handle, std::size_t bytes, std::size_t) noexcept override {
        if (exiting)
            return;
        const device_guard current(device_.ordinal());
        // cudaFree waits for the device before it unmaps the memory.
        succeeded(is_small(bytes) ? cudaFreeAsync(handle, stream_) : cudaFree(handle));
    }

    void write(contract::address to, const void* from, std::size_t bytes) override {
        blocking_copy("an upload", bytes, [&] {
            return thrust::cuda_cub::trivial_copy_to_device(to.pointer(), static_cast<const std::byte*>(from), bytes,
                                                            stream_);
        });
    }

    void read(void* to, contract::address from, std::size_t bytes) override {
        blocking_copy("a download", bytes, [&] {
            return thrust::cuda_cub::trivial_copy_from_device(static_cast<std::byte*>(to), from.pointer(), bytes,
                                                              stream_);
        });
    }

    std::unique_ptr<contract::marker> start_write(contract::address to, const void* from, std::size_t bytes) override {
        return start_copy(to.pointer(), from, bytes, cudaMemcpyHostToDevice, "an upload");
    }

    std::unique_ptr<contract::marker> start_read(void* to, contract::address from, std::size_t bytes) override {
        return start_copy(to, from.pointer(), bytes, cudaMemcpyDeviceToHost, "a download");
    }

    void copy(contract::address to, contract::address from, std::size_t bytes) override {
        const device_guard current(device_.ordinal());
        device_.check(cudaMemcpyAsync(to.pointer(), from.pointer(), bytes, cudaMemcpyDeviceToDevice, stream_), "a copy",
                      bytes);
    }

    /// Between two cards with a direct link. Without one, ferry's pipeline beats the driver's own staging.
    bool copy_from(contract::address to, contract::device& source, contract::address from, std::size_t bytes) override {
        const auto* peer = dynamic_cast<cuda::device*>(&source);
        int linked = 0;
        if (peer == nullptr || !succeeded(cudaDeviceCanAccessPeer(&linked, device_.ordinal(), peer->ordinal())) ||
            linked == 0)
            return false;
        const device_guard current(device_.ordinal());
        succeeded(cudaDeviceEnablePeerAccess(peer->ordinal(), 0)); // Fails harmlessly when it is on already.
        device_.check(
            cudaMemcpyPeerAsync(to.pointer(), device_.ordinal(), from.pointer(), peer->ordinal(), bytes, stream_),
            "a copy from another card", bytes);
        return true;
    }

    bool fill(contract::address to, std::size_t bytes, const void* pattern, std::size_t width) override {
        const device_guard current(device_.ordinal());
        if (width == 1) {
            device_.check(cudaMemsetAsync(to.pointer(), *static_cast<const unsigned char*>(pattern), bytes, stream_),
                          "a fill", bytes);
            return true;
        }
        const auto start = reinterpret_cast<std::uintptr_t>(to.pointer());
        std::uint32_t word = 0;
        if (width != sizeof word || start % sizeof word != 0)
            return false;
        std::memcpy(&word, pattern, sizeof word);
        static const auto set_words = driver_function<decltype(cuMemsetD32Async)>("cuMemsetD32Async");
        return set_words(start, word, bytes / sizeof word, stream_) == CUDA_SUCCESS;
    }

    void launch(contract::kernel& erased, const contract::launch& shape) override {
        small_vector<void*, 64> arguments;
        for (std::size_t i = 0; i < shape.argument_count; ++i)
            arguments.push_back(const_cast<void*>(shape.arguments[i].data));
        const device_guard current(device_.ordinal());
        device_.check(cudaLaunchKernel(static_cast<kernel&>(erased).native, dim3(static_cast<unsigned>(shape.groups)),
                                       dim3(static_cast<unsigned>(shape.group_size)), arguments.data(), 0, stream_),
                      "a kernel launch");
    }

#ifdef FERRY_WITH_CUB
    bool sort(contract::sort_job& job) override {
        const device_guard current(device_.ordinal());
        const cudaError_t status = cub_sort(job, stream_);
        // The query for workspace fails if the unit lacks this card or these types, and ferry's own sort then serves.
        if (job.workspace.handle != nullptr)
            device_.check(status, "a sort", job.count * job.key_width);
        return succeeded(status);
    }
#endif

    void finish() override {
        const device_guard current(device_.ordinal());
        device_.check(cudaStreamSynchronize(stream_), "queued work");
    }

    /// A blocking stream waits for the default stream only when it is given a command.
    void settle() override {
        finish();
        const device_guard current(device_.ordinal());
        if (follows_default_stream_ && cudaStreamQuery(cudaStreamLegacy) == cudaErrorNotReady)
            mark()->wait();
    }

    std::unique_ptr<contract::marker> mark() override {
        const device_guard current(device_.ordinal());
        auto reached = std::make_unique<marker>(device_);
        reached->record(stream_);
        return reached;
    }

private:
    /// cudaMalloc takes several microseconds however little it is asked for; the stream-ordered pool is slower for
    /// large blocks.
    static constexpr std::size_t small_block = 64 * kib;

    bool is_small(std::size_t bytes) const { return bytes <= small_block && device_.small_blocks() != nullptr; }

    /// Thrust's trivial copies wait for the stream but drop the wait's status, which then shows as the last error.
    template <class Copy>
    void blocking_copy(const char* operation, std::size_t bytes, const Copy& copy) {
        const device_guard current(device_.ordinal());
        device_.check(copy(), operation, bytes);
        if (cudaPeekAtLastError() != cudaSuccess)
            device_.check(cudaStreamSynchronize(stream_), operation, bytes);
    }

    std::unique_ptr<contract::marker> start_copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                                 const char* operation) {
        const device_guard current(device_.ordinal());
        auto done = std::make_unique<marker>(device_);
        device_.check(cudaMemcpyAsync(to, from, bytes, kind, stream_), operation, bytes);
        done->record(stream_);
        return done;
    }

    cuda::device& device_;
    bool follows_default_stream_ = false;
    cudaStream_t stream_ = nullptr;
    owner<cudaStream_t, cudaStreamDestroy> owned_;
};

inline std::shared_ptr<contract::queue> device::open_queue() {
    return std::make_shared<queue>(std::static_pointer_cast<device>(shared_from_this()), cudaStreamNonBlocking, false);
}

} // namespace ferry::detail::cuda

#endif
