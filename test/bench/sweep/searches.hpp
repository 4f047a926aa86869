#ifndef FERRY_TEST_BENCH_SWEEP_SEARCHES_HPP
#define FERRY_TEST_BENCH_SWEEP_SEARCHES_HPP

// Folds and searches.

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(searches) {
    for (const std::size_t count : {std::size_t{1003}, std::size_t{1'000'003}, many(on)}) {
        sweep<u32> s(lib, on, count);
        s.query("reduce", 1, [&](auto& v) { return FERRY_CALL(reduce, FERRY_ALL(v.x), u32{}); });
        s.query("transform_reduce", 1, [&](auto& v) {
            return FERRY_CALL(transform_reduce, FERRY_ALL(v.x), u32{}, added(), lib.unary(affine()));
        });
        s.query("inner_product", 2,
                [&](auto& v) { return FERRY_CALL(inner_product, FERRY_ALL(v.x), v.y.begin(), u32{}); });
        s.query("count_if", 1, [&](auto& v) { return FERRY_CALL(count_if, FERRY_ALL(v.x), lib.unary(is_upper())); });
        s.query("find, absent", 1, [&](auto& v) { return FERRY_CALL(find, FERRY_ALL(v.x), u32{2}) - v.x.begin(); });
        s.query("find_if, early", 0,
                [&](auto& v) { return FERRY_CALL(find_if, FERRY_ALL(v.x), lib.unary(is_upper())) - v.x.begin(); });
        s.query("none_of", 1, [&](auto& v) { return FERRY_CALL(none_of, FERRY_ALL(v.x), lib.unary(is_even())); });
        s.query("equal", 2, [&](auto& v) { return FERRY_CALL(equal, FERRY_ALL(v.x), v.y.begin()); });
        s.query("min_element", 1, [&](auto& v) { return FERRY_CALL(min_element, FERRY_ALL(v.x)) - v.x.begin(); });
        s.query("minmax_element", 1, [&](auto& v) {
            const auto found = FERRY_CALL(minmax_element, FERRY_ALL(v.x));
            return found.second - found.first;
        });
        sweep<u32>(lib, on, count, "", pattern::sorted).query("lower_bound", 0, [&](auto& v) {
            return FERRY_CALL(lower_bound, FERRY_ALL(v.x), u32{3'000'000'000}) - v.x.begin();
        });
    }
    sweep<u32>(lib, on, 1).query("reduce", 1, [&](auto& v) { return FERRY_CALL(reduce, FERRY_ALL(v.x), u32{}); });
}

} // namespace ferry::bench

#endif
