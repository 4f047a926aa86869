#ifndef FERRY_OPENCL_QUEUE_HPP
#define FERRY_OPENCL_QUEUE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/host_bytes.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/opencl/api.hpp>
#include <ferry/opencl/kernel.hpp>

#include <memory>
#include <mutex>
#include <utility>

namespace ferry::detail::opencl {

inline cl_mem memory_of(contract::address at) { return static_cast<cl_mem>(at.handle); }

class marker final : public contract::marker {
public:
    explicit marker(const std::string& device) : device_(device) {}
    void wait() override { check(clWaitForEvents(1, &event.get()), "queued work", device_); }

    compute::event event;

private:
    const std::string& device_;
};

class queue final : public contract::queue {
public:
    queue(std::shared_ptr<contract::device> device, compute::command_queue native, bool permanent)
        : contract::queue(std::move(device), permanent), native_(std::move(native)),
          context_(native_->get_info<cl_context>(CL_QUEUE_CONTEXT)),
          create_nv_(
              extension_function<buffer_maker>(native_->get_device(), "cl_nv_create_buffer", "clCreateBufferNV")) {}
    ~queue() override {
        if (!exiting)
            *native_ = *placing_ = compute::command_queue();
    }

    compute::command_queue& native() { return *native_; }
    cl_context native_context() const { return context_; }

    void* allocate(std::size_t bytes, std::size_t) override {
        cl_int status = CL_SUCCESS;
        cl_mem memory = clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        if (status == CL_SUCCESS && !on_host())
            status = place(memory);
        if (status == CL_SUCCESS)
            return memory;
        if (memory != nullptr)
            clReleaseMemObject(memory);
        if (!is_out_of_memory(status) && status != CL_OUT_OF_RESOURCES)
            check(status, "an allocation", bytes);
        return nullptr;
    }

    void deallocate(void* handle, std::size_t, std::size_t) noexcept override {
        if (!exiting)
            clReleaseMemObject(static_cast<cl_mem>(handle));
    }

    void write(contract::address to, const void* from, std::size_t bytes) override {
        if (worth_mapping(bytes)) {
            with_mapping(to, bytes, CL_MAP_WRITE_INVALIDATE_REGION,
                         [&](void* at) { copy_host_bytes(at, from, bytes); });
            return finish();
        }
        // A blocking write promises only that the source is free again; waiting promises that the data has arrived.
        marker arrived(device()->properties().name);
        check(clEnqueueWriteBuffer(*native_, memory_of(to), CL_TRUE, to.offset, bytes, from, 0, nullptr,
                                   &arrived.event.get()),
              "an upload", bytes);
        arrived.wait();
    }

    void read(void* to, contract::address from, std::size_t bytes) override {
        if (worth_mapping(bytes)) {
            with_mapping(from, bytes, CL_MAP_READ, [&](void* at) { copy_host_bytes(to, at, bytes); });
            return finish();
        }
        check(clEnqueueReadBuffer(*native_, memory_of(from), CL_TRUE, from.offset, bytes, to, 0, nullptr, nullptr),
              "a download", bytes);
    }

    std::unique_ptr<contract::marker> start_write(contract::address to, const void* from, std::size_t bytes) override {
        return start("an upload", bytes, [&](cl_event* event) {
            return clEnqueueWriteBuffer(*native_, memory_of(to), CL_FALSE, to.offset, bytes, from, 0, nullptr, event);
        });
    }

    std::unique_ptr<contract::marker> start_read(void* to, contract::address from, std::size_t bytes) override {
        return start("a download", bytes, [&](cl_event* event) {
            return clEnqueueReadBuffer(*native_, memory_of(from), CL_FALSE, from.offset, bytes, to, 0, nullptr, event);
        });
    }

    /// With cl_nv_create_buffer, kernels write host memory directly, and mapping it needs no transfer.
    void* allocate_mailbox(std::size_t bytes) override {
        constexpr cl_bitfield located_on_host = 1; // CL_MEM_LOCATION_HOST_NV
        return create_nv_ != nullptr ? create_nv_(context_, CL_MEM_READ_WRITE, located_on_host, bytes, nullptr, nullptr)
                                     : nullptr;
    }

    void read_mail(void* to, void* mailbox, std::size_t bytes) override {
        with_mapping({mailbox, 0}, bytes, CL_MAP_READ, [&](const void* at) { std::memcpy(to, at, bytes); });
    }

    void copy(contract::address to, contract::address from, std::size_t bytes) override {
        if (worth_mapping(bytes))
            return with_mapping(from, bytes, CL_MAP_READ, [&](const void* source) {
                with_mapping(to, bytes, CL_MAP_WRITE_INVALIDATE_REGION,
                             [&](void* target) { copy_host_bytes(target, source, bytes); });
            });
        check(clEnqueueCopyBuffer(*native_, memory_of(from), memory_of(to), from.offset, to.offset, bytes, 0, nullptr,
                                  nullptr),
              "a copy", bytes);
    }

    bool fill(contract::address to, std::size_t bytes, const void* pattern, std::size_t width) override {
        if (worth_mapping(bytes)) {
            with_mapping(to, bytes, CL_MAP_WRITE_INVALIDATE_REGION,
                         [&](void* at) { fill_host_bytes(at, bytes, pattern, width); });
            return true;
        }
        if (bytes > native_fill_limit || !is_power_of_two(width) || width > max_pattern || to.offset % width != 0)
            return false;
        check(clEnqueueFillBuffer(*native_, memory_of(to), pattern, width, to.offset, bytes, 0, nullptr, nullptr),
              "a fill", bytes);
        return true;
    }

    void launch(contract::kernel& erased, const contract::launch& shape) override {
        auto& kernel = static_cast<opencl::kernel&>(erased);
        const std::lock_guard lock(kernel.mutex);
        for (cl_uint i = 0; i < shape.argument_count; ++i)
            check(clSetKernelArg(kernel.native, i, shape.arguments[i].size, shape.arguments[i].data),
                  "setting a kernel's argument");
        const std::size_t items = shape.groups * shape.group_size;
        check(
            clEnqueueNDRangeKernel(*native_, kernel.native, 1, nullptr, &items, &shape.group_size, 0, nullptr, nullptr),
            "a kernel launch");
    }

    void finish() override { check(clFinish(*native_), "queued work"); }

    std::unique_ptr<contract::marker> mark() override {
        return start("a marker", 0,
                     [&](cl_event* event) { return clEnqueueMarkerWithWaitList(*native_, 0, nullptr, event); });
    }

    void check(cl_int status, const char* operation, std::size_t bytes = 0) const {
        opencl::check(status, operation, device()->properties().name, bytes);
    }

private:
    using buffer_maker = cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);

    static constexpr std::size_t max_pattern = 128; // The specification's limit.
    /// Drivers' fills need no kernel to be built, but fall short of the memory's bandwidth.
    static constexpr std::size_t native_fill_limit = 1 * mib;
    /// A CPU runtime copies and fills on one thread. From here on, the caller's team repays the cost of a mapping, and
    /// of holding the cores that the runtime's threads need next.
    static constexpr std::size_t mapping_threshold = 64 * mib;

    bool on_host() const { return device()->properties().kind == contract::device_kind::cpu; }
    bool worth_mapping(std::size_t bytes) const {
        return bytes >= mapping_threshold && on_host() && team_size(bytes / thread_grain) > 1;
    }

    /// Drivers find the memory at a buffer's first command. Making that happen now brings a failure to the allocation.
    /// It has a queue of its own, and waits: NVIDIA's driver can crash on launches that it holds back behind this one.
    cl_int place(cl_mem memory) {
        const std::lock_guard lock(placing_mutex_);
        if (placing_->get() == nullptr)
            try {
                *placing_ = compute::command_queue(native_->get_context(), native_->get_device());
            } catch (const compute::opencl_error& failure) {
                return failure.error_code();
            }
        const cl_int status = clEnqueueMigrateMemObjects(*placing_, 1, &memory, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED,
                                                         0, nullptr, nullptr);
        return status == CL_SUCCESS ? clFinish(*placing_) : status;
    }

    template <class Use>
    void with_mapping(contract::address at, std::size_t bytes, cl_map_flags flags, const Use& use) {
        cl_int status = CL_SUCCESS;
        void* pointer =
            clEnqueueMapBuffer(*native_, memory_of(at), CL_TRUE, flags, at.offset, bytes, 0, nullptr, nullptr, &status);
        check(status, "a mapping", bytes);
        const auto unmap = [&](void* mapped) {
            return clEnqueueUnmapMemObject(*native_, memory_of(at), mapped, 0, nullptr, nullptr);
        };
        std::unique_ptr<void, decltype(unmap)> mapping(pointer, unmap);
        use(pointer);
        check(unmap(mapping.release()), "a mapping", bytes);
    }

    template <class Enqueue>
    std::unique_ptr<contract::marker> start(const char* operation, std::size_t bytes, const Enqueue& enqueue) {
        auto done = std::make_unique<marker>(device()->properties().name);
        check(enqueue(&done->event.get()), operation, bytes);
        clFlush(*native_); // Any error shows at the wait.
        return done;
    }

    immortal<compute::command_queue> native_;
    cl_context context_;
    buffer_maker create_nv_;
    std::mutex placing_mutex_;
    immortal<compute::command_queue> placing_;
};

} // namespace ferry::detail::opencl

#endif
