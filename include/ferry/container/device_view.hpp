#ifndef FERRY_CONTAINER_DEVICE_VIEW_HPP
#define FERRY_CONTAINER_DEVICE_VIEW_HPP

#include <ferry/container/host_view.hpp>
#include <ferry/container/range_interface.hpp>
#include <ferry/memory/loan.hpp>

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>

namespace ferry {

/// Native iterators over elements that are lent to the device for as long as this object lives.
template <class T, class Storage>
class device_range {
public:
    using value_type = std::remove_const_t<T>;
    /// `thrust::device_ptr<T>`, `compute::buffer_iterator<T>`, or `T*` on the host.
    using iterator = decltype(domain<Storage>::template iterator<T>(std::declval<contract::queue&>(), {}));

    device_range(device_range&&) noexcept = default;

    ~device_range() {
        try {
            if (loan_.active())
                order_(contract::ordering::ferry_waits);
        } catch (const std::exception& failure) {
            detail::report(failure.what());
        }
    }

    iterator begin() const { return begin_; }
    iterator end() const { return begin_ + static_cast<std::ptrdiff_t>(size_); }
    std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    /// The plain pointer, in domains that have pointers.
    template <class S = Storage, class = std::enable_if_t<std::is_same_v<typename domain<S>::handle, void*>>>
    T* data() const noexcept {
        return reinterpret_cast<T*>(loan_.start().pointer());
    }

private:
    friend detail::access;

    template <class Domain>
    using default_queue_t = decltype(Domain::default_native_queue());

    template <class... Queue>
    device_range(detail::access, const detail::span_parts& parts, const context<Storage>& on, const Queue&... queue)
        : kept_(parts.kept), loan_(parts.elements, detail::side::device, !std::is_const_v<T>, "device_view"),
          begin_(domain<Storage>::template iterator<T>(on.native_queue(), loan_.start())), size_(parts.elements.count),
          order_([on, queue...]([[maybe_unused]] contract::ordering way) {
              if constexpr (detail::is_valid<default_queue_t, domain<Storage>>)
                  domain<Storage>::order(on.native_queue(), domain<Storage>::default_native_queue(), way);
              (domain<Storage>::order(on.native_queue(), queue, way), ...);
          }) {
        order_(contract::ordering::native_waits);
    }

    detail::keeper kept_;
    detail::loan loan_;
    iterator begin_;
    std::size_t size_;
    std::function<void(contract::ordering)> order_;
};

/// Lends a vector's or a contiguous span's elements to the user's own kernels and libraries. Work on the context's
/// queue, on CUDA's default stream and on `queue`, if one is given, is ordered with ferry's at both ends of the loan.
/// For `any_storage`, name the domain; a vector that is in another throws `context_error`.
template <class Storage = void, class Range, class... Queue, class = detail::if_viewable<Range>>
[[nodiscard]] auto device_view(Range&& range, const Queue&... queue) {
    using storage = std::conditional_t<std::is_void_v<Storage>, detail::storage_t<Range>, Storage>;
    static_assert(!detail::is_any<storage>, "name the domain of an any_storage vector: device_view<cuda_storage>(v)");
    return detail::access::make<device_range<detail::element_t<Range>, storage>>(
        detail::parts_of(range), range.get_context().template as<storage>(), queue...);
}

} // namespace ferry

#endif
