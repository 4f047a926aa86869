#ifndef FERRY_CORE_OS_HPP
#define FERRY_CORE_OS_HPP

// Everything that ferry asks of the operating system. Elsewhere than on Linux the hints do nothing.

#include <ferry/core/numeric.hpp>

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace ferry::detail::os {

inline constexpr std::size_t huge_page = 2 * mib;

#ifdef __linux__

inline std::size_t physical_memory() {
    return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

/// Gives advice on the whole huge pages within a block.
inline void advise(void* block, std::size_t bytes, int advice) {
    const std::size_t skip = (huge_page - reinterpret_cast<std::uintptr_t>(block) % huge_page) % huge_page;
    if (bytes >= skip + huge_page)
        madvise(static_cast<std::byte*>(block) + skip, (bytes - skip) / huge_page * huge_page, advice);
}

/// The first touch of fresh memory is several times faster in huge pages.
inline void prefer_huge_pages(void* block, std::size_t bytes) { advise(block, bytes, MADV_HUGEPAGE); }

/// Takes a block's page faults now, on this thread, without writing to it.
inline void populate(void* block, std::size_t bytes) {
    constexpr int populate_write = 23; // MADV_POPULATE_WRITE, which C libraries before 2022 do not name.
    advise(block, bytes, populate_write);
}

inline void close_descriptor(int descriptor) { close(descriptor); }

#else

inline std::size_t physical_memory() { return SIZE_MAX / 2; }
inline void prefer_huge_pages(void*, std::size_t) {}
inline void populate(void*, std::size_t) {}
inline void close_descriptor(int) {}

#endif

} // namespace ferry::detail::os

#endif
