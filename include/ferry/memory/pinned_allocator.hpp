#ifndef FERRY_MEMORY_PINNED_ALLOCATOR_HPP
#define FERRY_MEMORY_PINNED_ALLOCATOR_HPP

#include <ferry/memory/context.hpp>

#include <cstddef>
#include <new>
#include <type_traits>

namespace ferry {

/// A standard allocator of host memory that one device moves with no staging. Memory pinned for one domain is ordinary
/// memory to another.
template <class T>
class pinned_allocator {
public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// For the default context.
    pinned_allocator() = default;
    template <class Storage>
    pinned_allocator(const context<Storage>& context) noexcept : context_(context) {}
    template <class U>
    pinned_allocator(const pinned_allocator<U>& other) noexcept : context_(other.get_context()) {}

    const any_context& get_context() const noexcept { return context_; }

    T* allocate(std::size_t count) {
        static_assert(alignof(T) <= detail::block_pool::alignment, "ferry aligns memory to at most 256 bytes");
        if (count > SIZE_MAX / 2 / sizeof(T))
            throw std::bad_array_new_length();
        detail::context_state& state = *detail::access::inner(context_);
        const std::size_t bytes = bytes_for(count);
        if (state.is_host())
            return static_cast<T*>(state.allocate(bytes, alignof(T)));
        return static_cast<T*>(state.with_retry(" of pinned host memory", bytes, [&] {
            return bytes <= detail::os::physical_memory() ? state.shared().pinned.allocate(bytes) : nullptr;
        }));
    }

    void deallocate(T* block, std::size_t count) noexcept {
        detail::context_state& state = *detail::access::inner(context_);
        if (state.is_host())
            state.deallocate(block, bytes_for(count), alignof(T));
        else
            state.shared().pinned.deallocate(block, bytes_for(count));
    }

private:
    static std::size_t bytes_for(std::size_t count) { return std::max<std::size_t>(count, 1) * sizeof(T); }

    any_context context_;
};

template <class T, class U>
bool operator==(const pinned_allocator<T>& a, const pinned_allocator<U>& b) noexcept {
    return a.get_context() == b.get_context();
}

template <class T, class U>
bool operator!=(const pinned_allocator<T>& a, const pinned_allocator<U>& b) noexcept {
    return !(a == b);
}

} // namespace ferry

#endif
