#ifndef FERRY_CORE_SORT_HPP
#define FERRY_CORE_SORT_HPP

#include <ferry/core/contract.hpp>

#include <cstddef>

namespace ferry::contract {

/// A stable sort of numbers, in place, that may carry a 4-byte value with each. Floating-point
/// keys are ordered by their bits, so NaNs end up at both ends; the two zeros are equal.
struct sort_job {
    enum class key_kind { unsigned_integer, signed_integer, floating };

    key_kind kind;
    std::size_t key_width;
    std::size_t count;
    bool descending;
    address keys;
    address values; ///< A null handle for none.
    address spare_keys;
    address spare_values;
    address workspace; ///< With a null handle, the sort only says how much workspace it needs.
    std::size_t workspace_bytes;
};

} // namespace ferry::contract

#endif
