#ifndef FERRY_TEST_BENCH_UBLAS_HPP
#define FERRY_TEST_BENCH_UBLAS_HPP

// The rows of uBLAS and Odeint that several libraries fill.

#include "harness.hpp"

#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <cmath>

namespace ferry::bench {

inline constexpr std::size_t long_vector = 16 * mib;
inline constexpr std::size_t matrix_side = 8192;
inline constexpr std::size_t unknowns = 4 * mib;
inline constexpr const char* matrix_work = "uBLAS prod(A, x), 8192 square";
inline constexpr const char* odeint_work = "Odeint controlled dopri5 step, 4M";

inline std::string ublas_work(const char* statement, std::size_t count) {
    return text("uBLAS ", statement, ", ", count == long_vector ? "16M" : text(count));
}

/// The same statements on any library's vectors of doubles. It supplies `make(count, value)`, `assign(z, expression)`,
/// `inner(x, y)`, `norm(x)`, `last(z)`, `finish()` and `report(row, trial)`.
template <class Library>
void statement_rows(const any_context& ctx, std::size_t count, Library lib) {
    const row compound{ctx, ublas_work("z = 2x + 3y - w", count)};
    const row inner{ctx, ublas_work("inner_prod", count)};
    const row norm{ctx, ublas_work("norm_2", count)};
    if (!compound && !inner && !norm)
        return;
    const auto x = lib.make(count, 1.5);
    const auto y = lib.make(count, 2.0);
    const auto w = lib.make(count, 0.25);
    auto z = lib.make(count, 0.0);
    double result = 0;
    const auto n = static_cast<double>(count);
    if (compound)
        lib.report(compound,
                   {[&] { lib.assign(z, 2.0 * x + 3.0 * y - w), lib.finish(); }, [&] { return lib.last(z) == 8.75; }});
    if (inner)
        lib.report(inner, {[&] { result = lib.inner(x, y); }, [&] { return result == 3 * n; }});
    if (norm)
        lib.report(norm,
                   {[&] { result = lib.norm(y); }, [&] { return std::abs(result / std::sqrt(4 * n) - 1) < 1e-12; }});
}

/// One accepted step of x' = -x from x = 1. `decay(x, slope, t)` is the system.
template <class State, class Decay, class Last>
trial odeint_trial(State& x, const Decay& decay, const Last& last) {
    namespace odeint = boost::numeric::odeint;
    using stepper = decltype(odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(1e-6, 1e-6));
    const auto shared = std::make_shared<std::pair<stepper, double>>(stepper(), 0.0);
    const auto step = [&x, decay, shared] {
        double length = 1e-3;
        shared->first.try_step(decay, x, shared->second, length);
    };
    return {step,
            [&x, last, shared] { return shared->second > 0 && std::abs(last(x) - std::exp(-shared->second)) < 1e-9; }};
}

} // namespace ferry::bench

#endif
