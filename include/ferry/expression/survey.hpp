#ifndef FERRY_EXPRESSION_SURVEY_HPP
#define FERRY_EXPRESSION_SURVEY_HPP

#include <ferry/expression/operands.hpp>
#include <ferry/expression/pass.hpp>

#include <cstddef>
#include <functional>

namespace ferry::detail {

/// A first, cheap visit of an expression: its context and its size. On the way it binds operands that lie in host
/// memory or are on open-ended loan to it, so that a short statement on them costs little more than its loop.
class survey : public context_finder {
public:
    /// `target` is what the statement will overwrite, if it does and that is known.
    template <class Node>
    survey(Node& node, const char* operation, const region* target = nullptr) : context_finder(operation) {
        if (target != nullptr) {
            target_ = bind(*target, true);
            target_end_ = end_of(*target, target_);
            target_stride_ = target->stride;
        }
        node.visit(*this, space_);
    }

    std::size_t size() const { return space_.size; }
    /// Whether the statement is bound, and safe to run as one loop on this thread.
    bool is_short_host_loop(std::size_t count) const { return plain_ && count <= host_chunk; }
    bool dense() const { return dense_; }
    std::byte* target() const { return target_; }

    void read(binding& source, const kernel_type&, bool elementwise) {
        meet(source.elements);
        std::byte* const first = source.host = bind(source.elements, false);
        plain_ &= !std::less<>()(first, target_end_) || !std::less<>()(target_, end_of(source.elements, first)) ||
                  (elementwise && first == target_ && source.elements.stride == target_stride_);
    }
    static unsigned constant(const void*, const kernel_type&) { return 0; }
    void check(fault_flag&, const char*, std::size_t) { plain_ = false; }
    void segments(segment_layout) { plain_ = false; }

private:
    static std::byte* end_of(const region& elements, std::byte* first) {
        return first != nullptr ? first + elements.bytes().size() : nullptr;
    }

    std::byte* bind(const region& elements, bool writable) {
        std::byte* first = elements.plain();
        if (first == nullptr && elements.owner != nullptr)
            first = bind_slowly(elements, writable);
        dense_ &= elements.dense();
        return first;
    }

    [[gnu::noinline]] std::byte* bind_slowly(const region& elements, bool writable) {
        buffer& owner = *elements.owner;
        plain_ &= owner.on_host() || (elements.count <= small_statement && owner.has_open_loan(writable));
        if (!plain_)
            return nullptr;
        return owner.on_host() ? elements.open(use::read, side::host, operation()).pointer()
                               : owner.host() + elements.offset;
    }

    index_space space_;
    std::byte* target_ = nullptr;
    std::byte* target_end_ = nullptr;
    std::size_t target_stride_ = 0;
    bool plain_ = true;
    bool dense_ = true;
};

} // namespace ferry::detail

#endif
