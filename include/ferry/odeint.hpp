#ifndef FERRY_ODEINT_HPP
#define FERRY_ODEINT_HPP

// `ferry::device_vector`, and a `ublas::vector` stored in one, as the state of Odeint's steppers. Each of a stepper's
// operations is one kernel, and its temporaries come from the state's allocator.

#include <ferry/odeint/algebra.hpp>
#include <ferry/odeint/controlled_dopri5.hpp>
#include <ferry/odeint/error_checker.hpp>
#include <ferry/odeint/state.hpp>

#endif
