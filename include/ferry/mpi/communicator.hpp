#ifndef FERRY_MPI_COMMUNICATOR_HPP
#define FERRY_MPI_COMMUNICATOR_HPP

#include <ferry/container/span.hpp>
#include <ferry/mpi/collective.hpp>
#include <ferry/mpi/point_to_point.hpp>

#include <memory>
#include <type_traits>

namespace ferry::mpi {

/// Where a message came from, and under which tag.
struct status {
    int source;
    int tag;
};

/// Moves vectors and spans between the ranks of an `MPI_Comm`. Its messages never meet the program's own. A copy is
/// another handle to the same communicator.
///
/// Every call blocks, is ordered after the work queued on its ranges, and never changes a size. If the ranks' sizes or
/// element types differ, or one of them fails, all that take part throw, and the communicator stays usable.
class communicator {
    template <class... Ranges>
    using if_ranges = std::enable_if_t<(detail::is_device_range<Ranges> && ...)>;

public:
    /// Collective.
    explicit communicator(MPI_Comm parent = MPI_COMM_WORLD)
        : channel_(std::make_shared<detail::mpi::channel>(parent)) {}

    // There is no empty communicator, so a move is a copy.
    communicator(const communicator&) = default;
    communicator& operator=(const communicator&) = default;

    int rank() const { return channel_->envelopes.rank(); }
    int size() const { return channel_->envelopes.size(); }

    /// Returns only when the receive has begun, as `MPI_Ssend` does.
    template <class Range, class = if_ranges<Range>>
    void send(const Range& elements, int destination, int tag = 0) const {
        exchange(source_of(elements), destination, tag, source_of(elements), MPI_PROC_NULL, 0, "send");
    }

    template <class Range, class = if_ranges<Range>>
    status receive(Range&& elements, int source, int tag = MPI_ANY_TAG) const {
        return exchange(target_of(elements), MPI_PROC_NULL, 0, target_of(elements), source, tag, "receive");
    }

    /// The ranges may overlap: what is sent is what was there before. Each half succeeds or fails by itself.
    template <class Sent, class Received, class = if_ranges<Sent, Received>>
    status sendrecv(const Sent& sent, int destination, Received&& received, int source, int send_tag = 0,
                    int receive_tag = MPI_ANY_TAG) const {
        return exchange(source_of(sent), destination, send_tag, target_of(received), source, receive_tag, "sendrecv");
    }

    template <class Range, class = if_ranges<Range>>
    void broadcast(Range&& elements, int root) const {
        detail::mpi::broadcast(channel_->envelopes, target_of(elements), root);
    }

    /// Element by element. The ranges may overlap, or be in different contexts.
    template <class Source, class Target, class = if_ranges<Source, Target>>
    void allreduce(const Source& source, Target&& target, MPI_Op op = MPI_SUM) const {
        using element = typename Source::value_type;
        static_assert(std::is_same_v<element, typename std::decay_t<Target>::value_type>,
                      "the source and the destination have different element types");
        detail::mpi::allreduce(channel_->envelopes, source_of(source), target_of(target).elements,
                               detail::mpi::datatype_of<element>(), op);
    }

    /// In place.
    template <class Range, class = if_ranges<Range>>
    void allreduce(Range&& elements, MPI_Op op = MPI_SUM) const {
        allreduce(elements, elements, op);
    }

private:
    using message = detail::mpi::message;

    template <class Range>
    static message source_of(const Range& range) {
        return {detail::region_of(range), &detail::kernel_type_of<typename Range::value_type>};
    }

    template <class Range>
    static message target_of(Range& range) {
        static_assert(!std::is_const_v<detail::element_t<Range>>, "the destination's elements are const");
        return source_of(range);
    }

    status exchange(const message& sent, int destination, int send_tag, const message& received, int source,
                    int receive_tag, const char* operation) const {
        using namespace detail::mpi;
        if (const bool to_self = destination == rank();
            to_self ? source != rank() && source != MPI_ANY_SOURCE : source == rank())
            if (int level = 0; MPI_Query_thread(&level) == MPI_SUCCESS && level != MPI_THREAD_MULTIPLE)
                detail::fail<error>(operation, ": rank ", rank(),
                                    " would wait for itself for ever; to reach itself, it "
                                    "must be both the destination and the source of one sendrecv");
        party sender(*channel_, detail::direction::down, sent, destination, send_tag, operation);
        party receiver(*channel_, detail::direction::up, received, source, receive_tag, operation);
        detail::mpi::exchange(sender, receiver, source != MPI_PROC_NULL && overlap(sent.elements, received.elements));
        return {receiver.other(), receiver.tag()};
    }

    std::shared_ptr<detail::mpi::channel> channel_;
};

} // namespace ferry::mpi

#endif
