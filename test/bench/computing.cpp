// Expressions and reductions: ferry, and plain loops and the serial STL beside it on the host.

#include "computing.hpp"

#include <ferry/expression.hpp>

#include <benchmark/benchmark.h>

namespace ferry::bench {
namespace {

struct computing_with_ferry {
    using vector = device_vector<float>;

    vector make(const std::vector<float>& host) const { return vector(host, ctx); }
    static void download(const vector& v, std::vector<float>& host) { v.to_host(host); }
    void finish() const {
        if (!on_host)
            ctx.finish();
    }
    static void report(const row& r, const trial& one) { r.ferry(one); }

    static void add(vector& z, const vector& x, const vector& y) { z = x + y; }
    static void combine(vector& z, const vector& u, const vector& v, const vector& w, const vector& x) {
        z = 2.0F * u + 3.0F * v - 4.0F * w + 5.0F * x;
    }
    static float sum(const vector& x) { return ferry::sum(x); }
    static float dot(const vector& x, const vector& y) { return ferry::dot(x, y); }

    static float multiply_and_dot(vector& q, const vector& p) {
        const auto at = [&](std::size_t first) { return p.subspan(first, q.size()); };
        return fuse(defer(q) = diagonal * at(halo) - at(halo - 1) - at(halo + 1), deferred::dot(at(halo), q));
    }
    static float advance(vector& x, vector& r, float a, const vector& p, const vector& q) {
        return fuse(defer(x) += a * p.subspan(halo, x.size()), defer(r) -= a * q, deferred::dot(r, r));
    }
    static void turn(vector& p, const vector& r, float b) {
        p.subspan(halo, r.size()) = r + b * p.subspan(halo, r.size());
    }

    any_context ctx;
    bool on_host = ctx.is<host_storage>();
};

struct computing_with_loops {
    using vector = std::vector<float>;

    static vector make(const vector& host) { return host; }
    static void download(const vector& v, vector& host) { host = v; }
    static void finish() { benchmark::ClobberMemory(); }
    static void report(const row& r, const trial& one) { r.peer("serial STL", one); }

    static void add(vector& z, const vector& x, const vector& y) {
        for (std::size_t i = 0; i < z.size(); ++i)
            z[i] = x[i] + y[i];
    }
    static void combine(vector& z, const vector& u, const vector& v, const vector& w, const vector& x) {
        for (std::size_t i = 0; i < z.size(); ++i)
            z[i] = 2.0F * u[i] + 3.0F * v[i] - 4.0F * w[i] + 5.0F * x[i];
    }
    static float sum(const vector& x) { return std::accumulate(x.begin(), x.end(), 0.0F); }
    static float dot(const vector& x, const vector& y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0F);
    }
};

template <class Library>
void computing_rows(const any_context& ctx, Library lib, double tolerance) {
    add_rows(ctx, lib);
    combine_rows(ctx, lib);
    reduction_rows(ctx, lib, tolerance);
}

} // namespace

FERRY_BENCH(computing) {
    computing_rows(ctx, computing_with_ferry{ctx}, 1e-5);
    solver_rows(ctx, computing_with_ferry{ctx});
    if (ctx.is<host_storage>())
        computing_rows(ctx, computing_with_loops(), 0.05);
}

} // namespace ferry::bench
