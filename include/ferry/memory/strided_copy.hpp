#ifndef FERRY_MEMORY_STRIDED_COPY_HPP
#define FERRY_MEMORY_STRIDED_COPY_HPP

// Copies evenly spaced elements between any two places. Only the elements cross the wire, never the gaps.

#include <ferry/memory/allocation.hpp>
#include <ferry/memory/fill.hpp>
#include <ferry/memory/launch.hpp>
#include <ferry/memory/transfer.hpp>

#include <cstring>

namespace ferry::detail {

struct strided_place {
    place start;
    std::size_t stride;                  ///< In bytes. 0 repeats one element.
    const any_allocator* scratch_source; ///< For memory in the same context.

    strided_place advanced(std::size_t elements) const { return {start + elements * stride, stride, scratch_source}; }
};

inline void copy_strided_on_host(strided_place to, strided_place from, std::size_t count, std::size_t width) {
    parallel_for(count, divide_up(thread_grain, width), [&](extent part) {
        const auto copy = [&](auto size) {
            std::byte* out = to.advanced(part.begin).start.pointer();
            const std::byte* in = from.advanced(part.begin).start.pointer();
            for (std::size_t i = 0, n = part.size(), a = to.stride, b = from.stride; i < n; ++i)
                std::memcpy(out + i * a, in + i * b, size);
        };
        // A constant size turns the call of memcpy into one move.
        if (width == 1)
            copy(std::integral_constant<std::size_t, 1>());
        else if (width == 4)
            copy(std::integral_constant<std::size_t, 4>());
        else if (width == 8)
            copy(std::integral_constant<std::size_t, 8>());
        else
            copy(width);
    });
}

inline void copy_strided_by_kernel(strided_place to, strided_place from, std::size_t count, std::size_t width) {
    const std::size_t bits =
        16 | width | to.stride | from.stride | misalignment(to.start, 16) | misalignment(from.start, 16);
    const std::size_t unit = bits & (~bits + 1); // The widest access that everything is aligned for.
    const std::size_t units = width / unit;
    static const char name = 0;
    const auto source = [&] {
        return text("typedef ", unit == 16 ? "word16" : text('u', 8 * unit), " unit_t;\n#define UNITS ", units, R"(
KERNEL void ferry_kernel(GLOBAL u8* to, u64 to_offset, u64 to_stride,
                         GLOBAL const u8* from, u64 from_offset, u64 from_stride, u64 count) {
    FOR_EACH(i, count * UNITS) {
        const u64 element = i / UNITS, unit = i % UNITS;
        ((GLOBAL unit_t*)(to + to_offset + element * to_stride))[unit] =
            ((GLOBAL const unit_t*)(from + from_offset + element * from_stride))[unit];
    }
}
)");
    };
    launch_for_each(*to.start.context, {&name, units * 32 + unit}, "a strided copy", source, count * units,
                    to.start.at.handle, u64(to.start.at.offset), u64(to.stride), from.start.at.handle,
                    u64(from.start.at.offset), u64(from.stride), u64(count));
}

/// A CPU's runtime copies on one thread, and runs kernels on all.
inline bool copies_by_kernel(const context_state& context, std::size_t bytes) {
    constexpr std::size_t repays_a_launch = 2 * mib;
    const contract::device_properties& device = context.properties();
    return device.kind == contract::device_kind::cpu && context.runs_kernels() && device.compute_units > 2 &&
           bytes >= repays_a_launch;
}

inline void copy_runs_by_kernel(place to, place from, std::size_t bytes) {
    static const char name = 0;
    const auto source = [] {
        return std::string(R"(
KERNEL void ferry_kernel(GLOBAL u8* to, u64 to_offset, GLOBAL const u8* from, u64 from_offset, u64 bytes) {
    FOR_EACH(i, bytes)
        to[to_offset + i] = from[from_offset + i];
}
)");
    };
    launch_for_each(*to.context, {&name, 0}, "a copy", source, bytes / 16, to.at.handle, u64(to.at.offset),
                    from.at.handle, u64(from.at.offset), u64(bytes));
}

inline void copy_within_context(strided_place to, strided_place from, std::size_t count, std::size_t width) {
    context_state& context = *to.start.context;
    if (context.is_host())
        copy_strided_on_host(to, from, count, width);
    else if (context.runs_kernels())
        copy_strided_by_kernel(to, from, count, width);
    else
        for (std::size_t i = 0; i < count; ++i)
            context.queue().copy(to.advanced(i).start.at, from.advanced(i).start.at, width);
}

/// The elements must not overlap. Only a source in host memory may have stride 0.
inline void copy_elements(strided_place to, strided_place from, std::size_t count, std::size_t width,
                          const char* cause) {
    const bool dense_to = to.stride == width || count == 1;
    const bool dense_from = from.stride == width || count == 1;
    if (dense_to && from.stride == 0)
        return fill_memory(to.start, count * width, from.start.pointer(), width);
    if (dense_to && dense_from && to.start.context == from.start.context &&
        copies_by_kernel(*to.start.context, count * width))
        return copy_runs_by_kernel(to.start, from.start, count * width);
    if (dense_to && dense_from)
        return transfer(to.start, from.start, count * width, cause).run();
    if (to.start.context == from.start.context)
        return copy_within_context(to, from, count, width);
    if (from.stride == 0) {
        const allocation pattern(*to.scratch_source, width, cause);
        fill_memory(pattern.start(), width, from.start.pointer(), width);
        return copy_within_context(to, {pattern.start(), 0, nullptr}, count, width);
    }

    // Pack beside the source, move, and unpack beside the destination, in pieces that bound the scratch.
    constexpr std::size_t piece_bytes = 64 * mib;
    const std::size_t piece = std::min(count, divide_up(piece_bytes, width));
    const allocation packed(*from.scratch_source, dense_from ? 0 : piece * width, cause);
    const allocation arrived(*to.scratch_source, dense_to ? 0 : piece * width, cause);
    for (std::size_t done = 0; done < count; done += piece) {
        const std::size_t now = std::min(piece, count - done);
        const place source = dense_from ? from.advanced(done).start : packed.start();
        const place target = dense_to ? to.advanced(done).start : arrived.start();
        if (!dense_from)
            copy_within_context({source, width, nullptr}, from.advanced(done), now, width);
        transfer(target, source, now * width, cause).run();
        if (!dense_to)
            copy_within_context(to.advanced(done), {target, width, nullptr}, now, width);
    }
}

} // namespace ferry::detail

#endif
