// Each statement runs on stock uBLAS and on ferry's storage: alone, with its costs counted, and in random sequences.

#include "ublas_world.hpp"

#include <boost/numeric/ublas/operation.hpp>

#include <random>
#include <utility>

using namespace ferry;
using namespace ferry::test;

namespace {

struct statement {
    const char* text;
    std::size_t kernels;   ///< The most it may launch on a device, with no transfer. 0 for one that runs on the host.
    bool keeps_references; ///< Into v.
    void (*on_stock)(stock_world&);
    void (*on_ferry)(ferry_world&);
};

template <class Body>
statement make_statement(const char* text, std::size_t kernels, bool keeps_references, Body body) {
    return {text, kernels, keeps_references, body, body};
}

#define STATEMENT(kernels, keeps_references, ...)                                                                      \
    make_statement(#__VA_ARGS__, kernels, keeps_references, [](auto& world) {                                          \
        using namespace ublas;                                                                                         \
        [[maybe_unused]] auto &u = world.u, &v = world.v, &w = world.w, &few = world.few;                              \
        [[maybe_unused]] auto &a = world.a, &b = world.b;                                                              \
        [[maybe_unused]] auto& c = world.c;                                                                            \
        [[maybe_unused]] double& number = world.number;                                                                \
        [[maybe_unused]] const std::size_t n = u.size();                                                               \
        [[maybe_unused]] const double tiny = 1.0 / static_cast<double>(n);                                             \
        __VA_ARGS__;                                                                                                   \
    })

const std::vector<statement>& statements() {
    static const std::vector<statement> all = {
        STATEMENT(1, false, v = 0.5 * u + v * 0.25 - w / 4),
        STATEMENT(1, false, v += element_div(element_prod(u, -w), w) / 2),
        STATEMENT(1, true, noalias(v) -= 0.125 * (u - w)),
        STATEMENT(1, true, v = w),
        STATEMENT(2, true, v += u, v /= 2),
        STATEMENT(1, true, u *= 0.9375),
        STATEMENT(1, true,
                  u = ublas::scalar_vector<double>(n, 0.5) + (w + ublas::unit_vector<double>(n, 2)) / 4 +
                      ublas::zero_vector<double>(n)),
        STATEMENT(2, true, subrange(v, 1, n) = subrange(v, 0, n - 1) * 0.5),
        STATEMENT(1, true, noalias(project(u, slice(1, 2, n / 2))) += subslice(w, 0, 2, n / 2) / 8),
        STATEMENT(3, true, subslice(u, 0, 2, n / 2).swap(subslice(v, 1, 2, n / 2))),
        STATEMENT(1, true, noalias(row(c, 2)) = (row(a, 3) + v) / 2),
        STATEMENT(1, true, few = column(a, n - 1) - 0.5 * column(c, 1)),
        STATEMENT(1, true, number = sum(u - v) * tiny),
        STATEMENT(1, true, number = ublas::inner_prod(u, row(c, 0)) * tiny),
        STATEMENT(3, true, number = (norm_1(u) + norm_2(u + v)) * tiny + norm_inf(-w)),
        STATEMENT(1, true, number = static_cast<double>(index_norm_inf(row(b, 6)))),
        STATEMENT(1, true, a = 0.5 * a + element_prod(b, b) / 4),
        STATEMENT(1, true, noalias(c) -= (a - ublas::scalar_matrix<double>(7, n, 0.5)) * 0.125),
        STATEMENT(2, true, noalias(subrange(b, 0, 7, 1, 8)) += ublas::identity_matrix<double>(7)),
        STATEMENT(1, true, a *= 0.75),
        STATEMENT(1, true, a += 0.125 * outer_prod(few, u)),
        STATEMENT(2, true, noalias(subrange(a, 1, 4, 2, n)) += subslice(c, 0, 2, 3, 0, 1, n - 2) / 8),
        STATEMENT(1, true, few = tiny * prod(a, v)),
        STATEMENT(1, true, noalias(few) += prod(c, u - v) * tiny),
        STATEMENT(1, true, w = prod(trans(b), few) / 16 + ublas::scalar_vector<double>(n, 1.0)),
        STATEMENT(1, true, axpy_prod(few / 16, c, u)),
        STATEMENT(2, true, prod(a, v, few) *= tiny),
        STATEMENT(1, false, v = prod(world.sparse, v) + u / 2),
        STATEMENT(1, true, axpy_prod(world.sparse, w, u, false)),
        STATEMENT(0, true, v(3) = 0.75, number = u(n - 1) + std::as_const(w)[0]),
        STATEMENT(0, true, double& d = v(0); d -= inner_prod(v, w) * tiny; number = d),
        STATEMENT(0, true, std::swap(v(0), v(1)), std::reverse(u.begin(), u.end()), *v.find_element(2) = 0.5),
        STATEMENT(0, true, a(1, 2) = c(2, 1)),
        STATEMENT(0, true, noalias(project(v, slice(n - 1, -1, n))) = u),
        STATEMENT(0, false, v = project(v, slice(n - 1, -1, n)) + random_vector<double>(n, 9) / 8),
        STATEMENT(0, true, u = prod(ublas::compressed_matrix<double>(world.sparse), w)),
    };
    return all;
}

#undef STATEMENT

} // namespace

FERRY_DEVICE_TEST(device_statements_match_ublas_and_move_nothing) {
    const stock_world start(4801);
    for (const statement& each : statements()) {
        BOOST_TEST_INFO_SCOPE(each.text);
        stock_world stock = start;
        ferry_world ours(stock, ctx);
        each.on_stock(stock);
        const statistics cost = cost_of(ctx, [&] { each.on_ferry(ours); });
        BOOST_TEST(ours.agrees_with(stock));
        if (each.kernels != 0 && !on_host(ctx)) {
            BOOST_TEST(cost.kernels_launched <= each.kernels);
            BOOST_TEST(cost.bytes_uploaded + cost.bytes_downloaded + cost.host_fallbacks == 0U);
        }
    }
}

FERRY_DEVICE_TEST(random_statements_match_ublas_with_references_held) {
    for (const std::size_t n : {9U, 300U, 9001U})
        for (unsigned seed = 0; seed < 2; ++seed) {
            std::mt19937 random(seed);
            stock_world stock(n);
            ferry_world ours(stock, ctx);
            double* stock_held = nullptr;
            double* our_held = nullptr;
            for (int turn = 0; turn < 40; ++turn) {
                const statement& next = statements()[random() % statements().size()];
                BOOST_TEST_INFO_SCOPE("n " << n << ", seed " << seed << ", turn " << turn << ": " << next.text);
                next.on_stock(stock);
                next.on_ferry(ours);
                if (!next.keeps_references)
                    stock_held = our_held = nullptr;
                if (our_held != nullptr) {
                    BOOST_TEST_REQUIRE(agrees(*our_held, *stock_held, 1e5));
                    *our_held = *stock_held = 0.625;
                }
                if (random() % 5 == 0) {
                    const auto index = static_cast<std::ptrdiff_t>(random() % n);
                    stock_held = &*(stock.v.begin() + index);
                    our_held = &*(ours.v.begin() + index);
                }
                if (random() % 7 == 0)
                    to_device(ours.u), to_device(ours.a);
                BOOST_TEST_REQUIRE(ours.agrees_with(stock));
            }
        }
}
