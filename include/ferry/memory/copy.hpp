#ifndef FERRY_MEMORY_COPY_HPP
#define FERRY_MEMORY_COPY_HPP

// The copy between regions, behind every assignment, fill, transfer and migration.

#include <ferry/memory/region.hpp>
#include <ferry/memory/strided_copy.hpp>

#include <cstring>
#include <optional>

namespace ferry::detail {

/// Up to this many bytes, the CPU finishes work on data that it holds before a device could start it.
inline constexpr std::size_t small_work = 64 * kib;

struct copy_sides {
    side to;
    side from;
};

inline copy_sides choose_sides(const region& to, const region& from) {
    const buffer::residence source = from.on_host_side();
    const buffer::residence target = to.on_host_side();
    const bool same_context = &to.context() == &from.context();
    const bool stays = source.held && to.bytes().size() <= small_work &&
                       (target.held || (same_context && to.owner != nullptr && to.owner->is_blank()));
    const bool to_host = target.lent || stays;
    const bool from_host = source.held && (to_host || (source.newer && !same_context));
    return {to_host ? side::host : side::device, from_host ? side::host : side::device};
}

/// Reads all of the source before it writes anything.
inline void copy_overlapping(strided_place to, strided_place from, std::size_t count, std::size_t width,
                             const char* cause) {
    if (to.start.on_host() && to.stride == width && from.stride == width)
        return move_host_bytes(to.start.pointer(), from.start.pointer(), count * width);
    const std::size_t distinct = from.stride == 0 ? 1 : count;
    const any_allocator* source = from.scratch_source;
    std::optional<allocation> scratch;
    try {
        scratch.emplace(*source, distinct * width, cause);
    } catch (const std::bad_alloc&) { // Erasing from a vector that fills its device must still work.
        source = &host_allocator();
        scratch.emplace(*source, distinct * width, cause);
    }
    copy_elements({scratch->start(), width, source}, from, distinct, width, cause);
    copy_elements(to, {scratch->start(), from.stride == 0 ? 0 : width, source}, count, width, cause);
}

inline void copy_by_route(const region& to, const region& from, const char* cause) {
    const bool here = to.in_host_memory() && from.in_host_memory();
    const copy_sides sides = here ? copy_sides{side::host, side::host} : choose_sides(to, from);
    const auto open = [&](const region& elements, use how, side where) {
        const place start = elements.open(how, where, cause);
        const bool in_copy = start.context != &elements.context();
        return strided_place{start, elements.stride, in_copy ? &host_allocator() : &elements.allocator()};
    };
    const strided_place source = open(from, use::read, sides.from);
    const strided_place target = open(to, use::overwrite, sides.to);
    if (overlap(to, target.start, from, source.start))
        copy_overlapping(target, source, to.count, to.width, cause);
    else
        copy_elements(target, source, to.count, to.width, cause);
    const bool queued =
        target.start.context == source.start.context || !to.dense() || !from.dense() || from.stride == 0;
    from.close(use::read, sides.from, queued, cause);
    to.close(use::overwrite, sides.to, queued, cause);
    if (!queued && !source.start.on_host())
        from.owner->note_idle();
    if (!queued && !target.start.on_host())
        to.owner->note_idle();
}

/// The regions have the same count and width, and may overlap. `cause` names the operation in errors and the trace.
inline void copy(const region& to, const region& from, const char* cause) {
    if (to.count == 0)
        return;
    const std::byte* const source = from.plain();
    if (source == nullptr || !to.in_host_memory() || to.stride != to.width || from.stride != from.width ||
        to.packed_size() > small_work)
        return copy_by_route(to, from, cause);
    last_route = "host copy";
    if (std::byte* const target = to.plain())
        return static_cast<void>(std::memmove(target, source, to.packed_size()));
    std::memcpy(to.open(use::overwrite, side::host, cause).pointer(), source, to.packed_size());
    to.close(use::overwrite, side::host, false, cause);
}

/// Copies bytes, counted as if each region's elements lay side by side.
inline void copy_packed_bytes(const region& to, std::size_t to_offset, const region& from, std::size_t from_offset,
                              std::size_t bytes) {
    const char* cause = "copy_bytes";
    const auto touched = [&](const region& all, std::size_t offset) {
        return all.part(offset / all.width, divide_up(offset % all.width + bytes, all.width));
    };
    if (!from.dense()) {
        const region source = touched(from, from_offset);
        scratch_buffer packed(from.allocator(), source.count, source.width, cause);
        copy(packed.elements(), source, cause);
        copy_packed_bytes(to, to_offset, packed.elements(), from_offset % from.width, bytes);
    } else if (!to.dense()) {
        const region target = touched(to, to_offset);
        scratch_buffer packed(to.allocator(), target.count, target.width, cause);
        if (target.packed_size() != bytes)
            copy(packed.elements(), target, cause);
        copy_packed_bytes(packed.elements(), to_offset % to.width, from, from_offset, bytes);
        copy(target, packed.elements(), cause);
    } else {
        copy({to.owner, to.raw, to.offset + to_offset, 1, bytes, 1},
             {from.owner, from.raw, from.offset + from_offset, 1, bytes, 1}, cause);
    }
}

} // namespace ferry::detail

#endif
