#ifndef FERRY_EXPRESSION_MAILBOX_HPP
#define FERRY_EXPRESSION_MAILBOX_HPP

#include <ferry/memory/allocation.hpp>
#include <ferry/memory/fill.hpp>

#include <cstdint>
#include <cstring>
#include <memory>

namespace ferry::detail {

/// Brings a kernel's small results to the host: a fault flag, and after it whatever the kernel writes. Where kernels
/// can write pinned host memory they do, which saves an allocation and a copy.
class mailbox {
public:
    static constexpr std::size_t flag_bytes = 64;

    /// 0 bytes make a mailbox for a kernel with nothing to say.
    mailbox(const any_allocator& source, std::size_t bytes, bool flagged, const char* operation)
        : context_(state_of(source)), bytes_(bytes != 0 || flagged ? flag_bytes + bytes : 0), flagged_(flagged),
          pinned_(pin(), {&context_.shared().pinned, bytes_}),
          pageable_(host_allocator(), pinned_ ? 0 : bytes_, operation, flag_bytes),
          device_(source, direct() ? 0 : bytes_, operation) {
        if (flagged)
            fill_memory(direct() ? host_place(host()) : device_.start(), sizeof(std::uint32_t), "", 1);
    }

    /// The kernel's `results` argument.
    void* handle() const { return direct() ? host() : device_.handle(); }

    /// Waits for the kernel if it has anything to say, and returns whether it raised the flag.
    bool collect() {
        if (bytes_ == 0)
            return false;
        if (direct())
            context_.finish();
        else
            context_.queue().read(host(), device_.start().at, bytes_);
        return flagged_ && *reinterpret_cast<const std::uint32_t*>(host()) != 0;
    }

    std::byte* results() const { return host() + flag_bytes; }

private:
    struct unpin {
        block_pool* pool;
        std::size_t bytes;
        void operator()(void* block) const noexcept { pool->deallocate(block, rounded(bytes)); }
    };

    /// Pinning is slow, so mailboxes come in few sizes.
    static std::size_t rounded(std::size_t bytes) { return round_up(bytes, 128 * kib); }

    void* pin() const {
        const bool wanted = bytes_ != 0 && !context_.properties().shares_host_memory;
        return wanted ? context_.shared().pinned.allocate(rounded(bytes_)) : nullptr;
    }

    bool direct() const { return pinned_ && context_.properties().kernels_reach_pinned; }
    std::byte* host() const { return static_cast<std::byte*>(pinned_ ? pinned_.get() : pageable_.handle()); }

    context_state& context_;
    std::size_t bytes_;
    bool flagged_;
    std::unique_ptr<void, unpin> pinned_;
    allocation pageable_;
    allocation device_;
};

} // namespace ferry::detail

#endif
