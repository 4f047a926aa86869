#ifndef FERRY_ALGORITHM_SCAN_PASS_HPP
#define FERRY_ALGORITHM_SCAN_PASS_HPP

// The scan primitive: an ordered fold whose running results feed a sink. Prefix sums, compaction, partitioning and
// reduction by key are each one term, one operator and one sink.

#include <ferry/algorithm/device_scan.hpp>
#include <ferry/expression/functions.hpp>
#include <ferry/expression/pass.hpp>
#include <ferry/expression/placement.hpp>
#include <ferry/expression/reduction_step.hpp>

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

/// The same as `sum_combiner_t`, or void for a type that has none.
template <class T>
using addition_t = boost::mp11::mp_eval_if_c<!are_numbers<T> || std::is_enum_v<T>, void, sum_combiner_t, T>;

/// The operator must be associative. The term must read memory, which gives the scan its size and its context.
/// The `Finale` is a sink that `total` runs once, with the fold of everything as its inclusive prefix.
template <class Term, class Combiner, class Sink, class Finale = no_sink>
class scan_pass final : public device_scan {
    using T = value_t<Term>;
    using carry = std::optional<T>;
    static constexpr bool adds = std::is_same_v<Combiner, addition_t<T>>;
    static constexpr bool rounded = kernel_type_of<T>.is_rounded();
    static constexpr bool on_device = Term::on_device && Combiner::on_device && Sink::on_device && Finale::on_device;

public:
    scan_pass(Term term, Combiner combine, Sink sink, const char* operation, Finale finale = {})
        : device_scan(&kernel_name_for<Term, Combiner, Sink, Finale>, kernel_type_of<T>, adds, operation),
          term_(std::move(term)), combine_(std::move(combine)), sink_(std::move(sink)), finale_(std::move(finale)) {
        index_space space;
        term_.visit(all_, space);
        combine_.visit(all_);
        sink_.visit(all_, space);
        finale_.visit(all_, space);
        count_ = space.size;
    }

    bool has_hazard() const { return all_.has_hazard(); }
    /// Whether a user's callable or index can end a run with an exception.
    bool may_throw() const { return !on_device || !all_.checks.empty(); }

    /// For a sink that writes at or before its own index, and so only what has been read if the scan keeps its order.
    /// Returns false if a hazard would remain, or if keeping the order would be slow.
    bool pack_in_place() {
        if (all_.has_hazard(true))
            return false;
        const context_state& context = state_of(*all_.source());
        const bool by_kernel = on_device && context.runs_kernels();
        return in_order_ = by_kernel ? device_keeps_order(context) : host_threads() <= 4;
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
    void emit_finale(generator& out, const cursor& where) const override { finale_.emit(out, where); }

    void execute(const carry& initial, T* total) {
        if (count_ == 0)
            return;
        const auto on_host = [&] {
            const carry last = run_on_host(initial);
            if (total == nullptr)
                return;
            ::new (static_cast<void*>(total)) T(*last);
            finale_.template run<false>({0, 0, {nullptr, total}});
        };
        run_placed(all_, state_of(*all_.source()), count_, on_device, on_host,
                   [&] { run_on_device(initial ? std::addressof(*initial) : nullptr, total); });
    }

    void extend(carry& before, const T& next) const { before.emplace(before ? combine_(*before, next) : next); }

    /// Folds a run in order, from `*start` if that is not null. `shown(fold)` is what the sink sees.
    template <bool Dense, bool Output, class Shown>
    T fold_run(extent run, const T* start, const T* before, const Shown& shown) const {
        const Term term = term_; // Copies are known not to change under the sink's stores.
        const Sink sink = sink_;
        const Combiner combine = combine_;
        T fold = term.template at<Dense>({run.begin});
        if (start != nullptr)
            ::new (static_cast<void*>(std::addressof(fold))) T(combine(*start, fold));
        T exclusive = before != nullptr ? *before : fold;
        const auto output = [&](std::size_t i) {
            if constexpr (Output) {
                const T inclusive = shown(fold);
                sink.template run<Dense>({i, 0, {std::addressof(exclusive), std::addressof(inclusive)}});
                ::new (static_cast<void*>(std::addressof(exclusive))) T(inclusive);
            }
        };
        output(run.begin);
        for (std::size_t i = run.begin + 1; i < run.end; ++i) {
            if (i == 0) // Lets the compiler drop a term's test for the first element.
                __builtin_unreachable();
            combine.fold(fold, term.template at<Dense>({i}));
            output(i);
        }
        return fold;
    }

    /// Returns the fold of `before` and a chunk. Where there is rounding, a chunk and each block in it are summed from
    /// their own starts, so that small terms survive a large carry.
    template <bool Output>
    T run_chunk(extent chunk, const carry& before) const {
        return host_loop(all_.all_dense(), [&](auto dense) {
            constexpr bool is_dense = decltype(dense)::value;
            const auto as_it_is = [](const T& x) { return x; };
            if constexpr (!rounded) {
                const T* const start = before ? std::addressof(*before) : nullptr;
                return this->template fold_run<is_dense, Output>(chunk, start, start, as_it_is);
            } else {
                carry total;
                for (std::size_t i = chunk.begin; i < chunk.end; i += host_block) {
                    const extent block = intersection({i, i + host_block}, chunk);
                    carry start = before;
                    if (total)
                        extend(start, *total);
                    if (Output && start)
                        extend(total, this->template fold_run<is_dense, Output>(
                                          block, nullptr, std::addressof(*start),
                                          [this, from = *start](const T& x) { return combine_(from, x); }));
                    else
                        extend(total, this->template fold_run<is_dense, Output>(block, nullptr, nullptr, as_it_is));
                }
                return before ? combine_(*before, *total) : *total;
            }
        });
    }

    std::size_t host_threads() const { return count_ < 4 * chunk_size ? 1 : team_size(count_ / host_chunk); }

    /// Both ways give the same bits. Threads read the input twice, which pays on two only where the first reading uses
    /// vectors.
    carry run_on_host(carry before) const {
        const std::size_t chunks = divide_up(count_, chunk_size);
        const auto chunk_at = [&](std::size_t i) {
            return intersection({i * chunk_size, (i + 1) * chunk_size}, {0, count_});
        };
        if (in_order_ || host_threads() <= (adds && !rounded ? 1 : 2)) {
            for (std::size_t i = 0; i < chunks; ++i)
                before.emplace(run_chunk<true>(chunk_at(i), before));
            return before;
        }
        std::vector<carry> starts(chunks);
        parallel_each(chunks, [&](std::size_t i) { starts[i].emplace(run_chunk<false>(chunk_at(i), {})); });
        for (carry& start : starts) {
            const T own = *start;
            start.reset();
            if (before)
                start.emplace(*before);
            extend(before, own);
        }
        parallel_each(chunks, [&](std::size_t i) { run_chunk<true>(chunk_at(i), starts[i]); });
        return before;
    }

    static constexpr std::size_t chunk_size = 64 * host_block;

    Term term_;
    Combiner combine_;
    Sink sink_;
    Finale finale_;
};

} // namespace ferry::detail

#endif
