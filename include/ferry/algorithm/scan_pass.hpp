#ifndef FERRY_ALGORITHM_SCAN_PASS_HPP
#define FERRY_ALGORITHM_SCAN_PASS_HPP

// The scan primitive: an ordered fold whose running results feed a sink. Prefix sums, compaction, partitioning and
// reduction by key are each one term, one operator and one sink.

#include <ferry/algorithm/scan_source.hpp>
#include <ferry/expression/functions.hpp>
#include <ferry/expression/kernel_frame.hpp>
#include <ferry/expression/mailbox.hpp>
#include <ferry/expression/placement.hpp>
#include <ferry/expression/steps.hpp>

#include <cstring>
#include <optional>
#include <vector>

namespace ferry::detail {

/// What a sink sees: the fold of all that comes before its element, and of that and the element.
template <class T>
using exclusive_prefix = placeholder<T, 0>;
template <class T>
using inclusive_prefix = placeholder<T, 1>;

template <class First, class Second>
struct both_sinks {
    static constexpr bool on_device = First::on_device && Second::on_device;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        first.visit(visitor, space);
        second.visit(visitor, space);
    }
    template <bool Dense>
    void run(const position& where) const {
        first.template run<Dense>(where);
        second.template run<Dense>(where);
    }
    void emit(generator& out, const cursor& where) const {
        first.emit(out, where);
        second.emit(out, where);
    }

    First first;
    Second second;
};

struct no_sink {
    static constexpr bool on_device = true;

    template <class Visitor>
    void visit(Visitor&, index_space&) {}
    template <bool Dense>
    void run(const position&) const {}
    void emit(generator&, const cursor&) const {}
};

/// The combiner that `std::plus` gives for a number, or void.
template <class T>
using sum_combiner_t = decltype(combiner_of<T>(std::plus<>()));
template <class T>
using addition_t = boost::mp11::mp_eval_if_c<!are_numbers<T> || std::is_enum_v<T>, void, sum_combiner_t, T>;

/// The untyped part of a scan: its operands and its kernels.
class scan_base {
public:
    bool has_hazard() const { return all_.has_hazard(); }

protected:
    scan_base(const void* name, const kernel_type& type, bool adds, const char* operation)
        : all_(operation), name_(name), type_(type), adds_(adds) {}
    ~scan_base() = default;

    /// Defines COMBINE, and writes the statements for the term, whose variable it returns.
    virtual symbol emit_term(generator& out) const = 0;
    virtual void emit_sink(generator& out, const cursor& where) const = 0;

    /// `initial` and `total` may be null.
    void run_on_device(const void* initial, void* total) {
        const any_allocator& source = *all_.source();
        context_state& context = state_of(source);
        const work_shape shape(context.properties());
        // With at least 32 bytes reckoned for a term's share, the slots fit in 16 KiB of a group's memory.
        const kernel_frame frame(all_, shape, std::clamp<std::size_t>(32 / type_.size, 1, 4), 2 * type_.size);
        const std::size_t least_run = (shape.wide ? 1 : 64) * frame.tile();
        const std::size_t run =
            round_up(std::max(divide_up(count_, (shape.wide ? 16 : 8) * shape.units), least_run), frame.tile());
        const std::size_t earlier_runs = (count_ - 1) / run;

        const allocation totals(source, earlier_runs * type_.size, all_.operation());
        mailbox results(source, total != nullptr ? type_.size : 0, !all_.checks.empty(), all_.operation());
        static constexpr std::byte zeros[64]{};
        void* const totals_handle = totals.handle();
        const std::uint32_t has_initial = initial != nullptr ? 1 : 0;
        const std::uint32_t report = total != nullptr ? 1 : 0;
        const auto launch = [&](bool only_totals, std::size_t count) {
            frame.launch(context, {name_, all_.variant() + (only_totals ? 1 : 0)},
                         [&] { return source_for(frame, context, shape.wide, only_totals); }, count, run,
                         results.handle(),
                         {argument_of(totals_handle),
                          {initial != nullptr ? initial : zeros, type_.size},
                          argument_of(has_initial),
                          argument_of(report)});
        };
        if (earlier_runs != 0)
            launch(true, earlier_runs * run);
        launch(false, count_);
        all_.fault = results.collect();
        if (total != nullptr)
            std::memcpy(total, results.results(), type_.size);
    }

    operands all_;
    std::size_t count_ = 0;

private:
    std::string source_for(const kernel_frame& frame, const context_state& context, bool wide, bool only_totals) const {
        generator out;
        std::string value;
        const std::string term = out.capture([&] { value = emit_term(out).name; });
        out.may_cooperate = wide;
        const std::string sink = out.capture([&] { emit_sink(out, {"i", "0", true, {"exclusive", "inclusive"}}); });
        const std::string skeleton =
            fill_in(wide ? gpu_scan_source : cpu_scan_source, {{"T", out.type_name(type_)},
                                                               {"flag", text(mailbox::flag_bytes)},
                                                               {"cooperative", out.cooperative},
                                                               {"value", value},
                                                               {"term", term},
                                                               {"sink", sink}});
        return frame.source(
            out,
            text("#define ADDS ", adds_ ? 1 : 0, "\n#define TOTALS ", only_totals ? 1 : 0, scan_join_source, skeleton),
            context);
    }

    const void* name_;
    const kernel_type& type_;
    bool adds_;
};

/// The operator must be associative. The term must read memory, which gives the scan its size and its context.
template <class Term, class Combiner, class Sink>
class scan_pass final : public scan_base {
    using T = value_t<Term>;
    using carry = std::optional<T>;
    using adder = addition_t<T>;

public:
    scan_pass(Term term, Combiner combine, Sink sink, const char* operation)
        : scan_base(&kernel_name_for<Term, Combiner, Sink>, kernel_type_of<T>, std::is_same_v<Combiner, adder>,
                    operation),
          term_(std::move(term)), combine_(std::move(combine)), sink_(std::move(sink)) {
        index_space space;
        term_.visit(all_, space);
        combine_.visit(all_);
        sink_.visit(all_, space);
        count_ = space.size;
    }

    void run(const carry& initial) { execute(initial, nullptr); }

    /// Runs, waits, and returns the fold of everything.
    T total(T initial) {
        execute(initial, std::addressof(initial));
        return initial;
    }

private:
    symbol emit_term(generator& out) const override {
        combine_.define(out, "COMBINE");
        return term_.emit(out, cursor());
    }
    void emit_sink(generator& out, const cursor& where) const override { sink_.emit(out, where); }

    void execute(const carry& initial, T* total) {
        if (count_ == 0)
            return;
        const auto on_host = [&] {
            const carry last = all_.all_dense() ? run_on_host<true>(initial) : run_on_host<false>(initial);
            if (total != nullptr)
                ::new (static_cast<void*>(total)) T(*last);
        };
        run_placed(all_, state_of(*all_.source()), count_, Term::on_device && Combiner::on_device && Sink::on_device,
                   on_host, [&] { run_on_device(initial ? std::addressof(*initial) : nullptr, total); });
    }

    void extend(carry& before, const T& next) const { before.emplace(before ? combine_(*before, next) : next); }

    /// Returns a chunk's own total. Each block is summed from its own start, so small terms are not lost in a carry.
    template <bool Dense, bool Output>
    [[gnu::flatten]] T run_chunk(std::size_t chunk, const carry& before) const {
        const Term term = term_; // Copies are known not to change under the sink's stores.
        const Sink sink = sink_;
        carry total;
        for (std::size_t i = chunk * chunk_size, end = std::min(count_, i + chunk_size); i < end;) {
            carry start = before;
            if (total)
                extend(start, *total);
            T within = term.template at<Dense>({i});
            const auto walk = [&](const auto& inclusive_of, T exclusive) {
                for (const std::size_t stop = std::min(end, i + host_block);;) {
                    if constexpr (Output) {
                        const T inclusive = inclusive_of(within);
                        sink.template run<Dense>({i, 0, {std::addressof(exclusive), std::addressof(inclusive)}});
                        ::new (static_cast<void*>(std::addressof(exclusive))) T(inclusive);
                    }
                    if (++i == stop)
                        break;
                    combine_.fold(within, term.template at<Dense>({i}));
                }
            };
            if (Output && start)
                walk([this, from = *start](const T& x) { return combine_(from, x); }, *start);
            else
                walk([](const T& x) { return x; }, within);
            extend(total, within);
        }
        return *total;
    }

    /// Both ways give the same bits. Threads read the input twice, which pays only if there are more than two.
    template <bool Dense>
    carry run_on_host(carry before) const {
        const std::size_t chunks = divide_up(count_, chunk_size);
        if (team_size() <= 2 || chunks < 4) {
            for (std::size_t chunk = 0; chunk < chunks; ++chunk)
                extend(before, run_chunk<Dense, true>(chunk, before));
            return before;
        }
        std::vector<carry> starts(chunks);
        const auto each_chunk = [&](const auto& work) {
            parallel_for(chunks, 1, [&](extent mine) {
                for (std::size_t chunk = mine.begin; chunk < mine.end; ++chunk)
                    work(chunk);
            });
        };
        each_chunk([&](std::size_t chunk) { starts[chunk].emplace(run_chunk<Dense, false>(chunk, {})); });
        for (carry& start : starts) {
            const T own = *start;
            start.reset();
            if (before)
                start.emplace(*before);
            extend(before, own);
        }
        each_chunk([&](std::size_t chunk) { run_chunk<Dense, true>(chunk, starts[chunk]); });
        return before;
    }

    static constexpr std::size_t chunk_size = 64 * host_block;

    Term term_;
    Combiner combine_;
    Sink sink_;
};

} // namespace ferry::detail

#endif
