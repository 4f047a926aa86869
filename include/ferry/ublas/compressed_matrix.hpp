#ifndef FERRY_UBLAS_COMPRESSED_MATRIX_HPP
#define FERRY_UBLAS_COMPRESSED_MATRIX_HPP

#include <ferry/ublas/lent_array.hpp>

#include <boost/numeric/ublas/matrix_sparse.hpp>

#include <cstddef>

namespace boost::numeric::ublas {

/// A compressed matrix whose arrays are ferry's. uBLAS builds it on the host; after `to_device` or `migrate`, a product
/// with a vector moves nothing. Any access to its elements, const too, lends it to the host again.
template <class T, class L, std::size_t Base, class Index, class Storage>
class compressed_matrix<T, L, Base, ferry::device_vector<Index, Storage>, ferry::device_vector<T, Storage>>
    : public compressed_matrix<T, L, Base, ferry::detail::ublas::lent_array<Index, Storage, true>,
                               ferry::detail::ublas::lent_array<T, Storage, true>> {
    using generic = compressed_matrix<T, L, Base, ferry::detail::ublas::lent_array<Index, Storage, true>,
                                      ferry::detail::ublas::lent_array<T, Storage, true>>;

public:
    using matrix_temporary_type = compressed_matrix;

    compressed_matrix() = default;
    compressed_matrix(std::size_t size1, std::size_t size2, std::size_t non_zeros = 0)
        : generic(size1, size2, non_zeros) {}
    template <class E>
    compressed_matrix(const matrix_expression<E>& e, std::size_t non_zeros = 0) : generic(e, non_zeros) {}
    template <class E>
    compressed_matrix(const matrix_expression<E>& e, const ferry::allocator<Storage>& home) : generic(e) {
        migrate(home);
    }

    template <class E>
    compressed_matrix& operator=(const matrix_expression<E>& e) {
        compressed_matrix result(e, get_allocator());
        this->swap(result);
        return *this;
    }
    template <class E>
    compressed_matrix& operator+=(const matrix_expression<E>& e) {
        return *this = *this + e;
    }
    template <class E>
    compressed_matrix& operator-=(const matrix_expression<E>& e) {
        return *this = *this - e;
    }

    template <class E>
    compressed_matrix& assign(const matrix_expression<E>& e) {
        return static_cast<compressed_matrix&>(generic::assign(e));
    }
    template <class E>
    compressed_matrix& plus_assign(const matrix_expression<E>& e) {
        return static_cast<compressed_matrix&>(generic::plus_assign(e));
    }
    template <class E>
    compressed_matrix& minus_assign(const matrix_expression<E>& e) {
        return static_cast<compressed_matrix&>(generic::minus_assign(e));
    }

    ferry::allocator<Storage> get_allocator() const { return this->value_data().vector().get_allocator(); }
    ferry::context<Storage> get_context() const { return get_allocator().get_context(); }

    /// These two end the host loan, so references to elements become invalid.
    void migrate(const ferry::allocator<Storage>& target) {
        this->index1_data().vector().migrate(target);
        this->index2_data().vector().migrate(target);
        this->value_data().vector().migrate(target);
    }
    friend void to_device(const compressed_matrix& m) {
        ferry::to_device(m.index1_data().vector());
        ferry::to_device(m.index2_data().vector());
        ferry::to_device(m.value_data().vector());
    }
};

} // namespace boost::numeric::ublas

#endif
