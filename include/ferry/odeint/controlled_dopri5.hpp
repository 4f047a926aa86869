#ifndef FERRY_ODEINT_CONTROLLED_DOPRI5_HPP
#define FERRY_ODEINT_CONTROLLED_DOPRI5_HPP

// A controlled step is bound by memory. Odeint's controller stores the error estimate only to take its norm, and copies
// the new state and slope into place. This one, for the stepper that Odeint uses by default, does neither.

#include <ferry/odeint/error_checker.hpp>

#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include <utility>

namespace boost::numeric::odeint {

template <class State, class Value, class Time, class StepperResizer, class Adjuster, class Resizer>
class controlled_runge_kutta<
    runge_kutta_dopri5<State, Value, State, Time, ferry::odeint_algebra, default_operations, StepperResizer>,
    default_error_checker<Value, ferry::odeint_algebra, default_operations>, Adjuster, Resizer,
    explicit_error_stepper_fsal_tag> {
public:
    using state_type = State;
    using deriv_type = State;
    using value_type = Value;
    using time_type = Time;
    using algebra_type = ferry::odeint_algebra;
    using operations_type = default_operations;
    using resizer_type = Resizer;
    using step_adjuster_type = Adjuster;
    using stepper_type = runge_kutta_dopri5<State, Value, State, Time, algebra_type, operations_type, StepperResizer>;
    using error_checker_type = default_error_checker<Value, algebra_type, operations_type>;
    using controlled_stepper_type = controlled_runge_kutta;
    using stepper_category = explicit_controlled_stepper_fsal_tag;
    using wrapped_state_type = typename stepper_type::wrapped_state_type;
    using wrapped_deriv_type = typename stepper_type::wrapped_deriv_type;

    controlled_runge_kutta(const error_checker_type& checker = {}, const Adjuster& adjuster = Adjuster(),
                           const stepper_type& method = stepper_type())
        : stepper_(method), checker_(checker), adjuster_(adjuster) {}

    template <class System>
    controlled_step_result try_step(System system, State& x, Time& t, Time& dt) {
        if (slope_.fit(x) || !knows_slope_) // Otherwise it is the slope at the end of the last step.
            initialize(system, x, t);
        const controlled_step_result result = try_aside(system, x, slope_.state, t, dt);
        if (result == success)
            next_slope_.state.swap(slope_.state);
        return result;
    }

    template <class System>
    controlled_step_result try_step(System system, State& x, State& slope, Time& t, Time& dt) {
        const controlled_step_result result = try_aside(system, x, slope, t, dt);
        if (result == success)
            operations::take(next_slope_.state, slope);
        return result;
    }

    template <class System>
    controlled_step_result try_step(System system, const State& x, const State& slope, Time& t, State& next,
                                    State& next_slope, Time& dt) {
        typename unwrap_reference<Adjuster>::type& adjuster = adjuster_;
        if (!adjuster.check_step_size_limit(dt)) {
            dt = adjuster.get_max_dt();
            return fail;
        }
        Value error = 0;
        const auto check = [&](auto combine, const auto&... terms) {
            error = checker_.error_of(x, slope, dt, combine, terms...);
        };
        ferry::detail::unstored<decltype(check)> estimate{check};
        stepper_.do_step(system, x, slope, t, next, next_slope, dt, estimate);
        const bool rejected = error > 1;
        if (!rejected)
            t += dt;
        dt = rejected ? adjuster.decrease_step(dt, error, stepper_.error_order())
                      : adjuster.increase_step(dt, error, stepper_.stepper_order());
        return rejected ? fail : success;
    }

    void reset() { knows_slope_ = false; }
    bool is_initialized() const { return knows_slope_; }

    void initialize(const State& slope) {
        slope_.fit(slope);
        operations::copy(slope, slope_.state);
        knows_slope_ = true;
    }

    template <class System>
    void initialize(System system, const State& x, Time t) {
        slope_.fit(x);
        static_cast<typename unwrap_reference<System>::type&>(system)(x, slope_.state, t);
        knows_slope_ = true;
    }

    void adjust_size(const State& x) {
        for (temporary* each : {&slope_, &next_, &next_slope_})
            each->resize(x);
    }

    stepper_type& stepper() { return stepper_; }
    const stepper_type& stepper() const { return stepper_; }

private:
    using operations = ferry::detail::state_operations<State>;

    /// Both members return whether it was resized.
    struct temporary {
        bool resize(const State& model) {
            const bool differs = !operations::same_size(state, model);
            if (differs)
                operations::resize(state, model);
            return differs;
        }
        bool fit(const State& model) {
            return policy.adjust_size(model, [this](const State& x) { return resize(x); });
        }

        State state;
        Resizer policy;
    };

    /// Leaves an accepted step's state in `x`, and its slope in `next_slope_`.
    template <class System>
    controlled_step_result try_aside(System& system, State& x, const State& slope, Time& t, Time& dt) {
        next_.fit(x);
        next_slope_.fit(x);
        const controlled_step_result result = try_step(system, x, slope, t, next_.state, next_slope_.state, dt);
        if (result == success)
            operations::take(next_.state, x);
        return result;
    }

    stepper_type stepper_;
    error_checker_type checker_;
    Adjuster adjuster_;
    temporary slope_;
    temporary next_;
    temporary next_slope_;
    bool knows_slope_ = false;
};

} // namespace boost::numeric::odeint

#endif
