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

    /// An OpenCL CPU takes longer to build a kernel than its row takes to run, so it has one row of each kind.
    bool wants(const std::string& work) const {
        constexpr const char* kinds[] = {"2x + 3y", "inner_prod", "y = prod(A, x), 4", "blocks", "sparse"};
        const auto names = [&](const char* kind) { return work.find(kind) != std::string::npos; };
        return reporter::wants(work) &&
               (is_short || on.is_gpu || on.is("host") || std::any_of(std::begin(kinds), std::end(kinds), names));
    }
    void report(const std::string& work, const trial& one) const {
        if (wants(work))
            reporter::report(work, one);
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
