#ifndef FERRY_DLPACK_HPP
#define FERRY_DLPACK_HPP

// Shares memory with NumPy, PyTorch, CuPy and whatever else speaks DLPack 0.6 or later. Nothing is copied.

#include <ferry/device_vector.hpp>
#include <ferry/dlpack/export.hpp>
#include <ferry/dlpack/import.hpp>

#endif
