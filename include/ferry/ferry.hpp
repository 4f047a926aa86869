#ifndef FERRY_FERRY_HPP
#define FERRY_FERRY_HPP

// Everything but the adaptors.

#include <ferry/algorithm.hpp>
#include <ferry/device_vector.hpp>
#include <ferry/expression.hpp>

#endif
