#ifndef FERRY_MEMORY_PIPELINE_HPP
#define FERRY_MEMORY_PIPELINE_HPP

// The staged route. A driver moves pageable memory through its own pinned buffer on one thread, at the speed of one
// memcpy. Here the data goes in chunks through a ring of pinned slots: some are on the wire while a team of threads
// copies the others, piece by piece. Only the leader calls the driver, whose lock is slow when threads contend for it.

#include <ferry/core/host_bytes.hpp>
#include <ferry/core/parallel.hpp>
#include <ferry/memory/context_state.hpp>
#include <ferry/memory/staging.hpp>

#include <array>
#include <atomic>
#include <cstring>
#include <future>
#include <memory>
#include <thread>

namespace ferry::detail {

/// One end of a pipeline as the CPU sees it: host memory itself, or a ring of slots in front of a device.
class pipeline_end {
public:
    pipeline_end(place side, direction way, std::size_t chunk_bytes) : side_(side), way_(way), chunk_(chunk_bytes) {
        if (side.on_host())
            return;
        staging& source = side.context->shared().staging;
        lane_ = &source.lane(way);
        ring_ = source.borrow(chunk_bytes);
    }
    pipeline_end(const pipeline_end&) = delete;
    pipeline_end& operator=(const pipeline_end&) = delete;

    /// Never lets go of a slot that the device is still using.
    ~pipeline_end() {
        for (std::size_t slot = 0; slot < staging::slots; ++slot)
            try {
                await(slot);
            } catch (const std::exception&) { // Only while another error unwinds.
            }
    }

    bool on_host() const { return lane_ == nullptr; }
    bool ready() const { return on_host() || ring_; }

    std::byte* at(std::size_t offset) const {
        return on_host() ? side_.pointer() + offset : ring_.get() + offset % (staging::slots * chunk_);
    }

    /// Puts a chunk on the wire.
    void start(std::size_t chunk, std::size_t bytes) {
        const std::size_t offset = chunk * chunk_;
        if (!on_host())
            markers_[chunk % staging::slots] = way_ == direction::up
                                                   ? lane_->start_write(side_.at + offset, at(offset), bytes)
                                                   : lane_->start_read(at(offset), side_.at + offset, bytes);
    }

    /// Returns when the device is done with a chunk's slot.
    void await(std::size_t chunk) {
        if (const auto marker = std::move(markers_[chunk % staging::slots]))
            marker->wait();
    }

private:
    place side_;
    direction way_;
    std::size_t chunk_;
    contract::queue* lane_ = nullptr;
    staging::lease ring_{nullptr, {nullptr, 0}};
    std::array<std::unique_ptr<contract::marker>, staging::slots> markers_;
};

/// An upload, a download, or both at once between two devices. Both ranges must be free of queued work.
class pipeline {
public:
    /// Runs on the threads of `aside`, or if that is null on the caller's OpenMP team. Transfers that run aside often
    /// go both ways at once, and two rings of half the size stay in the shared cache.
    pipeline(place to, place from, std::size_t bytes, staging* aside)
        : bytes_(bytes), aside_(aside),
          chunk_(bytes < long_upload ? min_chunk : staging::slot_bytes / (aside != nullptr ? 2 : 1)),
          in_(from, direction::down, chunk_), out_(to, direction::up, chunk_) {}

    /// Returns false, having moved nothing, if no staging was to be had.
    bool run() {
        if (!in_.ready() || !out_.ready())
            return false;
        if (aside_ != nullptr)
            run_aside();
        else if (bytes_ < min_chunk) // Only when staging is forced.
            lead();
        else
            run_on_team();
        return true;
    }

private:
    /// What a thread copies at a time. Small pieces put the whole team on the first chunk, which the wire waits for.
    static constexpr std::size_t piece_bytes = 32 * kib;
    /// A short transfer still fills a ring, so that copying and the wire overlap, until commands would cost too much.
    static constexpr std::size_t min_chunk = staging::small_slot_bytes;
    /// A device reads lines that are dirty in a core's own cache at half speed, so short uploads bypass the caches. A
    /// long one pushes its slots out to the shared cache by itself, which is faster still.
    static constexpr std::size_t long_upload = 64 * mib;
    static constexpr std::size_t cache_line = 64;

    /// Raises a flag when a scope ends, by an exception too.
    struct finisher {
        std::atomic<bool>& finished;
        ~finisher() { finished = true; }
    };

    std::size_t wanted_threads() const { return out_.on_host() ? staging::threads_down : staging::threads_up; }

    void run_on_team() {
        constexpr std::size_t bytes_per_nanosecond = 10; // What one core copies.
        const auto work = [this](std::size_t member, std::size_t) {
            if (member == 0)
                lead();
            while (member < wanted_threads() && needs_help())
                copy_or_pause();
        };
        run_team(team_size(bytes_ / thread_grain), work, std::chrono::nanoseconds(bytes_ / bytes_per_nanosecond));
    }

    /// Takes up to three quarters of the machine, and gives up all but half if the other direction needs the rest.
    void run_aside() {
        staging::crew& crew = aside_->helpers(out_.on_host() ? direction::down : direction::up);
        const staging::crew& opposite = aside_->helpers(out_.on_host() ? direction::up : direction::down);
        struct awaited {
            std::shared_future<void> done;
            ~awaited() {
                if (done.valid())
                    done.wait();
            }
        };
        std::array<awaited, staging::threads_up - 1> jobs;
        const finisher dismiss{finished_};
        const finisher rest{crew.idle};
        crew.idle = false;
        static const std::size_t cores = std::max(4U, std::thread::hardware_concurrency());
        const std::size_t threads = std::min({cores * 3 / 4, wanted_threads(), divide_up(bytes_, min_chunk)});
        for (std::size_t i = 1; i < threads; ++i)
            jobs[i - 1].done = crew.threads[i - 1].submit([this, &opposite, spare = i >= cores / 2] {
                while (needs_help() && (!spare || opposite.idle.load(std::memory_order_relaxed)))
                    copy_or_pause();
            });
        lead();
    }

    extent span_of(std::size_t chunk) const {
        return intersection({chunk * chunk_, (chunk + 1) * chunk_}, {0, bytes_});
    }

    /// Each step moves three chunks on by one stage: one is fetched, an earlier one is opened to the team, and a still
    /// earlier one is sent. The stages span less than a ring, so no slot is reused before its time.
    void lead() {
        const finisher dismiss{finished_};
        const std::size_t chunks = divide_up(bytes_, chunk_);
        const std::size_t fetching = in_.on_host() ? 0 : staging::slots / 2;
        constexpr std::size_t copying = staging::slots / 2 - 1;
        for (std::size_t step = 0; step < chunks + fetching + copying; ++step) {
            if (step < chunks)
                in_.start(step, span_of(step).size());
            if (const std::size_t chunk = step - fetching; step >= fetching && chunk < chunks) {
                in_.await(chunk);
                out_.await(chunk);
                opened_.store(span_of(chunk).end, std::memory_order_release);
            }
            if (const std::size_t chunk = step - fetching - copying; step >= fetching + copying) {
                std::atomic<std::size_t>& copied = copied_[chunk % staging::slots];
                while (copied.load(std::memory_order_acquire) != span_of(chunk).size())
                    copy_or_pause();
                copied.store(0, std::memory_order_relaxed);
                out_.start(chunk, span_of(chunk).size());
            }
        }
        for (std::size_t slot = 0; slot < staging::slots; ++slot)
            out_.await(slot);
    }

    bool needs_help() const {
        return !finished_.load(std::memory_order_relaxed) && claimed_.load(std::memory_order_relaxed) < bytes_;
    }

    /// On a busy machine a thread that yields loses a time slice, which is longer than a short transfer. The team's
    /// ledger deals with a spinning team that has too few cores, but not in a long transfer or aside.
    void pause() const {
        if (aside_ != nullptr || bytes_ >= long_upload)
            return std::this_thread::yield();
#ifdef __SSE2__
        _mm_pause();
#endif
    }

    void copy_or_pause() {
        std::size_t begin = claimed_.load(std::memory_order_relaxed);
        do {
            if (begin >= opened_.load(std::memory_order_acquire))
                return pause();
        } while (!claimed_.compare_exchange_weak(begin, begin + piece_bytes, std::memory_order_relaxed));
        const std::size_t size = std::min(piece_bytes, bytes_ - begin);
        if (out_.on_host() ? bytes_ >= streaming_threshold : bytes_ < long_upload)
            stream_bytes(out_.at(begin), in_.at(begin), size);
        else
            std::memcpy(out_.at(begin), in_.at(begin), size);
        copied_[begin / chunk_ % staging::slots].fetch_add(size, std::memory_order_release);
    }

    std::size_t bytes_;
    staging* aside_;
    std::size_t chunk_;
    pipeline_end in_;
    pipeline_end out_;
    alignas(cache_line) std::atomic<std::size_t> opened_{0}; ///< The team may copy the bytes before this one,
    std::atomic<std::size_t> claimed_{0};                    ///< and has begun on those before this.
    std::atomic<bool> finished_{false};
    alignas(cache_line) std::array<std::atomic<std::size_t>, staging::slots> copied_{};
};

} // namespace ferry::detail

#endif
