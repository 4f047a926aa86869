#ifndef FERRY_ALGORITHM_CPU_SCAN_SOURCE_HPP
#define FERRY_ALGORITHM_CPU_SCAN_SOURCE_HPP

// A scan's kernel for a CPU, whose groups are single items. device_scan.hpp says how they work together.

namespace ferry::detail {

inline constexpr const char* cpu_scan_source = R"(
#define TILE_END inclusive
KERNEL void ferry_kernel(@parameters@, GLOBAL @T@* totals, @T@ initial, u32 has_initial, u32 report) {
@shared@
    const u32 e = 0;
    @T@ carry = initial;
    bool has_carry = !TOTALS && has_initial;
    for (volatile u64 j = 0; !TOTALS && j < GROUP; ++j) { // PoCL 6.0 aborts while it optimises this for some operators.
        JOIN(carry, has_carry, carry, totals[j]);
        has_carry = true;
    }

    const u64 end = min(count, (GROUP + 1) * run);
    for (u64 base = GROUP * run; base < end; base += TILE) {
        const u32 left = (u32)min(end - base, (u64)TILE);
        @T@ within = {0};
        @T@ exclusive = carry, inclusive = carry;
        if (dense) {
            enum { DENSE = 1 };
@walk@
        } else {
@walk@
        }
@cooperative@
        if (TOTALS)
            JOIN(inclusive, has_carry, carry, within);
        carry = inclusive;
        has_carry = true;
    }
    const @T@ total = carry;
    if (TOTALS) {
        totals[GROUP] = total;
    } else if (report && end == count) {
@report@
    }
}
)";

/// The first element is taken apart, so that the loop has no choice in its chain of dependent operations.
inline constexpr const char* cpu_walk_source = R"(
#if TOTALS && ADDS
#pragma clang loop vectorize(enable) interleave_count(4) // A sum's order is free, and it starts from zero.
            for (u32 k = 0; k < left; ++k) {
#else
            {
                const u32 k = 0;
                enum { FIRST = 1 };
@step@
            }
            for (u32 k = 1; k < left; ++k) {
#endif
                enum { FIRST = 0 };
@step@
            }
)";

inline constexpr const char* cpu_step_source = R"(
                const u64 i = base + k;
               @registers@@loads@
@term@
                // Where there is rounding, a tile is summed from its own start, so small terms survive a large carry.
                JOIN(within, !FIRST, within, @value@);
#if !TOTALS
                if (ROUNDED)
                    JOIN(inclusive, has_carry, carry, within);
                else
                    JOIN(inclusive, has_carry || !FIRST, inclusive, @value@);
@sink@
               @stores@
                exclusive = inclusive;
#endif
)";

} // namespace ferry::detail

#endif
