#ifndef FERRY_MEMORY_BLOCK_POOL_HPP
#define FERRY_MEMORY_BLOCK_POOL_HPP

#include <ferry/core/numeric.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

namespace ferry::detail {

/// A bounded cache of freed blocks in front of a slow allocator. It reuses a block at once, which is safe because each
/// pool serves one in-order queue: the next owner's work runs after the last owner's.
class block_pool {
public:
    static constexpr std::size_t alignment = 256;

    struct source {
        std::function<void*(std::size_t)> allocate; ///< Null when exhausted.
        std::function<void(void*, std::size_t)> deallocate;
        std::size_t max_block;
    };

    block_pool(source from, std::size_t cache_limit) : source_(std::move(from)), limit_(cache_limit) {}
    block_pool(const block_pool&) = delete;
    block_pool& operator=(const block_pool&) = delete;
    ~block_pool() { trim(); }

    /// Null when the source is exhausted.
    void* allocate(std::size_t bytes) {
        const std::size_t size = size_class(bytes);
        std::unique_lock lock(mutex_);
        void* block = nullptr;
        if (const auto found = shelves_.find(size); found != shelves_.end() && !found->second.blocks.empty()) {
            block = found->second.blocks.back();
            found->second.blocks.pop_back();
            cached_ -= size;
        } else {
            lock.unlock();
            block = source_.allocate(size);
            lock.lock();
        }
        if (block != nullptr)
            padding_ += size - bytes;
        return block;
    }

    void deallocate(void* block, std::size_t bytes) noexcept {
        const std::size_t size = size_class(bytes);
        const std::lock_guard lock(mutex_);
        padding_ -= size - bytes;
        if (size > limit_)
            return source_.deallocate(block, size);
        evict_down_to(limit_ - size);
        try {
            shelf& home = shelves_[size];
            home.blocks.push_back(block);
            home.last_used = ++clock_;
            cached_ += size;
        } catch (const std::bad_alloc&) {
            source_.deallocate(block, size);
        }
    }

    void trim() noexcept {
        const std::lock_guard lock(mutex_);
        evict_down_to(0);
    }

    /// What the pool holds beyond the bytes that were asked for.
    std::size_t spare() {
        const std::lock_guard lock(mutex_);
        return cached_ + padding_;
    }

private:
    struct shelf {
        std::vector<void*> blocks;
        std::uint64_t last_used = 0;
    };

    /// Eight classes to each doubling let nearby sizes share blocks, and waste at most an eighth.
    std::size_t size_class(std::size_t bytes) const {
        constexpr std::size_t coarsest_step = 32 * mib;
        const std::size_t step = std::clamp(floor_power_of_two(bytes) / 8, alignment, coarsest_step);
        return std::max(bytes, std::min(round_up(bytes, step), source_.max_block));
    }

    void evict_down_to(std::size_t bytes) noexcept {
        while (cached_ > bytes) {
            const auto oldest = std::min_element(shelves_.begin(), shelves_.end(), [](const auto& a, const auto& b) {
                return a.second.last_used < b.second.last_used;
            });
            std::vector<void*>& blocks = oldest->second.blocks;
            for (; cached_ > bytes && !blocks.empty(); blocks.pop_back()) {
                source_.deallocate(blocks.back(), oldest->first);
                cached_ -= oldest->first;
            }
            if (blocks.empty())
                shelves_.erase(oldest);
        }
    }

    source source_;
    std::size_t limit_;
    std::mutex mutex_;
    std::map<std::size_t, shelf> shelves_;
    std::size_t cached_ = 0;
    std::size_t padding_ = 0;
    std::uint64_t clock_ = 0;
};

} // namespace ferry::detail

#endif
