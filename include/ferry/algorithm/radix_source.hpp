#ifndef FERRY_ALGORITHM_RADIX_SOURCE_HPP
#define FERRY_ALGORITHM_RADIX_SOURCE_HPP

// The kernels of one pass of a radix sort, which orders keys by the byte at `shift`. Each group owns a run of the keys.
// COUNTING leaves how often each byte occurs in each run; a scan of those counts tells every group where its keys with
// each byte go; then the groups move their keys there, in order. A CPU's group that is ALONE does all of every pass.

namespace ferry::detail {

inline constexpr const char* radix_common_source = R"(
#define UNROLL _Pragma("unroll")
#define SIGN ((key_t)((key_t)1 << (8 * sizeof(key_t) - 1)))

// The byte of an unsigned number that is ordered as the keys are. `flip` is all ones for a descending sort.
FUNCTION u32 digit_of(key_t key, key_t flip, u32 shift) {
#if FLOATING
    // The two zeros are equal, and NaNs come last either way.
    const key_t magnitude = key & ~SIGN;
    key = ((key & SIGN) != 0 ? SIGN - magnitude : SIGN + magnitude) ^ flip;
    if (magnitude > (sizeof(key_t) == 4 ? (key_t)0x7F800000 : (key_t)0x7FF << 52))
        key = ~(key_t)0;
#else
    key ^= (SIGNED ? SIGN : 0) ^ flip;
#endif
    return (u32)(key >> shift) & 255;
}

#define PARAMETERS \
    GLOBAL u8* keys_memory, u64 keys_offset, GLOBAL u8* sorted_keys_memory, u64 sorted_keys_offset, \
    GLOBAL u8* values_memory, u64 values_offset, GLOBAL u8* sorted_values_memory, u64 sorted_values_offset, \
    GLOBAL u64* counts, u64 count, u64 run, u64 wide_flip, u32 shift
#define KEY(i) ((GLOBAL const key_t*)(keys_memory + keys_offset))[i]
#define SORTED_KEY(i) ((GLOBAL key_t*)(sorted_keys_memory + sorted_keys_offset))[i]
#define VALUE(i) ((GLOBAL const value_t*)(values_memory + values_offset))[i]
#define SORTED_VALUE(i) ((GLOBAL value_t*)(sorted_values_memory + sorted_values_offset))[i]
#define DIGIT(key) digit_of(key, (key_t)wide_flip, shift)
#define COUNT(digit) counts[(digit) * GROUPS + GROUP]
#define BEGIN (GROUP * run)
#define END min(count, (GROUP + 1) * run)
)";

inline constexpr const char* cpu_radix_source = R"(
#define SWAP(T, name) { T const kept = name; name = sorted_##name; sorted_##name = kept; }

KERNEL void ferry_kernel(PARAMETERS) {
    const u64 end = END;
    u64 next[256];
    do {
        for (u32 digit = 0; digit < 256; ++digit)
            next[digit] = COUNTING || ALONE ? 0 : COUNT(digit);
        for (u64 i = BEGIN; (COUNTING || ALONE) && i < end; ++i)
            ++next[DIGIT(KEY(i))];
        for (u64 digit = 0, before = 0; ALONE && digit < 256; ++digit) {
            const u64 own = next[digit];
            next[digit] = before;
            before += own;
        }
        for (u64 i = BEGIN; !COUNTING && i < end; ++i) {
            const key_t key = KEY(i);
            const u64 place = next[DIGIT(key)]++;
            SORTED_KEY(place) = key;
            if (HAS_VALUES)
                SORTED_VALUE(place) = VALUE(i);
        }
        SWAP(GLOBAL u8*, keys_memory) SWAP(u64, keys_offset) SWAP(GLOBAL u8*, values_memory) SWAP(u64, values_offset)
    } while (ALONE && (shift += 8) < 8 * sizeof(key_t));
    for (u32 digit = 0; COUNTING && digit < 256; ++digit)
        COUNT(digit) = next[digit];
}
)";

inline constexpr const char* gpu_radix_source = R"(
#define TILE (EACH * GROUP_SIZE)
#define EACH_DIGIT for (u32 digit = ITEM; digit < 256; digit += GROUP_SIZE)
#define EACH_KEY UNROLL for (u32 k = 0; k < EACH; ++k)
#define STRIPED (k * GROUP_SIZE + ITEM) // Neighbouring items touch neighbouring memory.
#define BLOCKED (ITEM * EACH + k)       // An item has neighbouring keys. EACH is odd, so no two items share a bank.

#if COUNTING

KERNEL void ferry_kernel(PARAMETERS) {
    SHARED u32 seen[256];
    EACH_DIGIT seen[digit] = 0;
    BARRIER();
    for (u64 base = BEGIN; base < END; base += TILE) {
        const u32 left = (u32)min(END - base, (u64)TILE);
        key_t keys[EACH];
        EACH_KEY if (STRIPED < left) keys[k] = KEY(base + STRIPED);
        EACH_KEY if (STRIPED < left) LOCAL_INCREMENT(&seen[DIGIT(keys[k])]);
    }
    BARRIER();
    EACH_DIGIT COUNT(digit) = seen[digit];
}

#else

// A tile is first sorted in the group's memory, four bits at a time, so that its writes fall in long runs. Each item
// has a 16-bit counter for each of the 16 values, two to a word. Laid out value by value, the counters' prefix sums
// are the keys' places.
#define TALLY(word) tallies[(word) + (word) / 8] // Skewed, so that items that each take 8 words use different banks.
#define ROW (GROUP_SIZE / 16)

KERNEL void ferry_kernel(PARAMETERS) {
    SHARED key_t tile[TILE];
    SHARED u16 origins[HAS_VALUES ? TILE : 1];
    SHARED u32 tallies[9 * GROUP_SIZE];
    SHARED u32 sums[GROUP_SIZE + 16];
    SHARED u32 row_sums[16];
    SHARED u64 next[256];
    EACH_DIGIT next[digit] = COUNT(digit);
    for (u64 base = BEGIN; base < END; base += TILE) {
        const u32 left = (u32)min(END - base, (u64)TILE);
        key_t keys[EACH];
        u32 origin[EACH], rank[EACH];
        EACH_KEY keys[k] = STRIPED < left ? KEY(base + STRIPED) : 0;
        BARRIER();
        EACH_KEY tile[STRIPED] = keys[k];
        UNROLL for (u32 bit = 0; bit < 8; bit += 4) {
            BARRIER();
            UNROLL for (u32 word = 0; word < 8; ++word)
                TALLY(word * GROUP_SIZE + ITEM) = 0;
            EACH_KEY {
                keys[k] = tile[BLOCKED];
                if (HAS_VALUES)
                    origin[k] = bit == 0 ? BLOCKED : origins[BLOCKED];
            }
            // Places past the end count as the highest value, and so stay at the end.
            EACH_KEY {
                const u32 value = BLOCKED < left ? DIGIT(keys[k]) >> bit & 15 : 15, half_shift = value / 8 * 16;
                const u32 tally = TALLY(value % 8 * GROUP_SIZE + ITEM);
                TALLY(value % 8 * GROUP_SIZE + ITEM) = tally + (1u << half_shift);
                rank[k] = (tally >> half_shift & 0xFFFF) << 4 | value;
            }
            BARRIER();
            u32 words[8], sum = 0;
            UNROLL for (u32 word = 0; word < 8; ++word) {
                words[word] = sum;
                sum += TALLY(ITEM * 8 + word);
            }
            sums[ITEM + ITEM / ROW] = sum;
            BARRIER();
            if (ITEM < 16) {
                u32 before = 0;
                UNROLL for (u32 j = 0; j < ROW; ++j) {
                    const u32 own = sums[ITEM * (ROW + 1) + j];
                    sums[ITEM * (ROW + 1) + j] = before;
                    before += own;
                }
                row_sums[ITEM] = before;
            }
            BARRIER();
            u32 before = sums[ITEM + ITEM / ROW], total = 0;
            UNROLL for (u32 row = 0; row < 16; ++row) {
                before += row < ITEM / ROW ? row_sums[row] : 0;
                total += row_sums[row];
            }
            before += total << 16; // The upper eight values come after all of the lower eight.
            UNROLL for (u32 word = 0; word < 8; ++word)
                TALLY(ITEM * 8 + word) = before + words[word];
            BARRIER();
            EACH_KEY {
                const u32 value = rank[k] & 15;
                const u32 place = (TALLY(value % 8 * GROUP_SIZE + ITEM) >> value / 8 * 16 & 0xFFFF) + (rank[k] >> 4);
                tile[place] = keys[k];
                if (HAS_VALUES)
                    origins[place] = (u16)origin[k];
            }
        }
        BARRIER();
        // While the tile is written, `next` holds each digit's destination less its first place in the tile.
        EACH_KEY if (STRIPED < left) {
            keys[k] = tile[STRIPED];
            rank[k] = DIGIT(keys[k]);
            if (STRIPED == 0 || DIGIT(tile[STRIPED - 1]) != rank[k])
                next[rank[k]] -= STRIPED;
        }
        BARRIER();
        EACH_KEY if (STRIPED < left) {
            const u64 place = next[rank[k]] + STRIPED;
            SORTED_KEY(place) = keys[k];
            if (HAS_VALUES)
                SORTED_VALUE(place) = VALUE(base + origins[STRIPED]);
        }
        BARRIER();
        EACH_KEY if (STRIPED < left && (STRIPED + 1 == left || DIGIT(tile[STRIPED + 1]) != rank[k]))
            next[rank[k]] += STRIPED + 1;
    }
}

#endif
)";

} // namespace ferry::detail

#endif
