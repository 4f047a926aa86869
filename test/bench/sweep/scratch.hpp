#ifndef FERRY_TEST_BENCH_SWEEP_SCRATCH_HPP
#define FERRY_TEST_BENCH_SWEEP_SCRATCH_HPP

// The peak of device memory that an algorithm needs, its operands included.

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(scratch) {
    constexpr std::size_t count = 10'000'019;
    const auto enter = [&](const char* name, const auto& run) {
        if (const row r{on, text("peak device memory: ", name, ", ", grouped(count))}) {
            const std::size_t peak = lib.peak_with(generated<u32>(count, pattern::runs), run);
            r.enter(lib.name, {static_cast<double>(peak), true, true});
        }
    };
    if (!on.is("cuda") || lib.name != std::string(library::label))
        return;
    enter("sort", [&](auto& v) { FERRY_CALL(sort, FERRY_ALL(v)); });
    enter("inclusive_scan", [&](auto& v) { FERRY_CALL(inclusive_scan, FERRY_ALL(v), v.begin()); });
    enter("remove_if", [&](auto& v) { FERRY_CALL(remove_if, FERRY_ALL(v), is_upper()); });
    enter("unique", [&](auto& v) { FERRY_CALL(unique, FERRY_ALL(v)); });
    enter("partition", [&](auto& v) { FERRY_CALL(partition, FERRY_ALL(v), is_upper()); });
    enter("reverse", [&](auto& v) { FERRY_CALL(reverse, FERRY_ALL(v)); });
}

} // namespace ferry::bench

#endif
