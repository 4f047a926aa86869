#ifndef FERRY_TEST_BENCH_TABLE_HPP
#define FERRY_TEST_BENCH_TABLE_HPP

// The benchmark's table. It does not include the library, so a peer's file need not either.

#include <ferry/core/numeric.hpp>
#include <ferry/core/text.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace ferry::bench {

using detail::kib;
using detail::mib;
using detail::text;
inline constexpr std::size_t gib = 1024 * mib;

struct device {
    std::string name; ///< "host", "cuda:0", "opencl:1".
    bool is_gpu;
    void* queue; ///< On OpenCL, the `cl_command_queue`.

    bool is(const char* domain) const { return name.rfind(domain, 0) == 0; }
};

struct trial {
    std::function<void()> run;         ///< Timed by the wall clock, so it includes its final wait.
    std::function<bool()> check;       ///< Whether the last run's result is right.
    std::function<void()> before = {}; ///< Precedes each run, untimed.
    std::size_t steps = 1;             ///< The time that is shown is that of one step.
};

/// Seconds, or bytes of memory. Less is better.
struct figure {
    figure(double amount, bool checked, bool of_memory = false) : value(amount), right(checked), is_memory(of_memory) {}
    /// The median time of one step, after warming up.
    figure(const trial& one);

    double value;
    bool right;
    bool is_memory = false;
};

/// Rows with the same work and device are one row, so a peer can be timed in a file of its own.
class row {
public:
    /// With `bytes`, the bytes that one step moves, the row shows rates instead of times.
    row(const device& on, std::string work, std::size_t bytes = 0);
    template <class Context, class = decltype(std::declval<const Context&>().properties())>
    row(const Context& on, std::string work, std::size_t bytes = 0)
        : row(device{on.name().substr(0, on.name().find(' ')), false, nullptr}, std::move(work), bytes) {}
    /// False when the filter leaves this row out.
    explicit operator bool() const { return wanted_; }

    void ferry(const trial& one) const { enter("ferry", one); }
    void peer(const std::string& name, const trial& one) const { enter(name, one); }
    /// What the hardware allows. Of several limits, the table shows the tightest.
    void limit(const std::string& name, const trial& one) const { enter_limit(name, one); }

    /// A wrong result fails the run if the name is "ferry". A peer's is marked, and is not compared with.
    void enter(const std::string& name, figure measured) const;
    void enter_limit(const std::string& name, figure measured) const;

private:
    std::string work_;
    std::string device_;
    std::size_t bytes_;
    bool wanted_;
};

/// For a library of the sweep that takes function objects as they are.
struct like_the_stl {
    static constexpr bool takes_structs = true;
    static constexpr bool compares_vectors = true;
    template <class Vector>
    static typename Vector::value_type element(const Vector& v, std::ptrdiff_t index) {
        return v.begin()[index];
    }
    template <class Function>
    static Function unary(Function function) {
        return function;
    }
    template <class Function>
    static Function binary(Function function) {
        return function;
    }
};

/// A topic is called once for each device.
bool add_topic(void (*topic)(const device&)) noexcept;

/// "work, 16 MiB".
std::string sized(const std::string& work, std::size_t bytes);

/// Whether `digest` is within `tolerance`, relatively, of the first that was given for this work, on any device.
bool agrees(const std::string& work, double digest, double tolerance);

/// Enters the time that the device takes to copy half of `traffic` bytes and say so, as the row's limit.
void enter_copy_limit(const row& r, const device& on, std::size_t traffic);

/// A job that is measured in a process of its own. It returns its figure.
bool add_job(const std::string& name, std::function<double(const device&)> job) noexcept;
/// Starts this program again for one job, with more of an environment, and returns the job's figure, or 0.
double run_job(const std::string& name, const device& on, const std::vector<std::string>& environment);

/// The topics and jobs so far, the filter, and the printing of the rows: for `main`.
namespace table {
const std::vector<void (*)(const device&)>& topics();
double job(const std::string& name, const device& on);
bool set_filter(const char* expression);
/// Returns whether there are rows, and ferry's results are all right.
bool print();
} // namespace table

} // namespace ferry::bench

#endif
