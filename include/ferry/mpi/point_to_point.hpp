#ifndef FERRY_MPI_POINT_TO_POINT_HPP
#define FERRY_MPI_POINT_TO_POINT_HPP

// One message between two ranks:
//
//   sender    an envelope, under the user's tag: its terms and, if they are few, the elements
//   receiver  its own terms
//   sender    if they agree and the message is long: the chunks, and then its terms again, in case its device failed
//
// Only envelopes are matched by the user's source and tag. The rest goes over a second communicator, under tags that
// the sender chose, so wildcards and other threads never take a part of someone else's message.

#include <ferry/mpi/api.hpp>
#include <ferry/mpi/flow.hpp>
#include <ferry/mpi/terms.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <optional>

namespace ferry::detail::mpi {

struct channel {
    explicit channel(MPI_Comm parent)
        : envelopes(parent, "mpi::communicator", MPI_Comm_dup), bodies(parent, "mpi::communicator", MPI_Comm_dup) {}

    /// A tag for an answer; the next one is for the chunks. Every MPI has the tags below 2^15.
    int next_ticket() { return static_cast<int>(tickets.fetch_add(2, std::memory_order_relaxed) % (1U << 15)); }

    owned_comm envelopes;
    owned_comm bodies;
    std::atomic<unsigned> tickets{0};
};

struct envelope {
    terms senders;
    int ticket;
    std::byte elements[short_message];
};

/// An envelope in memory that a device reaches with no copy of its driver's, where there is such memory.
class envelope_holder {
public:
    envelope_holder() = default;
    envelope_holder(const envelope_holder&) = delete;
    envelope_holder& operator=(const envelope_holder&) = delete;
    ~envelope_holder() {
        if (pool_ != nullptr)
            pool_->deallocate(held_, sizeof(envelope));
    }

    void pin_for(context_state& device) {
        block_pool& pool = device.shared().pinned;
        if (void* block = device.properties().shares_host_memory ? nullptr : pool.allocate(sizeof(envelope))) {
            held_ = ::new (block) envelope;
            pool_ = &pool;
        }
    }

    envelope* get() const { return held_; }
    envelope* operator->() const { return held_; }

private:
    envelope plain_;
    envelope* held_ = &plain_;
    block_pool* pool_ = nullptr;
};

/// One end of a message. It never waits for the other rank: whoever drives it waits for `awaited()` and then calls
/// `advance`, so that the two halves of a sendrecv do not hold each other up.
class party {
public:
    /// The way down is the sender's. A bad rank or tag throws, with nothing sent or received.
    party(channel& on, direction way, const message& own, int other, int tag, const char* operation)
        : on_(on), way_(way), elements_(own.elements), other_(other), tag_(tag), ours_(own.described()),
          result_(operation, on.envelopes.rank(), own.elements) {
        const int ranks = on.envelopes.size();
        if ((other < 0 || other >= ranks) && other != MPI_PROC_NULL && (sends() || other != MPI_ANY_SOURCE))
            fail<error>(operation, ": there is no rank ", other, " among the communicator's ", ranks);
        if ((tag < 0 || tag > largest_tag()) && (sends() || tag != MPI_ANY_TAG))
            fail<error>(operation, ": the tag ", tag, " is not between 0 and ", largest_tag());
        if (other == MPI_PROC_NULL)
            tag_ = MPI_ANY_TAG;
    }

    /// With `snapshot`, a sender has read all its elements when this returns.
    void start(bool snapshot) {
        if (other_ == MPI_PROC_NULL)
            return;
        result_.attempt([&] {
            if (!is_short())
                return static_cast<void>(flow_.emplace(elements_, way_, result_, snapshot));
            envelope_.pin_for(elements_.context());
            if (sends())
                copy(enclosed(), elements_, result_.operation());
        });
        ours_.failed = result_.failed();
        ours_.staged = flow_ && flow_->is_staged();
        if (!sends())
            return checked(MPI_Irecv(envelope_.get(), sizeof(envelope), MPI_BYTE, other_, tag_, on_.envelopes.native(),
                                     awaited()));
        envelope_->senders = ours_;
        envelope_->ticket = on_.next_ticket();
        const std::size_t bytes = offsetof(envelope, elements) + (is_short() ? elements_.packed_size() : 0);
        checked(
            MPI_Irecv(&theirs_, sizeof theirs_, MPI_BYTE, other_, envelope_->ticket, on_.bodies.native(), awaited()));
        checked(MPI_Isend(envelope_.get(), static_cast<int>(bytes), MPI_BYTE, other_, tag_, on_.envelopes.native(),
                          &posting_.native));
    }

    /// A null request once there is nothing more to wait for.
    MPI_Request* awaited() { return &flight_[done_ % flight_.size()].native; }

    void advance(const MPI_Status& completed) {
        if (parts_ == 0)
            negotiate(completed);
        else if (++done_ < parts_)
            flow_->release(done_ - 1);
        for (; posted_ < std::min(parts_, done_ + flight_.size()); ++posted_)
            post(posted_);
    }

    /// Call when nothing is awaited.
    void finish() noexcept {
        if (other_ == MPI_PROC_NULL)
            return;
        result_.compare(ours_, theirs_, other_);
        if (parts_ != 0)
            flow_->finish();
        else if (!sends())
            result_.attempt([&] { copy(elements_, enclosed(), result_.operation()); });
    }

    const outcome& result() const { return result_; }
    int other() const { return other_; }
    int tag() const { return tag_; }

private:
    static int largest_tag() {
        static const int largest = [] {
            int* value = nullptr;
            int found = 0;
            MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&value), &found);
            return found != 0 ? *value : INT16_MAX;
        }();
        return largest;
    }

    bool sends() const { return way_ == direction::down; }
    bool is_short() const { return elements_.packed_size() <= short_message; }
    region enclosed() { return {nullptr, envelope_->elements, 0, elements_.width, elements_.count, elements_.width}; }
    void checked(int code) const { check(code, result_.operation()); }

    /// Neither call can be kept waiting, because the other rank has posted its side.
    void negotiate(const MPI_Status& completed) {
        if (sends()) {
            checked(MPI_Wait(&posting_.native, MPI_STATUS_IGNORE));
        } else {
            other_ = completed.MPI_SOURCE;
            tag_ = completed.MPI_TAG;
            theirs_ = envelope_->senders;
            checked(MPI_Send(&ours_, sizeof ours_, MPI_BYTE, other_, envelope_->ticket, on_.bodies.native()));
        }
        if (!flow_ || !ours_.agrees_with(theirs_))
            return;
        if (ours_.staged == 0 && theirs_.staged == 0)
            flow_->use_longest_chunks();
        parts_ = flow_->chunks() + 1;
    }

    void post(std::size_t part) {
        const bool last = part + 1 == parts_;
        ours_.failed = result_.failed();
        void* data = last ? static_cast<void*>(sends() ? &ours_ : &theirs_) : flow_->acquire(part);
        const auto bytes = static_cast<int>(last ? sizeof(terms) : flow_->size_of(part));
        MPI_Request* slot = &flight_[part % flight_.size()].native;
        const int tag = envelope_->ticket + 1;
        checked(sends() ? MPI_Isend(data, bytes, MPI_BYTE, other_, tag, on_.bodies.native(), slot)
                        : MPI_Irecv(data, bytes, MPI_BYTE, other_, tag, on_.bodies.native(), slot));
    }

    channel& on_;
    direction way_;
    region elements_;
    int other_;
    int tag_;
    terms ours_;
    terms theirs_;
    outcome result_;
    std::optional<flow> flow_;
    envelope_holder envelope_;
    std::size_t parts_ = 0; ///< That follow the answer.
    std::size_t posted_ = 0;
    std::size_t done_ = 0;
    request posting_;
    std::array<request, staging::slots / 2> flight_; ///< MPI has half of a ring, and the device the other.
};

/// Runs both halves to their ends, and then throws the first of their errors.
inline void exchange(party& sender, party& receiver, bool overlapping) {
    sender.start(overlapping);
    receiver.start(false);
    for (;;) {
        MPI_Request awaited[] = {*sender.awaited(), *receiver.awaited()};
        int first = MPI_UNDEFINED;
        MPI_Status completed;
        const int code = MPI_Waitany(2, awaited, &first, &completed);
        *sender.awaited() = awaited[0];
        *receiver.awaited() = awaited[1];
        check(code, sender.result().operation());
        if (first == MPI_UNDEFINED)
            break;
        (first == 0 ? sender : receiver).advance(completed);
    }
    sender.finish();
    receiver.finish();
    receiver.result().rethrow();
    sender.result().rethrow();
}

} // namespace ferry::detail::mpi

#endif
