#ifndef FERRY_OPENCL_DEVICE_HPP
#define FERRY_OPENCL_DEVICE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/opencl/api.hpp>
#include <ferry/opencl/imported_memory.hpp>
#include <ferry/opencl/kernel.hpp>
#include <ferry/opencl/queue.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace ferry::detail::opencl {

inline const std::vector<cl_device_id>& all_devices() {
    static immortal<const std::vector<cl_device_id>> devices(list_devices());
    return *devices;
}

inline contract::device_kind kind_of(const compute::device& device) {
    const bool cpu = (device.type() & CL_DEVICE_TYPE_CPU) != 0;
    return cpu ? contract::device_kind::cpu : contract::device_kind::gpu;
}

/// One device of one cl_context.
class device final : public contract::device {
public:
    device(const compute::context& context, const compute::device& native)
        : context_(context), native_(native), compiler_(context.get(), native) {
        const auto& all = all_devices();
        const auto found = std::find(all.begin(), all.end(), native.id());
        properties_.domain = "opencl";
        properties_.name =
            text("opencl", found != all.end() ? text(':', found - all.begin()) : "", " (", native.name(), ')');
        properties_.kind = kind_of(native);
        properties_.memory = native.global_memory_size();
        properties_.max_allocation = native.max_memory_alloc_size();
        properties_.shares_host_memory = native.get_info<cl_bool>(host_unified_memory) != 0;
        if (has_extension(native, "cl_khr_device_uuid"))
            clGetDeviceInfo(native.id(), device_uuid, properties_.uuid.size(), properties_.uuid.data(), nullptr);
        properties_.groups_start_in_order = native.get_info<cl_uint>(CL_DEVICE_VENDOR_ID) == nvidia;
        properties_.dialect = text(dialect, has_extension(native, "cl_nv_compiler_options") ? nvidia_dialect : "");
        properties_.compiler =
            text(native.name(), '\n', native.version(), '\n', native.driver_version(), '\n', compiler_.description());
        properties_.compute_units = native.compute_units();
        properties_.max_group_size = native.max_work_group_size();
        properties_.has_double = native.get_info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    }

    ~device() override {
        if (exiting)
            return;
        pinning_.reset();
        *context_ = compute::context();
    }

    compute::command_queue make_native_queue() {
        try {
            return {*context_, native_};
        } catch (const compute::opencl_error& failure) {
            fail<context_error>("creating a queue failed on ", properties_.name, ": ", failure.what());
        }
    }

    std::shared_ptr<contract::queue> open_queue() override {
        return std::make_shared<queue>(shared_from_this(), make_native_queue(), false);
    }

    /// OpenCL has no call for pinned memory, but drivers pin a buffer that is asked to lie on the host.
    void* allocate_pinned(std::size_t bytes) override {
        const compute::buffer buffer(
            clCreateBuffer(*context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr), false);
        if (buffer.get() == nullptr)
            return nullptr;
        const std::lock_guard lock(mutex_);
        if (!pinning_)
            pinning_ = std::make_unique<compute::command_queue>(make_native_queue());
        auto* pointer = static_cast<std::byte*>(clEnqueueMapBuffer(
            *pinning_, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr));
        if (pointer != nullptr)
            pinned_.emplace(pointer + bytes, pinned_block{pointer, buffer});
        return pointer;
    }

    void deallocate_pinned(void* pointer, std::size_t bytes) noexcept override {
        if (exiting)
            return;
        const std::lock_guard lock(mutex_);
        const auto block = pinned_.find(static_cast<std::byte*>(pointer) + bytes);
        clEnqueueUnmapMemObject(*pinning_, block->second.buffer.get(), pointer, 0, nullptr, nullptr);
        clFinish(*pinning_);
        pinned_.erase(block);
    }

    bool is_pinned(const void* pointer) override {
        const auto* byte = static_cast<const std::byte*>(pointer);
        const std::lock_guard lock(mutex_);
        const auto block = pinned_.upper_bound(byte);
        return block != pinned_.end() && !std::less<>()(byte, block->second.start);
    }

    std::unique_ptr<contract::shared_memory> import_memory(int descriptor, std::size_t bytes) override {
        return imported_memory::open(*context_, native_, descriptor, bytes);
    }

    std::unique_ptr<contract::kernel> build(const std::string& source, std::string& binary) override {
        return compiler_.build(source, binary, properties_.name);
    }
    std::unique_ptr<contract::kernel> load(const std::string& binary) override { return compiler_.load(binary); }

private:
    static constexpr cl_uint nvidia = 0x10DE;
    static constexpr cl_device_info host_unified_memory = 0x1035; // Deprecated since 2.0, and answered everywhere.
    static constexpr cl_device_info device_uuid = 0x106A;         // CL_DEVICE_UUID_KHR

    struct pinned_block {
        const std::byte* start;
        compute::buffer buffer;
    };

    immortal<compute::context> context_;
    compute::device native_;
    compiler compiler_;
    std::mutex mutex_;
    std::unique_ptr<compute::command_queue> pinning_;
    std::map<const std::byte*, pinned_block> pinned_; ///< By the end of each block.
};

} // namespace ferry::detail::opencl

#endif
