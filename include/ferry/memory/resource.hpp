#ifndef FERRY_MEMORY_RESOURCE_HPP
#define FERRY_MEMORY_RESOURCE_HPP

#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/memory/context.hpp>

#include <cstddef>

namespace ferry {

template <class Storage>
class memory_resource;

/// A source of device memory, as in `std::pmr`. It is told which context each block is for, so one resource can serve
/// several. It must outlive the vectors that use it.
template <>
class memory_resource<any_storage> {
public:
    using handle = void*;

    virtual ~memory_resource() = default;

    /// Throws when it cannot. ferry never asks for 0 bytes.
    handle allocate(std::size_t bytes, std::size_t alignment, const any_context& context) {
        return do_allocate(bytes, alignment, context);
    }

    void deallocate(handle block, std::size_t bytes, std::size_t alignment, const any_context& context) noexcept {
        if (!is_queue_ordered() && !detail::exiting)
            detail::access::inner(context)->settle_quietly();
        do_deallocate(block, bytes, alignment, context);
    }

    bool is_equal(const memory_resource& other) const noexcept { return this == &other || do_is_equal(other); }

    /// True promises that a block is reused or freed only after the work now queued on its context. Otherwise
    /// `deallocate` waits for that work first.
    virtual bool is_queue_ordered() const noexcept { return false; }

private:
    virtual handle do_allocate(std::size_t bytes, std::size_t alignment, const any_context& context) = 0;
    virtual void do_deallocate(handle block, std::size_t bytes, std::size_t alignment, const any_context& context) = 0;
    virtual bool do_is_equal(const memory_resource&) const noexcept { return false; }
};

// nvcc warns, at the user's class, that overriding the typed functions below hides the untyped ones.
#ifdef __NVCC__
#pragma nv_diag_suppress 997
#endif

/// A resource for one domain, in its native handles: `void*`, or `cl_mem` for OpenCL.
template <class Storage>
class memory_resource : public memory_resource<any_storage> {
public:
    using handle = typename domain<Storage>::handle;

    handle allocate(std::size_t bytes, std::size_t alignment, const context<Storage>& context) {
        return do_allocate(bytes, alignment, context);
    }

private:
    virtual handle do_allocate(std::size_t bytes, std::size_t alignment, const context<Storage>& context) = 0;
    virtual void do_deallocate(handle block, std::size_t bytes, std::size_t alignment,
                               const context<Storage>& context) = 0;

    void* do_allocate(std::size_t bytes, std::size_t alignment, const any_context& context) final {
        return do_allocate(bytes, alignment, context.as<Storage>());
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment, const any_context& context) final {
        do_deallocate(static_cast<handle>(block), bytes, alignment, context.as<Storage>());
    }
};

/// The resource that takes from each context's own pool.
inline memory_resource<any_storage>* default_resource() noexcept {
    class pools final : public memory_resource<any_storage> {
        bool is_queue_ordered() const noexcept override { return true; }
        void* do_allocate(std::size_t bytes, std::size_t alignment, const any_context& context) override {
            return detail::access::inner(context)->allocate(bytes, alignment);
        }
        void do_deallocate(void* block, std::size_t bytes, std::size_t alignment, const any_context& context) override {
            detail::access::inner(context)->deallocate(block, bytes, alignment);
        }
    };
    static detail::immortal<pools> resource;
    return &*resource;
}

} // namespace ferry

#endif
