// Every operator and function against the host's own. Many share a kernel, because building one is slow.

#include <ferry/expression.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <boost/mp11/algorithm.hpp>

#include <cstdint>
#include <limits>
#include <utility>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Each function is called with vectors, in one fused kernel, and then with each pair of plain values.
template <class A, class B, class... Functions>
void check_functions(const any_context& ctx, const std::vector<A>& a, const std::vector<B>& b,
                     const Functions&... functions) {
    const device_vector<A> x(a, ctx);
    const device_vector<B> y(b, ctx);
    static_assert(
        (std::is_same_v<typename decltype(functions(x, y))::value_type, decltype(functions(A(), B()))> && ...));
    std::tuple results{device_vector<decltype(functions(A(), B()))>(a.size(), no_init, ctx)...};
    std::apply(
        [&](auto&... result) {
            const statistics cost = cost_of(ctx, [&] { fuse((defer(result) = functions(x, y))...); });
            BOOST_TEST(cost.host_fallbacks == 0U);
            int number = 0;
            const auto check = [&](const auto& got, const auto& function) {
                BOOST_TEST_INFO("function " << number++ << " of " << typeid(A).name() << " and " << typeid(B).name());
                BOOST_TEST(holds(
                    got, [&](std::size_t i) { return function(a[i], b[i]); }, 64));
            };
            (check(result, functions), ...);
        },
        results);
}

} // namespace

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"

#define F(value) []([[maybe_unused]] const auto& x, [[maybe_unused]] const auto& y) { return value; }
#define STD(name, ...)                                                                                                 \
    []([[maybe_unused]] const auto& x, [[maybe_unused]] const auto& y) {                                               \
        using std::name;                                                                                               \
        return name(__VA_ARGS__);                                                                                      \
    }

FERRY_DEVICE_TEST(integer_operators_promote_as_in_cxx) {
    const auto check = [&](auto left, auto right, double low) {
        auto b = random_values<decltype(right)>(1100, 2, 1, 8);
        check_functions(ctx, random_values<decltype(left)>(1100, 1, low, 127), b, F(x + y), F(x - y), F(x * y),
                        F(x / y), F(x % y), F((x & y) ^ (x | 5)), F(~x >> y), F((+y) << y), F(-x), F(+x < y),
                        F((!x) || (+x >= y)));
    };
    check(std::int8_t{}, std::uint16_t{}, -128);
    check(std::int32_t{}, std::uint32_t{}, -1e6);
    check(std::uint8_t{}, std::int64_t{}, 0);
    check(std::int16_t{}, std::uint64_t{}, -3e4);
}

FERRY_DEVICE_TEST(bools_and_conversions_behave_as_in_cxx) {
    auto reals = random_values<float>(1100, 2, -300, 300);
    reals[5] = 0;
    reals[6] = 0.25F;
    reals[7] = 256;
    const auto flags = random_values<bool>(1100, 1);
    check_functions(ctx, flags, reals, F(x + x), F(x * y), F(x && y), F(y * 2.0), F(y / 4), F(+x == y), F(y != 0),
                    F(y <= 1), F(y > -1));
    const device_vector<float> y(reals, ctx);
    device_vector<bool> truth(1100, ctx);
    device_vector<short> truncated(1100, ctx);
    fuse(defer(truth) = y, defer(truncated) = where(truth, cast<int>(y), 7) + truth);
    BOOST_TEST(holds(truncated, [&](std::size_t i) { return reals[i] != 0 ? static_cast<int>(reals[i]) + 1 : 7; }));
}

FERRY_DEVICE_TEST(real_functions_match_cmath) {
    const auto check = [&](auto real) {
        auto a = random_values<decltype(real)>(300, 1, -0.95, 0.95);
        const auto b = random_values<decltype(real)>(300, 2, 1.1, 5);
        check_functions(ctx, a, b, STD(abs, x), STD(fabs, x), STD(sqrt, y), STD(cbrt, x), STD(exp, x), STD(exp2, x),
                        STD(expm1, x), STD(log, y), STD(log2, y), STD(log10, y), STD(log1p, x), STD(logb, y),
                        STD(sin, y), STD(cos, y), STD(tan, x), STD(asin, x), STD(acos, x), STD(atan, y), STD(sinh, x),
                        STD(cosh, x), STD(tanh, x), STD(asinh, x), STD(acosh, y), STD(atanh, x), STD(erf, x),
                        STD(erfc, x));
        a[0] = std::numeric_limits<decltype(real)>::infinity();
        a[1] = std::numeric_limits<decltype(real)>::quiet_NaN();
        check_functions(ctx, a, b, STD(tgamma, y), STD(lgamma, y), STD(ceil, x), STD(floor, x), STD(trunc, y),
                        STD(round, y), STD(rint, y), STD(nearbyint, y), STD(pow, y, x), STD(pow, y, 2),
                        STD(hypot, x, y), STD(atan2, x, y), STD(fmod, y, x), STD(remainder, y, y / 3 + 1),
                        STD(fmin, x, y), STD(fmax, x, y), STD(fdim, y, x), STD(copysign, y, y - 2),
                        STD(nextafter, y, y + 1), STD(fma, x, y, y), STD(ldexp, y, 3), STD(isnan, x), STD(isinf, x),
                        STD(isfinite, x), STD(signbit, y - 2), STD(min, +x, +y), STD(max, +x, +y));
    };
    check(0.0F);
    check(0.0);
    check_functions(ctx, random_values<int>(300, 1, -50, 50), random_values<int>(300, 2, 1, 5), STD(abs, x),
                    STD(sqrt, y), STD(pow, x, y), STD(isnan, x));
}

FERRY_DEVICE_TEST(complex_functions_match_the_standard_library) {
    const auto check = [&](auto real) {
        using complex = std::complex<decltype(real)>;
        const auto a = random_values<complex>(300, 1, -1.2, 1.2);
        check_functions(ctx, a, random_values<complex>(300, 2, 0.5, 2), F(x + y), F(x - y), F(x * y), F(x / y), F(-x),
                        F(+x == y), F(+x != x), STD(abs, x), STD(arg, x), STD(norm, x), STD(conj, x), STD(real, x),
                        STD(imag, x), STD(exp, x), STD(log, x), STD(log10, x), STD(sqrt, x), STD(pow, y, x),
                        STD(sin, x), STD(cos, x), STD(tan, x), STD(sinh, x), STD(cosh, x), STD(tanh, x), STD(asin, x),
                        STD(acos, x), STD(atan, x), STD(asinh, x), STD(acosh, x), STD(atanh, x));
        check_functions(ctx, a, random_values<decltype(real)>(300, 2, 0.5, 2), F(x + y), F(y - x), F(x * y), F(y * x),
                        F(x / y), F(y / x), STD(pow, x, y));
    };
    check(0.0F);
    check(0.0);
    device_vector<std::complex<float>> z(1, std::complex<float>(1, 2), ctx);
    const device_vector<std::complex<double>> square = z * z + make_complex(real(z), 0);
    BOOST_TEST(square[0] == std::complex<double>(-2, 4));
}

#undef F
#undef STD
#pragma GCC diagnostic pop

FERRY_DEVICE_TEST(integer_division_never_traps) {
    constexpr int lowest = std::numeric_limits<int>::min();
    const device_vector<int> x({7, lowest, -7, 0}, ctx);
    const device_vector<int> y({0, -1, 2, 0}, ctx);
    device_vector<int> quotient(4, ctx);
    device_vector<int> rest(4, ctx);
    fuse(defer(quotient) = x / y, defer(rest) = x % y);
    BOOST_TEST(quotient.to_host() == (std::vector<int>{0, lowest, -3, 0}));
    BOOST_TEST(rest.to_host() == (std::vector<int>{7, 0, -1, 0}));
}

FERRY_DEVICE_TEST(types_that_kernels_lack_fall_back_to_the_host) {
    device_vector<long double> x(5000, 1.5L, ctx);
    const statistics cost = cost_of(ctx, [&] { x = x * x; });
    BOOST_TEST(cost.host_fallbacks == (on_host(ctx) ? 0U : 1U));
    BOOST_TEST(x[4999] == 2.25L);
}

FERRY_DEVICE_TEST(uniform_bits_are_the_same_on_every_domain) {
    const auto draw = [](const any_context& on) {
        std::tuple all{device_vector<std::uint64_t>(3000, on), device_vector<float>(3000, on),
                       device_vector<double>(3000, on)};
        auto& [bits, floats, doubles] = all;
        fuse(defer(bits) = random_uniform<std::uint64_t>(0), defer(floats) = random_uniform<float>(9),
             defer(doubles) = random_uniform<double>(9, indices() + 5));
        return all;
    };
    const auto drawn = draw(ctx);
    BOOST_TEST((drawn == draw(host_context())));
    // The first two words of Philox4x32-10's published answer for a zero key and counter.
    BOOST_TEST(std::get<0>(drawn)[0] == 0xE169C58D6627E8D5U);
}

FERRY_DEVICE_TEST(random_numbers_have_the_right_moments) {
    constexpr std::size_t n = 40000;
    device_vector<double> u(n, ctx);
    device_vector<float> z(n, ctx);
    const auto [low, high, total, z1, z2] =
        fuse(defer(u) = random_uniform<double>(1), defer(z) = random_normal<float>(2), deferred::min_value(u),
             deferred::max_value(u), deferred::sum(u), deferred::sum(z), deferred::dot(z, z));
    BOOST_TEST((low >= 0 && low < 0.001 && high < 1 && high > 0.999));
    BOOST_TEST(std::abs(total / n - 0.5) < 0.01);
    BOOST_TEST(std::abs(z1 / n) < 0.02F);
    BOOST_TEST(std::abs(z2 / n - 1) < 0.03F);
    BOOST_TEST(agrees(sum(random_uniform<double>(1, n), ctx), total, 64));
}
