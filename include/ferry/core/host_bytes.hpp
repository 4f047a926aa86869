#ifndef FERRY_CORE_HOST_BYTES_HPP
#define FERRY_CORE_HOST_BYTES_HPP

// Copying and filling memory that the CPU can address.

#include <ferry/core/numeric.hpp>
#include <ferry/core/parallel.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace ferry::detail {

/// The least work, in bytes, that repays waking another thread.
inline constexpr std::size_t thread_grain = 128 * kib;

/// Output this large would only flush the caches, so it bypasses them.
inline constexpr std::size_t streaming_threshold = 32 * mib;

/// `memcpy` with stores that bypass the caches, which spares the memory system a read of the destination.
inline void stream_bytes(void* to, const void* from, std::size_t bytes) {
    auto* out = static_cast<std::byte*>(to);
    const auto* in = static_cast<const std::byte*>(from);
    std::size_t done = 0;
#ifdef __SSE2__
    constexpr std::size_t line = 64;
    done = std::min(bytes, (line - reinterpret_cast<std::uintptr_t>(to) % line) % line);
    std::memcpy(out, in, done);
    for (; done + line <= bytes; done += line)
        for (std::size_t i = 0; i < line; i += sizeof(__m128i))
            _mm_stream_si128(reinterpret_cast<__m128i*>(out + done + i),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + done + i)));
    _mm_sfence();
#endif
    std::memcpy(out + done, in + done, bytes - done);
}

/// One thread's piece of a job that writes `job_bytes` in all.
inline void copy_piece(void* to, const void* from, std::size_t bytes, std::size_t job_bytes) {
    if (job_bytes >= streaming_threshold)
        stream_bytes(to, from, bytes);
    else
        std::memcpy(to, from, bytes);
}

inline void copy_host_bytes(void* to, const void* from, std::size_t bytes) {
    if (bytes != 0 && bytes < 4 * thread_grain) // It is in this core's cache, and done before a team would be awake.
        return static_cast<void>(std::memcpy(to, from, bytes));
    parallel_for(bytes, thread_grain, [=](extent part) {
        copy_piece(static_cast<std::byte*>(to) + part.begin, static_cast<const std::byte*>(from) + part.begin,
                   part.size(), bytes);
    });
}

/// `memmove`. For a short distance each thread moves its own part, after the bytes that it would take from under a
/// neighbour have been put aside.
inline void move_host_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
    std::byte edges[16 * kib];
    const auto distance = static_cast<std::size_t>(to < from ? from - to : to - from);
    const std::size_t parts = std::min(
        {team_size(bytes / thread_grain), bytes / thread_grain, sizeof edges / std::max<std::size_t>(distance, 1)});
    if (parts < 2)
        return static_cast<void>(std::memmove(to, from, bytes));
    const auto start = [=](std::size_t part) { return part == parts ? bytes : bytes / parts * part; };
    const auto edge = [=](std::size_t part) { return to < from ? start(part + 1) - distance : start(part); };
    for (std::size_t part = 0; part < parts; ++part)
        std::memcpy(edges + part * distance, from + edge(part), distance);
    parallel_each(parts, [&](std::size_t part) {
        const std::size_t rest = start(part) + (to < from ? 0 : distance);
        std::memmove(to + rest, from + rest, start(part + 1) - start(part) - distance);
        std::memcpy(to + edge(part), edges + part * distance, distance);
    });
}

/// The shortest prefix that, repeated, gives the whole pattern, trying powers of two: 1 for a zero of any type.
inline std::size_t pattern_period(const void* pattern, std::size_t width) {
    const auto* bytes = static_cast<const unsigned char*>(pattern);
    for (std::size_t period = 1; period < width && width % period == 0; period *= 2)
        if (std::equal(bytes + period, bytes + width, bytes, [](unsigned a, unsigned b) { return a == b; }))
            return period;
    return width;
}

/// Repeats `width` bytes on this thread: it builds one tile that fits the first-level cache, then copies that.
inline void repeat_piece(std::byte* to, std::size_t bytes, const void* pattern, std::size_t width,
                         std::size_t job_bytes) {
    constexpr std::size_t seed_bytes = 256; // Below this, a call of memcpy costs more than the bytes it moves.
    constexpr std::size_t tile_bytes = 8 * kib;
    std::size_t tile = width;
    const auto seed = [&](auto word) {
        std::memcpy(&word, pattern, sizeof word);
        for (tile = 0; tile < std::min(bytes, seed_bytes); tile += sizeof word)
            std::memcpy(to + tile, &word, sizeof word);
    };
    if (width == sizeof(std::uint32_t))
        seed(std::uint32_t{});
    else if (width == sizeof(std::uint64_t))
        seed(std::uint64_t{});
    else
        std::memcpy(to, pattern, width);
    for (; tile < tile_bytes && 2 * tile <= bytes; tile *= 2)
        std::memcpy(to + tile, to, tile);
    for (std::size_t done = tile; done < bytes; done += tile)
        copy_piece(to + done, to, std::min(tile, bytes - done), job_bytes);
}

/// Fills `bytes`, a positive multiple of `width`, with copies of a pattern that lies elsewhere.
inline void fill_host_bytes(void* to, std::size_t bytes, const void* pattern, std::size_t width) {
    const auto fill_part = [=](extent part) {
        std::byte* first = static_cast<std::byte*>(to) + part.begin;
        if (width == 1 && bytes < streaming_threshold)
            std::memset(first, *static_cast<const unsigned char*>(pattern), part.size());
        else
            repeat_piece(first, part.size(), pattern, width, bytes);
    };
    if (bytes < 2 * thread_grain)
        fill_part({0, bytes});
    else
        parallel_for(bytes, round_up(thread_grain, width), fill_part);
}

} // namespace ferry::detail

#endif
