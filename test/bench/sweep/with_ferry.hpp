#ifndef FERRY_TEST_BENCH_SWEEP_WITH_FERRY_HPP
#define FERRY_TEST_BENCH_SWEEP_WITH_FERRY_HPP

#include "../harness.hpp"

#include <ferry/algorithm.hpp>

#define FERRY_CALL(name, ...) ferry::name(__VA_ARGS__)
#define FERRY_MEMBER(v, name, ...) (v).name(__VA_ARGS__)

namespace ferry::bench {
namespace {

struct library : like_the_stl {
    static constexpr bool is_ferry = true;
    static constexpr const char* label = "ferry";
    template <class T>
    using vector = device_vector<T>;

    template <class Use>
    static void each(const device& on, const Use& use) {
        library lib(context_of(on));
        use(lib);
    }

    explicit library(const any_context& on) : ctx(on), on_host(ctx.is<host_storage>()) {}

    template <class T>
    vector<T> make(const std::vector<T>& host) const {
        return vector<T>(host, ctx);
    }
    template <class T>
    static void upload(const std::vector<T>& host, vector<T>& v) {
        v.from_host(host);
    }
    template <class T>
    static void download(const vector<T>& v, std::vector<T>& host) {
        v.to_host(host);
    }
    template <class T>
    static vector<T> copy_of(const vector<T>& v) {
        return v;
    }
    /// Leaves no host copy, which would keep later short work on the host.
    template <class T>
    static T element(const vector<T>& v, std::ptrdiff_t index) {
        return v.subspan(static_cast<std::size_t>(index), 1).to_host()[0];
    }
    template <class T>
    static auto strided(vector<T>& v, std::size_t step) {
        return v.slice(0, step, v.size() / step).begin();
    }
    template <class T, class Run>
    std::size_t peak_with(const std::vector<T>& host, const Run& run) const {
        tracking_resource counter;
        vector<T> v(host, allocator(ctx, &counter));
        run(v);
        return counter.peak_bytes();
    }
    void finish() const {
        if (!on_host)
            ctx.finish();
    }

    const char* name = label;
    any_context ctx;
    bool on_host;
};

} // namespace
} // namespace ferry::bench

#endif
