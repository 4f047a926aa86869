// uBLAS and Odeint: the same source with ferry's storage and with uBLAS's own.

#include <ferry/odeint.hpp>

#include "ublas.hpp"

#include <benchmark/benchmark.h>

namespace ferry::bench {
namespace {

namespace ublas = boost::numeric::ublas;

/// `Storage` is void for stock uBLAS.
template <class Storage>
struct with_ublas {
    static constexpr bool stock = std::is_void_v<Storage>;
    using array = std::conditional_t<stock, ublas::unbounded_array<double>, device_vector<double, Storage>>;
    using vector = ublas::vector<double, array>;

    template <class Container = vector, class... Args>
    Container place(Args... args) const {
        if constexpr (stock)
            return Container(args...);
        else
            return Container(args..., ctx.as<Storage>());
    }

    /// A short vector is filled element by element, as programs fill them.
    vector make(std::size_t count, double value) const {
        vector v = place(count, value);
        for (std::size_t i = 0; count < long_vector && i < count; ++i)
            v(i) = value;
        return v;
    }

    template <class E>
    static void assign(vector& z, const E& e) {
        z = e;
    }
    static double inner(const vector& x, const vector& y) { return inner_prod(x, y); }
    static double norm(const vector& x) { return norm_2(x); }
    static double last(const vector& z) {
        if constexpr (stock)
            return z(z.size() - 1);
        else
            return get(z, z.size() - 1);
    }
    void finish() const {
        benchmark::ClobberMemory();
        if (waits)
            ctx.finish();
    }
    static void report(const row& r, const trial& one) { stock ? r.peer("stock uBLAS", one) : r.ferry(one); }

    any_context ctx;
    bool waits = false;
};

template <class Storage>
void ublas_rows(const any_context& ctx) {
    using library = with_ublas<Storage>;
    const library lib{ctx, !library::stock && !ctx.is<host_storage>()};
    statement_rows(ctx, 3, library{ctx});
    statement_rows(ctx, 1000, library{ctx});
    statement_rows(ctx, long_vector, lib);
    if (const row r{ctx, "uBLAS v(i) loop, each"}) {
        auto v = lib.make(64 * kib, 0.0);
        const auto loop = [&] {
            for (std::size_t i = 0; i < v.size(); ++i)
                v(i) = 0.5 * v(i) + 1;
            benchmark::ClobberMemory();
        };
        lib.report(r, {loop, [&] { return lib.last(v) > 1.5; }, {}, v.size()});
    }
    if (const row r{ctx, matrix_work}; r && is_gpu(ctx)) {
        const auto a = lib.template place<ublas::matrix<double, ublas::row_major, typename library::array>>(
            matrix_side, matrix_side, 0.5);
        const auto x = lib.place(matrix_side, 2.0);
        auto y = lib.place(matrix_side, 0.0);
        lib.report(r, {[&] { y = prod(a, x), lib.finish(); }, [&] { return lib.last(y) == matrix_side; }});
    }
    if (const row r{ctx, odeint_work}; r && is_gpu(ctx)) {
        auto x = lib.place(unknowns, 1.0);
        lib.report(r, odeint_trial(
                          x, [](const auto& now, auto& slope, double) { noalias(slope) = -now; }, library::last));
    }
}

} // namespace

FERRY_BENCH(ublas_statements) {
    if (ctx.is<host_storage>())
        ublas_rows<host_storage>(ctx);
    else
        ublas_rows<any_storage>(ctx);
    ublas_rows<void>(ctx);
}

} // namespace ferry::bench
