#ifndef FERRY_MEMORY_DEVICE_STATE_HPP
#define FERRY_MEMORY_DEVICE_STATE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/core/os.hpp>
#include <ferry/memory/block_pool.hpp>
#include <ferry/memory/bridge.hpp>
#include <ferry/memory/staging.hpp>
#include <ferry/memory/worker.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace ferry::detail {

/// A pool caches at most this share of its device's memory.
inline constexpr std::size_t cache_share = 16;

/// Names a kernel without building its source: the address of some static object, and a variant of it.
using kernel_key = std::pair<const void*, std::uint64_t>;

/// What all contexts on one device share.
struct device_state {
    explicit device_state(std::shared_ptr<contract::device> on)
        : device(std::move(on)), staging(*device),
          pinned({[this](std::size_t bytes) { return device->allocate_pinned(bytes); },
                  [this](void* block, std::size_t bytes) { device->deallocate_pinned(block, bytes); },
                  device->properties().max_allocation},
                 os::physical_memory() / cache_share) {}

    static registry<const contract::device*, device_state>& all() {
        static immortal<registry<const contract::device*, device_state>> states;
        return *states;
    }

    static std::shared_ptr<device_state> of(const std::shared_ptr<contract::device>& device) {
        return all().get(device.get(), false, [&] { return std::make_shared<device_state>(device); });
    }

    bool same_card(const device_state& other) const {
        const contract::device_uuid& uuid = device->properties().uuid;
        return uuid != contract::device_uuid{} && uuid == other.device->properties().uuid;
    }

    void trim() {
        staging.trim();
        pinned.trim();
        for (const auto& other : all().living())
            if (same_card(*other))
                other->bridge.trim();
    }

    std::shared_ptr<contract::device> device;
    detail::staging staging;
    detail::bridge bridge;
    block_pool pinned; ///< Behind `pinned_allocator`.
    std::mutex kernels_mutex;
    std::map<kernel_key, std::unique_ptr<contract::kernel>> kernels;
    std::array<worker, 2> workers; ///< For asynchronous transfers, by `direction`.
};

} // namespace ferry::detail

#endif
