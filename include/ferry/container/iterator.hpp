#ifndef FERRY_CONTAINER_ITERATOR_HPP
#define FERRY_CONTAINER_ITERATOR_HPP

#include <ferry/container/reference.hpp>
#include <ferry/memory/region.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace ferry::detail {

/// A vector's stride is known to the compiler; a span's is not.
template <class T, bool Strided>
struct stride_holder {
    explicit stride_holder(std::size_t = 0) {}
    static constexpr std::ptrdiff_t stride = sizeof(T);
};

template <class T>
struct stride_holder<T, true> {
    explicit stride_holder(std::size_t bytes = sizeof(T)) : stride(static_cast<std::ptrdiff_t>(bytes)) {}
    std::ptrdiff_t stride;
};

/// Iterates over a buffer's elements. A `Direct` one, for `host_storage`, gives real references. Any other gives
/// proxies, or values if T is const.
template <class T, bool Direct, bool Strided>
class element_iterator : stride_holder<std::remove_const_t<T>, Strided> {
    using base = stride_holder<std::remove_const_t<T>, Strided>;

public:
    using iterator_category = std::random_access_iterator_tag;
    using value_type = std::remove_const_t<T>;
    using difference_type = std::ptrdiff_t;
    using reference =
        std::conditional_t<Direct, T&,
                           std::conditional_t<std::is_const_v<T>, value_type, const proxy::reference<value_type>>>;

    /// Lets `it->member` be read. It is const, because a write to this copy would be lost.
    struct arrow {
        value_type value;
        const value_type* operator->() const { return std::addressof(value); }
    };
    using pointer = std::conditional_t<Direct, T*, arrow>;

    element_iterator() = default;
    element_iterator(const region& elements, std::size_t index)
        : base(elements.stride), owner_(elements.owner), offset_(elements.offset + index * elements.stride) {}

    template <class U, class = std::enable_if_t<std::is_same_v<const U, T> && !std::is_const_v<U>>>
    element_iterator(const element_iterator<U, Direct, Strided>& other) : element_iterator(other.region_of(0), 0) {}

    reference operator*() const {
        if constexpr (Direct)
            return *reinterpret_cast<T*>(owner_->host() + offset_);
        else if constexpr (std::is_const_v<T>)
            return owner_->template load<value_type>(offset_);
        else
            return reference(access{}, owner_, offset_);
    }

    pointer operator->() const {
        if constexpr (Direct)
            return std::addressof(**this);
        else
            return {owner_->template load<value_type>(offset_)};
    }

    reference operator[](difference_type n) const { return *(*this + n); }

    element_iterator& operator+=(difference_type n) {
        offset_ += static_cast<std::size_t>(n * this->stride);
        return *this;
    }
    element_iterator& operator-=(difference_type n) { return *this += -n; }
    element_iterator& operator++() { return *this += 1; }
    element_iterator& operator--() { return *this += -1; }
    element_iterator operator++(int) { return std::exchange(*this, *this + 1); }
    element_iterator operator--(int) { return std::exchange(*this, *this - 1); }

    friend element_iterator operator+(element_iterator it, difference_type n) { return it += n; }
    friend element_iterator operator+(difference_type n, element_iterator it) { return it += n; }
    friend element_iterator operator-(element_iterator it, difference_type n) { return it -= n; }
    friend difference_type operator-(const element_iterator& a, const element_iterator& b) {
        return static_cast<difference_type>(a.offset_ - b.offset_) / a.stride;
    }

    friend bool operator==(const element_iterator& a, const element_iterator& b) { return a.offset_ == b.offset_; }
    friend bool operator!=(const element_iterator& a, const element_iterator& b) { return a.offset_ != b.offset_; }
    friend bool operator<(const element_iterator& a, const element_iterator& b) { return a.offset_ < b.offset_; }
    friend bool operator>(const element_iterator& a, const element_iterator& b) { return b < a; }
    friend bool operator<=(const element_iterator& a, const element_iterator& b) { return !(b < a); }
    friend bool operator>=(const element_iterator& a, const element_iterator& b) { return !(a < b); }

    friend value_type iter_move(const element_iterator& it) { return *it; }

    /// The elements from here on.
    region region_of(std::size_t count) const {
        return {owner_, nullptr, offset_, static_cast<std::size_t>(this->stride), count, sizeof(T)};
    }

private:
    buffer* owner_ = nullptr;
    std::size_t offset_ = 0;
};

template <class Iterator>
inline constexpr bool is_element_iterator = false;
template <class T, bool Direct, bool Strided>
inline constexpr bool is_element_iterator<element_iterator<T, Direct, Strided>> = true;

template <class Iterator>
inline constexpr bool is_read_only_iterator = false;
template <class T, bool Direct, bool Strided>
inline constexpr bool is_read_only_iterator<element_iterator<const T, Direct, Strided>> = true;

} // namespace ferry::detail

#endif
