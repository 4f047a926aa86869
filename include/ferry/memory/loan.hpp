#ifndef FERRY_MEMORY_LOAN_HPP
#define FERRY_MEMORY_LOAN_HPP

#include <ferry/memory/region.hpp>

#include <utility>

namespace ferry::detail {

/// A scoped loan of contiguous elements.
class loan {
public:
    loan(const region& elements, side where, bool writable, const char* cause, bool shared = false) {
        if (!elements.dense())
            fail<size_error>(cause, ": the span's ", elements.count, " elements of ", elements.width, " bytes on ",
                             elements.context().name(), " lie ", elements.stride,
                             " bytes apart, and a view is contiguous; copy them to a vector first");
        if (elements.owner == nullptr)
            return;
        std::tie(ticket_, start_) = elements.owner->lend({elements.bytes(), where, writable, false, shared}, cause);
        lender_ = elements.owner;
    }

    loan(loan&& other) noexcept
        : lender_(std::exchange(other.lender_, nullptr)), ticket_(other.ticket_), start_(other.start_) {}
    loan& operator=(loan&&) = delete;

    ~loan() {
        if (lender_ != nullptr)
            lender_->take_back(ticket_);
    }

    bool active() const { return lender_ != nullptr; }
    contract::address start() const { return start_.at; }

private:
    buffer* lender_ = nullptr;
    buffer::loan_ticket ticket_;
    place start_;
};

} // namespace ferry::detail

#endif
