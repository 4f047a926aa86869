#ifndef FERRY_MEMORY_TRANSFER_CHAIN_HPP
#define FERRY_MEMORY_TRANSFER_CHAIN_HPP

#include <ferry/memory/transfer.hpp>

#include <cstdint>
#include <future>
#include <memory>
#include <utility>

namespace ferry::detail {

/// Orders one buffer's background transfers after each other and after its queued work, but not after later work on
/// other buffers. Markers cost time, so a buffer makes none before its first such transfer.
class transfer_chain {
public:
    /// A block from a pool may still be in use by its last owner's work.
    explicit transfer_chain(context_state& context) : last_use_(context.is_host() ? 0 : context.stamp()) {}

    /// Returns when the transfers have ended. Their errors belong to their events.
    void await() const {
        if (active_ && active_->latest.valid())
            active_->latest.wait();
    }

    /// Call after queueing work on the buffer.
    void note_queued(context_state& context) noexcept {
        last_use_ = context.stamp();
        if (!active_)
            return;
        try {
            active_->last_use = context.queue().mark();
        } catch (const std::exception&) {
            active_->last_use.reset(); // The next transfer then makes its own.
        }
    }

    /// Call when all work that was queued on the buffer is known to be complete.
    void note_complete() noexcept {
        last_use_ = 0;
        if (active_)
            active_->last_use.reset();
    }

    /// `unseen_work` says that the user may have queued work on the buffer.
    std::shared_future<void> start(context_state& context, transfer job, direction way, bool unseen_work) {
        if (!active_)
            active_ = std::make_unique<state>();
        if (unseen_work || (!active_->last_use && !context.is_complete(last_use_)))
            active_->last_use = context.queue().mark();
        active_->latest = context.shared().workers[static_cast<std::size_t>(way)].submit(
            [job, earlier = active_->latest, last_use = active_->last_use]() mutable {
                // The future keeps this closure alive, and must not keep a chain of earlier ones with it.
                if (const auto before = std::move(earlier); before.valid())
                    before.wait();
                if (const auto marker = std::move(last_use))
                    marker->wait();
                job.run_aside();
            });
        return active_->latest;
    }

private:
    struct state {
        std::shared_future<void> latest;
        std::shared_ptr<contract::marker> last_use;
    };

    std::uint64_t last_use_;
    std::unique_ptr<state> active_;
};

} // namespace ferry::detail

#endif
