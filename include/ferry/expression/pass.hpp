#ifndef FERRY_EXPRESSION_PASS_HPP
#define FERRY_EXPRESSION_PASS_HPP

#include <ferry/core/parallel.hpp>
#include <ferry/core/small_vector.hpp>
#include <ferry/expression/kernel_frame.hpp>
#include <ferry/expression/mailbox.hpp>
#include <ferry/expression/operands.hpp>
#include <ferry/expression/pass_source.hpp>
#include <ferry/expression/placement.hpp>
#include <ferry/expression/step.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>

namespace ferry::detail {

/// Steps that run in one pass over memory, each seeing what those before it wrote.
class pass {
public:
    /// Checks sizes and contexts. `name` is the address of a static that belongs to these steps' types.
    pass(const void* name, std::initializer_list<step*> steps, const char* operation)
        : name_(name), steps_(steps), all_(operation) {
        index_space space;
        for (step* each : steps_)
            each->collect(all_, space);
        if (space.size == index_space::unsized)
            fail<size_error>(operation, ": nothing in the expression has a size; give one, as in indices(n)");
        size_ = space.size;
    }

    bool has_hazard() const { return all_.has_hazard(); }

    /// After a run: how many consecutive indices each of a reduction's totals stood for.
    std::size_t indices_per_total() const { return run_; }

    /// With no operand in memory, it runs in the context `otherwise`, or the default.
    /// A `part` of the indices must start at a multiple of `host_chunk`.
    void run(const any_allocator* otherwise = nullptr, extent part = {0, SIZE_MAX}) {
        start_ = part.begin;
        count_ = intersection(part, {0, size_}).size();
        if (count_ == 0)
            return;
        const any_allocator* known = all_.source() != nullptr ? all_.source() : otherwise;
        const any_allocator source = known != nullptr ? *known : any_allocator();
        const bool on_device = std::all_of(steps_.begin(), steps_.end(), [](step* each) { return each->on_device; });
        run_placed(
            all_, state_of(source), count_, on_device, [&] { run_on_host(); }, [&] { run_on_device(source); });
    }

private:
    /// Totals lie reduction after reduction. Rounding their number keeps every type aligned.
    static std::size_t slots_for(std::size_t totals) { return round_up(totals, 64); }

    std::size_t totals_before(std::size_t number) const {
        std::size_t bytes = 0;
        for (std::size_t i = 0; i < number; ++i)
            bytes += steps_[i]->reduces_to != nullptr ? steps_[i]->reduces_to->size : 0;
        return bytes;
    }

    void finish(std::byte* totals, std::size_t count) {
        for (std::size_t i = 0; i < steps_.size(); ++i)
            if (steps_[i]->reduces_to != nullptr)
                steps_[i]->finish(totals + totals_before(i) * slots_for(count), count);
    }

    void run_on_host() {
        // An element that is a whole segment's sum counts for its terms.
        const std::size_t weight =
            floor_power_of_two(std::clamp<std::size_t>(all_.layout.terms / count_, 1, host_block));
        const std::size_t chunk = run_ = host_chunk / weight;
        const std::size_t block = steps_.size() > 1 || totals_before(1) != 0 ? std::min(host_block, chunk) : chunk;
        const std::size_t chunks = divide_up(count_, chunk);
        const allocation memory(host_allocator(), totals_before(steps_.size()) * slots_for(chunks), all_.operation(),
                                64);
        auto* const totals = static_cast<std::byte*>(memory.handle());
        const bool dense = all_.all_dense();
        parallel_for(chunks, 2, [&](extent mine) {
            for (std::size_t begin = mine.begin * chunk; begin < std::min(mine.end * chunk, count_); begin += block) {
                std::byte* array = totals;
                for (const step* each : steps_) {
                    const std::size_t size = each->reduces_to != nullptr ? each->reduces_to->size : 0;
                    each->run({start_ + begin, start_ + std::min(begin + block, count_)}, dense,
                              array + begin / chunk * size, begin % chunk == 0);
                    array += size * slots_for(chunks);
                }
            }
        });
        finish(totals, chunks);
    }

    void run_on_device(const any_allocator& source) {
        context_state& context = state_of(source);
        const work_shape shape(context.properties());
        const std::size_t total_bytes = totals_before(steps_.size());
        const bool cooperative = shape.wide && all_.layout.terms != 0;
        const kernel_frame frame(all_, shape, {cooperative ? 0U : total_bytes != 0 ? 4U : 2U});
        const std::uint32_t lanes = cooperative ? lanes_for(shape) : 1;
        const std::uint32_t interleaved = all_.layout.interleaved ? 1 : 0;
        run_ = run_for(shape, frame.tile() / lanes, total_bytes != 0, cooperative);
        const std::size_t groups = divide_up(count_, run_);

        mailbox results(source, total_bytes * slots_for(groups), !all_.checks.empty(), all_.operation());
        const auto in_words = [](const step* each) {
            return each->reduces_to == nullptr || each->reduces_to->is_whole_words();
        };
        for (std::size_t i = 0; i < steps_.size() && std::all_of(steps_.begin(), steps_.end(), in_words); ++i)
            if (const kernel_type* type = steps_[i]->reduces_to)
                results.expect(
                    {totals_before(i) * slots_for(groups), totals_before(i) * slots_for(groups) + groups * type->size});
        const std::size_t most = work_shape::max_groups * run_;
        for (std::uint64_t start = start_, end = start_ + count_; start < end; start += most)
            frame.launch(context, {name_, all_.variant() + (cooperative ? 1 : 0)},
                         [&] { return source_for(frame, context, shape.wide, cooperative); },
                         std::min<std::size_t>(end - start, most), run_, results.handle(),
                         {argument_of(start), argument_of(lanes), argument_of(interleaved)});
        all_.fault = results.collect();
        if (total_bytes != 0)
            finish(results.results(), groups);
    }

    /// The indices for each group, which takes `span` at a time.
    std::size_t run_for(const work_shape& shape, std::size_t span, bool reduces, bool cooperative) const {
        if (!shape.wide)
            return round_up(std::max(divide_up(count_, 1024), all_.layout.terms != 0 ? span : 16 * span), span);
        // Few groups have few totals, but there are enough that the last to start is a small part of all.
        if (reduces)
            return round_up(divide_up(count_, 32 * shape.units), span);
        // A GPU that has a unit to spare for each group is done soonest with one element to an item.
        return !cooperative && count_ <= shape.units * shape.group_size ? shape.group_size : span;
    }

    /// Enough items to a segment that each adds a few terms, and that their accesses coalesce.
    std::uint32_t lanes_for(const work_shape& shape) const {
        constexpr std::size_t terms_per_lane = 8;
        constexpr std::size_t least_neighbours = 8; // Of interleaved segments in a group: a memory sector of floats.
        constexpr std::size_t coalescing_lanes = 32;
        const std::size_t to_fill_the_device = shape.units * 4096 / count_;
        const std::size_t most =
            all_.layout.interleaved
                ? std::clamp<std::size_t>(to_fill_the_device, 1, shape.group_size / least_neighbours)
                : std::clamp(to_fill_the_device, coalescing_lanes, shape.group_size);
        const std::size_t wanted = all_.layout.terms / count_ / terms_per_lane;
        return static_cast<std::uint32_t>(floor_power_of_two(std::clamp<std::size_t>(wanted, 1, most)));
    }

    std::string source_for(const kernel_frame& frame, const context_state& context, bool wide, bool cooperative) const {
        generator out;
        out.may_cooperate = cooperative;
        for (std::size_t i = 0; i < steps_.size(); ++i)
            steps_[i]->emit(out, i);
        const auto each = [&](const char* pattern) {
            std::string all;
            for (std::size_t i = 0; i < steps_.size(); ++i)
                if (const kernel_type* type = steps_[i]->reduces_to)
                    all += fill_in(pattern, {{"", text(i)},
                                             {"T", out.type_name(*type)},
                                             {"before", text(totals_before(i))},
                                             {"flag", text(mailbox::flag_bytes)}}) +
                           ' ';
            return all;
        };
        const std::string skeleton = fill_in(
            wide ? gpu_pass_source : cpu_pass_source,
            {{"each total", each("@T@ total@@ = {0};")},
             {"each part", each("@T@ part@@ = {0};")},
             {"each add part", each("if (started) COMBINE@@(total@@, total@@, part@@); else total@@ = part@@;")},
             {"each shared total", each("SHARED @T@ totals@@[GROUP_SIZE];")},
             {"each publish", each("totals@@[ITEM] = total@@;")},
             {"each add neighbour", each("if (started) COMBINE@@(total@@, total@@, totals@@[ITEM + reach]); "
                                         "else total@@ = totals@@[ITEM + reach];")},
             {"each result",
              each("((GLOBAL @T@*)(results + @flag@ + @before@ * ((GROUPS + 63) / 64 * 64)))[GROUP] = total@@;")},
             {"each parts", each("@T@ parts@@[PARTS] = {0};")},
             {"each take part", each("@T@ part@@ = parts@@[k];")},
             {"each put part", each("parts@@[k] = part@@;")},
             {"each fold parts", each("COMBINE@@(parts@@[k], parts@@[k], parts@@[k + reach]);")},
             {"each first part", each("part@@ = parts@@[0];")},
             {"cooperative", out.cooperative},
             {"body", out.body}});
        return frame.source(out,
                            text("#define COOPERATIVE ", cooperative ? 1 : 0, "\n#define REDUCES ",
                                 totals_before(steps_.size()) != 0 ? 1 : 0, skeleton),
                            context);
    }

    const void* name_;
    small_vector<step*, 8> steps_;
    operands all_;
    std::size_t size_ = 0;
    std::size_t start_ = 0;
    std::size_t count_ = 0;
    std::size_t run_ = 0;
};

/// The address of this names the kernels of a list of types.
template <class... Types>
inline constexpr char kernel_name_for = 0;

} // namespace ferry::detail

#endif
