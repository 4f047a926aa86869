#ifndef FERRY_TEST_BENCH_UBLAS_HPP
#define FERRY_TEST_BENCH_UBLAS_HPP

// The rows of uBLAS and Odeint, on doubles, written once for every library that has uBLAS's spelling.

#include "table.hpp"

#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace ferry::bench {

inline constexpr std::size_t middling_vector = 100'003;
inline constexpr std::size_t long_vector = 10'000'019;
inline constexpr std::size_t large_side = 4001;
inline constexpr std::size_t product_side = 501;
inline constexpr std::size_t sparse_side = 1'000'003;
inline constexpr std::size_t unknowns = 4'000'037;

inline std::string ublas_work(const char* statement, std::size_t size) { return text("uBLAS ", statement, ", ", size); }
inline std::string square_work(const char* statement, std::size_t side) {
    return ublas_work(statement, side) + " square";
}

/// Operand number `which`. Its largest element is two thirds of the way along.
inline std::vector<double> operand(std::size_t count, std::size_t which) {
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i)
        values[i] = static_cast<double>((i * 7 + which * 13) % 31 + 1) / 32;
    values[count * 2 / 3] = 2;
    return values;
}

/// A number that depends on every element and on its place.
inline double digest_of(const std::vector<double>& values) {
    double total = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
        total += values[i] * static_cast<double>(i % 11 + 1);
    return total;
}

/// A trial whose digest must be the same in every library.
template <class Run, class Digest>
trial compared(const std::string& work, const Run& run, const Digest& digest) {
    return {run, [work, digest] { return agrees(work, digest(), 1e-9); }};
}

/// A band of five entries in each row, as row starts, columns and values.
struct banded {
    explicit banded(std::size_t side) {
        for (std::size_t row = 0; row < side; starts.push_back(static_cast<unsigned>(columns.size())), ++row)
            for (const std::size_t column : {row - 1000, row - 1, row, row + 1, row + 1000})
                if (column < side)
                    columns.push_back(static_cast<unsigned>(column));
        values = operand(columns.size(), 0);
    }

    std::vector<unsigned> starts{0};
    std::vector<unsigned> columns;
    std::vector<double> values;
};

/// A library has `range` and `slice`; `vector(values)`, `matrix<ByRows>(side, values)` and `sparse(band)`; `direct(x)`
/// for uBLAS's `noalias`; `sparse_prod(a, x, y)`, `to_host(v)`, `outer(c, x)`, `rows_of(m)`, `finish()`, and a
/// `reporter`'s members.
template <class Library>
class ublas_rows {
public:
    explicit ublas_rows(const Library& library) : lib_(library) {}

    void vectors(std::size_t n) {
        constexpr const char* names[] = {"z = 2x + 3y - w",
                                         "inner_prod",
                                         "noalias(z) = x + y",
                                         "norm_2",
                                         "norm_inf",
                                         "index_norm_inf",
                                         "a sum of ranges at odd offsets",
                                         "noalias, a sum of slices of stride 3"};
        if (!wants_any(names, ublas_work, n))
            return;
        const auto x = lib_.vector(operand(n, 0));
        auto y = lib_.vector(operand(n, 1));
        auto w = lib_.vector(operand(n, 2));
        auto z = lib_.vector(operand(n, 3));
        const auto assigns = [&](const char* statement, const auto& run) { writes(ublas_work(statement, n), z, run); };
        const auto reduces = [&](const char* statement, const auto& run) {
            double result = 0;
            const std::string work = ublas_work(statement, n);
            lib_.report(work, compared(
                                  work, [&] { result = run(); }, [&] { return result; }));
        };
        assigns(names[0], [&] { z = 2.0 * x + 3.0 * y - w; });
        reduces(names[1], [&]() -> double { return inner_prod(x, y); });
        if (n == middling_vector)
            return;
        assigns(names[2], [&] { lib_.direct(z) = x + y; });
        reduces(names[3], [&]() -> double { return norm_2(x); });
        if (n != long_vector)
            return;
        reduces(names[4], [&]() -> double { return norm_inf(x); });
        reduces(names[5], [&] { return static_cast<double>(index_norm_inf(x)); });
        using range = typename Library::range;
        using slice = typename Library::slice;
        assigns(names[6], [&] { project(z, range(1, n - 2)) = project(y, range(3, n)) + project(w, range(2, n - 1)); });
        assigns(names[7], [&] {
            auto part = project(z, slice(1, 3, n / 3));
            lib_.direct(part) = project(y, slice(0, 3, n / 3)) + project(w, slice(2, 3, n / 3));
        });
    }

    void matrices(std::size_t n) {
        constexpr const char* names[] = {"y = prod(A, x)",      "y = prod(trans(A), x)", "y = prod(A, x), column-major",
                                         "C = 2A + B",          "C = trans(A)",          "noalias, a sum of blocks",
                                         "C = outer_prod(x, x)"};
        if (!wants_any(names, square_work, n))
            return;
        auto a = lib_.template matrix<true>(n, operand(n * n, 0));
        const auto x = lib_.vector(operand(n, 1));
        auto y = lib_.vector(operand(n, 2));
        writes(square_work(names[0], n), y, [&] { y = prod(a, x); });
        if (n != large_side)
            return;
        writes(square_work(names[1], n), y, [&] { y = prod(trans(a), x); });
        {
            const auto by_columns = lib_.template matrix<false>(n, operand(n * n, 3));
            writes(square_work(names[2], n), y, [&] { y = prod(by_columns, x); });
        }
        auto b = lib_.template matrix<true>(n, operand(n * n, 1));
        auto c = b;
        writes_matrix(square_work(names[3], n), c, [&] { c = 2.0 * a + b; });
        writes_matrix(square_work(names[4], n), c, [&] { c = trans(a); });
        using range = typename Library::range;
        c = b; // What lies around the block must not depend on which rows have run.
        writes_matrix(square_work(names[5], n), c, [&] {
            auto block = project(c, range(1, n - 2), range(3, n));
            lib_.direct(block) =
                project(a, range(0, n - 3), range(1, n - 2)) + project(b, range(3, n), range(0, n - 3));
        });
        writes_matrix(square_work(names[6], n), c, [&] { lib_.outer(c, x); });
    }

    void matrix_product(std::size_t n) {
        const std::string work = square_work("C = prod(A, B)", n);
        if (!lib_.wants(work))
            return;
        const auto a = lib_.template matrix<true>(n, operand(n * n, 0));
        const auto b = lib_.template matrix<true>(n, operand(n * n, 1));
        auto c = a;
        writes_matrix(work, c, [&] { c = prod(a, b); });
    }

    void sparse_product() {
        const std::string work = square_work("sparse prod, 5 a row", sparse_side);
        if (!lib_.wants(work))
            return;
        const auto a = lib_.sparse(banded(sparse_side));
        const auto x = lib_.vector(operand(sparse_side, 1));
        auto y = x;
        writes(work, y, [&] { lib_.sparse_prod(a, x, y); });
    }

    void large() {
        vectors(middling_vector);
        vectors(long_vector);
        matrices(large_side);
        matrix_product(product_side);
        sparse_product();
    }

private:
    /// Making the operands takes longer than the trials, so it is skipped where the filter leaves out all their rows.
    template <class Names, class Work>
    bool wants_any(const Names& names, const Work& work_of, std::size_t n) const {
        return std::any_of(std::begin(names), std::end(names),
                           [&](const char* name) { return lib_.wants(work_of(name, n)); });
    }

    template <class Vector, class Run>
    void writes(const std::string& work, const Vector& result, const Run& run) {
        lib_.report(work, compared(
                              work, [&] { run(), lib_.finish(); }, [&] { return digest_of(lib_.to_host(result)); }));
    }

    template <class Matrix, class Run>
    void writes_matrix(const std::string& work, const Matrix& result, const Run& run) {
        const auto digest = [&] { return digest_of(lib_.rows_of(result)); };
        lib_.report(work, compared(
                              work, [&] { run(), lib_.finish(); }, digest));
    }

    Library lib_;
};

/// Steps of x' = -x from x = 1. `decay(x, slope, t)` is the system. The library also has `state(count)` and `last(x)`.
template <class Library, class Decay>
void odeint_rows(const Library& lib, std::size_t count, const Decay& decay) {
    namespace odeint = boost::numeric::odeint;
    using state = decltype(lib.state(count));
    const auto add = [&](const char* name, auto stepper, const auto& step) {
        const std::string work = text("Odeint ", name, " step, ", count);
        if (!lib.wants(work))
            return;
        state x = lib.state(count);
        double time = 0;
        lib.report(work, {[&] { step(stepper, x, time, 1e-5), lib.finish(); },
                          [&] { return time > 0 && std::abs(lib.last(x) - std::exp(-time)) < 1e-9; }});
    };
    add("controlled dopri5", odeint::make_controlled<odeint::runge_kutta_dopri5<state>>(1e-6, 1e-6),
        [&](auto& stepper, state& x, double& time, double length) { stepper.try_step(decay, x, time, length); });
    if (count == unknowns)
        add("rk4", odeint::runge_kutta4<state>(), [&](auto& stepper, state& x, double& time, double length) {
            stepper.do_step(decay, x, time, length);
            time += length;
        });
}

/// Where a library's figures go.
struct reporter {
    bool wants(const std::string& work) const { return static_cast<bool>(row(on, work)); }
    void report(const std::string& work, const trial& one) const {
        if (const row r{on, work})
            r.enter(name, one);
    }

    device on;
    const char* name;
};

} // namespace ferry::bench

#endif
