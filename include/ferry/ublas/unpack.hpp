#ifndef FERRY_UBLAS_UNPACK_HPP
#define FERRY_UBLAS_UNPACK_HPP

#include <ferry/expression/node.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace ferry::detail::ublas {

/// Which line of a packed matrix element `index` is in or, for the `Remainder`, where in that line. A division would
/// cost more than the rest of most statements, so in a matrix of up to 2^31 elements it multiplies and shifts.
template <class Index, bool Remainder>
struct unpacked_index : expression<unpacked_index<Index, Remainder>, std::size_t> {
    static constexpr bool on_device = true;

    unpacked_index(Index which, std::size_t lines, std::size_t line_length)
        : index(std::move(which)), length(std::max<std::size_t>(line_length, 1)) {
        constexpr unsigned index_bits = 31;
        if (lines * line_length > std::uint64_t{1} << index_bits)
            return;
        while (std::uint64_t{1} << shift.value < length.value)
            ++shift.value;
        shift.value += index_bits;
        factor.value = ((std::uint64_t{1} << shift.value) + length.value - 1) / length.value;
    }

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        index.visit(visitor, space);
        length.visit(visitor, space);
        factor.visit(visitor, space);
        shift.visit(visitor, space);
    }

    template <bool Dense>
    std::size_t at(const position& where) const {
        const std::uint64_t k = index.template at<Dense>(where);
        const std::uint64_t line = factor.value != 0 ? k * factor.value >> shift.value : k / length.value;
        return Remainder ? k - line * length.value : line;
    }

    symbol emit(generator& out, const cursor& where) const {
        const kernel_type& type = kernel_type_of<std::size_t>;
        const std::string k = index.emit(out, where).name;
        const std::string by = factor.emit(out, where).name;
        const std::string size = length.emit(out, where).name;
        const symbol line =
            out.let(type, by, " != 0 ? ", k, " * ", by, " >> ", shift.emit(out, where).name, " : ", k, " / ", size);
        return Remainder ? out.let(type, k, " - ", line.name, " * ", size) : line;
    }

    Index index;
    scalar<std::uint64_t> length;
    scalar<std::uint64_t> factor{0}; ///< 0 where it must divide.
    scalar<std::uint32_t> shift{0};
};

} // namespace ferry::detail::ublas

#endif
