#ifndef FERRY_MEMORY_RESOURCE_ADAPTOR_HPP
#define FERRY_MEMORY_RESOURCE_ADAPTOR_HPP

// Resources made from other libraries' allocators and resources. They are matched by shape, so ferry includes none of
// those libraries' headers. Calls are serialised, so what is adapted need not be thread-safe.

#include <ferry/memory/resource.hpp>

#include <boost/mp11/utility.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>

// nvcc warns that a typed `do_allocate` hides the untyped one, which is private and final.
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 611, 997
#endif

namespace ferry {
namespace detail {

template <class Pointer>
using buffer_of_t = decltype(std::declval<Pointer&>().get_buffer());

/// The handle within a plain pointer, a Thrust pointer or a Boost.Compute pointer.
template <class Pointer>
auto native_handle(Pointer& pointer) {
    if constexpr (std::is_pointer_v<Pointer>)
        return pointer;
    else if constexpr (boost::mp11::mp_valid<buffer_of_t, Pointer>::value)
        return pointer.get_buffer().get();
    else
        return pointer.get();
}

/// The three spellings of a stream-ordered `cuda::mr` resource and its plain kin.
template <class Resource, class Context>
using stream_first_t = decltype(std::declval<Resource&>().allocate(std::declval<Context&>().stream(), 1U, 1U));
template <class Resource, class Context>
using stream_last_t = decltype(std::declval<Resource&>().allocate_async(1U, 1U, std::declval<Context&>().stream()));
template <class Resource>
using sync_suffix_t = decltype(std::declval<Resource&>().allocate_sync(1U, 1U));

} // namespace detail

/// Adapts a `std::pmr` resource (host), or a Thrust or `cuda::mr` resource such as RMM's (CUDA), which must outlive it.
/// A stream-ordered resource is used on the context's stream.
template <class Storage, class Resource>
class resource_adaptor final : public memory_resource<Storage> {
public:
    explicit resource_adaptor(Resource& upstream) : upstream_(upstream) {}

    bool is_queue_ordered() const noexcept override { return stream_first || stream_last; }

private:
    static constexpr bool stream_first = boost::mp11::mp_valid<detail::stream_first_t, Resource, context<Storage>>();
    static constexpr bool stream_last = boost::mp11::mp_valid<detail::stream_last_t, Resource, context<Storage>>();
    static constexpr bool sync_suffix = boost::mp11::mp_valid<detail::sync_suffix_t, Resource>();

    void* do_allocate(std::size_t bytes, std::size_t alignment, [[maybe_unused]] const context<Storage>& on) override {
        const std::lock_guard lock(mutex_);
        if constexpr (stream_first) {
            return upstream_.allocate(on.stream(), bytes, alignment);
        } else if constexpr (stream_last) {
            return upstream_.allocate_async(bytes, alignment, on.stream());
        } else if constexpr (sync_suffix) {
            return upstream_.allocate_sync(bytes, alignment);
        } else {
            auto pointer = upstream_.allocate(bytes, alignment);
            return detail::native_handle(pointer);
        }
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment,
                       [[maybe_unused]] const context<Storage>& on) override {
        const std::lock_guard lock(mutex_);
        if constexpr (stream_first)
            upstream_.deallocate(on.stream(), block, bytes, alignment);
        else if constexpr (stream_last)
            upstream_.deallocate_async(block, bytes, alignment, on.stream());
        else if constexpr (sync_suffix)
            upstream_.deallocate_sync(block, bytes, alignment);
        else
            upstream_.deallocate(static_cast<decltype(upstream_.allocate(bytes, alignment))>(block), bytes, alignment);
    }

    Resource& upstream_;
    std::mutex mutex_;
};

/// Adapts a standard allocator (host), a Boost.Compute allocator (OpenCL) or a Thrust allocator (CUDA).
template <class Storage, class Allocator>
class allocator_adaptor final : public memory_resource<Storage> {
public:
    explicit allocator_adaptor(Allocator upstream = Allocator()) : upstream_(std::move(upstream)) {}

private:
    using handle = typename memory_resource<Storage>::handle;
    using pointer = decltype(std::declval<Allocator&>().allocate(1));
    static constexpr bool is_plain = std::is_pointer_v<pointer>;

    /// A standard allocator aligns only for its own value type, so a block gets slack to be aligned within.
    static std::size_t count_for(std::size_t bytes, std::size_t alignment) {
        using value = typename Allocator::value_type;
        return detail::divide_up(bytes + (is_plain && alignment > alignof(value) ? alignment - 1 : 0), sizeof(value));
    }

    handle do_allocate(std::size_t bytes, std::size_t alignment, const context<Storage>& on) override {
        const std::lock_guard lock(mutex_);
        pointer block = upstream_.allocate(count_for(bytes, alignment));
        try {
            handle start = detail::native_handle(block);
            if constexpr (is_plain) {
                std::size_t space = bytes + alignment;
                std::align(alignment, bytes, start, space);
            } else {
                domain<Storage>::template adopt<void>(on.native_queue(), start); // Throws for another context's memory.
            }
            blocks_.emplace(start, block);
            return start;
        } catch (...) {
            upstream_.deallocate(block, count_for(bytes, alignment));
            throw;
        }
    }

    void do_deallocate(handle start, std::size_t bytes, std::size_t alignment, const context<Storage>&) override {
        const std::lock_guard lock(mutex_);
        upstream_.deallocate(blocks_.extract(start).mapped(), count_for(bytes, alignment));
    }

    Allocator upstream_;
    std::mutex mutex_;
    std::map<handle, pointer> blocks_;
};

/// `auto resource = adapt_resource<cuda_storage>(pool);`
template <class Storage, class Resource>
resource_adaptor<Storage, Resource> adapt_resource(Resource& upstream) {
    return resource_adaptor<Storage, Resource>(upstream);
}

/// `auto resource = adapt_allocator<opencl_storage>(compute::buffer_allocator<char>(context));`
template <class Storage, class Allocator>
allocator_adaptor<Storage, Allocator> adapt_allocator(Allocator upstream) {
    return allocator_adaptor<Storage, Allocator>(std::move(upstream));
}

} // namespace ferry

#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic pop
#endif

#endif
