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

#include "table.hpp"

#include <ferry/device_vector.hpp>

#include <cstddef>
#include <vector>

namespace ferry::bench {

device device_of(const any_context& ctx);
any_context context_of(const device& on);

inline bool is_gpu(const any_context& ctx) { return ctx.properties().kind == contract::device_kind::gpu; }

/// The contexts of the GPU that `ctx` is on, in every domain.
std::vector<any_context> same_card(const any_context& ctx);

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
    static const bool name##_added = ferry::bench::add_topic([](const auto& on) { name(context_of(on)); });            \
    static void name([[maybe_unused]] const ferry::any_context& ctx)
// NOLINTEND(bugprone-macro-parentheses)

#endif
