#ifndef FERRY_UBLAS_CONTAINER_HPP
#define FERRY_UBLAS_CONTAINER_HPP

#include <ferry/ublas/assign.hpp>
#include <ferry/ublas/lent_array.hpp>

#include <algorithm>
#include <istream>
#include <utility>

namespace ferry::detail::ublas {

/// What ferry's dense vector and matrix add to uBLAS's generic one, `Base`, which holds a lent_array.
///
/// uBLAS assigns an expression by building a temporary, which would have no context, and swapping it in. Here the
/// elements stay in their context, and the loan ends because uBLAS's references would have.
template <class Derived, class Base, class T, class Storage>
class container : public Base {
public:
    using Base::Base;

    allocator<Storage> get_allocator() const { return elements().get_allocator(); }
    context<Storage> get_context() const { return elements().get_context(); }

    /// The elements as they are stored, for ferry's own expressions and algorithms. Using them takes no loan.
    device_vector<T, Storage>& elements() noexcept { return this->data().vector(); }
    const device_vector<T, Storage>& elements() const noexcept { return this->data().vector(); }

    void fill(const T& value) { elements().fill(value); }
    void clear() { fill(T()); }

    /// Ends the host loan, so references to elements become invalid.
    void migrate(const allocator<Storage>& target) { elements().migrate(target); }
    /// Likewise, and uploads what the host has changed.
    friend void to_device(const Derived& self) { ferry::to_device(self.elements()); }

    // uBLAS's own functions return these members' results as the container's type.

    template <class E>
    Derived& assign(const E& e) {
        return static_cast<Derived&>(Base::assign(e));
    }
    template <class E>
    Derived& plus_assign(const E& e) {
        return static_cast<Derived&>(Base::plus_assign(e));
    }
    template <class E>
    Derived& minus_assign(const E& e) {
        return static_cast<Derived&>(Base::minus_assign(e));
    }
    Derived& assign_temporary(Base& other) { return static_cast<Derived&>(Base::assign_temporary(other)); }
    template <class Factor>
    Derived& operator*=(const Factor& factor) {
        return static_cast<Derived&>(Base::operator*=(factor));
    }
    template <class Divisor>
    Derived& operator/=(const Divisor& divisor) {
        return static_cast<Derived&>(Base::operator/=(divisor));
    }

    /// uBLAS's own `>>` would swap in a temporary from the default context.
    template <class Char, class Traits>
    friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, Derived& self) {
        if (typename Derived::host_type read; in >> read)
            self.from_host(read);
        return in;
    }

    void swap(Derived& other) noexcept { Base::swap(other); }
    friend void swap(Derived& a, Derived& b) noexcept { a.swap(b); }
    using Base::swap;

protected:
    buffer* memory() const { return access::inner(elements()).get(); }

    /// The target of a statement that invalidates references. A short one is better off on the host, and stays there.
    buffer* released() {
        if (elements().size() > small_statement)
            memory()->recall();
        return memory();
    }

    auto storing() {
        return [this](const auto& node) { elements() = converted<T>(node); };
    }

    /// Stores what uBLAS computed in ordinary memory.
    void take_over(const stock::unbounded_array<T>& computed) {
        if (elements().size() > small_statement)
            count_ublas_fallback(*memory());
        if (computed.size() == elements().size() && computed.size() <= small_statement && is_on_host_side(memory()))
            std::copy(computed.begin(), computed.end(), this->data().begin());
        else
            elements().assign(computed.begin(), computed.end());
    }
};

} // namespace ferry::detail::ublas

#endif
