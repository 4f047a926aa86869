#ifndef FERRY_TEST_SUPPORT_TOY_DOMAIN_HPP
#define FERRY_TEST_SUPPORT_TOY_DOMAIN_HPP

// A whole domain, written against the public contract alone. It is as awkward as the contract allows: handles are not
// pointers, new memory is garbage, queued work runs only when something waits for it, and any step can be made to fail.

#include <ferry/core/domain.hpp>
#include <ferry/memory/context.hpp>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <unistd.h>

namespace toy {

namespace contract = ferry::contract;

struct storage {};

/// Counts the steps of all toy devices, and fails those from `first` up to `last`.
struct fault_plan {
    std::atomic<std::size_t> steps{0};
    std::atomic<std::size_t> first{SIZE_MAX};
    std::atomic<std::size_t> last{SIZE_MAX};

    bool next_fails() {
        const std::size_t step = steps++;
        return first <= step && step < last;
    }
};
inline fault_plan faults;

/// While this is set, no upload or download begins.
inline std::atomic<bool> wire_blocked{false};

struct options {
    std::size_t memory = std::size_t{4} << 30;
    std::size_t max_allocation = SIZE_MAX;
    unsigned char card = 0; ///< Devices with one number other than 0 can share memory.
    bool exports = false;   ///< Otherwise it imports.
    bool reaches_peers = false;
    bool pins = true;
};

/// What a handle points to. Queued work keeps the bytes alive, as OpenCL's does.
using block = std::shared_ptr<std::vector<unsigned char>>;

/// Some bytes of a block. Reaching outside it ends the program.
class window {
public:
    window(contract::address at, std::size_t bytes) : block_(*static_cast<block*>(at.handle)), offset_(at.offset) {
        if (bytes == 0 || offset_ + bytes > block_->size())
            std::abort();
    }
    unsigned char* get() const { return block_->data() + offset_; }

private:
    block block_;
    std::size_t offset_;
};

class shared_block final : public contract::shared_memory {
public:
    explicit shared_block(block memory) : memory_(std::move(memory)) {}
    contract::address start() const override { return {&memory_, 0}; }

    int export_descriptor() const override {
        if (faults.next_fails())
            return -1;
        on_offer() = memory_;
        return open("/dev/null", O_RDONLY | O_CLOEXEC);
    }

    /// The block that this thread exported last.
    static std::weak_ptr<block::element_type>& on_offer() {
        thread_local std::weak_ptr<block::element_type> offered;
        return offered;
    }

private:
    mutable block memory_;
};

class device final : public contract::device {
public:
    explicit device(const options& chosen) : chosen(chosen) {
        properties_.domain = "toy";
        properties_.name = "toy device";
        properties_.memory = chosen.memory;
        properties_.max_allocation = chosen.max_allocation;
        properties_.uuid[0] = chosen.card;
    }

    std::shared_ptr<contract::queue> open_queue() override;

    void* allocate_pinned(std::size_t bytes) override {
        if (!chosen.pins || faults.next_fails())
            return nullptr;
        auto* start = static_cast<unsigned char*>(::operator new(bytes, alignment));
        const std::lock_guard lock(mutex_);
        pinned_[start + bytes] = start;
        peak_pinned = std::max(peak_pinned.load(), bytes_pinned += bytes);
        return start;
    }

    void deallocate_pinned(void* start, std::size_t bytes) noexcept override {
        const std::lock_guard lock(mutex_);
        pinned_.erase(static_cast<unsigned char*>(start) + bytes);
        bytes_pinned -= bytes;
        ::operator delete(start, alignment);
    }

    bool is_pinned(const void* pointer) override {
        const std::lock_guard lock(mutex_);
        const auto found = pinned_.upper_bound(pointer);
        return found != pinned_.end() && !std::less<>()(pointer, found->second);
    }

    std::unique_ptr<contract::shared_memory> export_memory(std::size_t bytes) override {
        if (!chosen.exports || faults.next_fails())
            return nullptr;
        return std::make_unique<shared_block>(std::make_shared<block::element_type>(bytes));
    }

    std::unique_ptr<contract::shared_memory> import_memory(int descriptor, std::size_t) override {
        if (chosen.exports || faults.next_fails())
            return nullptr;
        close(descriptor);
        return std::make_unique<shared_block>(shared_block::on_offer().lock());
    }

    const options chosen;
    std::atomic<std::size_t> bytes_allocated{0};
    std::atomic<std::size_t> allocations{0};
    std::atomic<std::size_t> bytes_pinned{0};
    std::atomic<std::size_t> peak_pinned{0};

private:
    static constexpr std::align_val_t alignment{256};
    std::mutex mutex_;
    std::map<const void*, const void*> pinned_; ///< Each block's start, by its end.
};

class queue final : public contract::queue {
public:
    using contract::queue::queue;

    toy::device& owner() const { return static_cast<toy::device&>(*device()); }

    /// How much queued work has not run.
    std::size_t backlog() {
        const std::lock_guard lock(mutex_);
        return waiting_.size();
    }

    void* allocate(std::size_t bytes, std::size_t) override {
        if (faults.next_fails() || owner().bytes_allocated + bytes > owner().chosen.memory)
            return nullptr;
        owner().bytes_allocated += bytes;
        ++owner().allocations;
        constexpr unsigned char garbage = 0xA5;
        return new block(std::make_shared<block::element_type>(bytes, garbage));
    }

    void deallocate(void* handle, std::size_t bytes, std::size_t) noexcept override {
        owner().bytes_allocated -= bytes;
        delete static_cast<block*>(handle);
    }

    void write(contract::address to, const void* from, std::size_t bytes) override {
        start_write(to, from, bytes)->wait();
    }
    void read(void* to, contract::address from, std::size_t bytes) override { start_read(to, from, bytes)->wait(); }

    std::unique_ptr<contract::marker> start_write(contract::address to, const void* from, std::size_t bytes) override {
        await_wire();
        return push("an upload", [to = window(to, bytes), from, bytes] { std::memcpy(to.get(), from, bytes); });
    }

    std::unique_ptr<contract::marker> start_read(void* to, contract::address from, std::size_t bytes) override {
        await_wire();
        return push("a download", [to, from = window(from, bytes), bytes] { std::memcpy(to, from.get(), bytes); });
    }

    void copy(contract::address to, contract::address from, std::size_t bytes) override {
        if (to.handle == from.handle && to.offset < from.offset + bytes && from.offset < to.offset + bytes)
            throw ferry::error("a copy overlaps itself on the toy device");
        push("a copy",
             [to = window(to, bytes), from = window(from, bytes), bytes] { std::memcpy(to.get(), from.get(), bytes); });
    }

    bool copy_from(contract::address to, contract::device& source, contract::address from, std::size_t bytes) override {
        if (!owner().chosen.reaches_peers || dynamic_cast<toy::device*>(&source) == nullptr)
            return false;
        copy(to, from, bytes);
        return true;
    }

    /// Wider patterns are left to ferry.
    bool fill(contract::address to, std::size_t bytes, const void* pattern, std::size_t width) override {
        if (width > sizeof(double))
            return false;
        const auto* first = static_cast<const unsigned char*>(pattern);
        push("a fill", [to = window(to, bytes), bytes, value = std::vector(first, first + width)] {
            std::memcpy(to.get(), value.data(), value.size());
            for (std::size_t done = value.size(); done < bytes; done *= 2)
                std::memcpy(to.get() + done, to.get(), std::min(done, bytes - done));
        });
        return true;
    }

    void finish() override { run_until(SIZE_MAX); }
    std::unique_ptr<contract::marker> mark() override {
        return push("a marker", [] {});
    }

private:
    struct marker final : contract::marker {
        marker(queue& on, std::size_t position) : on(on), position(position) {}
        void wait() override { on.run_until(position); }
        queue& on;
        std::size_t position;
    };

    static void await_wire() {
        while (wire_blocked)
            std::this_thread::yield();
    }

    std::unique_ptr<contract::marker> push(const std::string& operation, std::function<void()> work) {
        if (faults.next_fails())
            throw ferry::error(operation + " was made to fail on the toy device");
        const std::lock_guard lock(mutex_);
        waiting_.push_back(std::move(work));
        return std::make_unique<marker>(*this, completed_ + waiting_.size());
    }

    void run_until(std::size_t position) {
        const std::lock_guard lock(mutex_);
        for (; completed_ < position && !waiting_.empty(); ++completed_, waiting_.pop_front())
            waiting_.front()();
    }

    std::mutex mutex_;
    std::deque<std::function<void()>> waiting_;
    std::size_t completed_ = 0;
};

inline std::shared_ptr<contract::queue> device::open_queue() {
    if (faults.next_fails())
        throw ferry::error("opening a queue was made to fail on the toy device");
    return std::make_shared<queue>(shared_from_this());
}

} // namespace toy

template <>
struct ferry::domain<toy::storage> : ferry::domain_defaults {
    static constexpr const char* name = "toy";

    static std::vector<contract::device_kind> devices() { return {contract::device_kind::cpu}; }

    static std::shared_ptr<contract::queue> open_device(std::size_t) {
        static const auto shared = std::make_shared<toy::queue>(std::make_shared<toy::device>(toy::options{}), true);
        return shared;
    }

    /// `toy::context(options)` is a new device.
    static std::shared_ptr<contract::queue> open(const toy::options& chosen) {
        return std::make_shared<toy::queue>(std::make_shared<toy::device>(chosen));
    }

    template <class Context>
    struct members {
        toy::queue& queue() const {
            return static_cast<toy::queue&>(static_cast<const Context&>(*this).native_queue());
        }
        toy::device& device() const { return queue().owner(); }
    };
};

namespace toy {

using context = ferry::context<storage>;

/// In a program that includes this header, every case for all devices runs on the toy device too.
inline const bool registered = []() noexcept {
    ferry::register_domain<storage>();
    return true;
}();

} // namespace toy

#endif
