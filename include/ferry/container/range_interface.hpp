#ifndef FERRY_CONTAINER_RANGE_INTERFACE_HPP
#define FERRY_CONTAINER_RANGE_INTERFACE_HPP

#include <ferry/container/host_range.hpp>
#include <ferry/container/inclusive_scan.hpp>
#include <ferry/container/iterator.hpp>
#include <ferry/container/queue_order.hpp>
#include <ferry/memory/event.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace ferry {

template <class T, class Storage = any_storage>
class device_vector;

template <class T, class Storage = any_storage>
class device_span;

namespace detail {

template <class T>
inline constexpr bool is_storable = std::is_trivially_copy_constructible_v<T>&& std::is_trivially_destructible_v<T>;

/// The base of every vector and span.
struct range_tag {};

template <class T>
inline constexpr bool is_device_range = std::is_base_of_v<range_tag, std::remove_cv_t<std::remove_reference_t<T>>>;

template <class T>
inline constexpr bool is_device_vector = false;
template <class T, class Storage>
inline constexpr bool is_device_vector<device_vector<T, Storage>> = true;

/// The base of lazy expressions, which the layer above defines. They have `assign_to(destination)`.
struct expression_tag {};

template <class T>
inline constexpr bool is_expression = std::is_base_of_v<expression_tag, std::remove_cv_t<std::remove_reference_t<T>>>;

template <class Storage>
inline constexpr bool is_host = std::is_same_v<Storage, host_storage>;

template <class T, class Storage>
inline constexpr vector_type type_of{sizeof(T), alignof(T), [] { return any_allocator(context<Storage>()); },
                                     belongs_to<Storage>};

/// Owns the buffer of wrapped memory. Null for a vector's elements, which a span does not own.
using keeper = std::shared_ptr<buffer>;

/// A span's state.
struct span_parts {
    region elements;
    keeper kept;
};

template <class Range>
span_parts parts_of(const Range& range) {
    if constexpr (is_device_vector<Range>)
        return {region::of(access::inner(range).get(), sizeof(typename Range::value_type)), nullptr};
    else
        return access::inner(range);
}

template <class Range>
region region_of(const Range& range) {
    if constexpr (is_device_vector<Range>)
        return parts_of(range).elements;
    else
        return access::inner(range).elements;
}

/// The element type as a `Range&` gives it: const for a const vector.
template <class Range>
using element_t = typename decltype(std::declval<Range&>().subspan(0, 0))::element_type;

template <class Range>
using storage_t = typename std::remove_reference_t<Range>::storage_type;

/// What vectors and spans have in common. A const `Derived` has elements of type `ConstT`.
template <class Derived, class T, class ConstT, class Storage>
class range_interface : public range_tag {
    static constexpr bool strided = !is_device_vector<Derived>;

    template <class U>
    using iterator_for =
        std::conditional_t<is_host<Storage> && !strided, U*, element_iterator<U, is_host<Storage>, strided>>;

public:
    using storage_type = Storage;
    using value_type = std::remove_const_t<T>;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using iterator = iterator_for<T>;
    using const_iterator = iterator_for<const T>;
    using reverse_iterator = std::reverse_iterator<iterator>;
    using const_reverse_iterator = std::reverse_iterator<const_iterator>;
    using reference = typename std::iterator_traits<iterator>::reference;
    using const_reference = typename std::iterator_traits<const_iterator>::reference;
    using pointer = typename std::iterator_traits<iterator>::pointer;
    using const_pointer = typename std::iterator_traits<const_iterator>::pointer;

    size_type size() const noexcept {
        if constexpr (strided)
            return elements().count;
        else
            return access::inner(derived()).size_in_bytes() / sizeof(T);
    }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// On typed storages: the context's native device.
    template <class D = Derived>
    auto device() const -> decltype(std::declval<const D&>().get_context().device()) {
        return derived().get_context().device();
    }

    iterator begin() noexcept { return position<T>(0); }
    iterator end() noexcept { return position<T>(size()); }
    iterator_for<ConstT> begin() const noexcept { return position<ConstT>(0); }
    iterator_for<ConstT> end() const noexcept { return position<ConstT>(size()); }
    const_iterator cbegin() const noexcept { return begin(); }
    const_iterator cend() const noexcept { return end(); }
    reverse_iterator rbegin() noexcept { return reverse_iterator(end()); }
    reverse_iterator rend() noexcept { return reverse_iterator(begin()); }
    auto rbegin() const noexcept { return std::make_reverse_iterator(end()); }
    auto rend() const noexcept { return std::make_reverse_iterator(begin()); }
    const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
    const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

    reference operator[](size_type index) { return element<T>(index); }
    decltype(auto) operator[](size_type index) const { return element<ConstT>(index); }
    reference at(size_type index) { return (*this)[checked(index)]; }
    decltype(auto) at(size_type index) const { return (*this)[checked(index)]; }
    reference front() { return (*this)[0]; }
    decltype(auto) front() const { return (*this)[0]; }
    reference back() { return (*this)[size() - 1]; }
    decltype(auto) back() const { return (*this)[size() - 1]; }

    /// These throw `std::out_of_range` for elements that are not there.
    device_span<T, Storage> subspan(size_type first, size_type count) { return slice(first, 1, count); }
    device_span<ConstT, Storage> subspan(size_type first, size_type count) const { return slice(first, 1, count); }
    device_span<T, Storage> slice(size_type first, size_type stride, size_type count) {
        return span<T>(sliced(first, stride, count));
    }
    device_span<ConstT, Storage> slice(size_type first, size_type stride, size_type count) const {
        return span<ConstT>(sliced(first, stride, count));
    }

    /// One data member of every element.
    template <class Member, class Class>
    auto member(Member Class::*which) {
        return member_span<T, Member>(which);
    }
    template <class Member, class Class>
    auto member(Member Class::*which) const {
        return member_span<ConstT, Member>(which);
    }

    /// Resizes the range if it has `resize`; otherwise another size throws `size_error`.
    template <class Range>
    void to_host(Range&& range) const {
        fit(range, elements(), "to_host");
        copy_out<value_type>(elements(), bounds_of(range).first, "to_host");
    }

    std::vector<value_type> to_host() const {
        std::vector<value_type> result;
        to_host(result);
        return result;
    }

    /// In order with a native queue or stream on the same device.
    template <class Range, class Queue, class = if_native_queue<Storage, Queue>>
    void to_host(Range&& range, const Queue& queue) const {
        in_order_with(derived().get_context(), queue, [&] { to_host(range); });
    }

    /// The range belongs to the transfer until the event is waited for. One that is not contiguous, or has another
    /// element type, is copied before this returns.
    template <class Range, class = std::enable_if_t<outlives_call<Range>>>
    [[nodiscard]] event to_host_async(Range&& range) const {
        fit(range, elements(), "to_host_async");
        const auto first = bounds_of(range).first;
        if constexpr (is_contiguous_iterator_of<std::remove_const_t<decltype(first)>, value_type>())
            return start_copy(elements(), region_at(first, size()), direction::down, parts_of(derived()).kept);
        to_host(range);
        return {};
    }

protected:
    const Derived& derived() const noexcept { return static_cast<const Derived&>(*this); }
    region elements() const noexcept { return region_of(derived()); }

private:
    template <class U>
    iterator_for<U> position(size_type index) const noexcept {
        const region all = elements();
        if constexpr (std::is_pointer_v<iterator_for<U>>)
            return reinterpret_cast<U*>(all.owner != nullptr ? all.owner->host() : nullptr) + index;
        else
            return {all, index};
    }

    template <class U>
    decltype(auto) element(size_type index) const {
        if constexpr (std::is_pointer_v<iterator_for<U>>)
            return reinterpret_cast<U*>(access::inner(derived()).get()->host())[index];
        else
            return *position<U>(index);
    }

    std::string described() const {
        const region all = elements();
        return text(all.count, " elements", all.owner != nullptr ? " on " + all.context().name() : "");
    }

    size_type checked(size_type index) const {
        if (index >= size())
            fail<std::out_of_range>("at: index ", index, " is outside the ", described());
        return index;
    }

    region sliced(size_type first, size_type stride, size_type count) const {
        if (stride == 0)
            fail<std::out_of_range>("slice: the stride is 0, over ", described());
        if (first > size() || (count != 0 && (first == size() || count - 1 > (size() - first - 1) / stride)))
            fail<std::out_of_range>("a span of ", count, " elements from index ", first, " with stride ", stride,
                                    " reaches outside the ", described());
        return elements().part(first, count, count > 1 ? stride : 1);
    }

    template <class U>
    device_span<U, Storage> span(const region& part) const {
        return access::make<device_span<U, Storage>>(span_parts{part, parts_of(derived()).kept});
    }

    template <class Element, class Member, class Pointer>
    auto member_span(Pointer which) const {
        static_assert(!std::is_function_v<Member> && !std::is_array_v<Member>,
                      "member() takes a data member that is not an array");
        alignas(T) static constexpr std::byte specimen[sizeof(T)]{};
        const auto* field =
            reinterpret_cast<const std::byte*>(std::addressof(reinterpret_cast<const T*>(specimen)->*which));
        const auto offset = static_cast<size_type>(field - specimen);
        if (offset % alignof(Member) != 0 || alignof(T) < alignof(Member))
            fail<error>("member: the member at byte ", offset, " of a packed struct is not aligned, over ",
                        described());
        region part = elements();
        part.offset += offset;
        part.width = sizeof(Member);
        return span<std::conditional_t<std::is_const_v<Element>, const Member, Member>>(part);
    }
};

} // namespace detail
} // namespace ferry

#endif
