#ifndef FERRY_ALGORITHM_SCAN_SOURCE_HPP
#define FERRY_ALGORITHM_SCAN_SOURCE_HPP

// The kernels of a scan. Each group owns a run of the input. A first launch (TOTALS) leaves each run's total in
// `totals`; in the second, a group folds the totals before it and goes through its run again. So the input is read
// twice, but no group waits for another, and operands are always combined in order. No identity is needed: whether
// anything comes before an element follows from its position.

namespace ferry::detail {

inline constexpr const char* scan_join_source = R"(
// out = a, if there is an a, combined with b.
#define JOIN(out, has_a, a, b) do { if (has_a) COMBINE(out, a, b); else (out) = (b); } while (0)
)";

inline constexpr const char* gpu_scan_source = R"(
#define PLACE(e) PACKED(e)
// A tile has a slot for each item in each round. ROWS items scan a row of the slots each.
#define ROWS 32
#define ROW (ROUNDS * GROUP_SIZE / ROWS)
#define SLOT(s) slots[(s) + (s) / 32] // Skewed, so that the rows start in different memory banks.

KERNEL void RESIDENT(4) ferry_kernel(@parameters@, GLOBAL @T@* totals, @T@ initial, u32 has_initial, u32 report) {
    SHARED @T@ slots[ROUNDS * GROUP_SIZE + ROUNDS * GROUP_SIZE / 32];
    SHARED @T@ row_totals[ROWS];
    SHARED @T@ row_starts[ROWS + 1];
@shared@
    @T@ own[ROUNDS] = {0};
    @T@ carry = initial;
    bool has_carry = !TOTALS && has_initial;
    if (!TOTALS && GROUP > 0) {
        const u32 earlier = (u32)GROUP, share = (earlier + GROUP_SIZE - 1) / GROUP_SIZE, mine = ITEM * share;
        if (mine < earlier) {
            @T@ total = totals[mine];
            for (u32 j = mine + 1; j < min(mine + share, earlier); ++j)
                COMBINE(total, total, totals[j]);
            slots[ITEM] = total;
        }
        for (u32 reach = 1; reach < GROUP_SIZE; reach *= 2) {
            BARRIER();
            if ((ITEM & (2 * reach - 1)) == 0 && (ITEM + reach) * share < earlier)
                COMBINE(slots[ITEM], slots[ITEM], slots[ITEM + reach]);
        }
        BARRIER();
        JOIN(carry, has_carry, carry, slots[0]);
        has_carry = true;
    }
    const u64 end = min(count, (GROUP + 1) * run);
    for (u64 base = GROUP * run; base < end; base += TILE) {
        const u32 left = TOTALS ? TILE : (u32)min(end - base, (u64)TILE); // The last run needs no total.
        const bool whole = aligned && left == TILE;
@load tile@
        // Places past the end count as zeros. They come after every real element, so they reach no prefix.
        @T@ terms[ELEMENTS] = {0};
        UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (PLACE(e) < left) {
            const u64 i = base + PLACE(e);
@term@
            JOIN(terms[e], e % VECTOR != 0, terms[e - (e != 0)], @value@);
        } else if (e % VECTOR != 0) {
            terms[e] = terms[e - (e != 0)];
        }
#if TOTALS && ADDS
        // A sum's order is free, so each item adds up its own terms and the group meets only in the last tile.
        UNROLL for (u32 r = 0; r < ROUNDS; ++r)
            COMBINE(own[r], own[r], terms[r * VECTOR + VECTOR - 1]);
        if (base + TILE < end)
            continue;
        UNROLL for (u32 r = 0; r < ROUNDS; ++r)
            terms[r * VECTOR + VECTOR - 1] = own[r];
#endif
        BARRIER();
        UNROLL for (u32 r = 0; r < ROUNDS; ++r)
            SLOT(r * GROUP_SIZE + ITEM) = terms[r * VECTOR + VECTOR - 1];
        BARRIER();
        if (ITEM < ROWS) {
            @T@ total = SLOT(ITEM * ROW);
            UNROLL for (u32 j = 1; j < ROW; ++j) {
                COMBINE(total, total, SLOT(ITEM * ROW + j));
                if (!TOTALS)
                    SLOT(ITEM * ROW + j) = total;
            }
            row_totals[ITEM] = total;
        }
        BARRIER();
        if (ITEM < ROWS) {
            @T@ total = row_totals[0];
            UNROLL for (u32 j = 1; j < ROWS; ++j) {
                const @T@ next = row_totals[j];
                if (j <= ITEM)
                    COMBINE(total, total, next);
            }
            JOIN(row_starts[ITEM + 1], has_carry, carry, total);
        }
        BARRIER();
#if !TOTALS
        @T@ befores[ROUNDS];
        UNROLL for (u32 r = 0; r < ROUNDS; ++r) {
            const u32 slot = r * GROUP_SIZE + ITEM;
            befores[r] = carry;
            if (slot >= ROW)
                befores[r] = row_starts[slot / ROW];
            if (slot % ROW != 0)
                JOIN(befores[r], has_carry || slot >= ROW, befores[r], SLOT(slot - 1));
        }
        @T@ exclusive, inclusive;
        UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (PLACE(e) < left) {
            const u64 i = base + PLACE(e);
            if (e % VECTOR == 0)
                exclusive = befores[e / VECTOR];
            JOIN(inclusive, has_carry || PLACE(e) >= VECTOR, befores[e / VECTOR], terms[e]);
@sink@
            if (report && i == count - 1)
                *(GLOBAL @T@*)(results + @flag@) = inclusive;
            exclusive = inclusive;
        }
@store tile@
@cooperative@
#endif
        carry = row_starts[ROWS];
        has_carry = true;
    }
    if (TOTALS && ITEM == 0)
        totals[GROUP] = carry;
}
)";

inline constexpr const char* cpu_scan_source = R"(
KERNEL void ferry_kernel(@parameters@, GLOBAL @T@* totals, @T@ initial, u32 has_initial, u32 report) {
    const u32 e = 0;
    @T@ carry = initial;
    bool has_carry = !TOTALS && has_initial;
    for (u64 j = 0; !TOTALS && j < GROUP; ++j) {
        JOIN(carry, has_carry, carry, totals[j]);
        has_carry = true;
    }
    const u64 end = min(count, (GROUP + 1) * run);
    // Each tile is summed from its own start, so that small terms are not lost in a large carry.
    for (u64 base = GROUP * run; base < end; base += TILE) {
        @T@ within = carry, exclusive = carry, inclusive = carry;
        for (u64 i = base; i < min(end, base + TILE); ++i) {
           @registers@@loads@
@term@
            JOIN(within, i != base, within, @value@);
#if !TOTALS
            JOIN(inclusive, has_carry, carry, within);
@sink@
           @stores@
            exclusive = inclusive;
#endif
        }
        JOIN(carry, has_carry, carry, within);
        has_carry = true;
    }
    if (TOTALS)
        totals[GROUP] = carry;
    else if (report && end == count)
        *(GLOBAL @T@*)(results + @flag@) = carry;
}
)";

} // namespace ferry::detail

#endif
