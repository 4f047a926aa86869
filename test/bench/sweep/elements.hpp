#ifndef FERRY_TEST_BENCH_SWEEP_ELEMENTS_HPP
#define FERRY_TEST_BENCH_SWEEP_ELEMENTS_HPP

// Elements of 1 to 24 bytes.

#include "sweep.hpp"

namespace ferry::bench {
namespace {

template <class T>
void element_rows(library& lib, const device& on) {
    if constexpr (library::takes_structs || !is_triple<T>) {
        sweep<T> s(lib, on, many(on) * 4 / sizeof(T) | 1, text(sizeof(T), "-byte"));
        s.change("fill, odd offset", 1, [&](auto& v) {
            return FERRY_CALL(fill, v.z.begin() + 1, v.z.end(), element_from<T>(123456789)), v.z.end();
        });
        s.change("copy, odd offsets", 2,
                 [&](auto& v) { return FERRY_CALL(copy, v.x.begin() + 3, v.x.end(), v.z.begin() + 1); });
        s.change("reverse", 2, [&](auto& v) { return FERRY_CALL(reverse, FERRY_ALL(v.z)), v.z.end(); });
        if constexpr (!is_triple<T>) {
            s.write("transform of two", 3, [&](auto& v) {
                return FERRY_CALL(transform, FERRY_ALL(v.x), v.y.begin(), v.z.begin(), lib.binary(added()));
            });
            s.query("count", 1, [&](auto& v) { return FERRY_CALL(count, FERRY_ALL(v.x), element_from<T>(1)); });
            s.write("inclusive_scan", 2,
                    [&](auto& v) { return FERRY_CALL(inclusive_scan, FERRY_ALL(v.x), v.z.begin()); });
        }
    }
}

} // namespace

FERRY_SWEEP(elements) {
    element_rows<std::uint8_t>(lib, on);
    element_rows<triple<std::uint8_t>>(lib, on);
    element_rows<double>(lib, on);
    element_rows<triple<u32>>(lib, on);
    element_rows<triple<double>>(lib, on);
}

} // namespace ferry::bench

#endif
