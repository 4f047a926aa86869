#ifndef FERRY_UBLAS_MATRIX_HPP
#define FERRY_UBLAS_MATRIX_HPP

#include <ferry/ublas/container.hpp>
#include <ferry/ublas/vector.hpp>

#include <boost/numeric/ublas/matrix.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace boost::numeric::ublas {

template <class T, class L, class Storage>
class matrix<T, L, ferry::device_vector<T, Storage>>
    : public ferry::detail::ublas::container<matrix<T, L, ferry::device_vector<T, Storage>>,
                                             matrix<T, L, ferry::detail::ublas::lent_array<T, Storage>>, T, Storage,
                                             matrix_expression, matrix_container> {
    using generic = matrix<T, L, ferry::detail::ublas::lent_array<T, Storage>>;
    using base = ferry::detail::ublas::container<matrix, generic, T, Storage, matrix_expression, matrix_container>;
    using allocator = ferry::allocator<Storage>;

public:
    using vector_temporary_type = vector<T, ferry::device_vector<T, Storage>>;
    using matrix_temporary_type = matrix;
    using host_type = matrix<T, L>;
    using size_type = std::size_t;

    matrix() = default;
    matrix(size_type size1, size_type size2) : base(size1, size2) {}
    matrix(size_type size1, size_type size2, const T& value) : base(size1, size2, value) {}
    matrix(size_type size1, size_type size2, const typename generic::array_type& data) : base(size1, size2, data) {}
    matrix(const matrix&) = default;
    matrix(matrix&& other) noexcept { this->swap(other); }

    explicit matrix(const allocator& home) { this->migrate(home); }
    matrix(size_type size1, size_type size2, const allocator& home) : matrix(home) { resize(size1, size2, false); }
    matrix(size_type size1, size_type size2, const T& value, const allocator& home) : matrix(size1, size2, home) {
        this->fill(value);
    }

    template <class E>
    matrix(const matrix_expression<E>& e) {
        this->assign_expression(e());
    }
    template <class E>
    matrix(const matrix_expression<E>& e, const allocator& home) : matrix(home) {
        this->assign_expression(e());
    }

    using base::operator=;
    /// These two keep references valid if the size stays.
    matrix& operator=(const matrix& other) {
        this->elements() = other.elements();
        return reshaped(other.size1(), other.size2());
    }
    matrix& operator=(matrix&& other) { // NOLINT(performance-noexcept-move-constructor): it may have to copy.
        if (this == &other)
            return *this;
        this->data().take(other.data());
        reshaped(other.size1(), other.size2());
        other.resize(0, 0, false);
        return *this;
    }

    void resize(size_type size1, size_type size2, bool preserve = true) {
        if (!preserve || this->elements().empty())
            return generic::resize(size1, size2, false);
        matrix resized(size1, size2, T(), this->get_allocator());
        const range rows(0, std::min(size1, this->size1()));
        const range columns(0, std::min(size2, this->size2()));
        project(resized, rows, columns).assign(project(std::as_const(*this), rows, columns));
        this->swap(resized);
    }

    /// Takes the shape and the elements of a uBLAS matrix, and ends the host loan.
    template <class E>
    void from_host(const matrix_expression<E>& other) {
        from_host(matrix<T, L>(other));
    }
    void from_host(const matrix<T, L>& other) {
        this->elements().from_host(other.data());
        reshaped(other.size1(), other.size2());
    }
    /// The same from the elements in this matrix's layout. Their number must be `size1() * size2()`.
    template <class Range, class = ferry::detail::range_iterator_t<const Range>>
    void from_host(const Range& range) {
        ferry::detail::ublas::same_size(this->elements().size(), static_cast<size_type>(std::size(range)));
        this->elements().from_host(range);
    }

    template <class U, class OtherLayout, class A>
    void to_host(matrix<U, OtherLayout, A>& other) const {
        matrix<T, L> packed(this->size1(), this->size2());
        this->elements().to_host(packed.data());
        if constexpr (std::is_same_v<matrix<U, OtherLayout, A>, matrix<T, L>>)
            other.swap(packed);
        else
            other = packed;
    }
    template <class Range, class = ferry::detail::range_iterator_t<Range>>
    void to_host(Range&& range) const {
        this->elements().to_host(range);
    }
    std::vector<T> to_host() const { return this->elements().to_host(); }

    /// Reads one element without taking a loan.
    friend T get(const matrix& m, size_type i, size_type j) {
        if (i >= m.size1() || j >= m.size2())
            bad_index().raise();
        return m.elements()[L::element(i, m.size1(), j, m.size2())];
    }

private:
    /// The array has the right size already, so this only sets the shape.
    matrix& reshaped(size_type size1, size_type size2) {
        generic::resize(size1, size2, false);
        return *this;
    }
};

} // namespace boost::numeric::ublas

#endif
