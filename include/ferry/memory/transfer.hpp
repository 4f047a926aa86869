#ifndef FERRY_MEMORY_TRANSFER_HPP
#define FERRY_MEMORY_TRANSFER_HPP

// Moves a run of bytes between any two places, by the fastest route that works.
//
// A fast route has many steps, and one that fails halfway leaves the destination part old and part new. So the transfer
// then starts again by the plain route, and an error reaches the caller only if that fails too.

#include <ferry/core/profile_range.hpp>
#include <ferry/core/settings.hpp>
#include <ferry/memory/allocation.hpp>
#include <ferry/memory/context_state.hpp>
#include <ferry/memory/pipeline.hpp>

#include <cstddef>
#include <string_view>

namespace ferry {
namespace detail {

inline thread_local const char* last_route = "none";

/// FERRY_FORCE_STAGING=1 stages every transfer, so that this route can be tested on any device.
inline bool staging_forced() {
    static const bool forced = switch_setting("FERRY_FORCE_STAGING");
    return forced;
}

/// Below this, waking the team costs more than it saves.
inline constexpr std::size_t staging_threshold = 1 * mib;

class transfer {
public:
    /// The ranges must not overlap. `cause` names the operation in the trace.
    transfer(place to, place from, std::size_t bytes, const char* cause)
        : to_(to), from_(from), bytes_(bytes), cause_(cause) {}

    /// Ordered after the work queued on both contexts. A copy within a context is only queued; any other is complete.
    void run() {
        if (bytes_ == 0)
            return;
        if (to_.context == from_.context) {
            last_route = to_.on_host() ? "host copy" : "device copy";
            to_.context->queue().copy(to_.at, from_.at, bytes_);
        } else if (to_.on_host() || from_.on_host()) {
            across_the_wire(device_side().context->queue(), nullptr);
        } else {
            between_devices();
        }
    }

    /// Between the host and a device, on the side queues, with no regard for what the context has queued.
    void run_aside() {
        const direction way = to_.on_host() ? direction::down : direction::up;
        staging& aside = device_side().context->shared().staging;
        across_the_wire(aside.lane(way), &aside);
    }

private:
    place device_side() const { return to_.on_host() ? from_ : to_; }

    /// `aside` is null for a transfer on the context's own queue.
    void across_the_wire(contract::queue& queue, staging* aside) {
        const profile_range shown(cause_);
        context_state& device = *device_side().context;
        const std::byte* host = (to_.on_host() ? to_ : from_).pointer();
        const bool stage = staging_forced() || (bytes_ >= staging_threshold && !device.properties().shares_host_memory);
        const auto pinned = [&] {
            return queue.device()->is_pinned(host) && queue.device()->is_pinned(host + bytes_ - 1);
        };
        if (stage && !pinned() && attempt([&] {
                if (aside == nullptr)
                    device.settle();
                return pipeline(to_, from_, bytes_, aside).run();
            }))
            return record("staged", true);
        if (aside != nullptr) { // NVIDIA's OpenCL runs one blocking copy at a time, whatever the direction.
            if (const auto done = to_.on_host() ? queue.start_read(to_.pointer(), from_.at, bytes_)
                                                : queue.start_write(to_.at, from_.pointer(), bytes_))
                done->wait();
        } else if (to_.on_host()) {
            queue.read(to_.pointer(), from_.at, bytes_);
        } else {
            queue.write(to_.at, from_.pointer(), bytes_);
        }
        record("direct", true);
    }

    void between_devices() {
        const profile_range shown(cause_);
        from_.context->settle();
        contract::queue& queue = to_.context->queue();
        device_state& source = from_.context->shared();
        device_state& target = to_.context->shared();
        if (&source == &target || queue.copy_from(to_.at, *source.device, from_.at, bytes_)) {
            if (&source == &target)
                queue.copy(to_.at, from_.at, bytes_);
            to_.context->finish();
            return record(&source == &target ? "device copy" : "peer copy", false);
        }
        const bridge::end from{from_.context->queue(), from_.at};
        const bridge::end to{queue, to_.at};
        if (!staging_forced() && bytes_ >= bridge::threshold && source.same_card(target) && attempt([&] {
                return target.bridge.carry(from, to, true, bytes_) || source.bridge.carry(to, from, false, bytes_);
            }))
            return record("bridge", false);
        // Staging gains nothing on a side whose memory is the host's, but its chunks still overlap the two copies.
        if ((staging_forced() || bytes_ >= staging_threshold) && attempt([&] {
                to_.context->settle();
                return pipeline(to_, from_, bytes_, nullptr).run();
            }))
            return record("staged through the host", true);
        const allocation middle(host_allocator(), std::min(bytes_, staging::slot_bytes), cause_);
        for (std::size_t done = 0; done < bytes_; done += middle.size()) {
            const std::size_t piece = std::min(middle.size(), bytes_ - done);
            from.queue.read(middle.handle(), from_.at + done, piece);
            queue.write(to_.at + done, middle.handle(), piece);
        }
        record("through the host", true);
    }

    template <class Route>
    bool attempt(const Route& route) const {
        try {
            return route();
        } catch (const std::exception& failure) {
            trace("taking a slower route for ", cause_, " after: ", failure.what());
            return false;
        }
    }

    void record(const char* route, bool through_host) const {
        last_route = route;
        if (through_host && !to_.on_host())
            to_.context->bytes_uploaded.fetch_add(bytes_, std::memory_order_relaxed);
        if (through_host && !from_.on_host())
            from_.context->bytes_downloaded.fetch_add(bytes_, std::memory_order_relaxed);
        trace("transfer of ", bytes_, " bytes from ", from_.context->name(), " to ", to_.context->name(), " (", route,
              ") for ", cause_);
    }

    place to_;
    place from_;
    std::size_t bytes_;
    const char* cause_;
};

} // namespace detail

/// How this thread's latest copy travelled: "direct", "staged", "bridge" and so on.
inline std::string_view last_route() { return detail::last_route; }

} // namespace ferry

#endif
