#ifndef FERRY_EXPRESSION_SINKS_HPP
#define FERRY_EXPRESSION_SINKS_HPP

#include <ferry/core/host_loop.hpp>
#include <ferry/expression/call.hpp>
#include <ferry/expression/step.hpp>

#include <cstdint>
#include <new>
#include <utility>

namespace ferry::detail {

/// `target[i] = value[i]`. A sink is what a pass or a scan does for each index.
template <class Value>
struct store {
    using element = value_t<Value>;
    static constexpr bool on_device = Value::on_device;
    static constexpr bool independent = true;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        value.visit(visitor, space);
        visitor.write(target, kernel_type_of<element>, true);
        space.match(target.elements.count, visitor);
    }

    template <bool Dense>
    void run(const position& where) const {
        ::new (static_cast<void*>(target.address<element, Dense>(where.index)))
            element(value.template at<Dense>(where));
    }

    void emit(generator& out, const cursor& where) const {
        out.line(generator::element(target.slot, where), " = ", value.emit(out, where).name, ';');
    }

    binding target;
    Value value;
};

template <class T, class Value>
auto store_to(const region& target, Value&& value) {
    return store<decltype(converted<T>(std::forward<Value>(value)))>{{target},
                                                                     converted<T>(std::forward<Value>(value))};
}

/// `if (condition[i]) target[index[i]] = value[i]`. If it is `Checked`, an index out of range raises the fault.
template <class Condition, class Index, class Value, bool Checked>
struct scattered_store {
    using element = value_t<Value>;
    static constexpr bool on_device = Condition::on_device && Index::on_device && Value::on_device;
    static constexpr bool independent = false;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        condition.visit(visitor, space);
        index.visit(visitor, space);
        value.visit(visitor, space);
        visitor.write(target, kernel_type_of<element>, false);
        if constexpr (Checked) {
            limit.visit(visitor, space);
            visitor.check(fault, "scatter", limit.value);
        }
    }

    template <bool Dense>
    void run(const position& where) const {
        if (!condition.template at<Dense>(where))
            return;
        const std::uint64_t chosen = index.template at<Dense>(where);
        if (Checked && chosen >= limit.value)
            fault.raise();
        else
            ::new (static_cast<void*>(target.address<element, Dense>(chosen))) element(value.template at<Dense>(where));
    }

    void emit(generator& out, const cursor& where) const {
        out.line("if (", condition.emit(out, where).name, ") {");
        const std::string chosen = index.emit(out, where).name;
        const std::string stored = value.emit(out, where).name;
        if (Checked)
            out.line("if (", chosen, " >= ", limit.emit(out, where).name, ") ", fault_flag::raise_in_kernel, " else");
        out.line(generator::element(target.slot, where.at(chosen)), " = ", stored, ';');
        out.line('}');
    }

    binding target;
    Condition condition;
    Index index;
    Value value;
    scalar<std::uint64_t> limit{target.elements.count};
    fault_flag fault{};
};

template <class T, bool Checked, class Condition, class Index, class Value>
auto scatter_to(const region& target, const Condition& condition, const Index& index, const Value& value) {
    auto test = as_node(condition);
    auto where = converted<std::uint64_t>(index);
    auto what = converted<T>(value);
    return scattered_store<decltype(test), decltype(where), decltype(what), Checked>{{target}, test, where, what};
}

/// Runs a sink for each index of a pass.
template <class Sink>
class sink_step final : public step {
public:
    explicit sink_step(Sink given) : step(Sink::on_device, nullptr), sink(std::move(given)) {}

    void collect(operands& all, index_space& space) override { sink.visit(all, space); }
    void emit(generator& out, std::size_t) const override { sink.emit(out, cursor()); }
    void run(extent block, bool dense, void*, bool) const override { loop(sink, block, dense); }

    static void loop(const Sink& sink, extent block, bool dense) {
        host_loop(dense, [&sink, block](auto is_dense) { loop<decltype(is_dense)::value>(sink, block); });
    }

    /// A copy of the sink is known not to change under the loop's own stores.
    template <bool Dense>
    static void loop(const Sink local, extent block) { // NOLINT(performance-unnecessary-value-param)
        if constexpr (Sink::independent) {
            FERRY_INDEPENDENT
            for (std::size_t i = block.begin; i < block.end; ++i)
                local.template run<Dense>({i});
        } else {
            for (std::size_t i = block.begin; i < block.end; ++i)
                local.template run<Dense>({i});
        }
    }

    Sink sink;
};

} // namespace ferry::detail

#endif
