#ifndef FERRY_MEMORY_STAGING_HPP
#define FERRY_MEMORY_STAGING_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/numeric.hpp>
#include <ferry/memory/worker.hpp>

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
    /// Half of a ring is on the wire while the other half is being copied.
    static constexpr std::size_t slots = 8;
    static constexpr std::size_t limit = 128 * mib;
    /// One core copies at a sixth of PCIe 5's rate. An upload needs the most: only when the team runs well ahead of
    /// the wire have the slots left the cores' own caches by the time that the device reads them.
    static constexpr std::size_t threads_up = 12;
    static constexpr std::size_t threads_down = 8;

    explicit staging(contract::device& device) : device_(device) { idle_.reserve(limit / ring_bytes); }
    staging(const staging&) = delete;
    staging& operator=(const staging&) = delete;
    ~staging() { trim(); }

    struct give_back {
        staging* owner;
        void operator()(std::byte* ring) const noexcept {
            const std::lock_guard lock(owner->mutex_);
            owner->idle_.push_back(ring);
        }
    };

    /// One ring of slots.
    using lease = std::unique_ptr<std::byte, give_back>;

    /// Null, and never a wait, when the limit is reached or nothing more can be pinned.
    lease borrow() {
        const std::lock_guard lock(mutex_);
        std::byte* ring = nullptr;
        if (!idle_.empty()) {
            ring = idle_.back();
            idle_.pop_back();
        } else if (made_ + ring_bytes <= limit) {
            ring = static_cast<std::byte*>(device_.allocate_pinned(ring_bytes));
            made_ += ring != nullptr ? ring_bytes : 0;
        }
        return {ring, {this}};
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
        for (; !idle_.empty(); idle_.pop_back()) {
            device_.deallocate_pinned(idle_.back(), ring_bytes);
            made_ -= ring_bytes;
        }
    }

private:
    static constexpr std::size_t ring_bytes = slots * slot_bytes;

    contract::device& device_;
    std::mutex mutex_;
    std::vector<std::byte*> idle_;
    std::size_t made_ = 0;
    std::array<std::shared_ptr<contract::queue>, 2> lanes_;
    std::array<crew, 2> helpers_;
};

} // namespace ferry::detail

#endif
