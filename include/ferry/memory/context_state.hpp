#ifndef FERRY_MEMORY_CONTEXT_STATE_HPP
#define FERRY_MEMORY_CONTEXT_STATE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/core/settings.hpp>
#include <ferry/host/domain.hpp>
#include <ferry/memory/block_pool.hpp>
#include <ferry/memory/device_state.hpp>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <utility>

namespace ferry {

/// One context's counters since it was made.
struct statistics {
    std::size_t bytes_uploaded = 0;   ///< From host memory to this device.
    std::size_t bytes_downloaded = 0; ///< From this device to host memory.
    std::size_t kernels_launched = 0;
    std::size_t kernels_built = 0;  ///< Compiled, and not found in a cache.
    std::size_t host_fallbacks = 0; ///< Operations that the device could not run.
    std::size_t bytes_in_use = 0;   ///< Held by vectors and scratch, from any resource.
    std::size_t bytes_reserved = 0; ///< That, and what the default pool holds besides.
};

namespace detail {

/// What a context handle points to: a queue, the pool that is ordered by it, and counters.
class context_state {
public:
    explicit context_state(std::shared_ptr<contract::queue> queue)
        : shared_(device_state::of(queue->device())), queue_(std::move(queue)),
          properties_(queue_->device()->properties()),
          pool_(queue_blocks([this](std::size_t bytes) { return queue_->allocate(bytes, block_pool::alignment); }),
                properties_.memory / cache_share),
          mailboxes_(queue_blocks([this](std::size_t bytes) { return queue_->allocate_mailbox(bytes); }), 8 * mib) {}

    /// The same state for everyone who brings the same queue.
    static std::shared_ptr<context_state> of(const std::shared_ptr<contract::queue>& queue) {
        tracing(); // A bad setting is reported here, and not halfway through a transfer.
        const auto state = all().get(queue.get(), queue->permanent(), [&] {
            auto made = std::make_shared<context_state>(queue);
            static immortal<registry<std::size_t, int>> drivers; // Once for each, now that it is loaded.
            drivers->get(std::hash<std::string>()(made->properties_.domain), true, [] {
                drain_at_exit();
                return std::make_shared<int>();
            });
            return made;
        });
        return queue->permanent() ? unowned(*state) : state;
    }

    static context_state& host() {
        static context_state& state = *of(domain<host_storage>::open_device(0));
        return state;
    }

    /// Makes exit wait for all queued work before it destroys the statics that exist now, a driver's among them.
    static void drain_at_exit() {
        std::atexit([] {
            for (const auto& state : all().living()) {
                for (worker& background : state->shared_->workers)
                    background.drain();
                if (state->completed_ != state->issued_)
                    state->settle_quietly();
            }
            exiting = true;
        });
    }

    contract::queue& queue() const { return *queue_; }
    device_state& shared() const { return *shared_; }
    const contract::device_properties& properties() const { return properties_; }
    block_pool& mailboxes() { return mailboxes_; }
    const std::string& name() const { return properties_.name; }
    bool is_host() const { return properties_.kind == contract::device_kind::host; }
    bool runs_kernels() const { return !properties_.dialect.empty(); }

    /// Call after queueing work. The stamp tells `is_complete` which work is meant.
    std::uint64_t stamp() { return ++issued_; }
    bool is_complete(std::uint64_t stamp) const { return stamp <= completed_; }

    void finish() { complete_by(&contract::queue::finish); }

    /// Call before memory leaves this queue's order: for a side queue, another context or its owner.
    void settle() { complete_by(&contract::queue::settle); }

    /// For destructors. The error of a lost device comes back at the next call that can throw.
    void settle_quietly() noexcept {
        try {
            settle();
        } catch (const std::exception&) {
        }
    }

    void* allocate(std::size_t bytes, std::size_t alignment) {
        return with_retry("", bytes, [&]() -> void* {
            if (bypasses_pool(bytes))
                return queue_->allocate(bytes, alignment);
            return bytes <= std::min(properties_.memory, properties_.max_allocation) ? pool_.allocate(bytes) : nullptr;
        });
    }

    void deallocate(void* block, std::size_t bytes, std::size_t alignment) noexcept {
        if (bypasses_pool(bytes))
            queue_->deallocate(block, bytes, alignment);
        else
            pool_.deallocate(block, bytes);
    }

    /// Returns what `attempt()` does. On null it empties every cache, since contexts share memory, and tries again.
    template <class Attempt>
    void* with_retry(const char* kind, std::size_t bytes, const Attempt& attempt) {
        if (void* block = attempt())
            return block;
        for (const auto& state : all().living())
            state->trim();
        if (void* block = attempt())
            return block;
        fail<out_of_memory>("cannot allocate ", bytes, " bytes", kind, " on ", name(), ", which has ",
                            properties_.memory, " bytes; this context uses ", bytes_in_use.load());
    }

    void trim() {
        pool_.trim();
        mailboxes_.trim();
        shared_->trim();
        finish(); // Drivers release memory only when the work that used it is complete.
    }

    ferry::statistics statistics() {
        const std::size_t in_use = bytes_in_use;
        return {bytes_uploaded, bytes_downloaded, kernels_launched,      kernels_built,
                host_fallbacks, in_use,           in_use + pool_.spare()};
    }

    std::atomic<std::size_t> bytes_uploaded{0};
    std::atomic<std::size_t> bytes_downloaded{0};
    std::atomic<std::size_t> kernels_launched{0};
    std::atomic<std::size_t> kernels_built{0};
    std::atomic<std::size_t> host_fallbacks{0};
    std::atomic<std::size_t> bytes_in_use{0};

private:
    void complete_by(void (contract::queue::*wait)()) {
        const std::uint64_t issued = issued_;
        (*queue_.*wait)();
        completed_ = issued;
    }

    /// Blocks that go back to the queue.
    block_pool::source queue_blocks(std::function<void*(std::size_t)> make) {
        return {std::move(make),
                [this](void* block, std::size_t bytes) { queue_->deallocate(block, bytes, block_pool::alignment); },
                properties_.max_allocation};
    }

    static registry<const contract::queue*, context_state>& all() {
        static immortal<registry<const contract::queue*, context_state>> states;
        return *states;
    }

    /// `operator new` already pools small host blocks, and does it per thread.
    bool bypasses_pool(std::size_t bytes) const { return is_host() && bytes < 64 * kib; }

    std::shared_ptr<device_state> shared_;
    std::shared_ptr<contract::queue> queue_;
    const contract::device_properties& properties_;
    block_pool pool_;
    block_pool mailboxes_;
    std::atomic<std::uint64_t> issued_{0};
    std::atomic<std::uint64_t> completed_{0};
};

/// A byte of some context's memory.
struct place {
    context_state* context = nullptr;
    contract::address at;

    friend place operator+(place start, std::size_t bytes) { return {start.context, start.at + bytes}; }
    bool on_host() const { return context->is_host(); }
    std::byte* pointer() const { return at.pointer(); }
};

inline place host_place(const void* pointer) { return {&context_state::host(), {const_cast<void*>(pointer), 0}}; }

} // namespace detail
} // namespace ferry

#endif
