#ifndef FERRY_MEMORY_BUFFER_HPP
#define FERRY_MEMORY_BUFFER_HPP

#include <ferry/memory/loan_book.hpp>
#include <ferry/memory/mirror.hpp>

#include <atomic>
#include <mutex>
#include <utility>

namespace ferry::detail {

/// A vector's untyped memory, which it can lend. A host loan and a device loan at once can be honoured only if both are
/// read-only. A buffer stays at one address for the life of its vector, through moves, growth and migration, and
/// outlives the vector while it is lent.
class buffer : public mirror {
public:
    using mirror::mirror;

    /// The size up to which the buffer may grow with no further check: its capacity, or 0 while it is lent.
    std::size_t room() const { return room_; }

    /// Takes another buffer's memory and contents, and gives it these. Neither may be lent.
    void swap_contents(buffer& other) noexcept {
        swap(other);
        std::swap(room_, other.room_);
    }

    using loan_ticket = loan_book::ticket;

    std::pair<loan_ticket, place> lend(const loan_terms& terms, const char* cause) {
        const std::lock_guard lock(mutex_);
        return lend_locked(terms, cause);
    }

    /// Ends a scoped loan, and destroys the buffer if its vector has gone.
    void take_back(loan_ticket ticket) noexcept {
        std::unique_lock lock(mutex_);
        try {
            end_loan(ticket);
        } catch (const std::exception& failure) {
            report(failure.what());
        }
        const bool abandoned = orphaned_ && !loans_.any_scoped();
        lock.unlock();
        if (abandoned)
            delete this;
    }

    bool has_open_loan(bool writable) const {
        return open_loan_.load(std::memory_order_acquire) >= (writable ? block_table::dirty : block_table::clean);
    }

    /// The whole buffer as host memory, until `recall`.
    std::byte* lend_open_ended(bool writable, const char* cause) {
        if (!likely(has_open_loan(writable)))
            start_open_loan(writable, cause);
        return host_;
    }

    bool is_lent_to_host() {
        const std::lock_guard lock(mutex_);
        return loans_.any_to(side::host);
    }

    /// Ends the open-ended loan.
    void recall() {
        if (open_loan_.load(std::memory_order_acquire) == block_table::absent)
            return;
        const std::lock_guard lock(mutex_);
        for (auto loan = loans_.begin(); loan != loans_.end();)
            if (const auto current = loan++; current->open_ended)
                end_loan(current);
        open_loan_ = block_table::absent;
    }

    /// Call before a change of size or place. Throws under a view, and ends the open-ended loan.
    void prepare_to_move(const char* operation) {
        if (!shared_ && loans_.empty())
            return;
        if (const std::lock_guard lock(mutex_); loans_.any_scoped())
            fail<error>(operation, ": a ", loans_.any_view() ? "host_view or device_view" : "DLPack tensor",
                        " of this vector (", size(), " bytes on ", context().name(), ") is still alive");
        recall();
    }

    /// The deleter of a vector's buffer. Memory that a view still points into outlives the vector.
    struct abandon {
        void operator()(buffer* owned) const noexcept {
            if ((!owned->shared_ && owned->loans_.empty()) || !owned->orphan())
                delete owned;
        }
    };

private:
    /// Leaves the buffer to its last scoped loan, if it has one.
    bool orphan() noexcept {
        const std::lock_guard lock(mutex_);
        if (loans_.any_view())
            report("ferry: a vector was destroyed or replaced while a host_view or device_view of it was alive; its "
                   "memory is kept until the view ends");
        orphaned_ = loans_.any_scoped();
        return orphaned_;
    }

    std::pair<loan_ticket, place> lend_locked(const loan_terms& terms, const char* cause) {
        if (const loan_ticket other = loans_.conflict_with(terms); other != loans_.end() && !on_host())
            fail<error>(cause, ": this vector (", size(), " bytes on ", context().name(), ") is on loan to the ",
                        other->where == side::host ? "host" : "device", ", and one of the two loans may write; ",
                        other->open_ended ? "call to_device first" : "end the other view first");
        if (copy_ && !on_host() && !memory_.owns() && !loans_.any_to(side::host))
            copy_->table.drop({0, size()}); // The owner may have written since the last loan.
        const place start = terms.where == side::host && !on_host() ? open_host(terms.bytes, use::read, cause)
                                                                    : open_device(terms.bytes, use::read, cause);
        const auto ticket = loans_.add(terms);
        lent_to_device_ = loans_.any_to(side::device);
        shared_ |= terms.shared;
        room_ = 0;
        publish();
        return {ticket, start};
    }

    void end_loan(loan_ticket ticket) {
        const loan_terms loan = loans_.remove(ticket);
        lent_to_device_ = loans_.any_to(side::device);
        if (loans_.empty())
            room_ = memory_.size();
        if (on_host())
            return;
        if (loan.where == side::device)
            close_device(loan.bytes, loan.writable ? use::update : use::read, true, "device_view");
        else if (loan.writable)
            absorb(loan.bytes, "host_view");
        publish();
    }

    [[gnu::cold, gnu::noinline]] void start_open_loan(bool writable, const char* cause) {
        const std::lock_guard lock(mutex_);
        const block_table::state wanted = writable ? block_table::dirty : block_table::clean;
        if (open_loan_ >= wanted)
            return;
        if (!on_host())
            trace("loan of ", size(), " bytes on ", context().name(), " to the host for ", cause);
        lend_locked({{0, size()}, side::host, writable, true}, cause);
        open_loan_.store(wanted, std::memory_order_release);
    }

    std::size_t room_ = memory_.size();
    std::atomic<block_table::state> open_loan_{block_table::absent}; ///< Clean when read-only, dirty when writable.
    bool orphaned_ = false;
    bool shared_ = false; ///< It has made a shared loan, so only the lock makes `loans_` safe to read.
};

} // namespace ferry::detail

#endif
