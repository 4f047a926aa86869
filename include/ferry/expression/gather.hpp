#ifndef FERRY_EXPRESSION_GATHER_HPP
#define FERRY_EXPRESSION_GATHER_HPP

#include <ferry/expression/call.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace ferry::detail {

/// `source[index[i]]`. If it is `Checked`, an index out of range reads nothing, gives zeros and raises the fault.
template <class Source, class Index, bool Checked>
struct lookup : expression<lookup<Source, Index, Checked>, value_t<Source>> {
    static_assert(std::is_integral_v<value_t<Index>>, "gather's indices must be integers");
    using result = value_t<Source>;
    static constexpr bool on_device = Source::on_device && Index::on_device;

    lookup(Source from, Index which) : source(std::move(from)), index(std::move(which)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        index.visit(visitor, space);
        index_space own{false};
        source.visit(visitor, own);
        if constexpr (Checked) {
            limit.value = own.size;
            limit.visit(visitor, space);
            visitor.check(fault, "gather", own.size);
        }
    }

    template <bool Dense>
    result at(const position& where) const {
        // A negative index becomes a huge one.
        const auto chosen =
            static_cast<std::uint64_t>(index.template at<Dense>(where)); // NOLINT(bugprone-signed-char-misuse)
        if (!Checked || chosen < limit.value)
            return source.template at<Dense>(where.at(chosen));
        fault.raise();
        return from_zero_bytes<result>();
    }

    symbol emit(generator& out, const cursor& where) const {
        const symbol chosen = out.convert(index.emit(out, where), kernel_type_of<std::uint64_t>);
        if (!Checked)
            return source.emit(out, where.at(chosen.name));
        symbol value{out.fresh_name(), &kernel_type_of<result>};
        out.line(out.type_name(*value.type), ' ', value.name, " = {0};");
        out.line("if (", chosen.name, " < ", limit.emit(out, where).name, ") {");
        out.line(value.name, " = ", source.emit(out, where.at(chosen.name)).name, ';');
        out.line("} else { ", fault_flag::raise_in_kernel, " }");
        return value;
    }

    Source source;
    Index index;
    scalar<std::uint64_t> limit{0};
    fault_flag fault;
};

template <bool Checked, class Source, class Index>
auto look_up(Source&& source, Index&& index) {
    return lookup<node_t<Source>, node_t<Index>, Checked>(as_node(std::forward<Source>(source)),
                                                          as_node(std::forward<Index>(index)));
}

} // namespace ferry::detail

#endif
