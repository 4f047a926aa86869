#ifndef FERRY_CORE_CONTRACT_HPP
#define FERRY_CORE_CONTRACT_HPP

// What a domain implements. A domain moves untyped bytes and orders work; pools, staging, the host copy and the
// containers are built on top, once for all domains. docs/architecture.md walks through an example.
//
// Every member may be called from several threads at once. No size is ever 0. A call that throws has written nothing,
// unless the device is lost. The members that are not pure are optional: ferry takes a slower route without them.

#include <ferry/core/error.hpp>
#include <ferry/core/kernel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace ferry::contract {

/// A byte of device memory: what `device::allocate` returned, and a distance from its start.
struct address {
    void* handle = nullptr;
    std::size_t offset = 0;

    friend address operator+(address at, std::size_t bytes) { return {at.handle, at.offset + bytes}; }
    /// Only where handles are pointers.
    std::byte* pointer() const { return static_cast<std::byte*>(handle) + offset; }
};

/// In rising order of preference for the default context.
enum class device_kind { cpu, host, gpu };

using device_uuid = std::array<unsigned char, 16>;

struct device_properties {
    std::string domain; ///< `domain<Storage>::name`.
    std::string name;   ///< As in messages: "cuda:0 (NVIDIA H100)".
    device_kind kind = device_kind::cpu;
    std::size_t memory = 0;
    std::size_t max_allocation = SIZE_MAX;
    bool pointer_handles = false;    ///< Handles are addresses in one address space.
    bool shares_host_memory = false; ///< Copies are memcpy, so staging would only add one.
    device_uuid uuid{};              ///< Equal, and not zero, for one card seen through two domains.

    std::string dialect;  ///< The prelude of core/kernel.hpp; empty for a device that runs no kernels.
    std::string compiler; ///< Names all that a built kernel depends on besides its source.
    std::size_t compute_units = 1;
    std::size_t max_group_size = 1;
    bool has_double = true;
    bool groups_start_in_order = false; ///< And run to their end, so a group may wait for those before it.
    bool kernels_reach_pinned = false;  ///< A pinned pointer is also a handle that a kernel can write to.
};

/// The point that a queue had reached when the marker was made.
class marker {
public:
    virtual ~marker() = default;
    /// Returns when the work up to that point is complete, or throws its error.
    virtual void wait() = 0;
};

class queue;
struct sort_job;

/// Device memory that two domains on one card can both address. Each side owns one of these.
class shared_memory {
public:
    virtual ~shared_memory() = default;
    virtual address start() const = 0;
    /// A new POSIX descriptor for `device::import_memory`. Only asked of exported memory.
    virtual int export_descriptor() const { return -1; }
    /// Queued before and after each use from this side.
    virtual void acquire(queue&) {}
    virtual void release(queue&) {}
};

/// One address space: its memory and its kernels.
class device : public std::enable_shared_from_this<device> {
public:
    virtual ~device() = default;
    const device_properties& properties() const { return properties_; }

    /// A new queue for transfers, which waits for no other.
    virtual std::shared_ptr<queue> open_queue() = 0;

    /// Host memory that `queue::start_write` and `start_read` move at full speed; null when there is none.
    virtual void* allocate_pinned(std::size_t /*bytes*/) { return nullptr; }
    virtual void deallocate_pinned(void*, std::size_t /*bytes*/) noexcept {}
    virtual bool is_pinned(const void*) { return false; }

    /// Null when unsupported or out of memory. `bytes` is a multiple of 2 MiB. A successful import owns the descriptor.
    virtual std::unique_ptr<shared_memory> export_memory(std::size_t /*bytes*/) { return nullptr; }
    virtual std::unique_ptr<shared_memory> import_memory(int /*descriptor*/, std::size_t /*bytes*/) { return nullptr; }

    /// Builds a kernel and, for `load`, stores its binary. Throws `error` with the compiler's log.
    virtual std::unique_ptr<kernel> build(const std::string& /*source*/, std::string& /*binary*/) { return nullptr; }
    /// Null when the driver rejects the binary.
    virtual std::unique_ptr<kernel> load(const std::string& /*binary*/) { return nullptr; }

protected:
    device_properties properties_;
};

/// Runs work on one device, in the order given. A context is one queue.
class queue {
public:
    /// The context of a `permanent` queue, with its pool, lasts as long as the process.
    explicit queue(std::shared_ptr<contract::device> device, bool permanent = false)
        : device_(std::move(device)), permanent_(permanent) {}
    queue(const queue&) = delete;
    queue& operator=(const queue&) = delete;
    virtual ~queue() = default;

    const std::shared_ptr<contract::device>& device() const { return device_; }
    bool permanent() const { return permanent_; }

    /// Null when memory is exhausted. `alignment` is at most 256.
    virtual void* allocate(std::size_t bytes, std::size_t alignment) = 0;
    /// Work that is already queued here may still be using the block.
    virtual void deallocate(void* handle, std::size_t bytes, std::size_t alignment) noexcept = 0;

    /// These two return when the copy, and so all earlier work, is complete.
    virtual void write(address to, const void* from, std::size_t bytes) = 0;
    virtual void read(void* to, address from, std::size_t bytes) = 0;

    /// The host memory is in use until the marker is reached. A null marker means that the copy is complete.
    virtual std::unique_ptr<marker> start_write(address to, const void* from, std::size_t bytes) {
        write(to, from, bytes);
        return nullptr;
    }
    virtual std::unique_ptr<marker> start_read(void* to, address from, std::size_t bytes) {
        read(to, from, bytes);
        return nullptr;
    }

    /// A block for a kernel's small results that lies in host memory, where pinned pointers do not serve; null when
    /// there is none. It goes back to `deallocate`, and `read_mail` reads its start as `read` would.
    virtual void* allocate_mailbox(std::size_t /*bytes*/) { return nullptr; }
    virtual void read_mail(void* to, void* mailbox, std::size_t bytes) { read(to, {mailbox, 0}, bytes); }

    /// Queues a copy between ranges that do not overlap.
    virtual void copy(address to, address from, std::size_t bytes) = 0;
    /// Queues a copy from another device's memory, or returns false if this one cannot reach it.
    virtual bool copy_from(address /*to*/, contract::device& /*source*/, address /*from*/, std::size_t /*bytes*/) {
        return false;
    }
    /// Queues copies of a pattern, or returns false if a kernel would be faster. `bytes` is a multiple of `width`.
    virtual bool fill(address /*to*/, std::size_t /*bytes*/, const void* /*pattern*/, std::size_t /*width*/) {
        return false;
    }
    virtual void launch(kernel&, const contract::launch&) {}
    /// Queues a sort by a library of the domain's own, or returns false if it has none. See core/sort.hpp.
    virtual bool sort(sort_job&) { return false; }

    virtual void finish() = 0;
    /// Also waits for whatever else this queue's next command would, so that another queue may take over its memory.
    virtual void settle() { finish(); }
    /// A null marker means that all work is complete.
    virtual std::unique_ptr<marker> mark() {
        finish();
        return nullptr;
    }

private:
    std::shared_ptr<contract::device> device_;
    bool permanent_;
};

} // namespace ferry::contract

#endif
