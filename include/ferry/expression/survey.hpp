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
        if (target != nullptr)
            bind(*target, true, target_);
        node.visit(*this, space_);
    }

    std::size_t size() const { return space_.size; }

    /// Whether the statement is bound and safe to run as one dense loop on this thread.
    bool is_short_host_loop(std::size_t count) const { return plain_ && count <= host_chunk; }
    std::byte* target() const { return target_.first; }

    void read(binding& source, const kernel_type&, bool elementwise) {
        meet(source.elements);
        bytes found{};
        bind(source.elements, false, found);
        source.host = found.first;
        const bool apart = !std::less<>()(found.first, target_.second) || !std::less<>()(target_.first, found.second);
        plain_ &= elementwise && (apart || found == target_);
    }

    static unsigned constant(const void*, const kernel_type&) { return 0; }
    void check(fault_flag&, const char*, std::size_t) { plain_ = false; }
    void segments(segment_layout) { plain_ = false; }

private:
    using bytes = std::pair<std::byte*, std::byte*>;

    void bind(const region& elements, bool writable, bytes& to) {
        buffer* const owner = elements.owner;
        const bool lent = owner != nullptr && !owner->on_host();
        plain_ &= elements.dense() && (!lent || (elements.count <= small_statement && owner->has_open_loan(writable)));
        if (!plain_)
            return;
        to.first = owner == nullptr ? elements.raw + elements.offset
                   : lent           ? owner->host() + elements.offset
                                    : elements.open(use::read, side::host, operation()).pointer();
        to.second = to.first + elements.packed_size();
    }

    index_space space_;
    bytes target_{};
    bool plain_ = true;
};

} // namespace ferry::detail

#endif
