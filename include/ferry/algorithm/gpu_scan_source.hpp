#ifndef FERRY_ALGORITHM_GPU_SCAN_SOURCE_HPP
#define FERRY_ALGORITHM_GPU_SCAN_SOURCE_HPP

// A scan's kernel for a GPU. device_scan.hpp says how its groups work together.

namespace ferry::detail {

/// Turns a tile's total into the `carry` before it. The tiles are the leaves of a tree with 32 children to a node, and
/// the last tile under a node posts the node's total. So a tile needs the earlier siblings of itself and its ancestors.
/// A post is made of words that each say that they are written, so it needs no fence; `totals` starts as zeros.
inline constexpr const char* chain_source = R"(
#define DIGIT(level) ((u32)GROUP >> 5 * (level) & 31)
#define POST_WORDS ((sizeof(@T@) + 3) / 4)
#define POST(level, node) \
    ((volatile GLOBAL u64*)totals + (2 * GROUPS - (2 * GROUPS >> (level)) + (level) + (node)) * POST_WORDS)
        union { @T@ value; u32 words[POST_WORDS]; } post, answer;
        post.value = row_starts[ROWS];
        const u32 my_level = min(ITEM / 32, (u32)LEVELS), siblings = DIGIT(my_level);
        u32 closed = 0; // The ancestors of which this is the last tile.
        while (DIGIT(closed) == 31)
            ++closed;
        for (u32 level = 0; level <= closed; ++level) {
            if (ITEM == 0 && GROUP + 1 < GROUPS)
                UNROLL for (u32 w = 0; w < POST_WORDS; ++w)
                    POST(level, GROUP >> 5 * level)[w] = (u64)1 << 32 | post.words[w];
            // A post must not wait for more than it sums, or the nodes would wait for each other in a row.
            const bool waits = ITEM % 32 < siblings && (level < closed ? my_level == level : my_level >= level);
            if (waits) {
                volatile GLOBAL u64* const from = POST(my_level, (GROUP >> 5 * my_level) - siblings + ITEM % 32);
                for (u64 written = 0; written >> 32 == 0;) {
                    written = ~(u64)0;
                    UNROLL for (u32 w = 0; w < POST_WORDS; ++w) {
                        const u64 word = from[w];
                        answer.words[w] = (u32)word;
                        written &= word;
                    }
                }
                posted[ITEM] = answer.value;
            }
            BARRIER();
            if (waits && ITEM % 32 == 0) {
                @T@ total = posted[ITEM];
                UNROLL for (u32 j = 1; j < 31; ++j) {
                    const @T@ next = posted[ITEM + j];
                    if (j < siblings)
                        COMBINE(total, total, next);
                }
                posted[ITEM] = total;
            }
            BARRIER();
            if (level < closed)
                COMBINE(post.value, posted[32 * level], post.value);
        }
        UNROLL for (u32 k = 1; k <= LEVELS; ++k)
            if (DIGIT(LEVELS - k) != 0) {
                JOIN(carry, has_carry, carry, posted[32 * (LEVELS - k)]);
                has_carry = true;
            }
        if (ITEM < ROWS && has_carry)
            COMBINE(row_starts[ITEM + 1], carry, row_starts[ITEM + 1]);
        BARRIER();
)";

inline constexpr const char* gpu_scan_source = R"(
#define PLACE(e) PACKED(e)
// A tile has a slot for each item in each round. ROWS items scan a row of the slots each.
#define ROWS 32
#define ROW (ROUNDS * GROUP_SIZE / ROWS)
#define TILE_END row_starts[ROWS]
#define SLOT(s) slots[(s) + (s) / 32] // Skewed, so that the rows start in different memory banks.

// While groups wait for each other, memory would idle. So each asks for the tile of one that starts a little later.
#ifdef PREFETCH
#define FETCH(first, size) \
    UNROLL for (u32 k = 0; k < TILE * size; k += 128 * GROUP_SIZE) \
        if (k + 128 * ITEM < TILE * size) \
            PREFETCH(first + (base + AHEAD * TILE) * size + k + 128 * ITEM)
#else
#define FETCH(first, size)
#endif

KERNEL void RESIDENT(@resident@) ferry_kernel(@parameters@, GLOBAL @T@* totals, @T@ initial, u32 has_initial, u32 report) {
    SHARED @T@ slots[ROUNDS * GROUP_SIZE + ROUNDS * GROUP_SIZE / 32];
    SHARED @T@ row_totals[ROWS];
    SHARED @T@ row_starts[ROWS + 1];
    SHARED @T@ posted[CHAINED ? 32 * LEVELS : 1];
@shared@
    enum { packed = 1 };
    @T@ own[ROUNDS] = {0};
    @T@ carry = initial;
    bool has_carry = !TOTALS && has_initial;
    if (!TOTALS && !CHAINED && GROUP > 0) {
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
    u64 base = GROUP * (CHAINED ? TILE : run);
    const u64 end = min(count, base + (CHAINED ? TILE : run));
    do {
#if CHAINED
        if (dense && base + (AHEAD + 1) * TILE <= count) {@fetches@ }
        // A tile with no bounds and no strides takes a quarter of the instructions.
        if (dense && aligned && end < count) {
            enum { DENSE = 1, whole = 1, left = TILE };
@tile@
        } else
#endif
        {
            const u32 left = TOTALS ? TILE : (u32)min(end - base, (u64)TILE); // The last run needs no total.
            const bool whole = aligned && left == TILE;
@tile@
        }
        carry = TILE_END;
        has_carry = true;
    } while (!CHAINED && (base += TILE) < end);
    if (TOTALS && ITEM == 0)
        totals[GROUP] = carry;
}
)";

/// Scans the tile at `base`, which has `left` elements, and runs the sink on it.
inline constexpr const char* gpu_tile_source = R"(
@load tile@
        // Places past the end count as zeros. They come after every real element, so they reach no prefix.
        @T@ terms[ELEMENTS] = {0};
        UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (DENSE || PLACE(e) < left) {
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
        if (!CHAINED)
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
            JOIN(row_starts[ITEM + 1], !CHAINED && has_carry, carry, total);
        }
        BARRIER();
@chain@
#if !TOTALS
        { // A sink does not read what it overwrites, so a scan in place need not keep its input in registers.
       @written registers@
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
        UNROLL for (u32 e = 0; e < ELEMENTS; ++e) if (DENSE || PLACE(e) < left) {
            const u64 i = base + PLACE(e);
            if (e % VECTOR == 0)
                exclusive = befores[e / VECTOR];
            JOIN(inclusive, has_carry || PLACE(e) >= VECTOR, befores[e / VECTOR], terms[e]);
@sink@
            if (!DENSE && report && i == count - 1) {
                const @T@ total = inclusive;
@report@
            }
            exclusive = inclusive;
        }
@store tile@
        }
@cooperative@
#endif
)";

} // namespace ferry::detail

#endif
