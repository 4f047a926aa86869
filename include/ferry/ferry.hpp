#ifndef FERRY_FERRY_HPP
#define FERRY_FERRY_HPP

// Everything but the adaptors.

#include <ferry/device_vector.hpp>

#endif
