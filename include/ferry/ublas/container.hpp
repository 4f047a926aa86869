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
template <class Derived, class Base, class T, class Storage, template <class> class Expression,
          template <class> class Container>
class container : public Base {
public:
    using Base::Base;

    // NOLINTBEGIN(misc-unconventional-assign-operator): they return the container's own type.

    /// From a container, these keep references valid if the size stays.
    template <class C>
    Derived& operator=(const Container<C>& other) {
        return static_cast<Derived&>(Base::operator=(other));
    }
    template <class C>
    Derived& operator+=(const Container<C>& other) {
        return plus_assign(other);
    }
    template <class C>
    Derived& operator-=(const Container<C>& other) {
        return minus_assign(other);
    }

    template <class E>
    Derived& operator=(const Expression<E>& e) {
        return assign_expression(e());
    }
    template <class E>
    Derived& operator+=(const Expression<E>& e) {
        return assign_expression(derived() + e);
    }
    template <class E>
    Derived& operator-=(const Expression<E>& e) {
        return assign_expression(derived() - e);
    }

    // NOLINTEND(misc-unconventional-assign-operator)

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
        typename Derived::host_type read;
        if (in >> read)
            self.from_host(read);
        return in;
    }

    void swap(Derived& other) noexcept { Base::swap(other); }
    friend void swap(Derived& a, Derived& b) noexcept { a.swap(b); }
    using Base::swap;

protected:
    template <class E>
    Derived& assign_expression(const E& e) {
        if constexpr (translates<E>() && is_view<Derived>) {
            using assign = stock::scalar_assign<T&, typename E::value_type>;
            const bool keeps_loan = is_host<Storage> || elements().size() <= small_statement || memory()->on_host();
            if (shape_of(derived()) == shape_of(e) && keeps_loan && assigned_on_host<assign>(derived(), e))
                return derived();
        }
        return replace_with(e);
    }

private:
    Derived& derived() { return static_cast<Derived&>(*this); }
    buffer* memory() const { return access::inner(elements()).get(); }

    template <class E>
    static std::pair<std::size_t, std::size_t> shape_of(const E& e) {
        if constexpr (is_matrix<E>)
            return {e.size1(), e.size2()};
        else
            return {e.size(), 1};
    }

    /// The statement invalidates references. A short container is better off on the host, and stays there.
    void release() {
        if (elements().size() > small_statement)
            memory()->recall();
    }

    template <class E>
    [[gnu::noinline]] Derived& replace_with(const E& e) {
        [[maybe_unused]] const auto shape = shape_of(e);
        [[maybe_unused]] const auto store = [this](const auto& node) { elements() = converted<T>(node); };
        bool stored = false;
        release();
        if constexpr (translates<E>() && is_matrix<E>)
            stored = transposed_in_tiles<is_stored_by_rows<Base>()>(elements(), e) ||
                     store_matrix<is_stored_by_rows<Base>()>(e, memory(), store);
        else if constexpr (translates<E>())
            stored = store_vector(e, memory(), store);
        if (!stored)
            take_over(typename Derived::host_type(e).data());
        release();
        if constexpr (is_matrix<E>) // The array has the right size already, so this only sets the shape.
            Base::resize(shape.first, shape.second, false);
        return derived();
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
