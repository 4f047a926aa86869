#ifndef FERRY_ALGORITHM_HPP
#define FERRY_ALGORITHM_HPP

// The STL's algorithms, on the device that holds the elements.

#include <ferry/algorithm/compact.hpp>
#include <ferry/algorithm/extrema.hpp>
#include <ferry/algorithm/find.hpp>
#include <ferry/algorithm/gather_scatter.hpp>
#include <ferry/algorithm/reduce.hpp>
#include <ferry/algorithm/reduce_by_key.hpp>
#include <ferry/algorithm/reverse.hpp>
#include <ferry/algorithm/scan.hpp>
#include <ferry/algorithm/sort.hpp>
#include <ferry/algorithm/transform.hpp>
#include <ferry/expression.hpp>

#endif
