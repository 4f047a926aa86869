#ifndef FERRY_MPI_FLOW_HPP
#define FERRY_MPI_FLOW_HPP

// Elements as a row of chunks in host memory, which is what MPI can move. Contiguous host memory is used where it is.
// A device's chunks pass through a ring of its staging: MPI takes the place of the pipeline's team, so it works on
// some slots while others are on the wire, and no other thread is needed.

#include <ferry/memory/copy.hpp>
#include <ferry/memory/pipeline.hpp>
#include <ferry/mpi/terms.hpp>

#include <optional>

namespace ferry::detail::mpi {

/// Up to this many bytes, one plain copy costs less than setting up a ring.
inline constexpr std::size_t short_message = 32 * kib;

class flow {
public:
    /// Below the one, commands cost more than overlap gains. Above the other, a ring no longer stays in the caches.
    static constexpr std::size_t min_chunk = 256 * kib;
    static constexpr std::size_t max_chunk = 2 * mib;

    /// Elements are read on the way down and overwritten on the way up. With `snapshot` they are all read at once.
    /// There must be some. Nothing is written before the first `acquire`, and only the constructor throws.
    flow(const region& elements, direction way, outcome& result, bool snapshot = false)
        : elements_(elements), way_(way), result_(result), bytes_(elements.packed_size()),
          chunk_(std::clamp(round_up(bytes_ / staging::slots, min_chunk), min_chunk, max_chunk)) {
        const buffer::residence host = elements.on_host_side();
        const bool there = reads() ? host.held : host.lent;
        const bool is_short = bytes_ <= short_message;
        if (snapshot || !elements.dense() || (is_short && !there))
            pack(there || is_short ? host_allocator() : elements.allocator());
        else if (there)
            side_ = side::host;
        if (!open()) {
            pack(host_allocator());
            open();
        }
        for (std::size_t chunk = 0; reads() && chunk < std::min(chunks(), staging::slots); ++chunk)
            end_->start(chunk, size_of(chunk));
    }

    bool is_staged() const { return !end_->on_host(); }

    /// For when no rank's flow is staged: there is nothing to overlap, so only MPI's counts limit a chunk.
    void use_longest_chunks() { chunk_ = 1024 * mib; }

    /// Every rank cuts a message alike.
    std::size_t chunks() const { return divide_up(bytes_, chunk_); }
    std::size_t size_of(std::size_t chunk) const { return std::min(chunk_, bytes_ - chunk * chunk_); }

    /// Waits until MPI may use a chunk's memory. Chunks go in order, and at most a ring of them is out at once.
    std::byte* acquire(std::size_t chunk) noexcept {
        result_.attempt([&] { end_->await(chunk); });
        return end_->at(chunk * chunk_);
    }

    void release(std::size_t chunk) noexcept {
        if (const std::size_t next = reads() ? chunk + staging::slots : chunk; next < chunks())
            result_.attempt([&] { end_->start(next, size_of(next)); });
    }

    /// Call after the last release.
    void finish() noexcept {
        for (std::size_t slot = 0; slot < staging::slots; ++slot)
            result_.attempt([&] { end_->await(slot); });
        if (is_staged())
            record();
        end_.reset();
        // After a failure too, so that the host copy forgets what has been overwritten.
        result_.ensure([&] { opened().close(how(), side_, false, result_.operation()); });
        if (packed_ && !reads())
            result_.attempt([&] { copy(elements_, opened(), result_.operation()); });
    }

private:
    bool reads() const { return way_ == direction::down; }
    use how() const { return reads() ? use::read : use::overwrite; }
    region opened() { return packed_ ? packed_->elements() : elements_; }

    void pack(const any_allocator& source) {
        end_.reset();
        packed_.emplace(source, elements_.count, elements_.width, result_.operation());
        if (reads())
            copy(opened(), elements_, result_.operation());
    }

    /// False if no staging was to be had.
    bool open() {
        const place start = opened().open(how(), side_, result_.operation());
        if (!start.on_host())
            start.context->settle(); // The ring's queue waits for no other.
        return end_.emplace(start, way_, chunk_).ready();
    }

    void record() const {
        context_state& device = elements_.context();
        (reads() ? device.bytes_downloaded : device.bytes_uploaded).fetch_add(bytes_, std::memory_order_relaxed);
        result_.attempt([&] {
            trace("transfer of ", bytes_, " bytes ", reads() ? "from " : "to ", device.name(), " (staged for MPI) for ",
                  result_.operation());
        });
    }

    region elements_;
    direction way_;
    outcome& result_;
    std::size_t bytes_;
    std::size_t chunk_;
    side side_ = side::device;
    std::optional<scratch_buffer> packed_;
    std::optional<pipeline_end> end_;
};

} // namespace ferry::detail::mpi

#endif
