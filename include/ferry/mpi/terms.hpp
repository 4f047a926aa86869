#ifndef FERRY_MPI_TERMS_HPP
#define FERRY_MPI_TERMS_HPP

// Why an error never leaves a rank waiting. The ranks exchange their terms before any element is written, and each
// draws the same conclusion from them. An error of a rank's own is kept until the exchange is over, and the others
// learn of it from its terms.

#include <ferry/expression/kernel_type.hpp>
#include <ferry/memory/region.hpp>

#include <cstdint>
#include <exception>
#include <string>

namespace ferry::detail::mpi {

/// What one rank brings to an operation. It travels as bytes.
struct terms {
    static constexpr std::int64_t no_root = INT32_MIN;

    std::int64_t count = 0;
    std::int64_t width = 0;
    std::int64_t kind = 0; ///< Of `kernel_type`.
    std::int64_t root = no_root;
    std::int64_t failed = 0;
    std::int64_t staged = 0; ///< Its elements pass through a ring.

    bool same_type(const terms& other) const { return width == other.width && kind == other.kind; }
    bool agrees_with(const terms& other) const {
        return same_type(other) && count == other.count && root == other.root && failed == 0 && other.failed == 0;
    }

    std::string contents() const {
        constexpr const char* kinds[] = {"bool", "int", "uint", "float", "complex"};
        return kind <= kernel_type::complex ? text(count, " elements of ", kinds[kind], 8 * width)
                                            : text(count, " elements of ", width, " bytes");
    }
    std::string role() const { return root == no_root ? "an allreduce" : text("a broadcast from rank ", root); }
};

/// A rank's elements, with their type.
struct message {
    region elements;
    const kernel_type* type;

    terms described() const {
        return {static_cast<std::int64_t>(elements.count), static_cast<std::int64_t>(type->size), type->kind};
    }
};

/// The first error of one rank's part in an operation.
class outcome {
public:
    outcome(const char* operation, int rank, const region& elements)
        : operation_(operation), rank_(rank), owner_(elements.owner) {}

    const char* operation() const { return operation_; }
    bool failed() const { return static_cast<bool>(failure_); }

    template <class Step>
    void ensure(const Step& step) noexcept {
        try {
            step();
        } catch (...) {
            if (!failed())
                failure_ = std::current_exception();
        }
    }

    /// As `ensure`, but does nothing after a failure.
    template <class Step>
    void attempt(const Step& step) noexcept {
        if (!failed())
            ensure(step);
    }

    /// Fails unless another rank's terms agree with ours.
    void compare(const terms& ours, const terms& theirs, int other) noexcept {
        if (!ours.agrees_with(theirs))
            attempt([&] { refuse(ours, theirs, other); });
    }

    void rethrow() const {
        if (failed())
            std::rethrow_exception(failure_);
    }

private:
    [[noreturn]] void refuse(const terms& ours, const terms& theirs, int other) const {
        const std::string here = text(operation_, " on rank ", rank_,
                                      owner_ != nullptr ? text(" (", owner_->context().name(), "): ") : ": ");
        if (theirs.failed != 0)
            fail<error>(here, "rank ", other, " failed, and its exception has the cause");
        if (ours.root != theirs.root)
            fail<error>(here, "this is ", ours.role(), ", but rank ", other, " is in ", theirs.role());
        const std::string sizes =
            text(here, "it has ", ours.contents(), ", but rank ", other, " has ", theirs.contents());
        if (ours.same_type(theirs))
            throw size_error(sizes);
        throw error(sizes);
    }

    const char* operation_;
    int rank_;
    const buffer* owner_; ///< Null for a vector that has no memory.
    std::exception_ptr failure_;
};

} // namespace ferry::detail::mpi

#endif
