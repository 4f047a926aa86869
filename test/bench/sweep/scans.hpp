#ifndef FERRY_TEST_BENCH_SWEEP_SCANS_HPP
#define FERRY_TEST_BENCH_SWEEP_SCANS_HPP

// Scans, and the algorithms that are made of one.

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(scans) {
    const auto scan = [&](auto& v) { return FERRY_CALL(inclusive_scan, FERRY_ALL(v.x), v.z.begin()); };
    const auto keep = [&](auto& v) { return FERRY_CALL(copy_if, FERRY_ALL(v.x), v.z.begin(), lib.unary(is_upper())); };
    sweep<u32>(lib, on, 1).write("inclusive_scan", 2, scan);

    for (const std::size_t count : {std::size_t{1003}, std::size_t{1'000'003}, many(on)}) {
        sweep<float>(lib, on, count, "floats").write("inclusive_scan", 2, scan);
        sweep<u32> s(lib, on, count);
        s.write("inclusive_scan", 2, scan);
        s.change("exclusive_scan, in place", 2,
                 [&](auto& v) { return FERRY_CALL(exclusive_scan, FERRY_ALL(v.z), v.z.begin(), u32{}); });
        s.write("copy_if", 1.5, keep);
        s.change("remove_if", 1.5,
                 [&](auto& v) { return FERRY_CALL(remove_if, FERRY_ALL(v.z), lib.unary(is_upper())); });
        s.change("partition", 2, [&](auto& v) { return FERRY_CALL(partition, FERRY_ALL(v.z), lib.unary(is_upper())); });

        sweep<u32> runs(lib, on, count, "short runs", pattern::runs);
        runs.change("unique", 1.25, [&](auto& v) { return FERRY_CALL(unique, FERRY_ALL(v.z)); });
        std::optional<library::vector<u32>> keys;
        runs.write("reduce_by_key", 2.5, [&](auto& v) {
            if (!keys)
                keys = lib.make(std::vector<u32>(count));
            return FERRY_CALL(reduce_by_key, FERRY_ALL(v.x), v.y.begin(), keys->begin(), v.z.begin()).second;
        });
    }
    sweep<u32>(lib, on, many(on), "sorted", pattern::sorted).write("copy_if", 1.5, keep);
}

} // namespace ferry::bench

#endif
