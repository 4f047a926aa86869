#ifndef FERRY_EXPRESSION_STEP_HPP
#define FERRY_EXPRESSION_STEP_HPP

#include <ferry/expression/generator.hpp>
#include <ferry/expression/operands.hpp>

#include <cstddef>

namespace ferry::detail {

/// One assignment or reduction, with its types erased so that all statements share the code that runs them.
class step {
public:
    virtual void collect(operands& all, index_space& space) = 0;
    /// Writes the body. A reduction defines `COMBINE<number>` and folds its term into `part<number>`.
    virtual void emit(generator& out, std::size_t number) const = 0;
    /// Runs a block on the host. A reduction folds it into `*total`, or starts that if this is the `first` block.
    virtual void run(extent block, bool dense, void* total, bool first) const = 0;
    /// Receives a reduction's totals, at least one, and may overwrite them.
    virtual void finish(void* /*totals*/, std::size_t /*count*/) {}

    bool on_device;
    const kernel_type* reduces_to; ///< Null for an assignment.

protected:
    step(bool runs_on_device, const kernel_type* result) : on_device(runs_on_device), reduces_to(result) {}
    step(const step&) = default;
    ~step() = default;
};

/// The host runs each step over a block that fits the first-level cache before it runs the next step.
inline constexpr std::size_t host_block = 1024;
/// Totals are kept for chunks of a fixed size, so a sum does not depend on the number of threads.
inline constexpr std::size_t host_chunk = 16 * host_block;

} // namespace ferry::detail

#endif
