#include "ublas_world.hpp"

#include <boost/numeric/ublas/io.hpp>
#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/operation.hpp>
#include <boost/numeric/ublas/symmetric.hpp>
#include <boost/numeric/ublas/triangular.hpp>

#include <complex>
#include <sstream>

using namespace ferry;
using namespace ferry::test;

FERRY_STORAGE_TEST(ublas_containers_keep_their_context) {
    using vector = ferry_vector<double, Storage>;
    tracking_resource resource;
    const allocator<Storage> home(ctx, &resource);
    vector v(5000, 2.0, home);
    vector sum = v + v;
    vector later;
    later = sum * 2.0;
    ferry_matrix<double, ublas::column_major, Storage> m(2, 3, 1.0, home);
    m(1, 2) = 5;
    m.resize(3, 4);
    BOOST_TEST((sum.get_allocator() == home && later.get_allocator() == home && m.get_allocator() == home));
    BOOST_TEST((get(later, 4999) == 8 && get(m, 1, 2) == 5 && get(m, 0, 0) == 1 && get(m, 2, 3) == 0));

    const std::size_t allocations = resource.allocations();
    std::vector<vector> several;
    several.push_back(std::move(sum));
    several.resize(9);
    BOOST_TEST(resource.allocations() == allocations);
    BOOST_TEST(several[0](7) == 4);
}

FERRY_DEVICE_TEST(a_loan_lasts_as_long_as_ublas_references_do) {
    const std::size_t n = 100'000;
    ferry_vector<double> v(n, 1.0, ctx);
    const ferry_vector<double> w(n, 2.0, ctx);
    double* const first = &v.data()[0];
    v += w;
    v = ferry_vector<double>(v + w);
    BOOST_TEST(first[n - 1] == 5);
#pragma omp parallel for
    for (std::size_t i = 0; i < n; ++i)
        v(i) = w(i) + 1;
    BOOST_TEST(sum(v) == 3.0 * n);

    v = v + v;
    const statistics cost = cost_of(ctx, [&] {
        v *= 2.0;
        BOOST_TEST(get(v, 5) == 12);
        v *= 2.0;
    });
    BOOST_TEST(cost.bytes_uploaded == 0U);
    BOOST_TEST(cost.bytes_downloaded <= 4096U);
    v.migrate(host_context());
    BOOST_TEST(v.to_host() == std::vector<double>(n, 24.0));
}

FERRY_DEVICE_TEST(mismatched_sizes_throw_what_ublas_throws) {
    ferry_vector<double> v(100, 1.0, ctx);
    const ferry_vector<double> w(101, 1.0, ctx);
    ferry_matrix<double> m(100, 100, 1.0, ctx);
    const ferry_matrix<double> wide(100, 101, 1.0, ctx);
    BOOST_CHECK_THROW(v = v + w, ublas::bad_argument);
    BOOST_CHECK_THROW(v += w, ublas::bad_argument);
    BOOST_CHECK_THROW(v = v + ublas::vector<double>(99), ublas::bad_argument);
    BOOST_CHECK_THROW(inner_prod(v, w), ublas::bad_argument);
    BOOST_CHECK_THROW(v = prod(m, w), ublas::bad_argument);
    BOOST_CHECK_THROW(m = m + wide, ublas::bad_argument);
    BOOST_CHECK_THROW(m = prod(wide, m), ublas::bad_argument);
    BOOST_TEST((sum(v) == 100 && m.size2() == 100 && get(m, 99, 99) == 1));
}

FERRY_DEVICE_TEST(complex_vectors_follow_ublas_definitions) {
    using complex = std::complex<double>;
    const ublas::vector<complex> a =
        random_vector<complex>(5000, 1) - ublas::scalar_vector<complex>(5000, complex(1, 1));
    ferry_vector<complex> x(ctx);
    x.from_host(a);
    const ferry_vector<complex> y = conj(x) * complex(0, 2) + x;
    const ferry_vector<double> parts = real(x) - imag(x);
    BOOST_TEST(matches(y, ublas::vector<complex>(conj(a) * complex(0, 2) + a)));
    BOOST_TEST(matches(parts, ublas::vector<double>(real(a) - imag(a))));
    BOOST_TEST(agrees(inner_prod(x, x), inner_prod(a, a), 1e4));
    BOOST_TEST((agrees(norm_1(x), norm_1(a), 1e3) && agrees(norm_2(x), norm_2(a), 1e3)));
    BOOST_TEST((norm_inf(x) == norm_inf(a) && index_norm_inf(x) == index_norm_inf(a)));
}

FERRY_DEVICE_TEST(matrix_products_match_ublas_in_every_layout) {
    for (const std::size_t n : {3U, 20U, 70U}) {
        const auto a = random_matrix<double>(n, n + 5, 1);
        const auto b = random_matrix<double, ublas::column_major>(n + 5, n + 1, 2);
        ferry_matrix<double> x(ctx);
        ferry_matrix<double, ublas::column_major> y(ctx);
        x.from_host(a);
        y.from_host(b);
        ferry_matrix<double> z(n, n + 1, 1.0, ctx);
        const statistics cost = cost_of(ctx, [&] {
            axpy_prod(x, y, z, false);
            y = prod(trans(y), subrange(trans(x), 0, n + 5, 1, n) * 2.0);
        });
        BOOST_TEST(cost.bytes_uploaded + cost.bytes_downloaded + cost.host_fallbacks == 0U);
        BOOST_TEST(matches(z, ublas::matrix<double>(prod(a, b) + ublas::scalar_matrix<double>(n, n + 1, 1.0))));
        ublas::matrix<double> last;
        y.to_host(last);
        BOOST_TEST(norm_inf(last - prod(trans(b), subrange(trans(a), 0, n + 5, 1, n) * 2.0)) < 1e-9);
    }
}

template <class T>
static void check_changes_of_layout(const any_context& ctx) {
    for (const auto& [rows, columns] : {std::pair{16U, 300U}, {65U, 129U}, {128U, 64U}, {3000U, 2U}}) {
        BOOST_TEST_INFO_SCOPE(rows << " by " << columns << ", " << sizeof(T) << " bytes");
        ublas::matrix<T> a(rows + 3, columns + 2);
        for (std::size_t i = 0; i < a.data().size(); ++i)
            a.data()[i] = static_cast<T>(static_cast<short>(i));
        const ferry_matrix<T> x(a, ctx);
        const ferry_matrix<T> block = trans(subrange(x, 1, rows + 1, 2, columns + 2));
        BOOST_TEST((block.get_context() == ctx));
        BOOST_TEST(matches(block, ublas::matrix<T>(trans(subrange(a, 1, rows + 1, 2, columns + 2)))));

        ferry_matrix<T, ublas::column_major> other(a.size1(), a.size2(), ctx);
        const T& held = other(rows, 1);
        noalias(other) = x;
        BOOST_TEST(held == a(rows, 1));
        BOOST_TEST(matches(other, ublas::matrix<T, ublas::column_major>(a)));

        ferry_matrix<T> elsewhere(host_context{});
        elsewhere = trans(x);
        elsewhere.migrate(ctx);
        elsewhere = trans(elsewhere);
        BOOST_TEST(matches(elsewhere, a));
    }
}

FERRY_DEVICE_TEST(transposes_match_ublas) {
    check_changes_of_layout<float>(ctx);
    check_changes_of_layout<std::complex<double>>(ctx);
}

/// The sizes take the stack, a temporary, and the host's threads or a device.
template <class Storage>
static void check_reordering_statements(const context<Storage>& ctx) {
    for (const std::size_t n : {3U, 30U, 200U})
        for (const bool lent : {true, false}) {
            BOOST_TEST_INFO_SCOPE("n " << n << ", lent " << lent);
            auto a = random_matrix<double>(n, n, 1);
            auto b = random_matrix<double, ublas::column_major>(n, n, 2);
            auto v = random_vector<double>(n, 3);
            ferry_matrix<double, ublas::row_major, Storage> our_a(a, ctx);
            ferry_matrix<double, ublas::column_major, Storage> our_b(b, ctx);
            ferry_vector<double, Storage> our_v(v, ctx);
            const auto run = [&](auto& m, auto& other, auto& x) {
                if (lent)
                    m(0, 0) = other(0, 0) = x(0) = 1;
                x = prod(m, x) / static_cast<double>(n);
                m = trans(m * 0.5);
                noalias(other) -= trans(m);
                noalias(subrange(m, 1, n, 0, n - 1)) += subrange(other, 0, n - 1, 1, n);
                noalias(subrange(m, 0, n, 0, 1)) = subrange(m, 0, n, 2, 3);
            };
            run(a, b, v);
            run(our_a, our_b, our_v);
            BOOST_TEST((matches(our_a, a) && matches(our_b, b) && matches(our_v, v)));
        }
}

FERRY_DEVICE_TEST(statements_that_read_their_target_elsewhere_read_it_first) { check_reordering_statements(ctx); }
FERRY_DOMAIN_TEST("host", so_do_those_in_host_storage) { check_reordering_statements(ctx.as<host_storage>()); }

FERRY_DEVICE_TEST(rows_and_columns_are_found_exactly_with_and_without_a_division) {
    constexpr std::size_t top = std::size_t{1} << 31;
    for (const std::size_t length : {std::size_t{1}, std::size_t{7}, std::size_t{46'341}, top / 2 + 1, top - 1, top})
        for (const std::size_t lines : {top / length, 5 * top / length}) {
            const std::size_t first = lines * length - 100;
            const auto where = detail::ublas::unpacked<true>(nullptr, indices(100) + first, lines, length);
            const device_vector<std::size_t> rows(where.row, ctx);
            const device_vector<std::size_t> columns(where.column, ctx);
            for (std::size_t i = 0; i < 100; ++i)
                BOOST_TEST_REQUIRE((rows[i] == (first + i) / length && columns[i] == (first + i) % length));
        }
}

namespace ublas_page {
namespace ublas = boost::numeric::ublas;
#include <docs/ublas.1.inc>
} // namespace ublas_page

FERRY_DEVICE_TEST(the_manuals_types_multiply) {
    const ublas_page::vector x(3, 2.0, ctx);
    const ublas_page::matrix a(3, 3, 1.0, ctx);
    const ublas_page::sparse b(ublas::identity_matrix<double>(3), ctx);
    BOOST_TEST(sum(prod(a, x)) + sum(prod(b, x)) == 24);
}

FERRY_DEVICE_TEST(the_rest_of_ublas_works_through_the_host) {
    constexpr std::size_t n = 100;
    const ublas::matrix<double> a = random_matrix<double>(n, n, 1) + 3.0 * ublas::identity_matrix<double>(n);
    const auto b = random_vector<double>(n, 2);
    ferry_matrix<double> m(a, ctx);
    ferry_vector<double> x(b, ctx);

    const ferry_vector<double> mixed = prod(ublas::symmetric_adaptor<ferry_matrix<double>>(m), b) + prod(a, x);
    BOOST_TEST(matches(
        mixed, ublas::vector<double>(prod(ublas::symmetric_adaptor<const ublas::matrix<double>>(a), b) + prod(a, b))));
    const ferry_vector<double> lower =
        solve(ublas::triangular_adaptor<ferry_matrix<double>, ublas::lower>(m), x, ublas::lower_tag());
    BOOST_TEST(matches(lower, ublas::vector<double>(solve(a, b, ublas::lower_tag()))));

    ublas::permutation_matrix<> pivots(n);
    BOOST_TEST(lu_factorize(m, pivots) == 0U);
    lu_substitute(m, pivots, x);
    BOOST_TEST(norm_inf(prod(a, x) - b) < 1e-10);

    std::stringstream text("[3](1,2.5,3)");
    text >> x;
    text.clear();
    text.str("");
    text << x * 2.0;
    BOOST_TEST(text.str() == "[3](2,5,6)");
    BOOST_TEST((x.get_context() == ctx));
}
