#ifndef FERRY_MEMORY_FILL_HPP
#define FERRY_MEMORY_FILL_HPP

// Repeats a pattern of any width over a run of device memory. The pattern is always data, never kernel source.

#include <ferry/core/host_bytes.hpp>
#include <ferry/memory/launch.hpp>
#include <ferry/memory/transfer.hpp>

#include <array>
#include <cstdint>
#include <numeric>

namespace ferry::detail {

/// How far a place is past the last multiple of `step` bytes. A handle that is no pointer counts as aligned.
inline std::size_t misalignment(place at, std::size_t step) {
    const auto base = at.context->properties().pointer_handles ? reinterpret_cast<std::uintptr_t>(at.at.handle) : 0;
    return (base + at.at.offset) % step;
}

/// Writes whole 16-byte words, whatever the element's width: after lcm(width, 16) bytes the words repeat.
inline bool fill_by_kernel(place to, std::size_t bytes, const std::byte* pattern, std::size_t width) {
    constexpr std::size_t word = 16;
    constexpr std::size_t max_words = 16; // Keeps the arguments well within every device's limit.
    const std::size_t words = width / std::gcd(width, word);
    if (words > max_words || !to.context->runs_kernels())
        return false;
    const std::size_t head = std::min(bytes, (word - misalignment(to, word)) % word);
    std::array<std::byte, max_words * word> cycle{};
    for (std::size_t i = 0; i < words * word; ++i)
        cycle[i] = pattern[(head + i) % width];

    static const char name = 0;
    const auto source = [&] {
        return text("#define WORDS ", words, R"(
typedef union { word16 words[16]; u8 bytes[256]; } cycle_t;

// `cycle` is the pattern as it lies from the first aligned byte on, which is `head` bytes in.
KERNEL void ferry_kernel(GLOBAL u8* memory, u64 offset, u64 head, u64 bytes, cycle_t cycle) {
    GLOBAL u8* body = memory + offset + head;
    const u64 count = (bytes - head) / 16;
    FOR_EACH(i, count) {
        const u32 turn = (u32)(i % WORDS);
        word16 word = cycle.words[0];
#pragma unroll
        for (u32 k = 1; k < WORDS; ++k)
            if (turn == k)
                word = cycle.words[k];
        ((GLOBAL word16*)body)[i] = word;
    }
    // The bytes before and after the words. Constant indices keep `cycle` out of slow per-item memory.
    if (GROUP == 0 && ITEM == 0) {
        const u64 tail = count * 16, turn = (count % WORDS) * 16;
#pragma unroll
        for (u32 k = 0; k < WORDS * 16; ++k) {
            if (WORDS * 16 - k <= head)
                *(body - (WORDS * 16 - k)) = cycle.bytes[k];
            if (k >= turn && tail + (k - turn) < bytes - head)
                body[tail + (k - turn)] = cycle.bytes[k];
        }
    }
}
)");
    };
    launch_for_each(*to.context, {&name, words}, "fill", source, bytes / word, to.at.handle, u64(to.at.offset),
                    u64(head), u64(bytes), cycle);
    return true;
}

/// `bytes` is a multiple of `width`. The pattern is the caller's again on return.
inline void fill_memory(place to, std::size_t bytes, const void* pattern, std::size_t width) {
    if (bytes == 0)
        return;
    width = pattern_period(pattern, width);
    contract::queue& queue = to.context->queue();
    if (queue.fill(to.at, bytes, pattern, width) ||
        fill_by_kernel(to, bytes, static_cast<const std::byte*>(pattern), width))
        return;
    transfer(to, host_place(pattern), width, "fill").run();
    for (std::size_t done = width; done < bytes; done *= 2)
        queue.copy(to.at + done, to.at, std::min(done, bytes - done));
}

} // namespace ferry::detail

#endif
