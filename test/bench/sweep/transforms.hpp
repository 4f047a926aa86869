#ifndef FERRY_TEST_BENCH_SWEEP_TRANSFORMS_HPP
#define FERRY_TEST_BENCH_SWEEP_TRANSFORMS_HPP

// The algorithms that write each element once, on whole vectors, at odd offsets and with strides.

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(transforms) {
    const auto transform = [&](auto& v) {
        return FERRY_CALL(transform, FERRY_ALL(v.x), v.z.begin(), lib.unary(affine()));
    };
    const auto copy = [&](auto& v) { return FERRY_CALL(copy, FERRY_ALL(v.x), v.z.begin()); };
    sweep<u32> one(lib, on, 1);
    one.write("copy", 2, copy);
    one.write("transform", 2, transform);

    for (const std::size_t count : {std::size_t{1003}, std::size_t{1'000'003}, many(on)}) {
        sweep<u32> s(lib, on, count);
        s.write("copy", 2, copy);
        s.write("fill", 1, [&](auto& v) { return FERRY_CALL(fill, FERRY_ALL(v.z), u32{1234567}), v.z.end(); });
        s.write("iota", 1, [&](auto& v) { return FERRY_CALL(iota, FERRY_ALL(v.z), u32{5}), v.z.end(); });
        s.write("transform", 2, transform);
        s.change("replace_if", 2, [&](auto& v) {
            return FERRY_CALL(replace_if, FERRY_ALL(v.z), lib.unary(is_upper()), u32{1}), v.z.end();
        });
        s.change("reverse", 2, [&](auto& v) { return FERRY_CALL(reverse, FERRY_ALL(v.z)), v.z.end(); });
        s.write("adjacent_difference", 2,
                [&](auto& v) { return FERRY_CALL(adjacent_difference, FERRY_ALL(v.x), v.z.begin()); });

        std::optional<library::vector<u32>> map; // A permutation with no locality: the factor is prime.
        const auto make_map = [&] {
            if (!map)
                map = lib.make(generated<u32>(count, [&](std::size_t i) { return u32(i * 2654435761U % count); }));
        };
        s.write("gather", 0,
                [&](auto& v) { return make_map(), FERRY_CALL(gather, FERRY_ALL(*map), v.x.begin(), v.z.begin()); });
        s.write("scatter", 0, [&](auto& v) {
            return make_map(), FERRY_CALL(scatter, FERRY_ALL(v.x), map->begin(), v.z.begin()), v.z.end();
        });
        if (count < 100'000)
            continue;

        s.change("copy, odd offsets", 2,
                 [&](auto& v) { return FERRY_CALL(copy, v.x.begin() + 3, v.x.end(), v.z.begin() + 1); });
        s.change("transform of two, odd offsets", 3, [&](auto& v) {
            return FERRY_CALL(transform, v.x.begin() + 3, v.x.end(), v.y.begin() + 2, v.z.begin() + 1,
                              lib.binary(added()));
        });
        s.query("reduce, odd offset", 1,
                [&](auto& v) { return FERRY_CALL(reduce, v.x.begin() + 1, v.x.end(), u32{}); });
        const auto thirds = static_cast<std::ptrdiff_t>(count / 3);
        s.write("transform, stride 3", 4.0 / 3, [&](auto& v) {
            const auto first = lib.strided(v.x, 3);
            return FERRY_CALL(transform, first, first + thirds, v.z.begin(), lib.unary(affine()));
        });
        s.write("copy, stride 3", 4.0 / 3, [&](auto& v) {
            const auto first = lib.strided(v.x, 3);
            return FERRY_CALL(copy, first, first + thirds, v.z.begin());
        });
        s.query("reduce, stride 3", 1, [&](auto& v) {
            const auto first = lib.strided(v.x, 3);
            return FERRY_CALL(reduce, first, first + thirds, u32{});
        });
    }
}

} // namespace ferry::bench

#endif
