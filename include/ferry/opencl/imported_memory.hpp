#ifndef FERRY_OPENCL_IMPORTED_MEMORY_HPP
#define FERRY_OPENCL_IMPORTED_MEMORY_HPP

// Memory that another API exported, through cl_khr_external_memory_opaque_fd.

#include <ferry/core/contract.hpp>
#include <ferry/opencl/api.hpp>
#include <ferry/opencl/queue.hpp>

#include <memory>

namespace ferry::detail::opencl {

class imported_memory final : public contract::shared_memory {
public:
    /// Null, with the descriptor still the caller's, where the device cannot import it.
    static std::unique_ptr<imported_memory> open([[maybe_unused]] cl_context context, const compute::device& device,
                                                 [[maybe_unused]] int descriptor, [[maybe_unused]] std::size_t bytes) {
        auto result = std::make_unique<imported_memory>();
        result->acquire_ = find(device, "clEnqueueAcquireExternalMemObjectsKHR");
        result->release_ = find(device, "clEnqueueReleaseExternalMemObjectsKHR");
        if (result->acquire_ == nullptr || result->release_ == nullptr)
            return nullptr;
#ifdef CL_VERSION_3_0
        constexpr cl_mem_properties opaque_fd = 0x2060; // CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
        const cl_mem_properties properties[] = {opaque_fd, static_cast<cl_mem_properties>(descriptor), 0};
        result->buffer_ = compute::buffer(
            clCreateBufferWithProperties(context, properties, CL_MEM_READ_WRITE, bytes, nullptr, nullptr), false);
#endif
        return result->buffer_.get() != nullptr ? std::move(result) : nullptr;
    }

    contract::address start() const override { return {buffer_.get(), 0}; }
    void acquire(contract::queue& on) override { hand_over(acquire_, static_cast<queue&>(on)); }
    void release(contract::queue& on) override { hand_over(release_, static_cast<queue&>(on)); }

private:
    using command = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*);

    static command find(const compute::device& device, const char* name) {
        return extension_function<command>(device, "cl_khr_external_memory_opaque_fd", name);
    }

    void hand_over(command enqueue, queue& on) {
        on.check(enqueue(on.native(), 1, &buffer_.get(), 0, nullptr, nullptr), "handing over shared memory");
    }

    compute::buffer buffer_;
    command acquire_ = nullptr;
    command release_ = nullptr;
};

} // namespace ferry::detail::opencl

#endif
