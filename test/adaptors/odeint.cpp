#include "ublas_world.hpp"

#include <ferry/odeint.hpp>

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/integrate/integrate_const.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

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

} // namespace

FERRY_DEVICE_TEST(odeint_steps_a_device_vector) { check_steppers<device_vector<double>>(ctx); }
FERRY_DEVICE_TEST(odeint_steps_a_ublas_vector) { check_steppers<ferry_vector<double>>(ctx); }

FERRY_DEVICE_TEST(odeints_swapping_operation_swaps_elements) {
    device_vector<double> x(100, 1.0, ctx);
    device_vector<double> y(100, 2.0, ctx);
    const device_vector<double> z(100, 3.0, ctx);
    odeint_algebra::for_each3(x, y, z, odeint::default_operations::scale_sum_swap2<>(10, 100));
    BOOST_TEST((x[99] == 320 && y[99] == 1));
}
