#ifndef FERRY_EXPRESSION_PASS_SOURCE_HPP
#define FERRY_EXPRESSION_PASS_SOURCE_HPP

// The kernels of a pass: assignments and reductions over one range of indices. A gap whose name starts with "each"
// stands once for every reduction. Each group writes its totals to `results`, and the host combines them in a fixed
// order, so no group waits for another and sums repeat bit for bit.

namespace ferry::detail {

inline constexpr const char* gpu_pass_source = R"(
#if COOPERATIVE
// `lanes` items share an element, for its segmented sums. The first of them does the rest.
#define SPAN (GROUP_SIZE / lanes)
#define PLACE(e) (lane == 0 ? row : GROUP_SIZE)
#else
#define SPAN TILE
#define PLACE(e) (whole ? PACKED(e) : (e) * GROUP_SIZE + ITEM)
#endif

KERNEL void ferry_kernel(@parameters@, u64 start, u32 lanes, u32 interleaved) {
@shared@
    const u32 row = interleaved ? ITEM % SPAN : ITEM / lanes, lane = interleaved ? ITEM / SPAN : ITEM % lanes;
    const u32 lane_step = interleaved ? SPAN : 1;
    const u64 end = start + min(count, (GROUP + 1) * run);
    u8 started = 0;
    @each total@
    for (u64 base = start + GROUP * run; base < end; base += SPAN) {
        const u32 left = (u32)min(end - base, (u64)SPAN);
        const bool whole = !COOPERATIVE && aligned && left == TILE, packed = whole;
@load tile@
        const u64 i = base + row;
@cooperative@
        @each part@
        UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (whole || PLACE(e) < left) {
            const u64 i = base + PLACE(e);
            const bool first = e == 0;
@body@
        }
        if (PLACE(0) < left) {
            @each add part@
            started = 1;
        }
@store tile@
        if (!REDUCES) // A run is then one tile. With no loop, the compiler hoists nothing and needs half the registers.
            break;
    }
#if REDUCES
    SHARED u8 has_total[GROUP_SIZE];
    @each shared total@
    for (u32 reach = GROUP_SIZE / 2; reach > 0; reach /= 2) {
        if (ITEM >= reach && ITEM < 2 * reach) {
            has_total[ITEM] = started;
            if (started) { @each publish@ }
        }
        BARRIER();
        if (ITEM < reach && has_total[ITEM + reach]) {
            @each add neighbour@
            started = 1;
        }
    }
    if (ITEM == 0) { @each result@ }
#endif
}
)";

inline constexpr const char* cpu_pass_source = R"(
// A whole, dense tile is reduced in this many interleaved parts, which the compiler works on with vectors.
#define PARTS 64

KERNEL void ferry_kernel(@parameters@, u64 start, u32 lanes, u32 interleaved) {
    const u32 e = 0;
    const u64 end = start + min(count, (GROUP + 1) * run);
    u8 started = 0;
    @each total@
    for (u64 base = start + GROUP * run; base < end; base += TILE) {
        const u32 left = (u32)min(end - base, (u64)TILE);
        @each part@
        if (dense && left == TILE) {
            enum { DENSE = 1 };
#if REDUCES
            @each parts@
            for (u32 turn = 0; turn < TILE; turn += PARTS)
#else
            const u32 turn = 0;
#endif
#pragma clang loop vectorize(assume_safety) unroll(disable)
                for (u32 k = 0; k < (REDUCES ? PARTS : TILE); ++k) {
                    const u64 i = base + turn + k;
                    const bool first = turn == 0;
                   @registers@@loads@
                    @each take part@
@body@
                    @each put part@
                   @stores@
                }
#if REDUCES
            UNROLL for (u32 reach = PARTS / 2; reach > 0; reach /= 2)
#pragma clang loop vectorize(assume_safety) unroll(disable)
                for (u32 k = 0; k < reach; ++k) { @each fold parts@ }
            @each first part@
#endif
        } else {
#if REDUCES
            { // The first term is taken apart: PoCL 6.0 aborts for some operators if it has to do that itself.
                const u64 i = base;
                const bool first = true;
               @registers@@loads@
@body@
               @stores@
            }
#endif
            for (u32 k = REDUCES; k < left; ++k) {
                const u64 i = base + k;
                const bool first = false;
               @registers@@loads@
@body@
               @stores@
            }
        }
        @each add part@
        started = 1;
    }
    @each result@
}
)";

} // namespace ferry::detail

#endif
