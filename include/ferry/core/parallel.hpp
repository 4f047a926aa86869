#ifndef FERRY_CORE_PARALLEL_HPP
#define FERRY_CORE_PARALLEL_HPP

#include <ferry/core/numeric.hpp>
#include <ferry/core/team_ledger.hpp>

#include <atomic>
#include <cstddef>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ferry::detail {

/// The threads for a job of this many grains. A grain is work that repays waking a thread: some ten microseconds.
inline std::size_t team_size([[maybe_unused]] std::size_t grains) {
#ifdef _OPENMP
    constexpr std::size_t long_job = 4096; // It gains from every core even if it waits a time slice for some.
    if (grains >= 2 && omp_in_parallel() == 0) {
        const auto most = static_cast<std::size_t>(omp_get_max_threads());
        return grains >= long_job ? most : team_ledger::instance().allowed(most);
    }
#endif
    return 1;
}

/// A callable `void(member, members)`, by reference, so that one parallel region serves every caller.
class team_work {
public:
    template <class Work>
    team_work(const Work& work)
        : work_(&work), call_([](const void* erased, std::size_t member, std::size_t members) {
              (*static_cast<const Work*>(erased))(member, members);
          }) {}
    void operator()(std::size_t member, std::size_t members) const { call_(work_, member, members); }

private:
    const void* work_;
    void (*call_)(const void*, std::size_t, std::size_t);
};

/// Calls `work` on every thread of a team, and rethrows the first exception when all have ended. `size` comes from
/// `team_size`, which rarely changes, because OpenMP runtimes end and restart threads when it does. `alone` is how long
/// one thread would take; by default, as long as the members' shares in a row. It is never less than the longest share:
/// one that is slow by itself, through page faults say, is no reason for a smaller team.
inline void run_team([[maybe_unused]] std::size_t size, team_work work,
                     [[maybe_unused]] team_ledger::clock::duration alone = {}) {
#ifdef _OPENMP
    if (size > 1) {
        using clock = team_ledger::clock;
        std::exception_ptr failure;
        std::atomic<bool> failed{false};
        clock::rep in_a_row = 0;
        clock::rep longest = 0;
        const clock::time_point start = clock::now();
#pragma omp parallel num_threads(static_cast <int>(size)) reduction(+ : in_a_row) reduction(max : longest)
        try {
            const clock::time_point arrived = clock::now();
            work(static_cast<std::size_t>(omp_get_thread_num()), static_cast<std::size_t>(omp_get_num_threads()));
            in_a_row = longest = (clock::now() - arrived).count();
        } catch (...) {
            if (!failed.exchange(true))
                failure = std::current_exception();
        }
        if (failure)
            std::rethrow_exception(failure);
        alone =
            alone == clock::duration::zero() ? clock::duration(in_a_row) : std::max(alone, clock::duration(longest));
        const clock::time_point end = clock::now();
        return team_ledger::instance().enter(alone - (end - start), end);
    }
#endif
    work(0, 1);
}

/// Cuts [0, count) into at most one run per thread, in multiples of `grain`, and calls `work(extent)` on each.
template <class Work>
void parallel_for(std::size_t count, std::size_t grain, const Work& work) {
    if (count < 2 * grain)
        return work(extent{0, count});
    run_team(team_size(count / grain), [&](std::size_t member, std::size_t members) {
        const std::size_t share = round_up(divide_up(count, members), grain);
        const extent mine = intersection({member * share, (member + 1) * share}, {0, count});
        if (!mine.empty())
            work(mine);
    });
}

/// Calls `work(index)` for each of `count` parts, every one of which is worth a thread.
template <class Work>
void parallel_each(std::size_t count, const Work& work) {
    parallel_for(count, 1, [&](extent mine) {
        for (std::size_t index = mine.begin; index < mine.end; ++index)
            work(index);
    });
}

} // namespace ferry::detail

#endif
