#ifndef FERRY_CORE_PARALLEL_HPP
#define FERRY_CORE_PARALLEL_HPP

#include <ferry/core/numeric.hpp>

#include <atomic>
#include <cstddef>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ferry::detail {

/// How many threads `run_team` would use from here.
inline std::size_t team_size() {
#ifdef _OPENMP
    if (omp_in_parallel() == 0)
        return static_cast<std::size_t>(omp_get_max_threads());
#endif
    return 1;
}

/// Calls `work(member, members)` on every thread of a team, and rethrows the first exception when all have ended.
/// The team always has its full size, because OpenMP runtimes end and restart threads when the size changes.
template <class Work>
void run_team(const Work& work) {
#ifdef _OPENMP
    if (team_size() > 1) {
        std::exception_ptr failure;
        std::atomic<bool> failed{false};
#pragma omp parallel
        try {
            work(static_cast<std::size_t>(omp_get_thread_num()), static_cast<std::size_t>(omp_get_num_threads()));
        } catch (...) {
            if (!failed.exchange(true))
                failure = std::current_exception();
        }
        if (failure)
            std::rethrow_exception(failure);
        return;
    }
#endif
    work(std::size_t{0}, std::size_t{1});
}

/// Cuts [0, count) into at most one run per thread, in multiples of `grain`, and calls `work(extent)` on each.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, const Work& work) {
    if (count < 2 * grain)
        return work(extent{0, count});
    run_team([&](std::size_t member, std::size_t members) {
        const std::size_t share = round_up(divide_up(count, members), grain);
        const extent mine = intersection({member * share, (member + 1) * share}, {0, count});
        if (!mine.empty())
            work(mine);
    });
}

} // namespace ferry::detail

#endif
