#ifndef FERRY_MEMORY_TRACKING_RESOURCE_HPP
#define FERRY_MEMORY_TRACKING_RESOURCE_HPP

#include <ferry/memory/resource.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>

namespace ferry {

/// Counts what passes through to another resource. Serves every storage.
class tracking_resource : public memory_resource<any_storage> {
public:
    explicit tracking_resource(memory_resource<any_storage>* upstream = default_resource())
        : tracking_resource(upstream, SIZE_MAX) {}

    std::size_t bytes_in_use() const { return read(in_use_); }
    std::size_t peak_bytes() const { return read(peak_); }
    std::size_t allocations() const { return read(allocations_); }
    std::size_t deallocations() const { return read(deallocations_); }

    bool is_queue_ordered() const noexcept override { return true; } // The upstream waits if it needs to.

protected:
    tracking_resource(memory_resource<any_storage>* upstream, std::size_t limit) : upstream_(upstream), limit_(limit) {
        if (upstream == nullptr)
            detail::fail<error>("a resource's upstream is null");
    }

private:
    std::size_t read(const std::size_t& counter) const {
        const std::lock_guard lock(mutex_);
        return counter;
    }

    void* do_allocate(std::size_t bytes, std::size_t alignment, const any_context& context) override {
        const std::lock_guard lock(mutex_);
        if (bytes > limit_ - in_use_)
            detail::fail<out_of_memory>("cannot allocate ", bytes, " bytes on ", context.name(), ": ", in_use_,
                                        " are in use, and the resource's limit is ", limit_);
        void* block = upstream_->allocate(bytes, alignment, context);
        in_use_ += bytes;
        peak_ = std::max(peak_, in_use_);
        ++allocations_;
        return block;
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment, const any_context& context) override {
        const std::lock_guard lock(mutex_);
        upstream_->deallocate(block, bytes, alignment, context);
        in_use_ -= bytes;
        ++deallocations_;
    }

    memory_resource<any_storage>* upstream_;
    std::size_t limit_;
    mutable std::mutex mutex_;
    std::size_t in_use_ = 0;
    std::size_t peak_ = 0;
    std::size_t allocations_ = 0;
    std::size_t deallocations_ = 0;
};

/// A tracking resource that throws `out_of_memory` rather than have more than `limit` bytes in use.
class limiting_resource : public tracking_resource {
public:
    explicit limiting_resource(std::size_t limit, memory_resource<any_storage>* upstream = default_resource())
        : tracking_resource(upstream, limit) {}
};

} // namespace ferry

#endif
