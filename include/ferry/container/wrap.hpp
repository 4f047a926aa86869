#ifndef FERRY_CONTAINER_WRAP_HPP
#define FERRY_CONTAINER_WRAP_HPP

#include <ferry/container/span.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace ferry {
namespace detail {

/// Only for overload resolution: `nullptr` and a `void*` become the domain's pointer or handle.
template <class T, class Storage, class Handle>
decltype(auto) typed_handle(Handle& handle) {
    using native = std::conditional_t<std::is_same_v<typename domain<Storage>::handle, void*>, T*,
                                      typename domain<Storage>::handle>;
    if constexpr (std::is_convertible_v<Handle&, native> || std::is_same_v<std::remove_cv_t<Handle>, void*>)
        return static_cast<native>(handle);
    else
        return (handle);
}

} // namespace detail

/// A span over memory that someone else owns: a host or CUDA pointer, a `thrust::device_vector`, a `cl_mem` or a
/// `compute::vector`. It starts `first` elements in and takes every `stride`-th. ferry never frees or caches the
/// memory, and retains a `cl_mem` while a span refers to it. Throws `size_error` where the memory is known to be too
/// small, and `context_error` where it belongs to another context.
template <class T, class Handle, class Storage>
device_span<T, Storage> wrap(Handle&& handle, std::size_t count, const context<Storage>& on, std::size_t first = 0,
                             std::size_t stride = 1) {
    static_assert(!detail::is_any<Storage>, "wrap needs a typed context, to know what the handle is");
    static_assert(detail::is_storable<T>,
                  "ferry moves elements as bytes, so their type must be trivial to copy-construct and to destroy");
    contract::foreign_memory memory =
        domain<Storage>::template adopt<T>(on.native_queue(), detail::typed_handle<T, Storage>(handle));
    const std::size_t available = memory.start.handle != nullptr ? memory.bytes / sizeof(T) : 0;
    if (stride == 0 || (count != 0 && (first >= available || count - 1 > (available - first - 1) / stride)))
        detail::fail<size_error>("wrap: ", count, " elements of ", sizeof(T), " bytes from index ", first,
                                 " with stride ", stride, " do not fit the ", available * sizeof(T), " bytes on ",
                                 on.name(), memory.start.handle == nullptr ? " (the handle is null)" : "");
    if (detail::misalignment({detail::access::inner(on).get(), memory.start}, alignof(T)) != 0)
        detail::fail<size_error>("wrap: the memory on ", on.name(), " is not aligned to ", alignof(T), " bytes");
    detail::region elements{nullptr, nullptr, 0, (count > 1 ? stride : 1) * sizeof(T), count, sizeof(T)};
    memory.start.offset += count != 0 ? first * sizeof(T) : 0;
    memory.bytes = elements.bytes().size();
    auto kept = std::make_shared<detail::buffer>(on, std::move(memory));
    elements.owner = kept.get();
    return detail::access::make<device_span<T, Storage>>(detail::span_parts{elements, std::move(kept)});
}

} // namespace ferry

#endif
