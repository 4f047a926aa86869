#ifndef FERRY_UBLAS_LOCALITY_HPP
#define FERRY_UBLAS_LOCALITY_HPP

#include <ferry/expression/placement.hpp>
#include <ferry/ublas/view.hpp>

#include <cstddef>

namespace ferry::detail::ublas {

/// Keeps small containers on the host once one of those that they are used with is there, so that their later
/// statements are host loops. `for_each(use)` calls `use(buffer, written)` for each of them.
template <class ForEach>
void keep_together(const ForEach& for_each) {
    bool any_there = false;
    bool lendable = true;
    for_each([&](const buffer* memory, bool) {
        const bool there = is_on_host_side(memory);
        any_there |= there;
        lendable &= memory == nullptr || (memory->caches() && (there || memory->size() <= small_work));
    });
    if (any_there && lendable)
        for_each([](buffer* memory, bool written) {
            if (memory != nullptr && !memory->on_host() && memory->size() <= small_work)
                memory->lend_open_ended(written, "a short uBLAS statement");
        });
}

} // namespace ferry::detail::ublas

#endif
