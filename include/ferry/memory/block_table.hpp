#ifndef FERRY_MEMORY_BLOCK_TABLE_HPP
#define FERRY_MEMORY_BLOCK_TABLE_HPP

#include <ferry/core/numeric.hpp>

#include <atomic>
#include <cstddef>
#include <memory>

namespace ferry::detail {

/// Which blocks of a buffer its host copy holds, and which of those are newer than the device's. Extents are in bytes.
/// The owner locks around every member; only single states are read without the lock.
class block_table {
public:
    /// A page: it crosses the wire as fast as one element does.
    static constexpr std::size_t block = 4 * kib;

    enum state : unsigned char { absent, clean, dirty };

    explicit block_table(std::size_t bytes)
        : count_(divide_up(bytes, block)), states_(new std::atomic<state>[count_]()) {}

    const std::atomic<state>* states() const { return states_.get(); }

    /// The whole blocks that these bytes touch.
    static extent rounded(extent bytes) { return in_bytes(touched(bytes)); }

    bool holds(extent bytes) const {
        const extent blocks = touched(bytes);
        return present_.covers(blocks) &&
               (present_count_ == present_.size() || skip(blocks, [](state s) { return s != absent; }) >= blocks.end);
    }

    bool any_dirty(extent bytes) const {
        const extent blocks = intersection(touched(bytes), dirty_);
        return skip(blocks, [](state s) { return s != dirty; }) < blocks.end;
    }

    /// Calls `read(extent)` for each run of absent blocks, which then are clean.
    template <class Read>
    void fetch(extent bytes, const Read& read) {
        for (extent rest = touched(bytes); (rest.begin = skip(rest, [](state s) { return s != absent; })) < rest.end;) {
            const extent run{rest.begin, skip(rest, [](state s) { return s == absent; })};
            read(in_bytes(run));
            set(run, clean);
        }
    }

    /// Calls `write(extent)` for each run of dirty blocks, which then are clean. Runs with a short clean gap between
    /// them go as one.
    template <class Write>
    void flush(extent bytes, const Write& write) {
        const extent blocks = intersection(touched(bytes), dirty_);
        for (extent rest = blocks; (rest.begin = skip(rest, [](state s) { return s != dirty; })) < rest.end;) {
            extent run{rest.begin, rest.begin + 1};
            for (std::size_t i = run.end; i < rest.end && i <= run.end + cheap_run && at(i) != absent; ++i)
                if (at(i) == dirty)
                    run.end = i + 1;
            write(in_bytes(run));
            set(run, clean);
        }
        dirty_ = without(dirty_, blocks);
    }

    void mark_dirty(extent bytes) { set(touched(bytes), dirty); }

    void drop(extent bytes) {
        const extent blocks = intersection(touched(bytes), present_);
        set(blocks, absent);
        present_ = without(present_, blocks);
        dirty_ = without(dirty_, blocks);
        misses_ = 0;
    }

    /// What to fetch for a miss on these bytes.
    extent read_ahead(extent bytes) {
        // Once misses have cost as much as fetching everything would, fetch everything.
        if (misses_++ * 2 * cheap_run >= count_)
            return in_bytes({0, count_});
        // A miss beside a run of present blocks continues a walk, so the run is extended by its own length.
        const extent blocks = touched(bytes);
        std::size_t behind = 0;
        while (behind < std::min(blocks.begin, max_read_ahead) && at(blocks.begin - behind - 1) != absent)
            ++behind;
        const std::size_t limit = std::min(count_, blocks.end + max_read_ahead);
        const std::size_t ahead = skip({blocks.end, limit}, [](state s) { return s != absent; }) - blocks.end;
        return in_bytes({blocks.begin - std::min(blocks.begin, ahead), std::min(count_, blocks.end + behind)});
    }

private:
    /// Moving this many blocks takes about as long as starting another transfer.
    static constexpr std::size_t cheap_run = 64 * kib / block;
    static constexpr std::size_t max_read_ahead = 32 * mib / block;

    static extent touched(extent bytes) {
        return bytes.empty() ? extent{} : extent{bytes.begin / block, divide_up(bytes.end, block)};
    }
    static extent in_bytes(extent blocks) { return {blocks.begin * block, blocks.end * block}; }

    /// A bound on what is left of `all` when `part` is taken out.
    static extent without(extent all, extent part) {
        return part.empty()
                   ? all
                   : hull({all.begin, std::min(all.end, part.begin)}, {std::max(all.begin, part.end), all.end});
    }

    state at(std::size_t index) const { return states_[index].load(std::memory_order_relaxed); }

    /// The first block whose state fails the test, or the end.
    template <class Test>
    std::size_t skip(extent blocks, Test test) const {
        while (blocks.begin < blocks.end && test(at(blocks.begin)))
            ++blocks.begin;
        return blocks.begin;
    }

    void set(extent blocks, state to) {
        for (std::size_t i = blocks.begin; i < blocks.end; ++i) {
            present_count_ -= at(i) != absent ? 1U : 0U;
            states_[i].store(to, std::memory_order_release);
        }
        present_count_ += to != absent ? blocks.size() : 0;
        if (to != absent)
            present_ = hull(present_, blocks);
        if (to == dirty)
            dirty_ = hull(dirty_, blocks);
    }

    std::size_t count_;
    std::unique_ptr<std::atomic<state>[]> states_;
    // Bounds, in blocks, that keep a device operation's cost independent of the buffer's size.
    extent present_;
    extent dirty_;
    std::size_t present_count_ = 0; ///< Tells that `present_` has no holes.
    std::size_t misses_ = 0;
};

} // namespace ferry::detail

#endif
