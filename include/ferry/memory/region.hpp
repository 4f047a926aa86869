#ifndef FERRY_MEMORY_REGION_HPP
#define FERRY_MEMORY_REGION_HPP

#include <ferry/memory/buffer.hpp>

#include <cstddef>
#include <cstdint>

namespace ferry::detail {

/// Evenly spaced, untyped elements in a buffer or in plain host memory. Vectors, spans, iterator pairs, host ranges and
/// repeated values all come down to this.
struct region {
    buffer* owner = nullptr;
    std::byte* raw = nullptr; ///< What `offset` counts from when there is no owner.
    std::size_t offset = 0;
    std::size_t stride = 0;
    std::size_t count = 0;
    std::size_t width = 0;

    static region of(buffer* owner, std::size_t width) {
        return {owner, nullptr, 0, width, owner != nullptr ? owner->size() / width : 0, width};
    }

    template <class T>
    static region of_host(const T* first, std::size_t count) {
        return {nullptr, reinterpret_cast<std::byte*>(const_cast<T*>(first)), 0, sizeof(T), count, sizeof(T)};
    }

    template <class T>
    static region repeating(const T& value, std::size_t count) {
        region result = of_host(std::addressof(value), count);
        result.stride = 0;
        return result;
    }

    bool dense() const { return stride == width || count <= 1; }
    std::size_t packed_size() const { return count * width; }
    extent bytes() const { return {offset, count == 0 ? offset : offset + (count - 1) * stride + width}; }

    region part(std::size_t first, std::size_t length, std::size_t step = 1) const {
        return {owner, raw, offset + first * stride, stride * step, length, width};
    }

    context_state& context() const { return owner != nullptr ? owner->context() : context_state::host(); }
    bool in_host_memory() const { return owner == nullptr || owner->on_host(); }

    /// Where scratch for work on these elements comes from.
    const any_allocator& allocator() const { return owner != nullptr ? owner->memory().source() : host_allocator(); }

    buffer::residence on_host_side() const {
        return owner != nullptr ? owner->on_host_side(bytes()) : buffer::residence{true, false, true};
    }

    /// The first element, if it can be used as it lies; otherwise null.
    std::byte* plain() const {
        return owner == nullptr ? raw + offset : owner->is_plain() ? owner->host() + offset : nullptr;
    }

    /// Overwriting elements leaves the gaps between them as they were.
    use covering(use how) const { return how == use::overwrite && !dense() ? use::update : how; }

    place open(use how, side where, const char* cause) const {
        return owner != nullptr ? owner->open(bytes(), covering(how), where, cause) : host_place(raw + offset);
    }

    void close(use how, side where, bool queued, const char* cause) const {
        if (owner != nullptr)
            owner->close(bytes(), covering(how), where, queued, cause);
    }
};

/// The start of a region in its own context's memory, whether or not that is up to date.
inline place home_of(const region& elements) {
    return elements.owner != nullptr ? elements.owner->memory().start() + elements.offset
                                     : host_place(elements.raw + elements.offset);
}

/// Whether any element of `a`, opened at `at_a`, shares a byte with one of `b`. May say yes for interleaved elements
/// with different strides.
inline bool overlap(const region& a, place at_a, const region& b, place at_b) {
    const bool pointers = at_a.context->properties().pointer_handles;
    if (&at_a.context->shared() != &at_b.context->shared() || (!pointers && at_a.at.handle != at_b.at.handle))
        return false;
    const auto span = [&](const region& r, place at) {
        const std::size_t begin = (pointers ? reinterpret_cast<std::uintptr_t>(at.at.handle) : 0) + at.at.offset;
        return extent{begin, begin + r.bytes().size()};
    };
    const extent first = span(a, at_a);
    const extent second = span(b, at_b);
    if (intersection(first, second).empty())
        return false;
    if (a.stride != b.stride || a.stride == 0)
        return true;
    const std::size_t phase = (second.begin % a.stride + a.stride - first.begin % a.stride) % a.stride;
    return phase < a.width || phase + b.width > a.stride;
}

inline bool overlap(const region& a, const region& b) {
    return a.count != 0 && b.count != 0 && overlap(a, home_of(a), b, home_of(b));
}

/// A buffer that lasts for one operation.
class scratch_buffer {
public:
    scratch_buffer(const any_allocator& source, std::size_t count, std::size_t width, const char* operation)
        : buffer_(source, count * width, allocation::scratch_alignment, operation), width_(width) {
        buffer_.set_size(count * width);
    }

    region elements() { return region::of(&buffer_, width_); }

private:
    buffer buffer_;
    std::size_t width_;
};

} // namespace ferry::detail

#endif
