#ifndef FERRY_EXPRESSION_HPP
#define FERRY_EXPRESSION_HPP

// Fused element-wise expressions and their reductions.

#include <ferry/device_vector.hpp>
#include <ferry/expression/assign.hpp>
#include <ferry/expression/functions.hpp>
#include <ferry/expression/fuse.hpp>
#include <ferry/expression/gather.hpp>
#include <ferry/expression/random.hpp>
#include <ferry/expression/reductions.hpp>
#include <ferry/expression/segmented_sum.hpp>

#endif
