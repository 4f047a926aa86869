#ifndef FERRY_MEMORY_MIRROR_HPP
#define FERRY_MEMORY_MIRROR_HPP

// Why host access is never stale.
//
// A mirror is a block of device memory and, from the first host access on, a host copy of the same size. A table says
// of each 4 KiB of the copy whether it is absent, clean or dirty. Nothing touches either side except through `open`
// and `close`: opening a side brings its bytes up to date from the other, and closing after a write marks the other
// side out of date. Proxies and iterators hold only the mirror and an offset, and consult the table at every access.
//
// A loan hands out real addresses, so the mirror no longer sees each access and assumes the worst:
//   - host memory lent for writing counts as dirty whenever the device side is opened;
//   - host memory lent in any way is fetched again as soon as the device side has been written;
//   - while device memory is lent, and always for memory that is someone else's, elements bypass the copy.
// buffer.hpp makes and ends the loans.

#include <ferry/memory/allocation.hpp>
#include <ferry/memory/block_table.hpp>
#include <ferry/memory/fill.hpp>
#include <ferry/memory/loan_book.hpp>
#include <ferry/memory/transfer.hpp>
#include <ferry/memory/transfer_chain.hpp>

#include <atomic>
#include <cstring>
#include <future>
#include <memory>
#include <mutex>
#include <new>

namespace ferry::detail {

enum class use { read, update, overwrite };

/// A new mirror's zeros are not written until something needs them, which it often does not.
enum class contents : unsigned char { unset, zero, written };

class mirror {
public:
    /// A type of its own, so that a compiler knows that writing an element does not change it.
    enum class byte_count : std::size_t {};

    mirror(const any_allocator& source, std::size_t capacity, std::size_t alignment, const char* operation)
        : memory_(source, capacity, operation, alignment) {
        if (on_host())
            host_ = memory_.start().pointer();
    }

    /// Over someone else's memory.
    mirror(const any_context& context, contract::foreign_memory foreign)
        : memory_(context, foreign.start, foreign.bytes), size_(byte_count{foreign.bytes}),
          keeper_(std::move(foreign.keeper)) {
        if (on_host())
            host_ = memory_.start().pointer();
        set_contents(contents::written);
    }

    mirror(const mirror&) = delete;
    mirror& operator=(const mirror&) = delete;

    const allocation& memory() const { return memory_; }
    context_state& context() const { return memory_.context(); }
    bool on_host() const { return context().is_host(); }
    bool is_blank() const { return contents_ != contents::written && !copy_; }

    /// Whether elements may be kept on the host side: never for someone else's memory, nor during a device loan.
    bool caches() const { return on_host() || (memory_.owns() && !lent_to_device_); }

    std::size_t size() const { return static_cast<std::size_t>(size_); }
    const byte_count* size_address() const { return &size_; }
    void set_size(std::size_t bytes) { size_ = byte_count{bytes}; }
    /// The memory itself on the host; elsewhere the host copy, if there is one.
    std::byte* host() const { return host_; }

    /// Whether `host()` is the memory itself and holds the contents, so that it needs no `open` and `close`.
    bool is_plain() const { return plain_.load(std::memory_order_acquire); }

    /// Forgets the contents. The mirror must not be lent.
    void reset(contents to) {
        transfers_.await();
        if (copy_ && !on_host())
            copy_->table.drop({0, memory_.size()});
        set_contents(to);
        publish();
    }

    // Elements. The fast path is one look at the table.

    template <class T>
    T load(std::size_t offset) {
        if (reaches<T>(offset, block_table::clean))
            return *reinterpret_cast<const T*>(host_ + offset);
        alignas(T) std::byte value[sizeof(T)];
        access_slowly({offset, offset + sizeof(T)}, use::read, value);
        return *std::launder(reinterpret_cast<const T*>(value));
    }

    template <class T>
    void store(std::size_t offset, const T& value) {
        if (reaches<T>(offset, block_table::dirty)) {
            ::new (static_cast<void*>(host_ + offset)) T(value);
            return;
        }
        T spilled(value); // Keeps `value` in a register on the fast path.
        access_slowly({offset, offset + sizeof(T)}, use::update, std::addressof(spilled));
    }

    // Bulk access. `close` follows a successful use; if the use throws, the mirror is as it was.

    place open(extent bytes, use how, side where, const char* cause) {
        if (is_plain())
            return memory_.start() + bytes.begin;
        const std::lock_guard lock(mutex_);
        return where == side::host && !on_host() ? open_host(bytes, how, cause) : open_device(bytes, how, cause);
    }

    /// `queued` says whether the use left work on the context's queue.
    void close(extent bytes, use how, side where, bool queued, const char* cause) {
        if (on_host()) {
            if (!is_plain())
                set_contents(contents::written);
            return;
        }
        const std::lock_guard lock(mutex_);
        if (where == side::device)
            close_device(bytes, how, queued, cause);
        else if (how != use::read)
            copy_->table.mark_dirty(bytes);
    }

    /// What the host side has of some bytes, for choosing where to work on them.
    struct residence {
        bool held = false;  ///< It is up to date.
        bool newer = false; ///< And the device is not.
        bool lent = false;  ///< And it must be kept so.
    };

    residence on_host_side(extent bytes) {
        if (on_host())
            return {true, false, true};
        if (states_.load(std::memory_order_acquire) == nullptr)
            return {};
        const std::lock_guard lock(mutex_);
        residence result{caches() && copy_->table.holds(bytes)};
        result.newer = result.held && copy_->table.any_dirty(bytes);
        for (const loan_terms& loan : loans_)
            if (result.held && loan.bytes.covers(bytes)) {
                result.lent = true;
                result.newer |= loan.writable;
            }
        return result;
    }

    /// Moves bytes between the device and host memory in the background. Every later use of the mirror waits for it.
    std::shared_future<void> start_transfer(extent bytes, direction way, void* host, const char* cause) {
        const std::lock_guard lock(mutex_);
        // A transfer that is still under way is waited for in the background too, unless there is work to do here.
        const use how = way == direction::up ? use::overwrite : use::read;
        const bool settled = contents_ == contents::written && !(copy_ && copy_->table.any_dirty(bytes));
        const place device = settled ? memory_.start() + bytes.begin : open_device(bytes, how, cause);
        const transfer job = way == direction::up ? transfer(device, host_place(host), bytes.size(), cause)
                                                  : transfer(host_place(host), device, bytes.size(), cause);
        std::shared_future<void> done = transfers_.start(context(), job, way, !caches());
        close_device(bytes, how, false, cause);
        return done;
    }

    /// Call after a blocking transfer to or from the device side, which has waited for all work before it.
    void note_idle() {
        const std::lock_guard lock(mutex_);
        transfers_.note_complete();
    }

protected:
    ~mirror() { transfers_.await(); }

    struct host_copy {
        host_copy(std::size_t capacity, bool own_memory)
            : memory(host_allocator(), own_memory ? capacity : 0, "host access", block_pool::alignment),
              table(capacity) {}
        allocation memory;
        block_table table;
    };

    void swap(mirror& other) noexcept {
        memory_.swap(other.memory_);
        std::swap(size_, other.size_);
        std::swap(host_, other.host_);
        std::swap(copy_, other.copy_);
        std::swap(transfers_, other.transfers_);
        const contents mine = contents_;
        set_contents(other.contents_);
        other.set_contents(mine);
        publish();
        other.publish();
    }

    /// Keeps the fast path in a straight line.
    static bool likely(bool condition) { return __builtin_expect(static_cast<long>(condition), 1) != 0; }

    template <class T>
    bool reaches(std::size_t offset, block_table::state wanted) const {
        const auto* states = states_.load(std::memory_order_acquire);
        const auto has = [&](std::size_t byte) {
            return likely(states[byte / block_table::block].load(std::memory_order_acquire) >= wanted);
        };
        constexpr bool may_straddle = sizeof(T) > alignof(T);
        return sizeof(T) <= block_table::block && likely(states != nullptr) && has(offset) &&
               (!may_straddle || has(offset + sizeof(T) - 1));
    }

    [[gnu::cold, gnu::noinline]] void access_slowly(extent bytes, use how, void* value) {
        const char* cause = "element access";
        const std::lock_guard lock(mutex_);
        const bool cached = caches();
        if (cached && !on_host() && !(copy_ && copy_->table.holds(bytes)))
            open_host(ensure_copy().read_ahead(bytes), use::read, cause);
        const place element = cached && !on_host() ? host_place(host_ + bytes.begin) : open_device(bytes, how, cause);
        const auto [to, from] =
            how == use::read ? std::pair(host_place(value), element) : std::pair(element, host_place(value));
        if (cached)
            std::memcpy(to.pointer(), from.pointer(), bytes.size());
        else
            transfer(to, from, bytes.size(), cause).run();
        if (on_host()) {
            if (!copy_)
                ensure_copy().mark_dirty({0, memory_.size()});
            publish();
        } else if (!cached) {
            close_device(bytes, how, false, cause);
        } else if (how != use::read) {
            copy_->table.mark_dirty(bytes);
        }
    }

    void set_contents(contents to) {
        contents_.store(to, std::memory_order_release);
        plain_.store(to == contents::written && on_host(), std::memory_order_release);
    }

    /// Shows the table to the fast path, or hides it.
    void publish() {
        const bool usable = copy_ && caches() && (!on_host() || is_plain());
        states_.store(usable ? copy_->table.states() : nullptr, std::memory_order_release);
    }

    block_table& ensure_copy() {
        if (!copy_) {
            copy_ = std::make_unique<host_copy>(memory_.size(), !on_host());
            if (!on_host()) {
                host_ = copy_->memory.start().pointer();
                publish();
            }
        }
        return copy_->table;
    }

    extent in_use(extent bytes) const { return intersection(bytes, {0, size()}); }

    void upload(extent bytes, const char* cause) {
        transfer(memory_.start() + bytes.begin, host_place(host_ + bytes.begin), in_use(bytes).size(), cause).run();
    }

    void fetch(extent bytes, const char* cause) {
        ensure_copy().fetch(bytes, [&](extent run) {
            if (contents_ == contents::written)
                transfer(host_place(host_ + run.begin), memory_.start() + run.begin, in_use(run).size(), cause).run();
            else
                fill_memory(host_place(host_ + run.begin), in_use(run).size(), "", 1);
        });
    }

    /// Calls `keep(extent)` for the blocks whose old contents outlast a use: all, or an overwrite's ragged ends.
    template <class Keep>
    void for_each_kept(extent bytes, use how, const Keep& keep) const {
        const extent blocks = block_table::rounded(bytes);
        if (how != use::overwrite)
            return keep(blocks);
        if (blocks.begin != bytes.begin)
            keep(extent{blocks.begin, blocks.begin + block_table::block});
        if (blocks.end != bytes.end && bytes.end < size())
            keep(extent{blocks.end - block_table::block, blocks.end});
    }

    place open_host(extent bytes, use how, const char* cause) {
        transfers_.await();
        ensure_copy();
        for_each_kept(bytes, how, [&](extent kept) { fetch(kept, cause); });
        return host_place(host_ + bytes.begin);
    }

    place open_device(extent bytes, use how, const char* cause) {
        transfers_.await();
        if (contents_ != contents::written && !(how == use::overwrite && bytes.covers({0, size()}))) {
            if (contents_ == contents::zero) {
                fill_memory(memory_.start(), size(), "", 1);
                transfers_.note_queued(context());
            }
            set_contents(contents::written);
        }
        if (copy_ && !on_host())
            for_each_kept(bytes, how, [&](extent kept) {
                const char* why = cause;
                for (const loan_terms& loan : loans_)
                    if (loan.where == side::host && loan.writable) {
                        absorb(intersection(loan.bytes, kept), cause);
                        why = "a vector on loan to the host";
                    }
                copy_->table.flush(kept, [&](extent run) { upload(run, why); });
            });
        return memory_.start() + bytes.begin;
    }

    void close_device(extent bytes, use how, bool queued, const char* cause) {
        if (queued)
            transfers_.note_queued(context());
        if (how == use::read)
            return;
        set_contents(contents::written);
        if (!copy_)
            return;
        copy_->table.drop(bytes);
        for (const loan_terms& loan : loans_)
            if (loan.where == side::host)
                fetch(loan.bytes, loan.open_ended ? "a vector on loan to the host" : cause);
    }

    /// Takes in what may have been written to lent host memory. Of someone else's memory, not a byte more is touched.
    void absorb(extent bytes, const char* cause) {
        if (memory_.owns())
            copy_->table.mark_dirty(bytes);
        else if (!bytes.empty())
            upload(bytes, cause);
    }

    std::atomic<const std::atomic<block_table::state>*> states_{nullptr};
    std::byte* host_ = nullptr;
    allocation memory_;
    byte_count size_{};
    std::atomic<contents> contents_{contents::unset};
    std::atomic<bool> plain_{false};
    std::atomic<bool> lent_to_device_{false};
    transfer_chain transfers_{context()};
    std::unique_ptr<host_copy> copy_;
    loan_book loans_;
    std::shared_ptr<void> keeper_;
    std::mutex mutex_;
};

} // namespace ferry::detail

#endif
