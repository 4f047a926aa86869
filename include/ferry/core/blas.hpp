#ifndef FERRY_CORE_BLAS_HPP
#define FERRY_CORE_BLAS_HPP

#include <ferry/core/contract.hpp>

#include <complex>
#include <cstddef>
#include <type_traits>

namespace ferry {
namespace contract {

/// c = a b, where c is `rows` by `columns`, row-major and dense.
struct matrix_product {
    struct factor {
        address start;
        std::size_t leading; ///< Elements from one row to the next; or one column, if `transposed`.
        bool transposed;
    };

    std::size_t rows;
    std::size_t columns;
    std::size_t depth;
    factor a;
    factor b;
    address c;
};

} // namespace contract

/// A domain that has a BLAS specialises this with `template <class T> static void multiply(queue&, matrix_product)`,
/// for the four types of `is_blas_type` and sizes that fit an int.
template <class Storage>
struct blas : std::false_type {};

template <class T>
inline constexpr bool is_blas_type = std::is_same_v<T, float> || std::is_same_v<T, double> ||
                                     std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

} // namespace ferry

#endif
