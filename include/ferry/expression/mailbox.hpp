#ifndef FERRY_EXPRESSION_MAILBOX_HPP
#define FERRY_EXPRESSION_MAILBOX_HPP

#include <ferry/core/small_vector.hpp>
#include <ferry/memory/allocation.hpp>
#include <ferry/memory/fill.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

namespace ferry::detail {

/// Brings a kernel's small results to the host: a fault flag, and after it whatever the kernel writes. Where kernels
/// can write host memory they do, which saves a transfer.
class mailbox {
public:
    static constexpr std::size_t flag_bytes = 64;

    /// 0 bytes make a mailbox for a kernel with nothing to say.
    mailbox(const any_allocator& source, std::size_t bytes, bool flagged, const char* operation)
        : context_(state_of(source)), bytes_(bytes != 0 || flagged ? flag_bytes + bytes : 0), flagged_(flagged),
          near_(nullptr,
                {context_.properties().kernels_reach_pinned ? &context_.shared().pinned : &context_.mailboxes(),
                 bytes_}) {
        if (bytes_ == 0)
            return;
        near_.reset(near_.get_deleter().pool->allocate(rounded(bytes_)));
        if (!near_)
            far_.emplace(source.get_context(), bytes_, operation);
        if (!direct())
            copy_.emplace(host_allocator(), bytes_, operation, flag_bytes);
        if (flagged)
            fill_memory(direct() ? host_place(host()) : place{&context_, {handle(), 0}}, sizeof(std::uint32_t), "", 1);
    }

    /// The kernel's `results` argument.
    void* handle() const { return far_ ? far_->handle() : near_.get(); }

    /// Announces, before the launch, results that the kernel writes in whole 32-bit words. If all are announced,
    /// `collect` watches them arrive, which is several microseconds sooner than the driver reports the kernel's end.
    void expect(extent bytes) {
        if (!direct() || flagged_)
            return;
        const extent words{bytes.begin / sizeof unwritten, bytes.end / sizeof unwritten};
        std::fill_n(reinterpret_cast<std::uint32_t*>(results()) + words.begin, words.size(), unwritten);
        expected_.push_back(words);
    }

    /// Waits for the kernel if it has anything to say, and returns whether it raised the flag.
    bool collect() {
        if (bytes_ == 0)
            return false;
        if (far_)
            context_.queue().read(host(), far_->start().at, bytes_);
        else if (!direct())
            context_.queue().read_mail(host(), near_.get(), bytes_);
        else if (expected_.empty() || !see_results_arrive())
            context_.finish();
        return flagged_ && *reinterpret_cast<const std::uint32_t*>(host()) != 0;
    }

    std::byte* results() const { return host() + flag_bytes; }

private:
    struct unpin {
        block_pool* pool;
        std::size_t bytes;
        void operator()(void* block) const noexcept { pool->deallocate(block, rounded(bytes)); }
    };

    static constexpr std::uint32_t unwritten = 0xFFF7A5C3;

    /// Gives up on a long kernel, a failed one, and a result that happens to look unwritten.
    bool see_results_arrive() const {
        const auto give_up = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
        const auto* const words = reinterpret_cast<const volatile std::uint32_t*>(results());
        for (const extent& range : expected_)
            for (std::size_t i = range.begin; i < range.end; ++i)
                while (words[i] == unwritten)
                    if (std::chrono::steady_clock::now() > give_up)
                        return false;
        std::atomic_thread_fence(std::memory_order_acquire);
        return true;
    }

    /// Pinning is slow, so mailboxes come in few sizes.
    static std::size_t rounded(std::size_t bytes) { return round_up(bytes, 128 * kib); }

    bool direct() const { return near_ && context_.properties().kernels_reach_pinned; }
    std::byte* host() const { return static_cast<std::byte*>(copy_ ? copy_->handle() : near_.get()); }

    context_state& context_;
    std::size_t bytes_;
    bool flagged_;
    std::unique_ptr<void, unpin> near_; ///< Host memory that the kernel writes,
    std::optional<allocation> far_;     ///< or else device memory.
    std::optional<allocation> copy_;    ///< Where either is read to, unless it is `direct`.
    small_vector<extent, 4> expected_;
};

} // namespace ferry::detail

#endif
