#ifndef FERRY_TEST_BENCH_HARNESS_HPP
#define FERRY_TEST_BENCH_HARNESS_HPP

// A topic is a function that is called once for each device and fills rows of the table:
//
//     FERRY_BENCH(scaling) {
//         if (row r{ctx, "x *= 2"}) {                 // False when the filter leaves this row out.
//             ...                                     // Set up the data.
//             r.ferry({run, check});
//             r.peer("Thrust", {run_thrust, check_thrust});
//         }
//     }
//
// Rows with the same work and device are one row, so a peer that needs nvcc can be timed in a .cu file.

#include <ferry/device_vector.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace ferry::bench {

using detail::kib;
using detail::mib;
using detail::text;
inline constexpr std::size_t gib = 1024 * mib;

struct trial {
    std::function<void()> run;         ///< Timed by the wall clock, so it includes its final wait.
    std::function<bool()> check;       ///< Whether the last run's result is right.
    std::function<void()> before = {}; ///< Precedes each run, untimed.
    std::size_t steps = 1;             ///< The time that is shown is that of one step.
};

class row {
public:
    /// With `bytes`, the bytes that one step moves, the row shows rates instead of times.
    row(const any_context& device, std::string work, std::size_t bytes = 0);
    explicit operator bool() const { return wanted_; }

    void ferry(const trial& one) const;
    void peer(const std::string& name, const trial& one) const;
    /// What the hardware allows. Of several limits, the table shows the tightest.
    void limit(const std::string& name, const trial& one) const;

private:
    std::string work_;
    std::string device_;
    std::size_t bytes_;
    bool wanted_;
};

bool add_topic(void (*topic)(const any_context&)) noexcept;

inline bool is_gpu(const any_context& ctx) { return ctx.properties().kind == contract::device_kind::gpu; }

/// The contexts of the GPU that `ctx` is on, in every domain.
std::vector<any_context> same_card(const any_context& ctx);

/// "work, 16 MiB".
std::string sized(const std::string& work, std::size_t bytes);

/// The same pseudo-random whole numbers below 2^16 at each call.
const std::vector<float>& samples(std::size_t bytes);

/// Zeroed host memory that has been touched already. Each call takes it back from the last caller.
std::vector<float>& landing(std::size_t bytes);

/// Compares bytes, which is faster than comparing floats.
bool same_bytes(const void* data, const std::vector<float>& expected);

/// Calls `use` with the context of the device's own storage.
template <class Use>
void with_storage(const any_context& ctx, const Use& use) {
    if (ctx.is<host_storage>())
        use(ctx.as<host_storage>());
#ifdef FERRY_WITH_OPENCL
    if (ctx.is<opencl_storage>())
        use(ctx.as<opencl_storage>());
#endif
#ifdef FERRY_WITH_CUDA
    if (ctx.is<cuda_storage>())
        use(ctx.as<cuda_storage>());
#endif
}

} // namespace ferry::bench

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define FERRY_BENCH(name)                                                                                              \
    static void name(const ferry::any_context&);                                                                       \
    static const bool name##_added = ferry::bench::add_topic(name);                                                    \
    static void name([[maybe_unused]] const ferry::any_context& ctx)
// NOLINTEND(bugprone-macro-parentheses)

#endif
