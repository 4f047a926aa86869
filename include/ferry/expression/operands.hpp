#ifndef FERRY_EXPRESSION_OPERANDS_HPP
#define FERRY_EXPRESSION_OPERANDS_HPP

#include <ferry/core/small_vector.hpp>
#include <ferry/expression/context_finder.hpp>
#include <ferry/expression/node.hpp>
#include <ferry/expression/segmented_sum.hpp>
#include <ferry/memory/loan.hpp>

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace ferry::detail {

/// The memory and the scalars of one statement, untyped. An operand that appears twice is listed once, so a kernel
/// loads it once, and a step reads from a register what an earlier step wrote.
class operands : public context_finder {
public:
    struct stream {
        region elements;
        const kernel_type* type;
        bool elementwise; ///< Element i is touched only for index i.
        bool read;        ///< Before it is written.
        bool written;
        walk order;
        place start{};

        use how() const { return !written ? use::read : read || !elementwise ? use::update : use::overwrite; }
    };

    struct constant_argument {
        const void* value;
        const kernel_type* type;
    };

    using context_finder::context_finder;

    // The visitor.

    void read(binding& source, const kernel_type& type, bool elementwise) { add(source, type, elementwise, false); }
    void write(binding& target, const kernel_type& type, bool elementwise) { add(target, type, elementwise, true); }

    unsigned constant(const void* value, const kernel_type& type) {
        constants.push_back({value, &type});
        return static_cast<unsigned>(constants.size() - 1);
    }

    void check(fault_flag& node, const char* what, std::size_t limit) {
        node.flag = &fault;
        if (checks.size() < checks.static_capacity)
            checks.push_back({what, limit});
    }

    void segments(segment_layout found) {
        if (found.terms != index_space::unsized && found.terms >= layout.terms)
            layout = found;
    }

    /// Whether some element is written for one index and touched for another. A statement that `packs` in order may
    /// write what it has read for this index, or for the next.
    bool has_hazard(bool packs = false) const {
        const auto is_passed = [](const region& target, const stream& other) {
            return (other.elementwise || other.order == walk::behind) && in_step(other.elements, target);
        };
        for (const stream& target : streams)
            for (const stream& other : streams)
                if (target.written && target.elements.count != 0 && !(packs && is_passed(target.elements, other)) &&
                    (&other != &target ? overlap(target.elements, other.elements) : !target.elementwise && target.read))
                    return true;
        return false;
    }

    std::size_t bindings() const { return bindings_.size(); }

    /// Tells apart the ways in which one expression's operands can coincide, each of which is another kernel.
    std::uint64_t variant() const { return variant_; }

    /// Makes every stream current on one side, for `work()`. On the host it also binds the nodes.
    template <class Work>
    void use_on(side where, const Work& work) {
        for (const bool written : {false, true})
            for (stream& each : streams)
                if (each.written == written)
                    each.start = each.elements.open(each.how(), where, operation());
        bind();
        work();
        for (const stream& each : streams)
            each.elements.close(each.how(), where, where == side::device, operation());
    }

    /// The same for the host, through loans, which also serve wrapped memory and survive an exception from `work`.
    template <class Work>
    void use_on_loan(const Work& work) {
        std::vector<loan> loans;
        loans.reserve(streams.size());
        for (stream& each : streams) {
            const region& all = each.elements;
            loans.emplace_back(region{all.owner, nullptr, all.offset, 1, all.bytes().size(), 1}, side::host,
                               each.written, operation());
            each.start = all.owner != nullptr ? host_place(loans.back().start().pointer()) : home_of(all);
        }
        bind();
        work();
    }

    bool all_dense() const {
        return std::all_of(streams.begin(), streams.end(), [](const stream& each) { return each.elements.dense(); });
    }

    [[noreturn]] void throw_fault() const {
        std::string causes;
        for (const auto& [what, limit] : checks)
            causes += text(causes.empty() ? "" : ", or ", "an index of ", what, " is outside its ", limit, " elements");
        fail<std::out_of_range>(operation(), " on ", device_name(), ": ", causes);
    }

    small_vector<stream, 8> streams;
    small_vector<constant_argument, 16> constants;
    small_vector<std::pair<const char*, std::size_t>, 4> checks;
    segment_layout layout;
    std::atomic<bool> fault{false};

private:
    /// Whether element i of one is element i of the other, as far as both go.
    static bool in_step(const region& a, const region& b) {
        return a.owner == b.owner && a.raw == b.raw && a.offset == b.offset && a.stride == b.stride &&
               a.width == b.width;
    }

    void add(binding& node, const kernel_type& type, bool elementwise, bool written) {
        const region& mine = node.elements;
        meet(mine);
        const auto same = [&](const stream& other) {
            return in_step(other.elements, mine) && other.elements.count == mine.count && other.type == &type &&
                   other.elementwise == elementwise && other.order == node.order;
        };
        node.slot = static_cast<unsigned>(std::find_if(streams.begin(), streams.end(), same) - streams.begin());
        if (node.slot == streams.size())
            streams.push_back({mine, &type, elementwise, false, false, node.order});
        stream& found = streams[node.slot];
        found.read |= !written && !(found.written && elementwise);
        found.written |= written;
        bindings_.push_back(&node);
        variant_ = (variant_ ^ node.slot) * 0x100000001B3U; // FNV-1a
    }

    void bind() {
        for (binding* node : bindings_)
            if (const place start = streams[node->slot].start; start.on_host())
                node->host = start.pointer();
    }

    small_vector<binding*, 16> bindings_;
    std::uint64_t variant_ = 0xCBF29CE484222325U;
};

} // namespace ferry::detail

#endif
