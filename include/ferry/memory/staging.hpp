#ifndef FERRY_MEMORY_STAGING_HPP
#define FERRY_MEMORY_STAGING_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/numeric.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#ifndef FERRY_TUNE
#define FERRY_TUNE constexpr
#endif

namespace ferry::detail {

enum class direction { up, down };

/// One device's pinned buffers and the side queues that move them. Pinning is dear, so both are made on first need and
/// kept.
class staging {
public:
    /// Large enough that the cost of a command is a few percent of its time on the wire.
    static inline FERRY_TUNE std::size_t slot_bytes = 2 * mib;
    static constexpr std::size_t limit = 128 * mib;
    /// A second queue keeps the wire busy in the gap between two commands of the first.
    static inline FERRY_TUNE std::size_t lanes_each_way = 2;

    explicit staging(contract::device& device) : device_(device) { idle_.reserve(limit / (2 * slot_bytes)); }
    staging(const staging&) = delete;
    staging& operator=(const staging&) = delete;
    ~staging() { trim(); }

    struct give_back {
        staging* owner;
        void operator()(std::byte* slots) const noexcept {
            const std::lock_guard lock(owner->mutex_);
            owner->idle_.push_back(slots);
        }
    };

    /// Two slots in a row.
    using lease = std::unique_ptr<std::byte, give_back>;

    /// Null, and never a wait, when the limit is reached or nothing more can be pinned.
    lease borrow() {
        const std::lock_guard lock(mutex_);
        std::byte* slots = nullptr;
        if (!idle_.empty()) {
            slots = idle_.back();
            idle_.pop_back();
        } else if (made_ + 2 * slot_bytes <= limit) {
            slots = static_cast<std::byte*>(device_.allocate_pinned(2 * slot_bytes));
            made_ += slots != nullptr ? 2 * slot_bytes : 0;
        }
        return {slots, {this}};
    }

    contract::queue& lane(direction way, std::size_t worker = 0) {
        const std::lock_guard lock(mutex_);
        auto& queue = lanes_[static_cast<std::size_t>(way)][worker % lanes_each_way];
        if (!queue)
            queue = device_.open_queue();
        return *queue;
    }

    void trim() noexcept {
        const std::lock_guard lock(mutex_);
        for (; !idle_.empty(); idle_.pop_back()) {
            device_.deallocate_pinned(idle_.back(), 2 * slot_bytes);
            made_ -= 2 * slot_bytes;
        }
    }

private:
    contract::device& device_;
    std::mutex mutex_;
    std::vector<std::byte*> idle_;
    std::size_t made_ = 0;
    std::array<std::array<std::shared_ptr<contract::queue>, 16>, 2> lanes_;
};

} // namespace ferry::detail

#endif
