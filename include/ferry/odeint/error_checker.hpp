#ifndef FERRY_ODEINT_ERROR_CHECKER_HPP
#define FERRY_ODEINT_ERROR_CHECKER_HPP

#include <ferry/odeint/algebra.hpp>

#include <boost/numeric/odeint/stepper/controlled_runge_kutta.hpp>

#include <cmath>

namespace ferry::detail {

/// Hands what is assigned to it to a function.
template <class Use>
struct assignee {
    template <class Value>
    void operator=(const Value& value) const { // NOLINT(misc-unconventional-assign-operator)
        use(value);
    }

    Use use;
};

} // namespace ferry::detail

namespace boost::numeric::odeint {

/// Odeint's own stores the relative errors and then takes their norm. This one does it in one pass that writes nothing.
template <class Value>
class default_error_checker<Value, ferry::odeint_algebra, default_operations> {
public:
    using value_type = Value;
    using algebra_type = ferry::odeint_algebra;
    using operations_type = default_operations;

    default_error_checker(Value absolute = static_cast<Value>(1e-6), Value relative = static_cast<Value>(1e-6),
                          Value of_state = 1, Value of_slope = 1)
        : absolute_(absolute), relative_(relative), of_state_(of_state), of_slope_(of_slope) {}

    template <class State, class Slope, class Error, class Time>
    Value error(const State& x, const Slope& slope, const Error& estimate, Time step) const {
        return error_of(
            x, slope, step, [](auto& result, const auto& given) { result = given; }, estimate);
    }

    template <class State, class Slope, class Error, class Time>
    Value error(algebra_type&, const State& x, const Slope& slope, const Error& estimate, Time step) const {
        return error(x, slope, estimate, step);
    }

    /// The same for the estimate that `combine(estimate, terms...)` would assign.
    template <class State, class Slope, class Time, class Combine, class... Terms>
    Value error_of(const State& x, const Slope& slope, Time step, Combine combine, const Terms&... terms) const {
        using namespace ferry::detail;
        using std::abs;
        const auto of_change = static_cast<Value>(of_slope_ * abs(get_unit_value(step)));
        Value largest = 0;
        const auto measure = [&](const auto& now, const auto& rate, const auto&... parts) {
            const auto keep = [&](const auto& estimate) {
                const auto ratio =
                    abs(estimate) / (absolute_ + relative_ * (of_state_ * abs(now) + of_change * abs(rate)));
                if constexpr (is_expression<decltype(ratio)>)
                    largest = static_cast<Value>(ferry::norm_inf(ratio));
                else if (ratio > largest || std::isnan(ratio))
                    largest = static_cast<Value>(ratio);
            };
            assignee<decltype(keep)> estimate{keep};
            combine(estimate, parts...);
        };
        if (!for_each_on_host(measure, x, slope, terms...))
            measure(state_elements(x), state_elements(slope), state_elements(terms)...);
        return largest;
    }

private:
    Value absolute_;
    Value relative_;
    Value of_state_;
    Value of_slope_;
};

} // namespace boost::numeric::odeint

#endif
