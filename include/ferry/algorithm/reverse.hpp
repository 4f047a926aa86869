#ifndef FERRY_ALGORITHM_REVERSE_HPP
#define FERRY_ALGORITHM_REVERSE_HPP

#include <ferry/algorithm/sequence.hpp>
#include <ferry/expression/call.hpp>
#include <ferry/expression/pass.hpp>
#include <ferry/expression/sinks.hpp>

namespace ferry {
namespace detail {

/// Exchanges element i of the front half with element i from the end of the back half.
template <class T>
struct swap_ends {
    static constexpr bool on_device = true;
    static constexpr bool independent = true;

    template <class Visitor>
    void visit(Visitor& visitor, index_space& space) {
        for (binding* half : {&front, &back}) {
            visitor.read(*half, kernel_type_of<T>, true);
            visitor.write(*half, kernel_type_of<T>, true);
        }
        space.match(front.elements.count, visitor);
    }
    template <bool Dense>
    void run(const position& where) const {
        T* const a = front.address<T, Dense>(where.index);
        T* const b = back.address<T, Dense>(back.elements.count - 1 - where.index);
        const T saved(*a);
        ::new (static_cast<void*>(a)) T(*b);
        ::new (static_cast<void*>(b)) T(saved);
    }
    void emit(generator& out, const cursor& where) const {
        const std::string a = generator::element(front.slot, where);
        const std::string b = generator::element(back.slot, where);
        const symbol saved = out.let(kernel_type_of<T>, a);
        out.line(a, " = ", b, "; ", b, " = ", saved.name, ';');
    }

    binding front;
    binding back;
};

struct reverse_body {
    template <class In>
    void operator()(const sequence<In>& all) const {
        const region& elements = all.writable();
        const std::size_t half = elements.count / 2;
        binding back{elements.part(elements.count - half, half)};
        back.order = walk::backwards;
        sink_step swaps(swap_ends<iterator_value_t<In>>{{elements.part(0, half)}, back});
        pass(&kernel_name_for<decltype(swaps)>, {&swaps}, "reverse").run();
    }
};

} // namespace detail

inline constexpr detail::algorithm<detail::reverse_body> reverse{};

} // namespace ferry

#endif
