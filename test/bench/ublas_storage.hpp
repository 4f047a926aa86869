#ifndef FERRY_TEST_BENCH_UBLAS_STORAGE_HPP
#define FERRY_TEST_BENCH_UBLAS_STORAGE_HPP

#include <ferry/odeint.hpp>

#include "harness.hpp"
#include "ublas_library.hpp"

namespace ferry::bench {

template <class Storage>
struct in_ferry_storage : reporter {
    template <class T>
    using array = device_vector<T, Storage>;

    template <class Container>
    void place(Container& c) const {
        c.migrate(ctx.as<Storage>());
    }
    template <class Container>
    void settle(Container& c) const {
        if (!is_short)
            to_device(c);
    }
    void wait() const {
        if (!is_short)
            ctx.finish();
    }
    template <class Container>
    static std::vector<double> to_host(const Container& c) {
        return c.to_host();
    }

    any_context ctx;
    bool is_short; ///< Short containers stay on loan to the host, so nothing is queued.
};

/// Short statements run on the host whatever the device, so one device stands for all.
template <class Storage>
void ferry_ublas_rows(const any_context& ctx) {
    const reporter table{device_of(ctx), "ferry"};
    const any_context best = is_gpu(default_context()) ? default_context() : contexts().back();
    if (ctx.is<host_storage>() || ctx == best)
        with_ublas<in_ferry_storage<Storage>>{{table, ctx, true}}.short_rows();
    with_ublas<in_ferry_storage<Storage>>{{table, ctx, false}}.large_rows();
}

} // namespace ferry::bench

#endif
