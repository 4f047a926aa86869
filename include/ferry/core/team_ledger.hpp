#ifndef FERRY_CORE_TEAM_LEDGER_HPP
#define FERRY_CORE_TEAM_LEDGER_HPP

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>

namespace ferry::detail {

/// Says how many threads are worth waking.
///
/// An OpenMP team is as slow as its last member to arrive, and a member whose core is busy with other work arrives a
/// time slice late: milliseconds, for a job that one thread does in microseconds. So teams are kept while they pay.
/// Each job enters the time that its team saved or lost; when losses use up the savings, teams are halved for a while,
/// and then they grow back. Threads update the ledger without a lock, since a lost entry only delays a decision.
class team_ledger {
public:
    using clock = std::chrono::steady_clock;

    static team_ledger& instance() {
        static team_ledger ledger;
        return ledger;
    }

    std::size_t allowed(std::size_t most, clock::time_point now = clock::now()) const {
        return std::max<std::size_t>(most >> halvings_at(now), 1);
    }

    void enter(clock::duration saved, clock::time_point now = clock::now()) {
        if (saved < clock::duration::zero() && -saved < waking)
            return;
        const clock::duration balance = std::min<clock::duration>(balance_.load(relaxed) + saved, most_credit);
        balance_.store(std::max(balance, clock::duration::zero()), relaxed);
        if (balance >= clock::duration::zero())
            return;
        halvings_.store(std::min(halvings_at(now) + 1, most_halvings), relaxed);
        until_.store(now + std::min<clock::duration>(-saved * patience, longest_pause), relaxed);
    }

private:
    static constexpr auto relaxed = std::memory_order_relaxed;
    /// Sleeping threads take up to this long to start, on an idle machine too.
    static constexpr std::chrono::microseconds waking{500};
    /// One late member is forgiven.
    static constexpr std::chrono::milliseconds most_credit{8};
    /// Trying a larger team again costs a busy machine one part in this many of its time.
    static constexpr int patience = 32;
    static constexpr std::chrono::milliseconds longest_pause{500};
    static constexpr std::chrono::milliseconds regrowth{20};
    static constexpr int most_halvings = 16;

    int halvings_at(clock::time_point now) const {
        const int halvings = halvings_.load(relaxed);
        const clock::duration late = now - until_.load(relaxed);
        if (late < clock::duration::zero())
            return halvings;
        return late >= halvings * regrowth ? 0 : halvings - 1 - static_cast<int>(late / regrowth);
    }

    std::atomic<clock::duration> balance_{most_credit};
    std::atomic<int> halvings_{0};
    std::atomic<clock::time_point> until_{clock::time_point()};
};

} // namespace ferry::detail

#endif
