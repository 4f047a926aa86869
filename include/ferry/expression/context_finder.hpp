#ifndef FERRY_EXPRESSION_CONTEXT_FINDER_HPP
#define FERRY_EXPRESSION_CONTEXT_FINDER_HPP

#include <ferry/memory/region.hpp>

#include <string>

namespace ferry::detail {

/// What every visitor of an expression does: it finds the one context that the operands share.
class context_finder {
public:
    explicit context_finder(const char* operation) : operation_(operation) {}

    const char* operation() const { return operation_; }
    std::string device_name() const { return source_ != nullptr ? state_of(*source_).name() : "no device"; }
    /// The first operand's allocator. Null if no operand has memory.
    const any_allocator* source() const { return source_; }

protected:
    void meet(const region& elements) {
        if (elements.owner == nullptr && elements.count == 0)
            return;
        if (source_ == nullptr)
            source_ = &elements.allocator();
        else if (&state_of(*source_) != &elements.context())
            refuse(elements);
        if (elements.owner != nullptr && elements.count != 0 && elements.bytes().end > elements.owner->size())
            refuse(elements);
    }

private:
    [[noreturn, gnu::cold, gnu::noinline]] void refuse(const region& elements) const {
        if (&state_of(*source_) != &elements.context())
            fail<context_error>(operation_, ": one operand is on ", device_name(), " and another, of ", elements.count,
                                " elements, is in a different context, on ", elements.context().name(),
                                "; migrate one of them");
        fail<size_error>(operation_, " on ", device_name(), ": an operand of ", elements.count,
                         " elements reaches byte ", elements.bytes().end, " of a vector that has ",
                         elements.owner->size());
    }

    const char* operation_;
    const any_allocator* source_ = nullptr;
};

} // namespace ferry::detail

#endif
