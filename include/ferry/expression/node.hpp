#ifndef FERRY_EXPRESSION_NODE_HPP
#define FERRY_EXPRESSION_NODE_HPP

// An expression is a tree of small values. Each node says what it means three times over:
//
//   visit(visitor, space)   reports its operands and scalars, and its size
//   at<Dense>(position)     computes one element on the host; `Dense` promises that no operand is strided
//   emit(generator, cursor) writes the statements that compute one element in a kernel
//
// `on_device` is false for a tree with a part that only the host can run. `harmless` is true for one that is cheap and
// safe to evaluate where its value is not wanted.

#include <ferry/container/vector.hpp>
#include <ferry/expression/generator.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace ferry {
namespace detail {

template <class Destination, class Expression>
void assign_expression(Destination& destination, const Expression& source); // In assign.hpp.

} // namespace detail

/// The base of every lazy expression. It refers to its operands, which must outlive it unless they were temporaries.
template <class Derived, class T>
struct expression : detail::expression_tag {
    using value_type = T;
    static constexpr bool harmless = false;

    template <class Destination>
    void assign_to(Destination& destination) const {
        detail::assign_expression(destination, static_cast<const Derived&>(*this));
    }

    explicit operator bool() const {
        static_assert(sizeof(T) == 0, "a symbolic value cannot be branched on: write ferry::where(condition, a, b)");
        return false;
    }
};

namespace detail {

template <class Node>
using value_t = typename std::remove_reference_t<Node>::value_type;

/// Where on the host an expression is being evaluated. The counterpart of `cursor`.
struct position {
    std::size_t index;
    std::size_t segment = 0;
    const void* variables[2]{};

    position at(std::size_t other) const { return {other, segment, {variables[0], variables[1]}}; }
};

/// The indices over which a subtree is evaluated.
struct index_space {
    static constexpr std::size_t unsized = SIZE_MAX;

    bool elementwise = true; ///< They are the statement's own, and not a gather's or a segment's.
    std::size_t size = unsized;

    template <class Visitor>
    void match(std::size_t count, const Visitor& visitor) {
        if (size != count && size != unsized && count != unsized)
            fail<size_error>(visitor.operation(), " on ", visitor.device_name(), ": one operand has ", size,
                             " elements and another has ", count);
        size = std::min(size, count);
    }
};

/// Which element stands for index i: the i-th, the i-th from the end, or the one before the i-th.
enum class walk : unsigned char { forwards, backwards, behind };

/// Elements that a statement reads or writes, and where it found them.
struct binding {
    binding(const region& given) : elements(given) {} // g++ would clear an aggregate first, with a slow instruction.

    region elements;
    std::byte* host = nullptr;
    unsigned slot = 0;
    walk order = walk::forwards;

    template <class T, bool Dense>
    T* address(std::size_t index) const {
        return Dense ? reinterpret_cast<T*>(host) + index : reinterpret_cast<T*>(host + index * elements.stride);
    }
};

/// Set by a node that meets an index out of range.
struct fault_flag {
    std::atomic<bool>* flag = nullptr;

    void raise() const { flag->store(true, std::memory_order_relaxed); }
    static constexpr const char* raise_in_kernel = "*(GLOBAL u32*)results = 1;";
};

/// A vector's or a span's elements.
template <class T>
struct terminal : expression<terminal<T>, T> {
    static constexpr bool harmless = true;
    static constexpr bool on_device = true;

    explicit terminal(const region& elements, std::shared_ptr<const void> owner = nullptr)
        : source{elements}, kept(std::move(owner)) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        visitor.read(source, kernel_type_of<T>, space.elementwise);
        space.match(source.elements.count, visitor);
    }

    template <bool Dense>
    T at(const position& where) const {
        return *source.address<T, Dense>(where.index);
    }

    symbol emit(generator& out, const cursor& where) const {
        return out.let(kernel_type_of<T>, generator::element(source.slot, where));
    }

    /// One data member, so that a traced callable can look into a struct: `p.member(&particle::mass)`.
    template <class Member, class Class>
    terminal<Member> member(Member Class::*which) const {
        const auto whole = access::make<device_span<const T>>(span_parts{source.elements, nullptr});
        return terminal<Member>(region_of(whole.member(which)), kept);
    }

    binding source;
    std::shared_ptr<const void> kept;
};

/// One value for every element, passed as a kernel argument.
template <class T>
struct scalar : expression<scalar<T>, T> {
    static constexpr bool harmless = true;
    static constexpr bool on_device = sizeof(T) <= 256; // Devices take as little as 1 KiB of arguments.

    explicit scalar(const T& given) : value(given) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space&) {
        slot = visitor.constant(std::addressof(value), kernel_type_of<T>);
    }

    template <bool Dense>
    T at(const position&) const {
        return value;
    }

    symbol emit(generator&, const cursor&) const { return {text('c', slot), &kernel_type_of<T>}; }

    T value;
    unsigned slot = 0;
};

/// The element's own index or, within a segmented sum, the segment's.
template <bool OfSegment>
struct counter : expression<counter<OfSegment>, std::size_t> {
    static constexpr bool harmless = true;
    static constexpr bool on_device = true;

    explicit counter(std::size_t count = index_space::unsized) : size(count) {}

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        space.match(size, visitor);
    }

    template <bool Dense>
    std::size_t at(const position& where) const {
        return OfSegment ? where.segment : where.index;
    }

    symbol emit(generator&, const cursor& where) const {
        return {OfSegment ? where.segment : where.index, &kernel_type_of<std::size_t>};
    }

    std::size_t size;
};

using element_index = counter<false>;
using segment_index = counter<true>;

/// An operand of a reduction's operator, or a scan's prefix.
template <class T, int Number>
struct placeholder : expression<placeholder<T, Number>, T> {
    static constexpr bool harmless = true;
    static constexpr bool on_device = true;

    template <class Visitor>
    void visit(Visitor&, index_space&) {}

    template <bool Dense>
    T at(const position& where) const {
        return *static_cast<const T*>(where.variables[Number]);
    }

    symbol emit(generator&, const cursor& where) const { return {where.variables[Number], &kernel_type_of<T>}; }
};

template <class T>
using plain_t = std::remove_cv_t<std::remove_reference_t<T>>;

/// A vector, a span or an expression.
template <class T>
inline constexpr bool is_operand = is_device_range<T> || is_expression<T>;

/// An operand, a proxy or a plain value as a node. A temporary vector moves into the node.
template <class T>
inline auto as_node(T&& operand) {
    if constexpr (is_expression<T>) {
        return plain_t<T>(std::forward<T>(operand));
    } else if constexpr (is_device_vector<std::remove_const_t<T>>) {
        auto owned = std::make_shared<T>(std::forward<T>(operand));
        const region elements = region_of(*owned);
        return terminal<value_t<T>>(elements, std::move(owned));
    } else if constexpr (is_device_range<T>) {
        span_parts parts = parts_of(operand);
        return terminal<value_t<T>>(parts.elements, std::move(parts.kept));
    } else {
        return scalar<plain_t<decltype(proxy::value_of(operand))>>(proxy::value_of(operand));
    }
}

template <class T>
using node_t = decltype(as_node(std::declval<T>()));

} // namespace detail
} // namespace ferry

#endif
