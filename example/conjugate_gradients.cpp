// Solves Poisson's equation on a line by conjugate gradients, on every device found: first with the matrix as a
// stencil, then with the same matrix in compressed sparse rows. One template does both.

#include <ferry/ferry.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

using vector = ferry::device_vector<double>;

/// `multiply(p)` is the expression for the matrix times `p`, whose unknowns lie between two zeros.
template <class Multiply>
int solve(const Multiply& multiply, const vector& b, vector& x) {
    using ferry::defer;
    namespace deferred = ferry::deferred;
    vector padded(b.size() + 2, b.get_context());
    const auto p = padded.subspan(1, b.size());
    vector r = b;
    vector q(b.size(), ferry::no_init, b.get_context());
    x.assign(b.size(), 0.0);
    p = b;
    const double start = dot(r, r);
    int iterations = 0;
    for (double squared = start; squared > 1e-24 * start && iterations < 1000; ++iterations) {
        const double step = squared / fuse(defer(q) = multiply(padded), deferred::dot(p, q));
        const double before = squared;
        squared = fuse(defer(x) += step * p, defer(r) -= step * q, deferred::dot(r, r));
        p = r + (squared / before) * p;
    }
    return iterations;
}

int main() try {
    constexpr std::size_t n = 100'000;
    constexpr double diagonal = 2.1;
    std::vector<double> entries;
    std::vector<int> columns;
    std::vector<int> row_starts{0};
    for (int row = 0; row < static_cast<int>(n); ++row) {
        entries.insert(entries.end(), {-1, diagonal, -1});
        columns.insert(columns.end(), {row, row + 1, row + 2});
        row_starts.push_back(3 * (row + 1));
    }

    bool right = true;
    for (const ferry::any_context& device : ferry::contexts()) {
        const vector a(entries, device);
        const ferry::device_vector<int> column(columns, device);
        const ferry::device_vector<int> starts(row_starts, device);
        const auto stencil = [&](const vector& p) {
            return diagonal * p.subspan(1, n) - p.subspan(0, n) - p.subspan(2, n);
        };
        const auto sparse = [&](const vector& p) { return segmented_sum(a * ferry::gather(p, column), starts); };

        // The right side is made from a known solution.
        vector known(n + 2, device);
        known.subspan(1, n) = sin(0.001 * ferry::indices<double>());
        const vector b = stencil(known);
        vector x(device);
        const auto report = [&](const char* form, int iterations) {
            const double error = norm_inf(x - known.subspan(1, n));
            std::printf("%-45s %-8s %3d iterations, error %.1e\n", device.name().c_str(), form, iterations, error);
            right = right && error < 1e-9;
        };
        report("stencil", solve(stencil, b, x));
        report("sparse", solve(sparse, b, x));
    }
    return right ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
