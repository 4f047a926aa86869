#ifndef FERRY_ALGORITHM_LIBRARY_SORT_HPP
#define FERRY_ALGORITHM_LIBRARY_SORT_HPP

#include <ferry/algorithm/radix_sort.hpp>
#include <ferry/core/sort.hpp>
#include <ferry/expression/reductions.hpp>

#include <cstdint>

namespace ferry::detail {

/// Moves the first `count` elements to the end.
inline void rotate_region(const region& all, std::size_t count, const region& scratch, const char* operation) {
    if (all.count == 0)
        return;
    copy(scratch, all, operation);
    copy(all.part(0, all.count - count), scratch.part(count, all.count - count), operation);
    copy(all.part(all.count - count, count), scratch.part(0, count), operation);
}

/// Sorts with the domain's own library, CUB on CUDA, or returns false if there is none for this job.
template <class Key>
bool library_sort(const sort_request& request) {
    using kind = contract::sort_job::key_kind;
    const region& keys = request.keys;
    const region& values = request.values;
    const char* operation = request.operation;
    context_state& context = keys.context();
    contract::sort_job job{};
    job.kind = std::is_floating_point_v<Key> ? kind::floating
               : std::is_signed_v<Key>       ? kind::signed_integer
                                             : kind::unsigned_integer;
    job.key_width = keys.width;
    job.count = keys.count;
    job.descending = request.descending;
    if (values.count != 0)
        job.values = home_of(values).at;
    if ((values.count != 0 && values.width != 4) || !context.queue().sort(job))
        return false;

    const profile_range shown(operation);
    scratch_buffer spare_keys(keys.allocator(), keys.count, keys.width, operation);
    scratch_buffer spare_values(keys.allocator(), values.count, 4, operation);
    const allocation workspace(keys.allocator(), std::max<std::size_t>(job.workspace_bytes, 1), operation);

    job.keys = keys.open(use::update, side::device, operation).at;
    if (values.count != 0)
        values.open(use::update, side::device, operation);
    job.spare_keys = home_of(spare_keys.elements()).at;
    job.spare_values = home_of(spare_values.elements()).at;
    job.workspace = workspace.start().at;
    context.queue().sort(job);
    context.kernels_launched.fetch_add(1, std::memory_order_relaxed);
    keys.close(use::update, side::device, true, operation);
    if (values.count != 0)
        values.close(use::update, side::device, true, operation);

    if constexpr (std::is_floating_point_v<Key>) { // NaNs of one sign have come first.
        using bits = unsigned_of<sizeof(Key)>;
        constexpr bits minus_infinity = ~bits{0} << (std::numeric_limits<Key>::digits - 1);
        const bits flip = request.descending ? ~(~bits{0} >> 1) : 0;
        const auto nans_in = [&](const region& part) {
            return sum(cast<std::size_t>((terminal<bits>(part) ^ flip) > minus_infinity));
        };
        if (nans_in(keys.part(0, 1)) != 0) {
            const std::size_t nans = nans_in(keys);
            rotate_region(keys, nans, spare_keys.elements(), operation);
            rotate_region(values, nans, spare_values.elements(), operation);
        }
    }
    return true;
}

} // namespace ferry::detail

#endif
