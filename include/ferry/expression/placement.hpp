#ifndef FERRY_EXPRESSION_PLACEMENT_HPP
#define FERRY_EXPRESSION_PLACEMENT_HPP

#include <ferry/expression/operands.hpp>

#include <cstddef>

namespace ferry::detail {

/// Up to this many elements, the CPU is done before a kernel would have started.
inline constexpr std::size_t small_statement = 4096;

/// Whether a statement that could run on either side is cheaper on the host. A host copy that is merely clean never
/// decides, so reading an element does not change where, and with what rounding, later sums are computed.
inline bool prefers_host(const operands& all, std::size_t count) {
    bool host_has_the_truth = false;
    std::size_t device_cost = 0; // In bytes on the wire.
    std::size_t host_cost = 0;
    for (const operands::stream& each : all.streams) {
        if (each.elements.owner != nullptr && !each.elements.owner->caches())
            return false;
        const buffer::residence found = each.elements.on_host_side();
        const std::size_t bytes = each.elements.bytes().size();
        const std::size_t down = each.how() != use::overwrite ? bytes : 0;
        const std::size_t up = each.written ? bytes : 0;
        count = std::max(count, each.elements.count);
        host_has_the_truth |= found.newer || found.lent;
        // Lent memory crosses the wire again for every statement. The host's own memory is about twice as fast.
        device_cost += found.lent ? (found.newer ? down : 0) + up : 0;
        host_cost += (down + up) / 2 + (found.held ? 0 : down) + (found.lent ? 0 : up);
    }
    return count <= small_statement ? host_has_the_truth : host_cost < device_cost;
}

inline void count_fallback(context_state& context, const char* operation, const char* reason) {
    if (context.is_host())
        return;
    context.host_fallbacks.fetch_add(1, std::memory_order_relaxed);
    trace("fallback to the host for ", operation, " on ", context.name(), ": ", reason);
}

/// Runs a statement on the side that can, and if both can, on the cheaper. Then throws if an index was out of range.
template <class OnHost, class OnDevice>
void run_placed(operands& all, context_state& context, std::size_t count, bool on_device, const OnHost& host,
                const OnDevice& device) {
    if (context.is_host()) {
        context.kernels_launched.fetch_add(1, std::memory_order_relaxed);
        all.use_on(side::host, host);
    } else if (!on_device || !context.runs_kernels()) {
        count_fallback(context, all.operation(),
                       on_device ? "the device runs no kernels" : "a callable or an element type cannot be traced");
        all.use_on_loan(host);
    } else if (prefers_host(all, count)) {
        all.use_on(side::host, host);
    } else {
        all.use_on(side::device, device);
    }
    if (all.fault)
        all.throw_fault();
}

} // namespace ferry::detail

#endif
