#ifndef FERRY_MEMORY_ALLOCATOR_HPP
#define FERRY_MEMORY_ALLOCATOR_HPP

#include <ferry/memory/context.hpp>
#include <ferry/memory/resource.hpp>

#include <type_traits>
#include <utility>

namespace ferry {

/// Where a vector's memory comes from: a context, and a resource that serves it.
template <class Storage>
class allocator {
public:
    /// The default context's pool.
    allocator() = default;

    /// The context's own pool.
    template <class Other, class = std::enable_if_t<detail::storage_converts<Other, Storage>>>
    allocator(const context<Other>& context) noexcept : context_(context) {}

    /// The pool of the context on a native object, such as a `compute::command_queue`.
    template <class Native, class S = Storage, class = std::enable_if_t<std::is_class_v<Native>>,
              class = decltype(domain<S>::open(std::declval<const Native&>()))>
    allocator(const Native& native) : context_(native) {}

    template <class Other,
              class = std::enable_if_t<detail::storage_converts<Storage, Other> || detail::is_any<Storage>>>
    allocator(const context<Storage>& context, memory_resource<Other>* resource)
        : context_(context), resource_(resource) {
        if (resource == nullptr)
            detail::fail<error>("allocator: the resource for ", context.name(), " is null");
        context.template as<Other>();
    }

    template <class Other, class = std::enable_if_t<detail::is_any<Storage> && !detail::is_any<Other>>>
    allocator(const allocator<Other>& other) noexcept : context_(other.get_context()), resource_(other.resource()) {}

    const context<Storage>& get_context() const noexcept { return context_; }
    memory_resource<any_storage>* resource() const noexcept { return resource_; }

    /// Throws `context_error` if the context is in another domain.
    template <class Other>
    allocator<Other> as() const {
        return {context_.template as<Other>(), resource_};
    }

private:
    context<Storage> context_;
    memory_resource<any_storage>* resource_ = default_resource();
};

template <class Storage, class Other>
allocator(const context<Storage>&, memory_resource<Other>*) -> allocator<Storage>;
template <class Storage>
allocator(const context<Storage>&) -> allocator<Storage>;

/// Equal allocators can free each other's memory.
template <class A, class B>
bool operator==(const allocator<A>& a, const allocator<B>& b) noexcept {
    return a.get_context() == b.get_context() && a.resource()->is_equal(*b.resource());
}

template <class A, class B>
bool operator!=(const allocator<A>& a, const allocator<B>& b) noexcept {
    return !(a == b);
}

namespace detail {

using any_allocator = allocator<any_storage>;

inline context_state& state_of(const any_allocator& source) { return *access::inner(source.get_context()); }

inline const any_allocator& host_allocator() {
    static immortal<const any_allocator> host(access::make<any_context>(unowned(context_state::host())));
    return *host;
}

} // namespace detail
} // namespace ferry

#endif
