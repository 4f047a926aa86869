#ifndef FERRY_TEST_BENCH_SWEEP_SORTS_HPP
#define FERRY_TEST_BENCH_SWEEP_SORTS_HPP

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(sorts) {
    const auto sort = [&](auto& v) { return FERRY_CALL(sort, FERRY_ALL(v.z)), v.z.end(); };
    const std::size_t large = on.is_gpu ? many(on) : 1'000'003;
    for (const std::size_t count : {std::size_t{1003}, std::size_t{100'003}, large}) {
        sweep<u32> s(lib, on, count);
        s.change("sort", 0, sort);
        if (count <= 1'000'003)
            s.change("sort, a comparator", 0,
                     [&](auto& v) { return FERRY_CALL(sort, FERRY_ALL(v.z), lib.binary(by_halves())), v.z.end(); });
        s.change("sort by a computed key", 0, [&](auto& v) {
            if constexpr (library::is_ferry)
                FERRY_CALL(sort, v.z, std::less<>(), halves_swapped());
            else
                FERRY_CALL(sort, FERRY_ALL(v.z), lib.binary(by_halves()));
            return v.z.end();
        });
        std::optional<library::vector<u32>> values;
        s.change("sort_by_key", 0, [&](auto& v) {
            if (!values)
                values = lib.make(std::vector<u32>(count));
            return FERRY_CALL(sort_by_key, FERRY_ALL(v.z), values->begin()), v.z.end();
        });
        sweep<float>(lib, on, count, "floats").change("sort", 0, sort);
    }
    sweep<u32>(lib, on, large, "sorted", pattern::sorted).change("sort", 0, sort);
    sweep<u32>(lib, on, large, "constant", pattern::constant).change("sort", 0, sort);
    sweep<std::uint8_t>(lib, on, large, "1-byte").change("sort", 0, sort);
    sweep<double>(lib, on, large, "8-byte").change("sort", 0, sort);
}

} // namespace ferry::bench

#endif
