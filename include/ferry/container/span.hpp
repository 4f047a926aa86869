#ifndef FERRY_CONTAINER_SPAN_HPP
#define FERRY_CONTAINER_SPAN_HPP

#include <ferry/container/range_interface.hpp>

#include <initializer_list>
#include <type_traits>

namespace ferry {

/// Evenly spaced elements of a vector, or of wrapped memory. It owns none of them and is valid as long as an iterator
/// would be. Constructing a span copies the handle; assigning to one copies elements.
template <class T, class Storage>
class device_span : public detail::range_interface<device_span<T, Storage>, T, T, Storage> {
    using base = detail::range_interface<device_span, T, T, Storage>;

    template <class Range>
    static constexpr bool can_refer_to() {
        if constexpr (detail::is_device_range<Range>)
            return (std::is_same_v<detail::element_t<Range>, T> ||
                    std::is_same_v<const detail::element_t<Range>,
                                   T>)&&detail::storage_converts<detail::storage_t<Range>, Storage>;
        return false;
    }

public:
    using element_type = T;
    using typename base::value_type;

    device_span() = default;
    device_span(const device_span&) = default;

    /// All of a vector.
    template <class U, class Other, class = std::enable_if_t<can_refer_to<device_vector<U, Other>>()>>
    device_span(device_vector<U, Other>& vector) : inner_(detail::parts_of(vector)) {}
    template <class U, class Other, class = std::enable_if_t<can_refer_to<const device_vector<U, Other>>()>>
    device_span(const device_vector<U, Other>& vector) : inner_(detail::parts_of(vector)) {}

    /// Adds const, or forgets the domain.
    template <
        class U, class Other,
        class = std::enable_if_t<std::is_convertible_v<U (*)[], T (*)[]> && detail::storage_converts<Other, Storage>>>
    device_span(const device_span<U, Other>& other) : inner_(detail::parts_of(other)) {}

    // NOLINTBEGIN(misc-unconventional-assign-operator): a const span still writes.

    /// The source may be in any context and may overlap. Another size throws `size_error`.
    const device_span& operator=(const device_span& source) const { return assign(source.elements(), "assignment"); }

    template <class Source, class = std::enable_if_t<detail::is_device_range<Source> || detail::is_expression<Source>>>
    const device_span& operator=(const Source& source) const {
        if constexpr (detail::is_expression<Source>)
            source.assign_to(*this);
        else
            assign_range(source, "assignment");
        return *this;
    }

    // NOLINTEND(misc-unconventional-assign-operator)

    /// The default context, for a span of a vector that has no memory.
    context<Storage> get_context() const { return get_allocator().get_context(); }
    allocator<Storage> get_allocator() const {
        const detail::region all = this->elements();
        return all.owner != nullptr ? all.allocator().template as<Storage>() : allocator<Storage>();
    }

    bool is_contiguous() const noexcept { return inner_.elements.dense(); }

    void fill(const value_type& value) const { assign(detail::region::repeating(value, this->size()), "fill"); }

    /// Another size throws `size_error`.
    template <class Range = std::initializer_list<value_type>>
    void from_host(Range&& range) const {
        assign_range(range, "from_host");
    }

    /// See `to_host_async`.
    template <class Range, class = std::enable_if_t<detail::outlives_call<Range>>>
    [[nodiscard]] event from_host_async(Range&& range) const {
        const auto [first, last] = detail::bounds_of(range);
        if constexpr (detail::is_contiguous_iterator_of<std::remove_const_t<decltype(first)>, value_type>()) {
            const auto count = static_cast<std::size_t>(last - first);
            return detail::start_copy(target_for(count, "from_host_async"), detail::region_at(first, count),
                                      detail::direction::up, inner_.kept);
        }
        from_host(range);
        return {};
    }

private:
    friend detail::access;
    device_span(detail::access, detail::span_parts parts) : inner_(std::move(parts)) {}

    detail::region target_for(std::size_t count, const char* operation) const {
        static_assert(!std::is_const_v<T>, "the elements of this span are const");
        if (count != this->size())
            detail::fail<size_error>(operation, ": the span on ", inner_.elements.context().name(), " has ",
                                     this->size(), " elements, but the source has ", count);
        return inner_.elements;
    }

    const device_span& assign(const detail::region& source, const char* operation) const {
        detail::copy(target_for(source.count, operation), source, operation);
        return *this;
    }

    template <class Range>
    void assign_range(Range& range, const char* operation) const {
        const auto [first, last] = detail::bounds_of(range);
        detail::with_region<value_type>(
            detail::type_of<value_type, Storage>, first, last, [&] { return inner_.elements.allocator(); },
            [&](const detail::region& source) { assign(source, operation); });
    }

    detail::span_parts inner_{detail::region::of(nullptr, sizeof(T)), nullptr};
};

template <class T, class Storage>
device_span(device_vector<T, Storage>&) -> device_span<T, Storage>;
template <class T, class Storage>
device_span(const device_vector<T, Storage>&) -> device_span<const T, Storage>;

/// Copies bytes between two vectors or spans of any element types, in any contexts. They may overlap. The offsets count
/// the bytes of the elements and skip the gaps of a strided span. Throws `size_error` if either side is too short.
template <class To, class From, class = std::enable_if_t<detail::is_device_range<To> && detail::is_device_range<From>>>
void copy_bytes(To&& to, std::size_t to_offset, const From& from, std::size_t from_offset, std::size_t bytes) {
    static_assert(!std::is_const_v<detail::element_t<To>>, "the destination's elements are const");
    const auto checked = [&](const detail::region& all, std::size_t offset, const char* role) {
        if (offset > all.packed_size() || bytes > all.packed_size() - offset)
            detail::fail<size_error>("copy_bytes: ", bytes, " bytes from offset ", offset, " reach outside the ", role,
                                     "'s ", all.packed_size(), " bytes on ", all.context().name());
        return all;
    };
    const detail::region target = checked(detail::region_of(to), to_offset, "destination");
    const detail::region source = checked(detail::region_of(from), from_offset, "source");
    if (bytes != 0)
        detail::copy_packed_bytes(target, to_offset, source, from_offset, bytes);
}

} // namespace ferry

#endif
