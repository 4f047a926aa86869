#ifndef FERRY_CONTAINER_HOST_VIEW_HPP
#define FERRY_CONTAINER_HOST_VIEW_HPP

#include <ferry/container/range_interface.hpp>
#include <ferry/container/span.hpp>
#include <ferry/memory/loan.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

#if __cplusplus >= 202002L
#include <span>
#endif

namespace ferry {

/// Real, contiguous elements, lent to the host for as long as this object lives.
template <class T>
class host_range {
public:
    using element_type = T;
    using value_type = std::remove_const_t<T>;
    using size_type = std::size_t;
    using iterator = T*;
    using const_iterator = const T*;

    T* data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    T* begin() const noexcept { return data_; }
    T* end() const noexcept { return data_ + size_; }
    std::reverse_iterator<T*> rbegin() const noexcept { return std::reverse_iterator(end()); }
    std::reverse_iterator<T*> rend() const noexcept { return std::reverse_iterator(begin()); }
    T& operator[](std::size_t index) const noexcept { return data_[index]; }
    T& front() const noexcept { return data_[0]; }
    T& back() const noexcept { return data_[size_ - 1]; }

#if __cplusplus >= 202002L
    /// For `f(host_view(v))`. A span's own constructor takes a view that has a name.
    operator std::span<T>() && noexcept { return {data_, size_}; }
#endif

private:
    friend detail::access;
    host_range(detail::access, const detail::span_parts& parts)
        : kept_(parts.kept), loan_(parts.elements, detail::side::host, !std::is_const_v<T>, "host_view"),
          data_(reinterpret_cast<T*>(loan_.start().pointer())), size_(parts.elements.count) {}

    detail::keeper kept_;
    detail::loan loan_;
    T* data_;
    std::size_t size_;
};

namespace detail {

/// A vector that is not about to be destroyed, or any span.
template <class Range>
using if_viewable = std::enable_if_t<is_device_range<Range> && !is_device_vector<std::remove_cv_t<Range>>>;

} // namespace detail

/// Lends a vector's or a contiguous span's elements to the host. While the view lives, operations on the vector still
/// work and the view shows their results, but a change of size or a migration throws.
template <class Range, class = detail::if_viewable<Range>>
[[nodiscard]] host_range<detail::element_t<Range>> host_view(Range&& range) {
    return detail::access::make<host_range<detail::element_t<Range>>>(detail::parts_of(range));
}

} // namespace ferry

#endif
