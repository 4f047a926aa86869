// An ensemble of logistic equations with different rates, integrated by Odeint with uBLAS's own vector as the state and
// with ferry's storage.

#include <ferry/odeint.hpp>

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>

namespace odeint = boost::numeric::odeint;
namespace ublas = boost::numeric::ublas;

/// Returns the mean population at time 2.
template <class State>
double integrate(std::size_t members) {
    ublas::vector<double> spread(members);
    for (std::size_t i = 0; i < members; ++i)
        spread(i) = 1 + static_cast<double>(i) / static_cast<double>(members);
    const State rate = spread;
    State x(members, 0.1);
    const auto growth = [&](const State& now, State& slope, double) {
        slope = element_prod(rate, now - element_prod(now, now));
    };
    odeint::integrate_adaptive(odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(1e-7, 1e-7), growth, x, 0.0,
                               2.0, 0.1);
    return sum(x) / static_cast<double>(members);
}

template <class State>
double timed(const char* name, std::size_t members) {
    integrate<State>(5000); // Builds the kernels.
    const auto start = std::chrono::steady_clock::now();
    const double mean = integrate<State>(members);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%-45s mean %.6f in %.1f ms\n", name, mean, time.count());
    return mean;
}

int main() try {
    constexpr std::size_t members = 50'000;
    const double stock = timed<ublas::vector<double>>("stock uBLAS", members);
    const double ours =
        timed<ublas::vector<double, ferry::device_vector<double>>>(ferry::default_context().name().c_str(), members);
    return std::abs(ours / stock - 1) < 1e-7 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
