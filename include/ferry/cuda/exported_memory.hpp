#ifndef FERRY_CUDA_EXPORTED_MEMORY_HPP
#define FERRY_CUDA_EXPORTED_MEMORY_HPP

// Device memory that another API can import. Only the driver's virtual memory calls make such memory.

#include <ferry/core/contract.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/cuda/api.hpp>

#include <memory>

namespace ferry::detail::cuda {

class exported_memory final : public contract::shared_memory {
public:
    /// Null where the device cannot export memory, or has too little. The device must be current.
    static std::unique_ptr<exported_memory> open(int ordinal, std::size_t bytes) {
        auto result = std::make_unique<exported_memory>(bytes);
        return result->map(ordinal) ? std::move(result) : nullptr;
    }

    explicit exported_memory(std::size_t bytes) : bytes_(bytes) {}
    exported_memory(const exported_memory&) = delete;
    exported_memory& operator=(const exported_memory&) = delete;

    ~exported_memory() override {
        if (exiting)
            return;
        if (mapped_)
            unmap_(start_, bytes_);
        if (start_ != 0)
            free_address_(start_, bytes_);
        if (created_)
            release_(allocation_);
    }

    contract::address start() const override {
        return {reinterpret_cast<void*>(start_), 0}; // NOLINT(performance-no-int-to-ptr)
    }

    int export_descriptor() const override {
        int descriptor = -1;
        const auto export_handle =
            driver_function<decltype(cuMemExportToShareableHandle)>("cuMemExportToShareableHandle");
        return export_handle(&descriptor, allocation_, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0) == CUDA_SUCCESS
                   ? descriptor
                   : -1;
    }

private:
    bool map(int ordinal) {
        CUmemAllocationProp properties{};
        properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
        properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        properties.location.id = ordinal;
        const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

        const auto create = driver_function<decltype(cuMemCreate)>("cuMemCreate");
        const auto reserve = driver_function<decltype(cuMemAddressReserve)>("cuMemAddressReserve");
        const auto map = driver_function<decltype(cuMemMap)>("cuMemMap");
        const auto allow = driver_function<decltype(cuMemSetAccess)>("cuMemSetAccess");
        created_ = create(&allocation_, bytes_, &properties, 0) == CUDA_SUCCESS;
        mapped_ = created_ && reserve(&start_, bytes_, 0, 0, 0) == CUDA_SUCCESS &&
                  map(start_, bytes_, 0, allocation_, 0) == CUDA_SUCCESS;
        return mapped_ && allow(start_, bytes_, &access, 1) == CUDA_SUCCESS;
    }

    // Looked up ahead, because the destructor must not throw.
    decltype(&cuMemUnmap) unmap_ = driver_function<decltype(cuMemUnmap)>("cuMemUnmap");
    decltype(&cuMemAddressFree) free_address_ = driver_function<decltype(cuMemAddressFree)>("cuMemAddressFree");
    decltype(&cuMemRelease) release_ = driver_function<decltype(cuMemRelease)>("cuMemRelease");

    std::size_t bytes_;
    CUmemGenericAllocationHandle allocation_ = 0;
    CUdeviceptr start_ = 0;
    bool created_ = false;
    bool mapped_ = false;
};

} // namespace ferry::detail::cuda

#endif
