#ifndef FERRY_EXPRESSION_REDUCTION_STEP_HPP
#define FERRY_EXPRESSION_REDUCTION_STEP_HPP

#include <ferry/core/host_loop.hpp>
#include <ferry/expression/call.hpp>
#include <ferry/expression/functions.hpp>
#include <ferry/expression/step.hpp>

#include <algorithm>
#include <functional>
#include <optional>

namespace ferry::detail {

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

/// The combiner that `std::plus` gives for a number.
template <class T>
using sum_combiner_t = decltype(combiner_of<T>(std::plus<>()));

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
