#ifndef FERRY_UBLAS_VECTOR_HPP
#define FERRY_UBLAS_VECTOR_HPP

#include <ferry/ublas/container.hpp>

#include <boost/numeric/ublas/vector.hpp>

#include <utility>
#include <vector>

namespace boost::numeric::ublas {

template <class T, class Storage>
class vector<T, ferry::device_vector<T, Storage>>
    : public ferry::detail::ublas::container<vector<T, ferry::device_vector<T, Storage>>,
                                             vector<T, ferry::detail::ublas::lent_array<T, Storage>>, T, Storage,
                                             vector_expression, vector_container> {
    using generic = vector<T, ferry::detail::ublas::lent_array<T, Storage>>;
    using base = ferry::detail::ublas::container<vector, generic, T, Storage, vector_expression, vector_container>;
    using allocator = ferry::allocator<Storage>;

public:
    using vector_temporary_type = vector;
    using host_type = vector<T>;
    using size_type = std::size_t;

    vector() = default;
    explicit vector(size_type size) : base(size) {}
    vector(size_type size, const T& value) : base(size, value) {}
    vector(size_type /*size*/, const typename generic::array_type& data) : base(data) {}
    vector(const typename generic::array_type& data) : base(data) {}
    explicit vector(ferry::device_vector<T, Storage> given) noexcept { this->elements() = std::move(given); }
    vector(const vector&) = default;
    vector(vector&& other) noexcept { this->swap(other); }

    explicit vector(const allocator& home) { this->migrate(home); }
    vector(size_type size, const allocator& home) : vector(home) { this->resize(size, false); }
    vector(size_type size, const T& value, const allocator& home) : vector(home) {
        this->elements().assign(size, value);
    }

    template <class E>
    vector(const vector_expression<E>& e) {
        this->assign_expression(e());
    }
    template <class E>
    vector(const vector_expression<E>& e, const allocator& home) : vector(home) {
        this->assign_expression(e());
    }

    using base::operator=;
    /// These two keep references valid if the size stays.
    vector& operator=(const vector&) = default;
    vector& operator=(vector&& other) { // NOLINT(performance-noexcept-move-constructor): it may have to copy.
        this->data().take(other.data());
        return *this;
    }

    /// uBLAS's casts away const, which would write to a read-only loan.
    T* find_element(size_type i) { return &(*this)(i); }
    const T* find_element(size_type i) const { return &(*this)(i); }

    /// As `device_vector`'s, with its optional queue. `from_host` ends the host loan.
    template <class Range, class... Queue>
    void from_host(const Range& range, const Queue&... queue) {
        this->elements().from_host(range, queue...);
    }
    template <class Range, class... Queue>
    void to_host(Range&& range, const Queue&... queue) const {
        this->elements().to_host(range, queue...);
    }
    std::vector<T> to_host() const { return this->elements().to_host(); }

    /// Reads one element without taking a loan.
    friend T get(const vector& v, size_type i) { return v.elements().at(i); }
};

} // namespace boost::numeric::ublas

#endif
