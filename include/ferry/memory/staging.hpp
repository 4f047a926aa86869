#ifndef FERRY_MEMORY_STAGING_HPP
#define FERRY_MEMORY_STAGING_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/numeric.hpp>
#include <ferry/memory/worker.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

namespace ferry::detail {

enum class direction { up, down };

/// One device's pinned buffers, and the side queues and threads that serve them. All are dear, so they are made on
/// first need and kept.
class staging {
public:
    /// Large enough that the gap between two commands is a few percent of their time on the wire.
    static constexpr std::size_t slot_bytes = 4 * mib;
    /// Pinning takes five times as long as copying, so short transfers use rings of these.
    static constexpr std::size_t small_slot_bytes = 1 * mib;
    /// Half of a ring is on the wire while the other half is being copied.
    static constexpr std::size_t slots = 8;
    static constexpr std::size_t limit = 128 * mib;
    /// One core copies at a sixth of PCIe 5's rate. An upload needs the most: only when the team runs well ahead of
    /// the wire have the slots left the cores' own caches by the time that the device reads them.
    static constexpr std::size_t threads_up = 12;
    static constexpr std::size_t threads_down = 8;

    explicit staging(contract::device& device) : device_(device) { idle_.reserve(limit / (slots * small_slot_bytes)); }
    staging(const staging&) = delete;
    staging& operator=(const staging&) = delete;
    ~staging() { trim(); }

    struct give_back {
        staging* owner;
        std::size_t bytes;
        void operator()(std::byte* ring) const noexcept {
            const std::lock_guard lock(owner->mutex_);
            owner->idle_.push_back({ring, bytes});
        }
    };
    /// One ring of slots.
    using lease = std::unique_ptr<std::byte, give_back>;

    /// A ring whose slots hold `chunk_bytes`. Null, and never a wait, when the limit is reached or nothing more can be
    /// pinned.
    lease borrow(std::size_t chunk_bytes) {
        const std::size_t bytes = slots * (chunk_bytes <= small_slot_bytes ? small_slot_bytes : slot_bytes);
        const std::lock_guard lock(mutex_);
        const auto found =
            std::find_if(idle_.rbegin(), idle_.rend(), [&](const ring& each) { return each.bytes >= bytes; });
        if (found != idle_.rend()) {
            const ring taken = *found;
            idle_.erase(std::prev(found.base()));
            return {taken.start, {this, taken.bytes}};
        }
        release_idle(); // They are too small.
        auto* const made = made_ + bytes <= limit ? static_cast<std::byte*>(device_.allocate_pinned(bytes)) : nullptr;
        made_ += made != nullptr ? bytes : 0;
        return {made, {this, bytes}};
    }

    /// One queue fills the wire in its direction; more only contend for the driver.
    contract::queue& lane(direction way) {
        const std::lock_guard lock(mutex_);
        auto& queue = lanes_[static_cast<std::size_t>(way)];
        if (!queue)
            queue = device_.open_queue();
        return *queue;
    }

    /// Threads that copy for asynchronous transfers. A second OpenMP team would make the runtime count the machine as
    /// overloaded and put idle threads to sleep at once, which slows every later parallel region of the program.
    struct crew {
        std::array<worker, threads_up - 1> threads;
        std::atomic<bool> idle{true};
    };
    crew& helpers(direction way) { return helpers_[static_cast<std::size_t>(way)]; }

    void trim() noexcept {
        const std::lock_guard lock(mutex_);
        release_idle();
    }

private:
    struct ring {
        std::byte* start;
        std::size_t bytes;
    };

    void release_idle() noexcept {
        for (; !idle_.empty(); idle_.pop_back()) {
            device_.deallocate_pinned(idle_.back().start, idle_.back().bytes);
            made_ -= idle_.back().bytes;
        }
    }

    contract::device& device_;
    std::mutex mutex_;
    std::vector<ring> idle_;
    std::size_t made_ = 0;
    std::array<std::shared_ptr<contract::queue>, 2> lanes_;
    std::array<crew, 2> helpers_;
};

} // namespace ferry::detail

#endif
