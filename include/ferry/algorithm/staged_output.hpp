#ifndef FERRY_ALGORITHM_STAGED_OUTPUT_HPP
#define FERRY_ALGORITHM_STAGED_OUTPUT_HPP

#include <ferry/memory/copy.hpp>

#include <cstddef>
#include <optional>

namespace ferry::detail {

/// Where a scan or a scatter writes: the output itself, or scratch beside the input if the output is in another
/// context or overlaps what is read.
class staged_output {
public:
    staged_output(const region& target, const region& input, bool overlaps, const char* operation)
        : target_(target), operation_(operation) {
        if (target.count != 0 && (overlaps || &target.context() != &input.context()))
            scratch_.emplace(input.allocator(), target.count, target.width, operation);
    }

    region elements() { return scratch_ ? scratch_->elements() : target_; }

    /// For an algorithm that leaves some elements as they were.
    void preload() {
        if (scratch_)
            copy(scratch_->elements(), target_, operation_);
    }

    /// The first `count` elements are the result.
    void commit(std::size_t count) {
        if (scratch_)
            copy(target_.part(0, count), scratch_->elements().part(0, count), operation_);
    }

private:
    region target_;
    const char* operation_;
    std::optional<scratch_buffer> scratch_;
};

/// Calls `attempt(false)`, and `attempt(true)` if that returns nothing because its output overlaps its input.
template <class Attempt>
std::size_t staging_if_needed(const Attempt& attempt) {
    const std::optional<std::size_t> direct = attempt(false);
    return direct ? *direct : attempt(true).value();
}

} // namespace ferry::detail

#endif
