#ifndef FERRY_OPENCL_DOMAIN_HPP
#define FERRY_OPENCL_DOMAIN_HPP

#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/opencl/api.hpp>
#include <ferry/opencl/device.hpp>
#include <ferry/opencl/queue.hpp>

#include <boost/compute/iterator/buffer_iterator.hpp>

#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace ferry {

template <>
struct domain<opencl_storage> : domain_defaults {
private:
    using queue = detail::opencl::queue;
    using device = detail::opencl::device;

    static queue& typed(contract::queue& erased) { return static_cast<queue&>(erased); }

public:
    using handle = cl_mem;
    static constexpr const char* name = "opencl";

    static std::vector<contract::device_kind> devices() {
        std::vector<contract::device_kind> kinds;
        for (cl_device_id id : detail::opencl::all_devices())
            kinds.push_back(detail::opencl::kind_of(boost::compute::device(id)));
        return kinds;
    }

    static std::shared_ptr<contract::queue> open_device(std::size_t index) {
        return open(boost::compute::device(detail::opencl::all_devices().at(index)));
    }

    /// The device's shared context.
    static std::shared_ptr<contract::queue> open(const boost::compute::device& native) {
        if (native.id() == nullptr)
            detail::fail<context_error>("opencl_context: the device is null");
        static detail::immortal<detail::registry<cl_device_id, queue>> shared;
        return shared->get(native.id(), true, [&] {
            cl_int status = CL_SUCCESS;
            cl_device_id id = native.id();
            const boost::compute::context context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status), false);
            if (status != CL_SUCCESS)
                detail::fail<context_error>("creating a context failed on ", native.name(), ": ",
                                            boost::compute::opencl_error::to_string(status));
            return queue_for(device_for(context, native)->make_native_queue(), true);
        });
    }

    /// A context on the user's queue.
    static std::shared_ptr<contract::queue> open(const boost::compute::command_queue& native) {
        if (native.get() == nullptr)
            detail::fail<context_error>("opencl_context: the queue is null");
        if ((native.get_properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
            detail::fail<context_error>("opencl_context: the queue on ", native.get_device().name(),
                                        " is out-of-order, and a context needs an in-order one");
        return queue_for(native, false);
    }

    /// A context that ferry already has in the user's cl_context, or else a new one on its first device.
    static std::shared_ptr<contract::queue> open(const boost::compute::context& native) {
        if (native.get() == nullptr)
            detail::fail<context_error>("opencl_context: the context is null");
        for (const auto& known : queues().living())
            if (known->native_context() == native.get())
                return known;
        return queue_for(device_for(native, native.get_device())->make_native_queue(), false);
    }

    template <class Context>
    struct members {
        boost::compute::command_queue& queue() const {
            return typed(static_cast<const Context&>(*this).native_queue()).native();
        }
        boost::compute::device device() const { return queue().get_device(); }
    };

    template <class T>
    static boost::compute::buffer_iterator<std::remove_const_t<T>> iterator(contract::queue& on, contract::address at) {
        if (at.offset % sizeof(T) != 0)
            detail::fail<size_error>("device_view on ", on.device()->properties().name, ": the span starts ", at.offset,
                                     " bytes into its buffer, which is no multiple of the element's ", sizeof(T));
        return {boost::compute::buffer(detail::opencl::memory_of(at)), at.offset / sizeof(T)};
    }

    template <class T>
    static contract::foreign_memory adopt(contract::queue& on, cl_mem memory) {
        if (memory == nullptr)
            return {};
        const auto buffer = std::make_shared<boost::compute::buffer>(memory);
        if (buffer->get_info<cl_context>(CL_MEM_CONTEXT) != typed(on).native_context())
            detail::fail<context_error>("wrap: the buffer of ", buffer->size(),
                                        " bytes belongs to another OpenCL context than the one given on ",
                                        on.device()->properties().name);
        // A sub-buffer is addressed through its parent, so that overlaps with its siblings are seen.
        auto* parent = buffer->get_info<cl_mem>(CL_MEM_ASSOCIATED_MEMOBJECT);
        const contract::address start = parent != nullptr
                                            ? contract::address{parent, buffer->get_info<std::size_t>(CL_MEM_OFFSET)}
                                            : contract::address{memory, 0};
        return {start, buffer->size(), buffer};
    }

    template <class T>
    static contract::foreign_memory adopt(contract::queue& on, const boost::compute::buffer& buffer) {
        return adopt<T>(on, buffer.get());
    }

    /// A `compute::vector` or `compute::array`.
    template <class T, class Container, class = decltype(std::declval<const Container&>().get_buffer().get())>
    static contract::foreign_memory adopt(contract::queue& on, const Container& container) {
        contract::foreign_memory memory = adopt<T>(on, container.get_buffer().get());
        memory.bytes = container.size() * sizeof(typename Container::value_type);
        return memory;
    }

    static void order(contract::queue& on, const boost::compute::command_queue& native, contract::ordering way) {
        queue& ours = typed(on);
        if (native.get() == ours.native().get())
            return;
        if (native.get() == nullptr || native.get_info<cl_context>(CL_QUEUE_CONTEXT) != ours.native_context())
            detail::fail<context_error>("the queue belongs to another OpenCL context than the vector on ",
                                        on.device()->properties().name);
        cl_command_queue first = native.get();
        cl_command_queue second = ours.native().get();
        if (way == contract::ordering::native_waits)
            std::swap(first, second);
        boost::compute::event reached;
        ours.check(clEnqueueMarkerWithWaitList(first, 0, nullptr, &reached.get()), "ordering two queues");
        ours.check(clFlush(first), "ordering two queues");
        ours.check(clEnqueueBarrierWithWaitList(second, 1, &reached.get(), nullptr), "ordering two queues");
    }

private:
    static detail::registry<cl_command_queue, queue>& queues() {
        static detail::immortal<detail::registry<cl_command_queue, queue>> known;
        return *known;
    }

    static std::shared_ptr<device> device_for(const boost::compute::context& context,
                                              const boost::compute::device& native) {
        static detail::immortal<detail::registry<std::pair<cl_context, cl_device_id>, device>> known;
        return known->get({context.get(), native.id()}, false,
                          [&] { return std::make_shared<device>(context, native); });
    }

    static std::shared_ptr<queue> queue_for(const boost::compute::command_queue& native, bool permanent) {
        return queues().get(native.get(), permanent, [&] {
            return std::make_shared<queue>(device_for(native.get_context(), native.get_device()), native, permanent);
        });
    }
};

} // namespace ferry

#endif
