#ifndef FERRY_DLPACK_IMPORT_HPP
#define FERRY_DLPACK_IMPORT_HPP

#include <ferry/container/wrap.hpp>
#include <ferry/dlpack/devices.hpp>
#include <ferry/dlpack/tensor.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail::dlpack {

inline std::string listed(const std::int64_t* values, int count) {
    std::string result;
    for (int i = 0; i < count; ++i)
        result += text(i != 0 ? ", " : "", values[i]);
    return text('(', result, ')');
}

/// A tensor's elements in row-major order, if those are evenly spaced. The region has no owner yet.
inline region layout_of(const DLTensor& tensor, std::size_t width) {
    if (tensor.ndim < 0 || (tensor.ndim != 0 && tensor.shape == nullptr))
        fail<size_error>("from_dlpack: the tensor has ", tensor.ndim, " dimensions and no shape");
    const auto refuse = [&](const char* cause) {
        fail<size_error>("from_dlpack: the tensor on ", name_of(tensor.device), " has shape ",
                         listed(tensor.shape, tensor.ndim),
                         tensor.strides != nullptr ? " and strides " + listed(tensor.strides, tensor.ndim) : "", cause);
    };
    const std::int64_t shortest = tensor.ndim != 0 ? *std::min_element(tensor.shape, tensor.shape + tensor.ndim) : 1;
    if (shortest < 0)
        refuse(", with a negative length");
    if (shortest == 0)
        return region::of(nullptr, width);
    std::int64_t count = 1;
    std::int64_t stride = 1;
    std::int64_t reach = 1; // The stride that the next dimension must have.
    for (int i = tensor.ndim; i-- > 0;) {
        if (tensor.shape[i] == 1)
            continue;
        const std::int64_t step = tensor.strides != nullptr ? tensor.strides[i] : reach;
        if (count == 1)
            stride = reach = step;
        if (step != reach || step <= 0)
            refuse(", and a span's elements lie evenly spaced in rising order; make it contiguous first");
        if (tensor.shape[i] > PTRDIFF_MAX / static_cast<std::int64_t>(width) / reach)
            refuse(", which is more than any machine can address");
        count *= tensor.shape[i];
        reach *= tensor.shape[i];
    }
    return {nullptr, nullptr, 0, static_cast<std::size_t>(stride) * width, static_cast<std::size_t>(count), width};
}

/// Gives a tensor back when the last span over it is gone and ferry's work on it is complete.
template <class Managed>
struct imported {
    ~imported() {
        if (!tensor)
            return;
        if (!exiting)
            memory->context().settle_quietly();
        memory.reset(); // Waits for asynchronous transfers.
    }

    keeper memory;
    dlpack_ptr<Managed> tensor;
};

/// `wanted` is null for the tensor's own context.
template <class T, class Storage, class Managed, class... Queue>
device_span<T, Storage> span_over(dlpack_ptr<Managed>& managed, const context<Storage>* wanted, const Queue&... queue) {
    if (!managed)
        fail<error>("from_dlpack: the tensor is null");
    check_label(*managed, !std::is_const_v<T>);
    const DLTensor& tensor = managed->dl_tensor;
    if (const DLDataType type = dtype_of<T>();
        tensor.dtype.code != type.code || tensor.dtype.bits != type.bits || tensor.dtype.lanes != type.lanes)
        fail<error>("from_dlpack: the tensor on ", name_of(tensor.device), " has elements of ", name_of(tensor.dtype),
                    ", and not of ", name_of(type));
    region elements = layout_of(tensor, sizeof(T));
    const auto owner = std::make_shared<imported<Managed>>();
    for_each_storage<Storage, Queue...>([&](auto storage) {
        using one = decltype(storage);
        if (!device<one>::has(tensor.device.device_type) || (wanted != nullptr && !wanted->template is<one>()))
            return;
        const context<one> on = wanted != nullptr ? wanted->template as<one>() : device<one>::context_for(tensor);
        const auto handle = static_cast<typename domain<one>::handle>(tensor.data);
        owner->memory = parts_of(ferry::wrap<std::byte>(handle, elements.bytes().size(), on, tensor.byte_offset)).kept;
        if (elements.count != 0 && misalignment(owner->memory->memory().start(), alignof(T)) != 0)
            fail<size_error>("from_dlpack: the tensor on ", on.name(), " is not aligned to ", alignof(T), " bytes");
        order(on, contract::ordering::ferry_waits, queue...);
    });
    if (!owner->memory) {
        std::string asked = "any domain of this program";
        if constexpr (!is_any<Storage>)
            asked = domain<Storage>::name;
        fail<context_error>("from_dlpack: the tensor is on ", name_of(tensor.device), ", and not on ",
                            wanted != nullptr ? wanted->name() : asked,
                            sizeof...(Queue) != 0 ? ", or the queue is of another domain" : "");
    }
    owner->tensor = std::move(managed);
    elements.owner = owner->memory.get();
    return access::make<device_span<T, Storage>>(span_parts{elements, keeper(owner, elements.owner)});
}

} // namespace detail::dlpack

/// A span over a tensor's elements in row-major order. It takes the tensor, whose deleter runs when the last span, view
/// or expression over it is gone and ferry's work on it is complete. After an exception the tensor is still the
/// caller's: `error` for another element type, `size_error` for a layout that no span has, `context_error` for another
/// device.
template <class T, class Storage = any_storage, class Managed>
device_span<T, Storage> from_dlpack(dlpack_ptr<Managed>&& tensor) {
    return detail::dlpack::span_over<T, Storage>(tensor, nullptr);
}

/// In a given context of the tensor's device. Its work follows what the producer has put on `queue`, or without one on
/// CUDA's default stream.
template <class T, class Storage, class Managed, class... Queue, class = std::enable_if_t<sizeof...(Queue) <= 1>>
device_span<T, Storage> from_dlpack(dlpack_ptr<Managed>&& tensor, const context<Storage>& on, const Queue&... queue) {
    return detail::dlpack::span_over<T, Storage>(tensor, &on, queue...);
}

/// The same for a plain pointer, such as a Python capsule holds.
template <class T, class... Storage, class Managed, class... Where>
auto from_dlpack(Managed* tensor, const Where&... where) {
    const auto disown = [](dlpack_ptr<Managed>* held) { static_cast<void>(held->release()); };
    dlpack_ptr<Managed> owned(tensor);
    const std::unique_ptr<dlpack_ptr<Managed>, decltype(disown)> unless_taken(&owned, disown);
    return ferry::from_dlpack<T, Storage...>(std::move(owned), where...);
}

} // namespace ferry

#endif
