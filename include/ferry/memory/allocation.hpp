#ifndef FERRY_MEMORY_ALLOCATION_HPP
#define FERRY_MEMORY_ALLOCATION_HPP

#include <ferry/memory/allocator.hpp>

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace ferry::detail {

/// Owns one block, and returns it to the resource that gave it.
class allocation {
public:
    static constexpr std::size_t scratch_alignment = 16;

    /// 0 bytes take nothing from the resource. `operation` names the caller in an error.
    allocation(const any_allocator& source, std::size_t bytes, const char* operation,
               std::size_t alignment = scratch_alignment)
        : source_(source), context_(&state_of(source)), bytes_(bytes), alignment_(alignment) {
        if (bytes == 0)
            return;
        try {
            handle_ = source.resource()->allocate(bytes, alignment, source.get_context());
        } catch (const out_of_memory& failure) {
            const std::string_view cause = failure.what();
            fail<out_of_memory>(operation, cause.substr(cause.find(':')));
        }
        if (handle_ == nullptr)
            fail<out_of_memory>(operation, ": the resource returned null for ", bytes, " bytes on ", context_->name());
        context_->bytes_in_use.fetch_add(bytes, std::memory_order_relaxed);
    }

    /// Refers to memory that is someone else's.
    allocation(const any_allocator& scratch_source, contract::address start, std::size_t bytes)
        : source_(scratch_source), context_(&state_of(scratch_source)), handle_(start.handle), offset_(start.offset),
          bytes_(bytes) {}

    allocation(const allocation&) = delete;
    allocation& operator=(const allocation&) = delete;

    ~allocation() {
        if (handle_ == nullptr || !owns())
            return;
        source_.resource()->deallocate(handle_, bytes_, alignment_, source_.get_context());
        context_->bytes_in_use.fetch_sub(bytes_, std::memory_order_relaxed);
    }

    void swap(allocation& other) noexcept {
        std::swap(source_, other.source_);
        std::swap(context_, other.context_);
        std::swap(handle_, other.handle_);
        std::swap(offset_, other.offset_);
        std::swap(bytes_, other.bytes_);
        std::swap(alignment_, other.alignment_);
    }

    const any_allocator& source() const { return source_; }
    context_state& context() const { return *context_; }
    void* handle() const { return handle_; }
    place start() const { return {context_, {handle_, offset_}}; }
    std::size_t size() const { return bytes_; }
    bool owns() const { return alignment_ != 0; }
    std::size_t alignment() const { return alignment_; }

private:
    any_allocator source_;
    context_state* context_;
    void* handle_ = nullptr;
    std::size_t offset_ = 0;
    std::size_t bytes_;
    std::size_t alignment_ = 0;
};

} // namespace ferry::detail

#endif
