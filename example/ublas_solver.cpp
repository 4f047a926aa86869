// A conjugate gradient solver written for stock uBLAS, run with uBLAS's own vector and with ferry's storage.

#include <ferry/ublas.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>

namespace ublas = boost::numeric::ublas;

/// Solves a tridiagonal system, and returns the solution's norm.
template <class Vector>
double solve(std::size_t n) {
    const Vector b = ublas::scalar_vector<double>(n, 1.0) + 100.0 * Vector(ublas::unit_vector<double>(n, n / 2));
    Vector x = ublas::zero_vector<double>(n);
    Vector r = b;
    Vector p = b;
    Vector q(n);
    for (double squared = inner_prod(r, r); squared > 1e-12;) {
        noalias(q) = 2.5 * p;
        noalias(subrange(q, 1, n)) -= subrange(p, 0, n - 1);
        noalias(subrange(q, 0, n - 1)) -= subrange(p, 1, n);
        const double step = squared / inner_prod(p, q);
        x += step * p;
        r -= step * q;
        const double before = squared;
        squared = inner_prod(r, r);
        p = r + (squared / before) * p;
    }
    return norm_2(x);
}

template <class Vector>
double timed(const char* name, std::size_t n) {
    solve<Vector>(10'000); // Builds the kernels.
    const auto start = std::chrono::steady_clock::now();
    const double norm = solve<Vector>(n);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%-45s |x| = %.6f in %.1f ms\n", name, norm, time.count());
    return norm;
}

int main() try {
    constexpr std::size_t n = 200'000;
    const double stock = timed<ublas::vector<double>>("stock uBLAS", n);
    const double ours =
        timed<ublas::vector<double, ferry::device_vector<double>>>(ferry::default_context().name().c_str(), n);
    return std::abs(ours / stock - 1) < 1e-9 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
