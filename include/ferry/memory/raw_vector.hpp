#ifndef FERRY_MEMORY_RAW_VECTOR_HPP
#define FERRY_MEMORY_RAW_VECTOR_HPP

#include <ferry/memory/copy.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

namespace ferry::detail {

/// All that the untyped code needs to know of a `device_vector<T, Storage>`.
struct vector_type {
    std::size_t width;
    std::size_t alignment;
    any_allocator (*default_allocator)();
    bool (*accepts)(const context_state&);
};

/// `device_vector` without its types, so that one copy of this code serves them all. Every change builds its result
/// beside the old contents and commits last, or takes a single step, so an error leaves the vector as it was.
class raw_vector {
public:
    raw_vector() = default;
    explicit raw_vector(std::optional<any_allocator> home) noexcept : home_(std::move(home)) {}
    /// The source keeps its allocator.
    raw_vector(raw_vector&& other) noexcept : home_(other.home_) { take_buffer(other); }
    raw_vector& operator=(raw_vector&& other) noexcept {
        home_ = other.home_;
        take_buffer(other);
        return *this;
    }

    void swap(raw_vector& other) noexcept {
        home_.swap(other.home_);
        buffer_.swap(other.buffer_);
        std::swap(size_, other.size_);
    }

    buffer* get() const noexcept { return buffer_.get(); }
    std::size_t size_in_bytes() const noexcept { return static_cast<std::size_t>(*size_); }
    std::size_t capacity_in_bytes() const noexcept { return buffer_ ? buffer_->memory().size() : 0; }
    region elements(const vector_type& type) const { return region::of(get(), type.width); }
    any_allocator allocator(const vector_type& type) const { return home_ ? *home_ : type.default_allocator(); }

    const std::optional<any_allocator>& home() const { return home_; }
    bool has_context() const { return home_ || buffer_; }

    /// True until the vector is given a context, or its elements are first used.
    bool is_unplaced() const { return !home_ && (!buffer_ || buffer_->is_blank()); }

    /// Lets an unplaced vector that is about to be overwritten take its operands' allocator.
    void follow(const vector_type& type, const any_allocator& operands) {
        if (!is_unplaced() || !type.accepts(state_of(operands)))
            return;
        if (buffer_ && buffer_->memory().source() != operands) {
            buffer fresh(operands, checked_bytes(type, capacity(type), operands, "assignment"), type.alignment,
                         "assignment");
            fresh.set_size(buffer_->size());
            fresh.reset(contents::zero);
            buffer_->prepare_to_move("assignment");
            buffer_->swap_contents(fresh);
        }
        home_ = operands;
    }

    static std::size_t max_size(const vector_type& type, const any_allocator& source) {
        return std::min(addressable, state_of(source).properties().max_allocation) / type.width;
    }

    void reserve(const vector_type& type, std::size_t count, const char* operation) {
        if (count > capacity(type))
            relocate(type, allocator(type), count, count, operation);
    }

    /// Makes room for `push_back`.
    [[gnu::noinline]] void grow_by_one(const vector_type& type) {
        prepare_to_move("push_back");
        if (size(type) == capacity(type))
            relocate(type, allocator(type), size(type) + 1, grown(type), "push_back");
    }

    void shrink_to_fit(const vector_type& type) {
        if (size(type) < capacity(type))
            relocate(type, allocator(type), size(type), size(type), "shrink_to_fit");
    }

    void migrate(const vector_type& type, const any_allocator& target) {
        prepare_to_move("migrate");
        if (buffer_ && buffer_->memory().source() != target)
            relocate(type, target, size(type), size(type), "migrate");
        home_ = buffer_ ? buffer_->memory().source() : target;
    }

    void truncate(const vector_type& type, std::size_t count, const char* operation) {
        if (count == size(type))
            return;
        prepare_to_move(operation);
        buffer_->set_size(count * type.width);
    }

    /// New elements are copies of `value`, or unset if that is null.
    void resize(const vector_type& type, std::size_t count, const void* value, const char* operation) {
        const std::size_t old = size(type);
        if (count <= old)
            return truncate(type, count, operation);
        const region source{nullptr, static_cast<std::byte*>(const_cast<void*>(value)), 0, 0, count - old, type.width};
        const auto is_zero = [&] { return *source.raw == std::byte{} && pattern_period(value, type.width) == 1; };
        if (value != nullptr && (old != 0 || !is_zero()))
            return insert(type, old, source, operation);
        prepare_to_move(operation);
        if (count > capacity(type))
            relocate(type, allocator(type), count, grown(type), operation);
        if (old == 0)
            buffer_->reset(value != nullptr ? contents::zero : contents::unset);
        buffer_->set_size(count * type.width);
    }

    /// Resizes for an operation that then overwrites every element: `write(region)`. It may read the old ones.
    template <class Write>
    void overwrite(const vector_type& type, std::size_t count, const char* operation, const Write& write) {
        const std::size_t old = size(type);
        if (count != old)
            prepare_to_move(operation);
        if (count > capacity(type))
            return rebuild(type, allocator(type), count, count, operation, write);
        if (count != 0)
            with_size(std::max(old, count) * type.width, [&] { write(elements(type).part(0, count)); });
        truncate(type, count, operation);
    }

    void assign(const vector_type& type, const region& source, const char* operation) {
        overwrite(type, source.count, operation, [&](const region& target) { copy(target, source, operation); });
    }

    /// The source may be part of this vector.
    void insert(const vector_type& type, std::size_t at, const region& source, const char* operation) {
        if (source.count == 0)
            return;
        const region old = elements(type);
        const region tail = old.part(at, old.count - at);
        if (source.count > addressable / type.width)
            refuse_length(type, source.count, operation);
        const std::size_t count = old.count + source.count;
        const auto write_rest = [&](const region& target) {
            copy(target.part(0, source.count), source, operation);
            copy(target.part(source.count, tail.count), tail, operation);
        };
        prepare_to_move(operation);
        if (count > capacity(type))
            return rebuild(type, allocator(type), count, grown(type), operation, [&](const region& target) {
                copy(target.part(0, at), old.part(0, at), operation);
                write_rest(target.part(at, count - at));
            });
        with_size(count * type.width, [&] {
            const region target = elements(type).part(at, count - at);
            if (tail.count == 0)
                return write_rest(target);
            if (is_plain_shift(target, source)) {
                copy(target.part(source.count, tail.count), tail, operation);
                return copy(target.part(0, source.count), source, operation);
            }
            scratch_buffer rest(old.allocator(), target.count, type.width, operation);
            write_rest(rest.elements());
            copy(target, rest.elements(), operation);
        });
    }

    void erase(const vector_type& type, std::size_t at, std::size_t count) {
        if (count == 0)
            return;
        prepare_to_move("erase");
        const region all = elements(type);
        const std::size_t tail = all.count - at - count;
        copy(all.part(at, tail), all.part(at + count, tail), "erase");
        buffer_->set_size((all.count - count) * type.width);
    }

    /// Throws under a view, and ends the open-ended loan.
    void prepare_to_move(const char* operation) {
        if (buffer_)
            buffer_->prepare_to_move(operation);
    }

    /// Ends the open-ended loan, and uploads what the host has changed.
    void to_device(const vector_type& type) const {
        if (!buffer_)
            return;
        buffer_->recall();
        elements(type).open(use::read, side::device, "to_device");
    }

private:
    /// No machine addresses more. Past it, a size is a mistake and not a lack of memory.
    static constexpr std::size_t addressable = SIZE_MAX >> (sizeof(std::size_t) > 4 ? 4 : 1);

    std::size_t size(const vector_type& type) const { return size_in_bytes() / type.width; }
    std::size_t capacity(const vector_type& type) const { return capacity_in_bytes() / type.width; }
    std::size_t grown(const vector_type& type) const { return 2 * size(type); }

    [[noreturn]] static void refuse_length(const vector_type& type, std::size_t count, const char* operation,
                                           const std::string& limit = "any machine can address") {
        fail<std::length_error>(operation, ": ", count, " elements of ", type.width, " bytes are more than ", limit);
    }

    /// A size past the device's whole memory is left for the resource to refuse.
    static std::size_t checked_bytes(const vector_type& type, std::size_t count, const any_allocator& source,
                                     const char* operation) {
        std::size_t bytes = 0;
        if (__builtin_mul_overflow(count, type.width, &bytes) || bytes > addressable)
            refuse_length(type, count, operation);
        const contract::device_properties& device = state_of(source).properties();
        if (bytes > device.max_allocation && bytes <= device.memory)
            refuse_length(type, count, operation,
                          text("the ", device.max_allocation, " bytes that one buffer can hold on ", device.name));
        return bytes;
    }

    /// Whether an insertion is two moves in host memory, which cannot fail, from a source that they do not disturb.
    bool is_plain_shift(const region& target, const region& source) const {
        const bool here = buffer_->on_host() || (target.packed_size() <= small_work && target.on_host_side().held);
        return here && source.owner == nullptr &&
               !overlap(target, host_place(buffer_->host() + target.offset), source,
                        host_place(source.raw + source.offset));
    }

    template <class Change>
    void with_size(std::size_t bytes, const Change& change) {
        const std::size_t old = buffer_->size();
        buffer_->set_size(bytes);
        try {
            change();
        } catch (...) {
            buffer_->set_size(old);
            throw;
        }
    }

    /// Replaces the memory with room for `wanted` elements, or failing that for `count`, which `write(region)` fills.
    template <class Write>
    void rebuild(const vector_type& type, const any_allocator& source, std::size_t count, std::size_t wanted,
                 const char* operation, const Write& write) {
        const std::size_t bytes = checked_bytes(type, count, source, operation);
        std::unique_ptr<buffer> fresh;
        if (wanted > count && (wanted = std::min(wanted, max_size(type, source))) > count)
            try {
                fresh = std::make_unique<buffer>(source, wanted * type.width, type.alignment, operation);
            } catch (const std::bad_alloc&) {
            }
        if (!fresh)
            fresh = std::make_unique<buffer>(source, bytes, type.alignment, operation);
        fresh->set_size(bytes);
        write(region{fresh.get(), nullptr, 0, type.width, count, type.width});
        if (buffer_)
            buffer_->swap_contents(*fresh);
        else
            hold(fresh.release());
    }

    /// Moves the elements to new memory with room for at least `count`.
    void relocate(const vector_type& type, const any_allocator& target, std::size_t count, std::size_t wanted,
                  const char* operation) {
        prepare_to_move(operation);
        if (count == 0)
            return hold(nullptr);
        const region old = elements(type);
        rebuild(type, target, count, wanted, operation, [&](const region& fresh) {
            fresh.owner->set_size(old.packed_size());
            copy(fresh.part(0, old.count), old, operation);
        });
    }

    void hold(buffer* owned) noexcept {
        buffer_.reset(owned);
        size_ = owned != nullptr ? owned->size_address() : &no_bytes;
    }

    void take_buffer(raw_vector& other) noexcept {
        buffer* const taken = other.buffer_.release();
        other.hold(nullptr);
        hold(taken);
    }

    static constexpr buffer::byte_count no_bytes{};

    /// Reading the size takes no branch, so a loop up to it can be vectorised.
    const buffer::byte_count* size_ = &no_bytes;
    std::optional<any_allocator> home_; ///< Empty for the storage's default.
    std::unique_ptr<buffer, buffer::abandon> buffer_;
};

} // namespace ferry::detail

#endif
