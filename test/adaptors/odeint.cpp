#include "ublas_world.hpp"

#include <ferry/odeint.hpp>

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/integrate/integrate_const.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <optional>

using namespace ferry;
using namespace ferry::test;
namespace odeint = boost::numeric::odeint;

namespace {

/// x' = -x, so that x(t) = x(0) / e^t.
template <class State>
void check_steppers(const any_context& ctx) {
    const auto decay = [](const State& x, State& slope, double) { slope = -x; };
    const auto start = random_values<double>(5000, 1, 1, 2);
    tracking_resource resource;
    State x{allocator<any_storage>(ctx, &resource)};
    const auto check = [&](const auto& integrate) {
        x.from_host(start);
        const statistics cost = cost_of(ctx, integrate);
        BOOST_TEST(cost.bytes_uploaded + cost.bytes_downloaded + cost.host_fallbacks == 0U);
        BOOST_TEST(holds(
            detail::state_elements(x), [&](std::size_t i) { return start[i] / std::exp(1.0); }, 1e10));
    };
    using dopri5 = odeint::runge_kutta_dopri5<State>;
    check([&] { odeint::integrate_const(odeint::runge_kutta4<State>(), decay, x, 0.0, 1.0, 0.0625); });
    check([&] { odeint::integrate_adaptive(odeint::make_controlled<dopri5>(1e-8, 1e-8), decay, x, 0.0, 1.0, 0.5); });
    check([&] { odeint::integrate_const(odeint::make_dense_output(1e-8, 1e-8, dopri5()), decay, x, 0.0, 1.0, 0.25); });

    dopri5 stepper;
    stepper.do_step(decay, x, 0.0, 0.1);
    const std::size_t warm = resource.allocations();
    BOOST_TEST(resource.bytes_in_use() >= 7 * start.size() * sizeof(double));
    stepper.do_step(decay, x, 0.1, 0.1);
    BOOST_TEST(resource.allocations() == warm);
}

/// Each way to call a controlled stepper, from a step that is too long. Gives the times, step lengths and last
/// elements.
template <class State, class Decay>
std::vector<double> controlled_history(State& x, const Decay& decay) {
    auto stepper = odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(1e-7, 1e-7);
    State slope = x;
    double time = 0;
    double length = 4;
    std::vector<double> history;
    const auto note = [&](odeint::controlled_step_result result, const State& now) {
        history.insert(history.end(), {result == odeint::success ? 1.0 : 0.0, time, length, now[now.size() - 1]});
    };
    for (int i = 0; i < 5; ++i)
        note(stepper.try_step(decay, x, time, length), x);
    decay(x, slope, time);
    for (int i = 0; i < 2; ++i)
        note(stepper.try_step(decay, x, slope, time, length), slope);
    stepper.initialize(slope);
    note(stepper.try_step(decay, x, time, length), x);
    stepper.reset();
    BOOST_TEST(!stepper.is_initialized());
    note(stepper.try_step(decay, x, time, length), x);
    return history;
}

template <class State>
void check_controller(const any_context& ctx) {
    for (const std::size_t n : {3U, 5000U})
        for (const bool viewed : {false, true}) {
            std::vector<double> plain = random_values<double>(n, 1, 1, 2);
            State x(ctx);
            x.from_host(plain);
            const auto held = detail::state_elements(x).end() - 1;
            std::optional<host_range<double>> view;
            if (viewed)
                view.emplace(host_view(detail::state_elements(x)));
            const auto got = controlled_history(x, [](const State& now, State& slope, double) { slope = -now; });
            const auto expected = controlled_history(plain, [](const auto& now, auto& slope, double) {
                std::transform(now.begin(), now.end(), slope.begin(), std::negate<>());
            });
            BOOST_TEST((expected[0] == 0 && expected[16] == 1));
            BOOST_TEST(got == expected, boost::test_tools::tolerance(1e-7) << boost::test_tools::per_element());
            BOOST_TEST((viewed ? view->back() : double(*held)) == plain.back(), boost::test_tools::tolerance(1e-7));
        }
}

} // namespace

FERRY_DEVICE_TEST(a_controlled_stepper_decides_as_odeints_own_and_keeps_iterators_and_views) {
    check_controller<device_vector<double>>(ctx);
    check_controller<ferry_vector<double>>(ctx);
}

FERRY_DEVICE_TEST(the_error_checker_weighs_each_term_and_passes_on_a_nan) {
    const odeint::default_error_checker<double, odeint_algebra, odeint::default_operations> checker(1, 2, 3, 4);
    for (const std::size_t n : {3U, 5000U}) {
        const device_vector<double> x(n, -1.0, ctx);
        const device_vector<double> slope(n, -0.5, ctx);
        device_vector<double> estimate(n, -18.0, ctx);
        BOOST_TEST(checker.error(x, slope, estimate, -0.5) == 2);
        estimate[1] = std::nan("");
        BOOST_TEST(std::isnan(checker.error(x, slope, estimate, 0.5)));
    }
}

FERRY_DEVICE_TEST(the_manuals_integration_decays) {
    device_vector<double> x(10, 1.0, ctx);
#include <docs/ublas.2.inc>
    BOOST_TEST(std::abs(x[9] - std::exp(-1.0)) < 1e-7);
}

FERRY_DEVICE_TEST(odeint_steps_a_device_vector) { check_steppers<device_vector<double>>(ctx); }
FERRY_DEVICE_TEST(odeint_steps_a_ublas_vector) { check_steppers<ferry_vector<double>>(ctx); }

FERRY_DEVICE_TEST(odeints_swapping_operation_swaps_elements) {
    device_vector<double> x(100, 1.0, ctx);
    device_vector<double> y(100, 2.0, ctx);
    const device_vector<double> z(100, 3.0, ctx);
    odeint_algebra::for_each3(x, y, z, odeint::default_operations::scale_sum_swap2<>(10, 100));
    BOOST_TEST((x[99] == 320 && y[99] == 1));
}
