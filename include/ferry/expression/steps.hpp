#ifndef FERRY_EXPRESSION_STEPS_HPP
#define FERRY_EXPRESSION_STEPS_HPP

#include <ferry/core/host_loop.hpp>
#include <ferry/expression/call.hpp>
#include <ferry/expression/pass.hpp>

#include <cstdint>
#include <new>
#include <optional>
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

/// A binary operator on T, as an expression of two placeholders.
template <class T, class Node>
struct combiner {
    static constexpr bool on_device = Node::on_device && sizeof(T) <= 64; // Larger values outgrow a group's memory.

    template <class Visitor>
    void visit(Visitor& visitor) {
        index_space none{false};
        node.visit(visitor, none);
    }

    T operator()(const T& a, const T& b) const {
        return node.template at<false>({0, 0, {std::addressof(a), std::addressof(b)}});
    }

    void fold(T& total, const T& next) const {
        ::new (static_cast<void*>(std::addressof(total))) T((*this)(total, next));
    }

    void define(generator& out, const std::string& name) const {
        out.define_combiner(name, kernel_type_of<T>, [&](const cursor& where) { return node.emit(out, where); });
    }

    Node node;
};

/// Traces `combine(a, b)`, which must return an operand.
template <class T, class Combine>
auto combiner_of(const Combine& combine) {
    auto node = converted<T>(combine(placeholder<T, 0>(), placeholder<T, 1>()));
    return combiner<T, decltype(node)>{std::move(node)};
}

/// Folds terms in an order that depends only on their number and the device. The operator must be associative and
/// commutative; it needs no identity.
template <class Term, class Combiner>
class reduction_step : public step {
public:
    using value_type = value_t<Term>;

    reduction_step(Term folded, Combiner by)
        : step(Term::on_device && Combiner::on_device, &kernel_type_of<value_type>), term(std::move(folded)),
          combine(std::move(by)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        term.visit(visitor, space);
        combine.visit(visitor);
    }

    /// The host combines a device's totals, so an operator that reads memory needs all of it there.
    void collect(operands& all, index_space& space) override {
        term.visit(all, space);
        const std::size_t before = all.bindings();
        combine.visit(all);
        on_device &= all.bindings() == before;
    }

    void emit(generator& out, std::size_t number) const override {
        combine.define(out, text("COMBINE", number));
        out.fold(number, term.emit(out, cursor()));
    }

    void run(extent block, bool dense, void* total, bool first) const final {
        const value_type part = host_loop(
            dense, [this, block](auto is_dense) { return this->template fold<decltype(is_dense)::value>(block); });
        if (first)
            ::new (total) value_type(part);
        else
            combine.fold(*static_cast<value_type*>(total), part);
    }

    void finish(void* totals, std::size_t count) override {
        auto* const values = static_cast<value_type*>(totals);
        for (; count > 1; count = (count + 1) / 2)
            for (std::size_t i = 0; i < count / 2; ++i)
                combine.fold(values[i], values[i + (count + 1) / 2]);
        result.emplace(values[0]);
    }

    /// Numbers are folded in interleaved parts, which hides the adder's latency and lets the compiler use vectors.
    template <bool Dense>
    value_type fold(extent block) const {
        constexpr std::size_t parts =
            Dense && are_numbers<value_type> ? std::min<std::size_t>(256 / sizeof(value_type), 32) : 1;
        std::size_t i = block.begin;
        value_type total = term.template at<Dense>({i++});
        if constexpr (parts > 1) {
            if (block.size() >= 2 * parts) {
                value_type part[parts];
                for (std::size_t k = 0; k < parts; ++k)
                    part[k] = term.template at<Dense>({block.begin + k});
                for (i = block.begin + parts; i + parts <= block.end; i += parts)
                    for (std::size_t k = 0; k < parts; ++k)
                        part[k] = combine(part[k], term.template at<Dense>({i + k}));
                for (std::size_t half = parts / 2; half > 0; half /= 2)
                    for (std::size_t k = 0; k < half; ++k)
                        part[k] = combine(part[k], part[k + half]);
                total = part[0];
            }
        }
        for (; i < block.end; ++i)
            combine.fold(total, term.template at<Dense>({i}));
        return total;
    }

    Term term;
    Combiner combine;
    std::optional<value_type> result; ///< Empty for no terms.
};

template <class T, class Term, class Combine>
auto reduction_of(Term&& term, const Combine& combine) {
    return reduction_step(converted<T>(std::forward<Term>(term)), combiner_of<T>(combine));
}

} // namespace ferry::detail

#endif
