#ifndef FERRY_UBLAS_HPP
#define FERRY_UBLAS_HPP

// `ferry::device_vector` as the storage of uBLAS's vector, matrix and compressed_matrix. Include this in every file
// that names such a type.

#include <ferry/ferry.hpp>
#include <ferry/ublas/assign.hpp>
#include <ferry/ublas/compressed_matrix.hpp>
#include <ferry/ublas/matrix.hpp>
#include <ferry/ublas/reductions.hpp>
#include <ferry/ublas/vector.hpp>

#endif
