#ifndef FERRY_MEMORY_PIPELINE_HPP
#define FERRY_MEMORY_PIPELINE_HPP

// The staged route. A driver moves pageable memory through its own pinned buffer on one thread, at the speed of one
// memcpy. Here several threads each copy chunks through two pinned slots, so that one slot is on the wire while the
// other is being copied, and together they keep the wire full.

#include <ferry/core/host_bytes.hpp>
#include <ferry/core/parallel.hpp>
#include <ferry/memory/context_state.hpp>
#include <ferry/memory/staging.hpp>

#include <array>
#include <atomic>
#include <memory>

namespace ferry::detail {

/// One thread's two slots on one device. It never lets go of a slot that the device is still using.
class slot_pair {
public:
    /// Host memory needs no slots.
    slot_pair(place side, direction way, std::size_t worker) : needed_(!side.on_host()) {
        if (!needed_)
            return;
        staging& source = side.context->shared().staging;
        lane_ = &source.lane(way, worker);
        lease_ = source.borrow();
    }
    slot_pair(const slot_pair&) = delete;
    slot_pair& operator=(const slot_pair&) = delete;

    ~slot_pair() {
        for (std::size_t turn = 0; turn < 2; ++turn)
            try {
                await(turn);
            } catch (const std::exception&) { // Only while another error unwinds.
            }
    }

    bool ready() const { return !needed_ || lease_; }

    /// The slot whose turn it is, once the device is done with it.
    std::byte* await(std::size_t turn) {
        if (const auto marker = std::move(markers_[turn % 2]))
            marker->wait();
        return slot(turn);
    }

    void start_read(std::size_t turn, contract::address from, std::size_t bytes) {
        markers_[turn % 2] = lane_->start_read(slot(turn), from, bytes);
    }
    void start_write(std::size_t turn, contract::address to, std::size_t bytes) {
        markers_[turn % 2] = lane_->start_write(to, slot(turn), bytes);
    }

private:
    std::byte* slot(std::size_t turn) const { return lease_ ? lease_.get() + turn % 2 * staging::slot_bytes : nullptr; }

    bool needed_;
    contract::queue* lane_ = nullptr;
    staging::lease lease_{nullptr, {nullptr}};
    std::array<std::unique_ptr<contract::marker>, 2> markers_;
};

/// An upload, a download, or both at once between two devices.
class pipeline {
public:
    pipeline(place to, place from, std::size_t bytes)
        : to_(to), from_(from), bytes_(bytes),
          workers_(std::min({team_size(), max_workers, divide_up(bytes, min_chunk)})),
          chunk_(
              std::clamp(round_up(bytes / (workers_ * chunks_per_worker), 4 * kib), min_chunk, staging::slot_bytes)) {}

    /// Both ranges must be free of queued work. Returns false, having moved nothing, if no staging was to be had.
    bool run() {
        if (workers_ == 1)
            work(0);
        else
            run_team([this](std::size_t member, std::size_t) {
                if (member < workers_)
                    work(member);
            });
        return next_ != 0;
    }

    /// One core copies at a fifth of PCIe 5's rate, and less when its neighbours copy too.
    static inline FERRY_TUNE std::size_t max_workers = 12;
    static inline FERRY_TUNE std::size_t min_chunk = 256 * kib;
    /// The wire idles while the first chunk is copied, so short transfers use short chunks.
    static inline FERRY_TUNE std::size_t chunks_per_worker = 2;
    static inline FERRY_TUNE std::size_t stream_up = 0;
    static inline FERRY_TUNE std::size_t stream_down = 1;

private:
    extent claim() {
        const std::size_t begin = next_.fetch_add(chunk_);
        return intersection({begin, begin + chunk_}, {0, bytes_});
    }

    void work(std::size_t worker) {
        slot_pair in(from_, direction::down, worker);
        slot_pair out(to_, direction::up, worker);
        if (!in.ready() || !out.ready())
            return;
        const auto fetch = [&](std::size_t turn) {
            const extent chunk = claim();
            if (!chunk.empty() && !from_.on_host())
                in.start_read(turn, from_.at + chunk.begin, chunk.size());
            return chunk;
        };
        std::size_t turn = 0;
        for (extent chunk = fetch(turn); !chunk.empty(); ++turn) {
            const extent following = from_.on_host() ? extent{} : fetch(turn + 1);
            const std::byte* data = from_.on_host() ? from_.pointer() + chunk.begin : in.await(turn);
            if (to_.on_host()) {
                copy_piece(to_.pointer() + chunk.begin, data, chunk.size(),
                           stream_down == 2 ? SIZE_MAX : stream_down * bytes_);
            } else {
                copy_piece(out.await(turn), data, chunk.size(), stream_up == 2 ? SIZE_MAX : stream_up * bytes_);
                out.start_write(turn, to_.at + chunk.begin, chunk.size());
            }
            chunk = from_.on_host() ? claim() : following;
        }
        out.await(turn);
        out.await(turn + 1);
    }

    place to_;
    place from_;
    std::size_t bytes_;
    std::size_t workers_;
    std::size_t chunk_;
    std::atomic<std::size_t> next_{0};
};

} // namespace ferry::detail

#endif
