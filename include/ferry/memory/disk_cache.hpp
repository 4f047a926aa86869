#ifndef FERRY_MEMORY_DISK_CACHE_HPP
#define FERRY_MEMORY_DISK_CACHE_HPP

// Built kernels, kept between runs. An entry holds its whole key and a checksum, and appears by an atomic rename, so
// a damaged, colliding or half-written one is merely a miss. A cache that cannot be written is merely cold.

#include <ferry/core/numeric.hpp>
#include <ferry/core/settings.hpp>
#include <ferry/core/text.hpp>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

namespace ferry::detail::disk_cache {

/// Room for some ten thousand kernels.
inline constexpr std::uintmax_t capacity = 256 * mib;
/// The folder may be shared, so only files with this in their name are ever deleted.
inline constexpr const char* suffix = ".ferry-kernel";

/// Empty when the process has no place for a cache.
inline std::string folder() {
    if (std::string chosen = environment("FERRY_CACHE_DIR"); !chosen.empty())
        return chosen;
    if (const std::string base = environment("XDG_CACHE_HOME"); !base.empty())
        return base + "/ferry";
    const std::string home = environment("HOME");
    return home.empty() ? home : home + "/.cache/ferry";
}

inline std::string digest(std::string_view bytes) { return text(std::hash<std::string_view>()(bytes)); }

inline std::string header(const std::string& key, std::string_view binary) {
    return text(key, '\0', digest(binary), '\0');
}

using file = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Empty on a miss.
inline std::string find(const std::string& key) {
    const std::string place = folder();
    const std::string path = text(place, '/', digest(key), suffix);
    const file in(place.empty() ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
    std::string entry;
    char piece[4096];
    for (std::size_t got = 0; in && (got = std::fread(piece, 1, sizeof piece, in.get())) != 0;)
        entry.append(piece, got);
    const std::size_t last = entry.find('\0', key.size() + 1);
    if (last == std::string::npos)
        return {};
    std::string binary = entry.substr(last + 1);
    return entry.compare(0, last + 1, header(key, binary)) == 0 ? binary : std::string();
}

/// Deletes the oldest entries until the rest fit. New drivers and versions would otherwise add entries without end.
inline void prune(const std::string& place) {
    namespace fs = std::filesystem;
    std::multimap<fs::file_time_type, fs::path, std::greater<>> entries;
    std::error_code failed;
    for (fs::directory_iterator each(place, failed); each != fs::directory_iterator(); each.increment(failed))
        if (each->path().filename().string().find(suffix) != std::string::npos)
            entries.emplace(each->last_write_time(failed), each->path());
    std::uintmax_t kept = 0;
    for (const auto& entry : entries)
        if (const std::uintmax_t size = fs::file_size(entry.second, failed); !failed && (kept += size) > capacity)
            fs::remove(entry.second, failed);
}

inline void store(const std::string& key, const std::string& binary) {
    const std::string place = folder();
    if (place.empty() || binary.empty())
        return;
    std::error_code ignored;
    std::filesystem::create_directories(place, ignored);
    prune(place);
    const std::string path = text(place, '/', digest(key), suffix);
    const std::string draft = text(path, '.', std::chrono::steady_clock::now().time_since_epoch().count());
    const std::string entry = header(key, binary) + binary;
    file out(std::fopen(draft.c_str(), "wbx"), std::fclose);
    if (!out)
        return;
    std::fwrite(entry.data(), 1, entry.size(), out.get());
    out.reset();
    if (std::rename(draft.c_str(), path.c_str()) != 0)
        std::remove(draft.c_str());
}

} // namespace ferry::detail::disk_cache

#endif
