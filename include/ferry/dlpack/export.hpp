#ifndef FERRY_DLPACK_EXPORT_HPP
#define FERRY_DLPACK_EXPORT_HPP

#include <ferry/container/span.hpp>
#include <ferry/dlpack/devices.hpp>
#include <ferry/dlpack/tensor.hpp>
#include <ferry/memory/loan.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail::dlpack {

/// A managed tensor, and the device loan that keeps its memory in place and uncached.
template <class Managed>
class exported {
public:
    template <class Storage, class... Queue>
    exported(const span_parts& parts, DLDataType type, bool read_only, const context<Storage>& on,
             const Queue&... queue)
        : kept_(parts.kept),
          loan_(reach_of(parts.elements), side::device, !label(managed_, read_only), "to_dlpack", true),
          shape_(static_cast<std::int64_t>(parts.elements.count)),
          stride_(static_cast<std::int64_t>(shape_ > 1 ? parts.elements.stride / parts.elements.width : 1)),
          reclaim_([on, queue...] {
              order(on, contract::ordering::ferry_waits);
              (device<Storage>::reclaim(on, queue), ...);
          }) {
        order(on, contract::ordering::native_waits, queue...);
        // Most consumers want an offset to be part of the pointer.
        contract::address start = shape_ != 0 ? loan_.start() : contract::address{};
        if (on.properties().pointer_handles)
            start = {start.pointer(), 0};
        managed_.dl_tensor = {start.handle, device<Storage>::of(on), 1, type, &shape_, &stride_, start.offset};
        managed_.manager_ctx = this;
        managed_.deleter = [](Managed* self) { delete static_cast<exported*>(self->manager_ctx); };
    }

    ~exported() {
        try {
            if (!exiting)
                reclaim_();
        } catch (const std::exception& failure) {
            report(failure.what());
        }
    }

    Managed* tensor() { return &managed_; }

private:
    /// The elements and the gaps between them, as bytes.
    static region reach_of(const region& elements) {
        if (!elements.dense() && elements.stride % elements.width != 0)
            fail<size_error>("to_dlpack: the span's elements of ", elements.width, " bytes on ",
                             elements.context().name(), " lie ", elements.stride,
                             " bytes apart, and DLPack counts strides in whole elements");
        return {elements.owner, nullptr, elements.offset, 1, elements.bytes().size(), 1};
    }

    Managed managed_{};
    keeper kept_;
    loan loan_;
    std::int64_t shape_;
    std::int64_t stride_;
    std::function<void()> reclaim_;
};

} // namespace detail::dlpack

/// A one-dimensional tensor over a vector's or a span's own memory, which lasts until both the vector and the tensor
/// are gone. Meanwhile the elements are on loan as to a `device_view`. An rvalue vector is left empty. The tensor may
/// be deleted on any thread.
///
/// `queue` is the consumer's stream or queue: its later work follows ferry's, and ferry's follows it after the
/// deletion. Without one, that holds of CUDA's default stream, and an OpenCL context is finished first.
template <class Managed = DLManagedTensor, class Range, class... Queue,
          class = std::enable_if_t<detail::is_device_range<Range> && sizeof...(Queue) <= 1>>
[[nodiscard]] dlpack_ptr<Managed> to_dlpack(Range&& range, const Queue&... queue) {
    using element = detail::element_t<Range>;
    const any_context on = range.get_context();
    dlpack_ptr<Managed> result;
    detail::dlpack::for_each_storage<detail::storage_t<Range>, Queue...>([&](auto storage) {
        if (on.is<decltype(storage)>())
            result.reset(
                (new detail::dlpack::exported<Managed>(detail::parts_of(range), detail::dlpack::dtype_of<element>(),
                                                       std::is_const_v<element>, on.as<decltype(storage)>(), queue...))
                    ->tensor());
    });
    if (!result)
        detail::fail<context_error>("to_dlpack: the ", range.size(), " elements are on ", on.name(),
                                    sizeof...(Queue) != 0 ? ", and the queue is of another domain"
                                                          : ", whose domain DLPack does not know");
    if constexpr (detail::is_device_vector<Range>)
        static_cast<void>(Range(std::forward<Range>(range)));
    return result;
}

} // namespace ferry

#endif
