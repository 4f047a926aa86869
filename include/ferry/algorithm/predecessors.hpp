#ifndef FERRY_ALGORITHM_PREDECESSORS_HPP
#define FERRY_ALGORITHM_PREDECESSORS_HPP

// Nodes for the algorithms that look at neighbours.

#include <ferry/expression/node.hpp>

namespace ferry::detail {

/// The element before each one. The caller must not evaluate it for the first.
template <class T>
struct predecessors : expression<predecessors<T>, T> {
    static constexpr bool on_device = true;

    explicit predecessors(const terminal<T>& elements) : own(elements), behind(elements) {
        behind.source.order = walk::behind;
    }

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        own.visit(visitor, space);
        index_space shifted{false};
        behind.visit(visitor, shifted);
    }

    template <bool Dense>
    T at(const position& where) const {
        return behind.template at<Dense>(where.at(where.index - 1));
    }

    /// A GPU's item has most of them in registers.
    symbol emit(generator& out, const cursor& where) const {
        const std::string held = text("packed && e % VECTOR != 0 ? x", own.source.slot, "[e - (e != 0)] : ");
        return out.let(kernel_type_of<T>, where.in_registers ? held : "",
                       generator::element(behind.source.slot, where.at(where.index + " - 1")));
    }

    template <class Member, class Class>
    predecessors<Member> member(Member Class::*which) const {
        return predecessors<Member>(own.member(which));
    }

    terminal<T> own;
    terminal<T> behind;
};

/// `indices() == 0` at a statement's own indices, in a form that compilers can drop for every other element.
struct is_first : expression<is_first, bool> {
    static constexpr bool on_device = true;

    template <class Visitor>
    void visit(Visitor&, index_space&) {}

    template <bool Dense>
    bool at(const position& where) const {
        return where.index == 0;
    }

    static symbol emit(generator& out, const cursor&) { return out.let(kernel_type_of<bool>, "e == 0 && i == 0"); }
};

} // namespace ferry::detail

#endif
