#ifndef FERRY_TEST_BENCH_COMPUTING_HPP
#define FERRY_TEST_BENCH_COMPUTING_HPP

// Expressions and reductions, written once for ferry and its peers. A `Library` supplies `make(host)`,
// `download(v, host)`, `finish()` and `report(row, trial)`, and of these the ones that it has:
//
//     add(z, x, y)   combine(z, u, v, w, x)   sum(x)   dot(x, y)
//     and for conjugate gradients: multiply_and_dot(q, p), advance(x, r, a, p, q), turn(p, r, b)

#include "harness.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>

namespace ferry::bench {

/// Seeded floats in [0, 1) with all of their bits random, and what the checks need to know of them.
struct fractions {
    explicit fractions(std::size_t count) : values(count) {
        std::uint64_t state = 1;
        for (float& value : values) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            value = static_cast<float>(state >> 40) / (1 << 24);
            sum += value;
            squares += static_cast<double>(value) * value;
        }
    }

    static const fractions& of(std::size_t bytes) {
        static std::map<std::size_t, fractions> made;
        return made.try_emplace(bytes, bytes / sizeof(float)).first->second;
    }

    std::vector<float> values;
    double sum = 0;
    double squares = 0;
};

inline bool near(double got, double expected, double tolerance = 1e-5) {
    return std::abs(got - expected) <= tolerance * std::abs(expected);
}

inline std::size_t largest(const any_context& ctx) { return is_gpu(ctx) ? gib : 64 * mib; }
inline std::vector<std::size_t> all_sizes(const any_context& ctx) {
    return ctx.is<host_storage>() ? std::vector{kib, 64 * kib, 4 * mib, largest(ctx)}
                                  : std::vector{4 * kib, 4 * mib, largest(ctx)};
}

template <class Library, class Vector>
const std::vector<float>& seen(Library& lib, const Vector& v) {
    static std::vector<float> host;
    host.resize(v.size());
    lib.download(v, host);
    return host;
}

/// Times `work(z, x, y, w, u)` on copies of the same numbers, and checks that z is `factor` times them.
template <class Library, class Work>
void element_wise_rows(const any_context& ctx, Library lib, const std::string& name, std::size_t operands, float factor,
                       const Work& work) {
    for (const std::size_t bytes : all_sizes(ctx))
        if (const row r{ctx, sized(name, bytes)}) {
            const std::vector<float>& data = fractions::of(bytes).values;
            std::vector<decltype(lib.make(data))> v;
            v.reserve(operands + 1);
            while (v.size() <= operands)
                v.push_back(lib.make(data));
            const auto check = [&] {
                const std::vector<float>& got = seen(lib, v[0]);
                for (std::size_t i = data.size() - 1; i < data.size(); i -= 251)
                    if (!near(got[i], factor * data[i]))
                        return false;
                return true;
            };
            lib.report(r, {[&] { work(lib, v), lib.finish(); }, check});
        }
}

template <class Library>
void add_rows(const any_context& ctx, Library lib) {
    element_wise_rows(ctx, lib, "z = x + y", 2, 2, [](Library& l, auto& v) { l.add(v[0], v[1], v[2]); });
}

template <class Library>
void combine_rows(const any_context& ctx, Library lib) {
    element_wise_rows(ctx, lib, "z = 2u + 3v - 4w + 5x", 4, 6,
                      [](Library& l, auto& v) { l.combine(v[0], v[1], v[2], v[3], v[4]); });
}

/// `tolerance` allows for a peer that adds floats one after another.
template <class Library>
void reduction_rows(const any_context& ctx, Library lib, double tolerance = 1e-5) {
    for (const std::size_t bytes : all_sizes(ctx)) {
        const row sum{ctx, sized("sum", bytes)};
        const row dot{ctx, sized("dot", bytes)};
        if (!sum && !dot)
            continue;
        const fractions& data = fractions::of(bytes);
        const auto x = lib.make(data.values);
        const auto y = lib.make(data.values);
        float result = 0;
        if (sum)
            lib.report(sum, {[&] { result = lib.sum(x); }, [&] { return near(result, data.sum, tolerance); }});
        if (dot)
            lib.report(dot, {[&] { result = lib.dot(x, y); }, [&] { return near(result, data.squares, tolerance); }});
    }
}

/// The search direction has this many zeros before and after its unknowns.
inline constexpr std::size_t halo = 4;
/// The matrix has this on its diagonal and -1 beside it.
inline constexpr float diagonal = 2.5F;

template <class Library>
void solver_rows(const any_context& ctx, Library lib) {
    constexpr std::size_t iterations = 10;
    for (const std::size_t n : {64 * kib, 64 * mib})
        if (const row r{ctx, text("a CG iteration, ", n < mib ? "64K" : "64M", " unknowns")}; r && is_gpu(ctx)) {
            const fractions& b = fractions::of(n * sizeof(float));
            std::vector<float> padded(n + 2 * halo);
            std::copy(b.values.begin(), b.values.end(), padded.begin() + halo);
            const auto first_residual = lib.make(b.values);
            const auto first_direction = lib.make(padded);
            auto x = lib.make(b.values);
            auto q = lib.make(b.values);
            auto residual = lib.make(b.values);
            auto p = lib.make(padded);
            float squared = 0;
            const auto restart = [&] {
                residual = first_residual;
                p = first_direction;
                squared = static_cast<float>(b.squares);
                lib.finish();
            };
            const auto solve = [&] {
                for (std::size_t i = 0; i < iterations; ++i) {
                    const float before = squared;
                    squared = lib.advance(x, residual, before / lib.multiply_and_dot(q, p), p, q);
                    lib.turn(p, residual, squared / before);
                }
                lib.finish();
            };
            // The condition number is 9, so each iteration halves the residual.
            lib.report(r, {solve, [&] { return squared > 0 && squared < 1e-5 * b.squares; }, restart, iterations});
        }
}

} // namespace ferry::bench

#endif
