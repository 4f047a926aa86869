#ifndef FERRY_ALGORITHM_SEQUENCE_HPP
#define FERRY_ALGORITHM_SEQUENCE_HPP

// How an algorithm's arguments become regions.

#include <ferry/container/host_range.hpp>
#include <ferry/expression/node.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace ferry::detail {

/// Elements that an algorithm was given, with the iterator that its result is expressed in.
template <class Iterator>
struct sequence {
    using value_type = iterator_value_t<Iterator>;
    static_assert(is_region_of<Iterator, value_type>,
                  "ferry's algorithms take the iterators of vectors and spans, and contiguous host memory; "
                  "the standard algorithms take any other iterator");

    sequence(Iterator from, std::size_t count) : first(from), elements(region_at(from, count)) {}

    std::size_t size() const { return elements.count; }
    Iterator at(std::size_t index) const { return first + static_cast<std::ptrdiff_t>(index); }
    Iterator end() const { return at(size()); }
    terminal<value_type> node() const { return terminal<value_type>(elements); }

    const region& writable() const {
        static_assert(std::is_assignable_v<decltype(*first), const value_type&> &&
                          !std::is_same_v<decltype(*first), value_type>,
                      "this algorithm writes to elements that are const");
        return elements;
    }

    Iterator first;
    region elements;
};

template <class T>
inline constexpr bool is_range =
    is_valid<range_iterator_t, std::remove_reference_t<T>> && !std::is_array_v<std::remove_reference_t<T>>;

template <class T>
inline constexpr bool is_iterator = is_valid<category_t, std::decay_t<T>>;

template <class T>
using if_range_or_iterator = std::enable_if_t<is_range<T> || is_iterator<T>>;

/// The most elements that plain host memory is taken to have, since a pointer does not say.
inline constexpr std::size_t unbounded = SIZE_MAX / 1024;

/// A whole range, or everything from an iterator to the end of its vector.
template <class Given>
auto rest_of(Given&& given) {
    if constexpr (is_range<Given>) {
        return sequence(std::begin(given), static_cast<std::size_t>(std::size(given)));
    } else {
        sequence<std::decay_t<Given>> rest(given, 1);
        region& elements = rest.elements;
        const std::size_t bytes = elements.owner != nullptr ? elements.owner->size() : 0;
        if (!is_element_iterator<std::decay_t<Given>>)
            elements.count = unbounded;
        else
            elements.count = elements.offset + elements.width <= bytes
                                 ? (bytes - elements.offset - elements.width) / elements.stride + 1
                                 : 0;
        return rest;
    }
}

[[noreturn]] inline void refuse_size(const char* operation, const char* role, const region& elements,
                                     std::size_t needed) {
    fail<size_error>(operation, " on ", elements.context().name(), ": the ", role, " has ", elements.count,
                     " elements, but ", needed, " are needed");
}

/// The first `count` elements of an output, which may be longer.
template <class Given>
auto output_of(Given&& given, std::size_t count, const char* operation) {
    const auto rest = rest_of(given);
    if (rest.size() < count)
        refuse_size(operation, "output", rest.elements, count);
    return sequence(rest.first, count);
}

/// A second input: a range of exactly `count` elements, or an iterator with at least that many after it.
template <class Given>
auto partner_of(Given&& given, std::size_t count, const char* operation) {
    const auto rest = rest_of(given);
    if (is_range<Given> ? rest.size() != count : rest.size() < count)
        refuse_size(operation, "second input", rest.elements, count);
    return sequence(rest.first, count);
}

/// Returns `work(zero)` for an unsigned type that can count so far. Kernels are nearly twice as fast with 32 bits.
template <class Work>
auto counting_to(std::size_t count, const Work& work) {
    return count <= UINT32_MAX ? work(std::uint32_t{0}) : work(std::uint64_t{0});
}

/// Makes a function object of `Body`, whose first parameter is a `sequence`, that takes two iterators or a range.
template <class Body>
struct algorithm {
    template <class Iterator, class... More, class = std::enable_if_t<is_iterator<Iterator>>>
    auto operator()(Iterator first, Iterator last, More&&... more) const {
        if (last < first)
            fail<size_error>("an algorithm's range ends ", first - last, " elements before it begins");
        return Body()(sequence(first, static_cast<std::size_t>(last - first)), std::forward<More>(more)...);
    }

    template <class Range, class... More, class = std::enable_if_t<is_range<Range>>>
    auto operator()(Range&& range, More&&... more) const {
        return Body()(rest_of(range), std::forward<More>(more)...);
    }
};

} // namespace ferry::detail

#endif
