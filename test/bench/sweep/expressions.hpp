#ifndef FERRY_TEST_BENCH_SWEEP_EXPRESSIONS_HPP
#define FERRY_TEST_BENCH_SWEEP_EXPRESSIONS_HPP

// ferry's expressions, beside the algorithm that a peer's user would call instead.

#include "sweep.hpp"

#include <cmath>

namespace ferry::bench {
namespace {

struct wave {
    FERRY_ANYWHERE float operator()(float x) const { return 2 * x + sinf(x); }
};

struct clipped {
    FERRY_ANYWHERE float operator()(float x) const { return x > 0.5F ? x * x : 0; }
};

struct square {
    FERRY_ANYWHERE float operator()(float x) const { return x * x; }
};

struct key_of {
    FERRY_ANYWHERE u32 operator()(const triple<u32>& x) const { return x.key; }
};

struct by_key {
    FERRY_ANYWHERE bool operator()(const triple<u32>& a, const triple<u32>& b) const { return a.key < b.key; }
};

} // namespace

FERRY_SWEEP(expressions) {
    for (const std::size_t count : {std::size_t{1003}, std::size_t{1'000'003}, many(on)}) {
        sweep<float> s(lib, on, count, "floats");
        s.write("z = 2x + sin(x)", 2, [&](auto& v) {
            if constexpr (library::is_ferry)
                return (v.z = 2 * v.x + sin(v.x)).end();
            else
                return FERRY_CALL(transform, FERRY_ALL(v.x), v.z.begin(), wave());
        });
        s.write("z = where(x > 0.5, x * x, 0)", 2, [&](auto& v) {
            if constexpr (library::is_ferry)
                return (v.z = where(v.x > 0.5F, v.x * v.x, 0.0F)).end();
            else
                return FERRY_CALL(transform, FERRY_ALL(v.x), v.z.begin(), clipped());
        });
        s.query("norm_2", 1, [&](auto& v) {
            if constexpr (library::is_ferry)
                return norm_2(v.x);
            else
                return std::sqrt(FERRY_CALL(transform_reduce, FERRY_ALL(v.x), 0.0F, added(), square()));
        });
        s.query("max_value", 1, [&](auto& v) -> float {
            if constexpr (library::is_ferry)
                return max_value(v.x);
            else
                return *FERRY_CALL(max_element, FERRY_ALL(v.x));
        });

        sweep<triple<u32>> structs(lib, on, count, "12-byte");
        structs.query("sum of a member", 1, [&](auto& v) {
            if constexpr (library::is_ferry)
                return sum(v.x.member(&triple<u32>::key));
            else
                return FERRY_CALL(transform_reduce, FERRY_ALL(v.x), u32{}, added(), key_of());
        });
        if (on.is_gpu || count != many(on))
            structs.change("stable_sort by a member", 0, [&](auto& v) {
                if constexpr (library::is_ferry)
                    FERRY_CALL(stable_sort, v.z, std::less<>(), &triple<u32>::key);
                else
                    FERRY_CALL(stable_sort, FERRY_ALL(v.z), by_key());
                return v.z.end();
            });
    }
}

} // namespace ferry::bench

#endif
