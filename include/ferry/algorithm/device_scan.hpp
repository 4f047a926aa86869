#ifndef FERRY_ALGORITHM_DEVICE_SCAN_HPP
#define FERRY_ALGORITHM_DEVICE_SCAN_HPP

// A scan on a device. Each group owns a run of the input, and needs the fold of the runs before it.
//
// Where groups start in order, a run is one tile, and a group waits for the totals that earlier ones post (CHAINED).
// Elsewhere no group may wait for another: a first launch (TOTALS) leaves each run's total in `totals`, and the second
// goes through the input again.
//
// Either way operands are combined in order, and in a tree that does not depend on timing. No identity is needed:
// whether anything comes before an element follows from its position.

#include <ferry/algorithm/cpu_scan_source.hpp>
#include <ferry/algorithm/gpu_scan_source.hpp>
#include <ferry/expression/kernel_frame.hpp>
#include <ferry/expression/mailbox.hpp>

#include <algorithm>
#include <cstring>

namespace ferry::detail {

inline constexpr const char* scan_join_source = R"(
// out = a, if there is an a, combined with b.
#define JOIN(out, has_a, a, b) do { if (has_a) COMBINE(out, a, b); else (out) = (b); } while (0)
)";

/// Runs once, where `total` is the fold of everything.
inline constexpr const char* scan_report_source = R"(
@finale@
        *(GLOBAL @T@*)(results + @flag@) = total;
)";

/// The untyped part of a scan: its operands, and its launches on a device.
class device_scan {
protected:
    device_scan(const void* name, const kernel_type& type, bool adds, const char* operation)
        : all_(operation), name_(name), type_(type), adds_(adds) {}
    ~device_scan() = default;

    /// Defines COMBINE, and writes the statements for the term, whose variable it returns.
    virtual symbol emit_term(generator& out) const = 0;
    virtual void emit_sink(generator& out, const cursor& where) const = 0;
    virtual void emit_finale(generator& out, const cursor& where) const = 0;

    /// Whether the device can, at no great cost, read each tile before it runs the sink on any later one.
    bool device_keeps_order(const context_state& context) const {
        constexpr std::size_t few_units = 4;
        const work_shape shape(context.properties());
        return shape.wide ? chains(shape) : shape.units <= few_units || count_ <= least_cpu_run;
    }

    /// `initial` and `total` may be null.
    void run_on_device(const void* initial, void* total) {
        const any_allocator& source = *all_.source();
        context_state& context = state_of(source);
        const work_shape shape(context.properties());
        const bool chained = chains(shape);
        // A group that waits for others has twice the tile, to keep as many bytes in flight, where that stays within
        // 48 KiB. That depends on the count, so it is part of the kernel's name.
        const bool doubled = chained && type_.size <= 8 && count_ <= UINT32_MAX;
        const kernel_frame frame(all_, shape, appetite(doubled ? 2 : 1));
        const std::size_t run = chained ? frame.tile() : round_up(run_for(shape), frame.tile());
        const std::size_t earlier_runs = (count_ - 1) / run;
        const std::size_t posts = earlier_runs != 0 ? 2 * (earlier_runs + chain_levels) : 0;
        const allocation totals(source, chained ? posts * 2 * round_up(type_.size, 4) : earlier_runs * type_.size,
                                all_.operation());
        mailbox results(source, total != nullptr ? type_.size : 0, !all_.checks.empty(), all_.operation());
        if (total != nullptr && type_.is_whole_words())
            results.expect({0, type_.size});

        static constexpr std::byte zeros[64]{};
        void* const totals_handle = totals.handle();
        const std::uint32_t has_initial = initial != nullptr ? 1 : 0;
        const std::uint32_t report = total != nullptr ? 1 : 0;
        const auto launch = [&](stage which, std::size_t count) {
            frame.launch(context, {name_, all_.variant() + which + (doubled ? 1 : 0)},
                         [&] { return source_for(frame, context, shape, which); }, count, run, results.handle(),
                         {argument_of(totals_handle),
                          {initial != nullptr ? initial : zeros, type_.size},
                          argument_of(has_initial),
                          argument_of(report)});
        };
        if (chained)
            fill_memory(totals.start(), totals.size(), "", 1);
        else if (earlier_runs != 0)
            launch(only_totals, earlier_runs * run);
        launch(chained ? whole_chain : after_totals, count_);
        all_.fault = results.collect();
        if (total != nullptr)
            std::memcpy(total, results.results(), type_.size);
    }

    operands all_;
    std::size_t count_ = 0;
    bool in_order_ = false; ///< The sink overwrites elements that earlier terms have read.

private:
    enum stage : std::uint64_t { only_totals, after_totals, whole_chain };
    static constexpr std::size_t chain_levels = 5;
    static constexpr std::size_t least_cpu_run = 64 * kib;

    /// With at least 32 bytes reckoned for a term's share, the slots fit in 16 KiB of a group's memory.
    kernel_frame::appetite appetite(std::size_t scale) const {
        return {std::clamp<std::size_t>(32 / type_.size, 1, 4), 2 * type_.size, scale};
    }

    bool chains(const work_shape& shape) const {
        return shape.groups_may_wait && shape.group_size >= 32 * chain_levels &&
               count_ <= work_shape::max_groups * kernel_frame(all_, shape, appetite(1)).tile();
    }

    /// Reading the input twice pays on two cores only for a sum, whose totals are made with vectors.
    std::size_t run_for(const work_shape& shape) const {
        if (shape.wide)
            return divide_up(count_, 16 * shape.units);
        const bool alone = in_order_ || shape.units <= (adds_ ? 1 : 2);
        return alone ? count_ : std::max(divide_up(count_, 8 * shape.units), least_cpu_run);
    }

    std::string source_for(const kernel_frame& frame, const context_state& context, const work_shape& shape,
                           stage which) const {
        generator out;
        std::string value;
        const std::string term = out.capture([&] { value = emit_term(out).name; });
        const std::string sink = out.capture([&] { emit_sink(out, {"i", "0", true, {"exclusive", "inclusive"}}); });
        const std::string finale = out.capture([&] { emit_finale(out, {"0", "0", false, {"", "total"}}); });
        // A sink that collects its output takes memory from the first-level cache, so it is better off with fewer
        // groups.
        const std::string skeleton = fill_in(shape.wide ? gpu_scan_source : cpu_scan_source,
                                             {{"tile", gpu_tile_source},
                                              {"report", scan_report_source},
                                              {"finale", finale},
                                              {"chain", which == whole_chain ? chain_source : ""},
                                              {"resident", out.shared.empty() ? "4" : "3"},
                                              {"walk", cpu_walk_source},
                                              {"step", cpu_step_source},
                                              {"T", out.type_name(type_)},
                                              {"flag", text(mailbox::flag_bytes)},
                                              {"cooperative", which != only_totals ? out.cooperative : ""},
                                              {"value", value},
                                              {"term", term},
                                              {"sink", sink}});
        return frame.source(out,
                            text("#define ADDS ", adds_ ? 1 : 0, "\n#define ROUNDED ", type_.is_rounded() ? 1 : 0,
                                 "\n#define TOTALS ", which == only_totals ? 1 : 0, "\n#define CHAINED ",
                                 which == whole_chain ? 1 : 0, "\n#define LEVELS ", chain_levels, "\n#define AHEAD ",
                                 shape.units / 2, scan_join_source, skeleton),
                            context);
    }

    const void* name_;
    const kernel_type& type_;
    bool adds_;
};

} // namespace ferry::detail

#endif
