#ifndef FERRY_EXPRESSION_SEARCH_HPP
#define FERRY_EXPRESSION_SEARCH_HPP

// Finding the least index at which something holds.

#include <ferry/core/host_loop.hpp>
#include <ferry/expression/pass.hpp>
#include <ferry/expression/step.hpp>
#include <ferry/expression/survey.hpp>

#include <algorithm>
#include <cstdint>

namespace ferry::detail {

/// A reduction to the least index whose test is true. The host stops at it.
template <class Test>
class search_step final : public step {
public:
    static constexpr std::uint64_t none = UINT64_MAX;

    explicit search_step(Test given) : step(Test::on_device, &kernel_type_of<std::uint64_t>), test_(std::move(given)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        test_.visit(visitor, space);
    }
    void collect(operands& all, index_space& space) override { visit(all, space); }

    void emit(generator& out, std::size_t number) const override {
        out.definitions += text("#define COMBINE", number, "(out, a, b) (out) = (b) < (a) ? (b) : (a)\n");
        out.fold(number, out.let(*reduces_to, test_.emit(out, cursor()).name, " ? i : ~(u64)0"));
    }

    void run(extent block, bool dense, void* total, bool first) const override {
        auto& least = *static_cast<std::uint64_t*>(total);
        if (first || least == none)
            least = host_loop(dense, [&](auto is_dense) { return look<decltype(is_dense)::value>(block); });
    }

    void finish(void* totals, std::size_t count) override {
        const auto* const each = static_cast<std::uint64_t*>(totals);
        found = *std::min_element(each, each + count);
    }

    std::uint64_t found = none;

private:
    /// Skips stretches with no match, which vectors test without a branch.
    template <bool Dense>
    std::uint64_t look(extent block) const {
        constexpr std::size_t stretch = 64;
        std::size_t i = block.begin;
        if constexpr (Dense && Test::harmless)
            for (unsigned matches = 0; i + stretch <= block.end; i += stretch) {
                for (std::size_t k = 0; k < stretch; ++k)
                    matches |= test_.template at<Dense>({i + k}) ? ~0U : 0U;
                if (matches != 0)
                    break;
            }
        for (; i < block.end; ++i)
            if (test_.template at<Dense>({i}))
                return i;
        return none;
    }

    Test test_;
};

/// The index, or the size if there is none. `test` reads memory. It is tried on ever longer stretches, so an early
/// match costs little and a late one few more launches.
template <class Test>
std::size_t first_where(Test test, const char* operation) {
    search_step search(std::move(test));
    const survey looked(search, operation);
    const std::size_t size = looked.size();
    extent part{0, std::min(size, host_chunk)};
    if (looked.is_short_host_loop(part.end)) {
        search.run(part, looked.dense(), &search.found, true);
        part.begin = part.end;
    }
    if (search.found == search.none && part.begin < size) {
        const contract::device_properties& device = state_of(*looked.source()).properties();
        // As many elements as the device reads in about the time that it takes to start.
        part.end = device.kind == contract::device_kind::gpu ? 4 * mib : 4 * device.compute_units * host_chunk;
        pass all(&kernel_name_for<search_step<Test>>, {&search}, operation);
        for (; search.found == search.none && part.begin < size; part = {part.end, 16 * part.end})
            all.run(nullptr, part);
    }
    return std::min<std::size_t>(search.found, size);
}

/// One element: the least index whose test is false, where it is true for all before and false for all after.
template <class Test>
struct bisection : expression<bisection<Test>, std::uint64_t> {
    static constexpr bool on_device = Test::on_device;

    explicit bisection(Test given) : test(std::move(given)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        index_space own{false};
        test.visit(visitor, own);
        count.value = own.size;
        count.visit(visitor, space);
        space.match(1, visitor);
    }
    template <bool Dense>
    std::uint64_t at(const position& where) const {
        std::uint64_t low = 0;
        for (std::uint64_t left = count.value; left != 0; left /= 2)
            low += test.template at<Dense>(where.at(low + left / 2)) ? left - left / 2 : 0;
        return low;
    }
    symbol emit(generator& out, const cursor& where) const {
        const std::string low = out.fresh_name();
        const std::string rest = out.fresh_name();
        out.line("u64 ", low, " = 0;");
        out.line("for (u64 ", rest, " = ", count.emit(out, where).name, "; ", rest, " != 0; ", rest, " /= 2) {");
        const std::string before = test.emit(out, where.at(text(low, " + ", rest, " / 2"))).name;
        out.line("    ", low, " += ", before, " ? ", rest, " - ", rest, " / 2 : 0;");
        out.line('}');
        return {low, &kernel_type_of<std::uint64_t>};
    }

    Test test;
    scalar<std::uint64_t> count{0};
};

} // namespace ferry::detail

#endif
