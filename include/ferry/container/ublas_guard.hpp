#ifndef FERRY_CONTAINER_UBLAS_GUARD_HPP
#define FERRY_CONTAINER_UBLAS_GUARD_HPP

// uBLAS's own containers cannot use a device_vector, and the specialisations that can must be seen by every file that
// names the type. These less specific ones catch a file that has not included them.

#include <ferry/container/vector.hpp>

namespace boost::numeric::ublas {

template <class T, class A>
class vector;
template <class T, class L, class A>
class matrix;

template <class T, class U, class Storage>
class vector<T, ferry::device_vector<U, Storage>> {
    static_assert(sizeof(T) == 0, "include <ferry/ublas.hpp> to keep a ublas::vector<T> in a ferry::device_vector<T>");
};

template <class T, class L, class U, class Storage>
class matrix<T, L, ferry::device_vector<U, Storage>> {
    static_assert(sizeof(T) == 0, "include <ferry/ublas.hpp> to keep a ublas::matrix<T> in a ferry::device_vector<T>");
};

} // namespace boost::numeric::ublas

#endif
