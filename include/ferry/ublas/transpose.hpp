#ifndef FERRY_UBLAS_TRANSPOSE_HPP
#define FERRY_UBLAS_TRANSPOSE_HPP

// Copies a matrix into the other layout on a GPU. A general statement would read a whole memory sector for each element
// of it; here a square tile is read by columns into a group's memory, and written from there by rows.

#include <ferry/expression/placement.hpp>
#include <ferry/memory/launch.hpp>
#include <ferry/ublas/view.hpp>

#include <cstddef>
#include <type_traits>

namespace ferry::detail::ublas {

inline constexpr const char* transpose_source = R"(
#define EACH_PLACE(line, place) \
    _Pragma("unroll") for (u32 k = 0, line, place; k < SIDE * SIDE; k += GROUP_SIZE) \
        if (line = (k + ITEM) / SIDE, place = (k + ITEM) % SIDE, top + r < rows && left + c < columns)

KERNEL void ferry_kernel(GLOBAL u8* to, u64 to_offset, GLOBAL const u8* from, u64 from_offset, u64 column_step,
                         u64 rows, u64 columns, u32 tiles_across) {
    SHARED element tile[SIDE][SIDE + 1]; // Padded, so that a column lies in different memory banks.
    const u64 top = (u64)((u32)GROUP / tiles_across) * SIDE, left = (u64)((u32)GROUP % tiles_across) * SIDE;
    EACH_PLACE(c, r)
        tile[c][r] = ((GLOBAL const element*)(from + from_offset))[(left + c) * column_step + top + r];
    BARRIER();
    EACH_PLACE(r, c)
        ((GLOBAL element*)(to + to_offset))[(top + r) * columns + left + c] = tile[c][r];
}
)";

/// Rows of at least 256 bytes where that fits the 32 KiB that OpenCL promises a group.
constexpr std::size_t tile_side(std::size_t width) { return width <= 4 ? 64 : 32; }

inline std::size_t tile_count(const view& whole) {
    return divide_up(whole.size1, tile_side(whole.width)) * divide_up(whole.size2, tile_side(whole.width));
}

inline bool suits_tiles(const view& source) {
    constexpr std::size_t least_side = 16;
    return source.size1 >= least_side && source.size2 >= least_side && source.size1 * source.size2 > small_statement &&
           source.runs_forwards() && source.transposed().has_contiguous_rows() && !is_on_host_side(source.owner) &&
           work_shape(source.owner->context().properties()).wide && tile_count(source) <= work_shape::max_groups;
}

/// `target` is packed by rows, in another buffer of the same context.
inline void transpose(const region& target, const view& source, const kernel_type& type, const char* operation) {
    binding from{source.covered()};
    binding to{target};
    operands all(operation);
    all.read(from, type, false);
    all.write(to, type, true);
    const std::size_t length = tile_side(type.size);
    const std::size_t unit = std::min<std::size_t>(type.alignment, 8);
    const auto make_source = [&] {
        return text("typedef struct { u", 8 * unit, " units[", type.size / unit, "]; } element;\n#define SIDE ", length,
                    transpose_source);
    };
    all.use_on(side::device, [&] {
        const contract::address in = all.streams[from.slot].start.at;
        const contract::address out = all.streams[to.slot].start.at;
        static const char name = 0;
        launch_groups(target.context(), {&name, type.size * 16 + unit}, operation, make_source, tile_count(source),
                      out.handle, u64(out.offset), in.handle, u64(in.offset), u64(source.step2), u64(source.size1),
                      u64(source.size2), static_cast<std::uint32_t>(divide_up(source.size2, length)));
    });
}

/// Makes `target` the elements of `e`, packed by rows or by columns. Returns false, having changed no element, unless
/// `e` is a matrix on a GPU that runs the other way.
template <bool ByRows, class T, class Storage, class E>
bool transposed_in_tiles([[maybe_unused]] device_vector<T, Storage>& target, [[maybe_unused]] const E& e) {
    if constexpr (is_view<E> && std::is_same_v<typename E::value_type, T> && !is_host<Storage>) {
        const char* operation = "a uBLAS assignment";
        const view source = ByRows ? view_of(e) : view_of(e).transposed();
        raw_vector& raw = access::inner(target);
        if (source.owner == raw.get() || !suits_tiles(source))
            return false;
        const vector_type& type = type_of<T, Storage>;
        raw.follow(type, source.covered().allocator());
        if (&state_of(raw.allocator(type)) != &source.owner->context())
            return false;
        raw.overwrite(type, source.size1 * source.size2, operation,
                      [&](const region& elements) { transpose(elements, source, kernel_type_of<T>, operation); });
        return true;
    }
    return false;
}

} // namespace ferry::detail::ublas

#endif
