#ifndef FERRY_CONTAINER_HOST_RANGE_HPP
#define FERRY_CONTAINER_HOST_RANGE_HPP

// Moves elements between regions and the user's iterators and ranges, converting them as `std::copy` would.

#include <ferry/container/range_traits.hpp>
#include <ferry/core/os.hpp>
#include <ferry/memory/raw_vector.hpp>

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <vector>

namespace ferry::detail {

/// Elements that need converting pass through a host block of this size.
inline constexpr std::size_t conversion_bytes = 16 * mib;

template <class From, class To>
void convert_numbers(const From* from, To* to, std::size_t count) {
    parallel_for(count, thread_grain / sizeof(To), [=](extent part) {
        for (std::size_t i = part.begin; i < part.end; ++i)
            to[i] = static_cast<To>(from[i]); // NOLINT(bugprone-signed-char-misuse): as std::copy converts.
    });
}

template <class Iterator, class T>
inline constexpr bool converts_numbers =
    std::is_pointer_v<Iterator>&& std::is_arithmetic_v<iterator_value_t<Iterator>>&& std::is_arithmetic_v<T>;

/// Calls `use(region)` once, with the elements of [first, last) as T. What has to be converted is collected first, so
/// the iterators may be single-pass, may throw and may refer to the destination. More than one block of it is collected
/// in memory from `spill()`.
template <class T, class Iterator, class Sentinel, class Spill, class Use>
void with_region(const vector_type& type, Iterator first, Sentinel last, const Spill& spill, const Use& use) {
    constexpr bool common = std::is_same_v<Iterator, Sentinel>;
    if constexpr (common && is_region_of<Iterator, T>) {
        use(region_at(first, static_cast<std::size_t>(last - first)));
    } else {
        std::size_t total = SIZE_MAX;
        if constexpr (common && is_multipass<Iterator>)
            total = static_cast<std::size_t>(std::distance(first, last));
        const std::size_t room = std::min(total, divide_up(conversion_bytes, sizeof(T)));
        const allocation memory(host_allocator(), room * sizeof(T), "a conversion", alignof(T));
        T* const block = static_cast<T*>(memory.handle());
        const auto next_block = [&] {
            std::size_t count = 0;
            if constexpr (common && converts_numbers<Iterator, T>) {
                count = std::min(room, static_cast<std::size_t>(last - first));
                convert_numbers(first, block, count);
                first += count;
            } else {
                for (; count < room && first != last; ++count, ++first)
                    ::new (static_cast<void*>(block + count)) T(static_cast<T>(proxy::value_of(*first)));
            }
            return region::of_host(block, count);
        };
        region piece = next_block();
        if (first == last)
            return use(piece);
        raw_vector all(spill());
        if (total != SIZE_MAX)
            all.reserve(type, total, "a conversion");
        for (; piece.count != 0; piece = next_block())
            all.insert(type, all.elements(type).count, piece, "a conversion");
        use(all.elements(type));
    }
}

/// Copies a region of T to an iterator.
template <class T, class Iterator>
void copy_out(const region& from, Iterator to, const char* cause) {
    if constexpr (is_region_of<Iterator, T>) {
        copy(region_at(to, from.count), from, cause);
    } else {
        const std::size_t room = std::min(from.count, divide_up(conversion_bytes, sizeof(T)));
        const allocation memory(host_allocator(), room * sizeof(T), cause, alignof(T));
        const T* const block = static_cast<T*>(memory.handle());
        for (std::size_t done = 0; done < from.count; done += room) {
            const std::size_t count = std::min(room, from.count - done);
            copy(region::of_host(block, count), from.part(done, count), cause);
            if constexpr (converts_numbers<Iterator, T>)
                convert_numbers(block, to + done, count);
            else
                for (std::size_t i = 0; i < count; ++i, ++to)
                    *to = static_cast<iterator_value_t<Iterator>>(block[i]);
        }
    }
}

/// A stand-in value of a type that may have no default constructor.
template <class T>
T from_zero_bytes() {
    alignas(T) const std::byte zeros[sizeof(T)]{};
    return *std::launder(reinterpret_cast<const T*>(zeros));
}

template <class Range>
inline constexpr bool is_std_vector = false;
template <class T>
inline constexpr bool is_std_vector<std::vector<T>> = !std::is_same_v<T, bool>;

template <class Iterator, class Reference = decltype(*std::declval<Iterator&>())>
inline constexpr bool is_writable =
    proxy::is_reference<std::remove_const_t<Reference>> ||
    !(std::is_const_v<std::remove_reference_t<Reference>> || is_read_only_iterator<std::remove_const_t<Iterator>>);

/// Gives a host range the size of `source`, or throws if it has another and cannot change it.
template <class Range>
void fit(Range& range, const region& source, const char* operation) {
    const auto [first, last] = bounds_of(range);
    static_assert(is_writable<decltype(first)>, "the destination's elements are const");
    const auto size = static_cast<std::size_t>(std::distance(first, last));
    if (size == source.count)
        return;
    if constexpr (is_std_vector<Range>) {
        using value = typename Range::value_type;
        // The page faults of fresh memory would cost more than the download. Huge pages and all threads share them.
        if (source.count > range.capacity()) {
            Range fresh;
            fresh.reserve(source.count);
            auto* start = reinterpret_cast<std::byte*>(fresh.data());
            os::prefer_huge_pages(start, source.count * sizeof(value));
            parallel_for(source.count * sizeof(value), 8 * os::huge_page,
                         [&](extent part) { os::populate(start + part.begin, part.size()); });
            range.swap(fresh);
        }
        if constexpr (std::is_default_constructible_v<value>)
            range.resize(source.count);
        else
            range = Range(source.count, from_zero_bytes<value>());
    } else if constexpr (is_valid<resize_t, Range>) {
        range.resize(source.count);
    } else {
        fail<size_error>(operation, ": ", source.context().name(), " has ", source.count,
                         " elements, but the host range has ", size, " and cannot be resized");
    }
}

} // namespace ferry::detail

#endif
