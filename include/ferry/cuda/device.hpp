#ifndef FERRY_CUDA_DEVICE_HPP
#define FERRY_CUDA_DEVICE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/cuda/api.hpp>
#include <ferry/cuda/exported_memory.hpp>
#include <ferry/cuda/kernel.hpp>

#include <cstring>
#include <memory>
#include <string>

namespace ferry::detail::cuda {

/// One card's primary context.
class device final : public contract::device {
public:
    explicit device(int ordinal) : ordinal_(ordinal) {
        cudaDeviceProp native{};
        properties_.name = text("cuda:", ordinal);
        check(cudaGetDeviceProperties(&native, ordinal), "reading the properties");
        architecture_ = 10 * native.major + native.minor;
        int nvrtc[2] = {};
        nvrtcVersion(&nvrtc[0], &nvrtc[1]);
        int driver = 0;
        cudaDriverGetVersion(&driver);

        properties_.domain = "cuda";
        properties_.name += text(" (", native.name, ')');
        properties_.kind = contract::device_kind::gpu;
        properties_.memory = native.totalGlobalMem;
        properties_.pointer_handles = true;
        properties_.shares_host_memory = native.integrated != 0;
        std::memcpy(properties_.uuid.data(), native.uuid.bytes, properties_.uuid.size());
        properties_.kernels_reach_pinned = native.unifiedAddressing != 0;
        properties_.groups_start_in_order = true;
        properties_.dialect = dialect;
        properties_.compiler = text("sm_", architecture_, " nvrtc ", nvrtc[0], '.', nvrtc[1], " driver ", driver);
        properties_.compute_units = static_cast<std::size_t>(native.multiProcessorCount);
        properties_.max_group_size = static_cast<std::size_t>(native.maxThreadsPerBlock);

        if (native.memoryPoolsSupported != 0) {
            const device_guard current(ordinal_);
            cudaMemPoolProps pool{};
            pool.allocType = cudaMemAllocationTypePinned;
            pool.location.type = cudaMemLocationTypeDevice;
            pool.location.id = ordinal;
            cudaMemPool_t created = nullptr;
            if (succeeded(cudaMemPoolCreate(&created, &pool)))
                small_blocks_.reset(created);
        }
    }

    int ordinal() const { return ordinal_; }
    /// A private stream-ordered pool, or null. It keeps no memory beyond what its live blocks need.
    cudaMemPool_t small_blocks() const { return small_blocks_.get(); }

    void check(cudaError_t status, const char* operation, std::size_t bytes = 0) const {
        cuda::check(status, operation, properties_.name, bytes);
    }

    std::shared_ptr<contract::queue> open_queue() override; // In queue.hpp.

    void* allocate_pinned(std::size_t bytes) override {
        const device_guard current(ordinal_);
        void* pointer = nullptr;
        return succeeded(cudaHostAlloc(&pointer, bytes, cudaHostAllocPortable)) ? pointer : nullptr;
    }

    void deallocate_pinned(void* pointer, std::size_t) noexcept override {
        if (exiting)
            return;
        const device_guard current(ordinal_);
        succeeded(cudaFreeHost(pointer));
    }

    bool is_pinned(const void* pointer) override { return describe(pointer).type == cudaMemoryTypeHost; }

    cudaPointerAttributes describe(const void* pointer) const {
        const device_guard current(ordinal_);
        cudaPointerAttributes attributes{};
        succeeded(cudaPointerGetAttributes(&attributes, pointer));
        return attributes;
    }

    std::unique_ptr<contract::shared_memory> export_memory(std::size_t bytes) override {
        const device_guard current(ordinal_);
        return exported_memory::open(ordinal_, bytes);
    }

    std::unique_ptr<contract::kernel> build(const std::string& source, std::string& binary) override {
        binary = compile(source, architecture_, properties_.name);
        auto loaded = load(binary);
        if (!loaded)
            fail<error>("the driver refused a kernel built for sm_", architecture_, " on ", properties_.name);
        return loaded;
    }

    std::unique_ptr<contract::kernel> load(const std::string& binary) override {
        const device_guard current(ordinal_);
        return kernel::load(binary);
    }

private:
    int ordinal_;
    int architecture_ = 0;
    owner<cudaMemPool_t, cudaMemPoolDestroy> small_blocks_;
};

} // namespace ferry::detail::cuda

#endif
