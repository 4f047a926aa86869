// Transfers, construction, fills, copies and element loops: ferry, and std::vector beside it on the host.

#include "container.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>

namespace ferry::bench {
namespace {

/// What ferry's vector shares with `std::vector`.
struct standard_spellings {
    static constexpr std::size_t many = 100'000;
    static constexpr std::size_t loop_length = mib;

    template <class Vector>
    void copy(const Vector& from, Vector& to) const {
        to = from;
    }
    template <class Vector>
    void push_back(Vector& v, float value) const {
        v.push_back(value);
    }
};

template <class Storage>
struct with_ferry : standard_spellings {
    template <class T>
    using vector = device_vector<T, Storage>;

    explicit with_ferry(const any_context& on) : ctx(on.as<Storage>()) {}

    vector<float> make(std::size_t count) const { return vector<float>(count, ctx); }
    template <class T>
    vector<T> make(std::size_t count, T value) const {
        return vector<T>(count, value, ctx);
    }
    void upload(const std::vector<float>& host, vector<float>& v) const { v.from_host(host); }
    void download(const vector<float>& v, std::vector<float>& host) const { v.to_host(host); }
    template <class T>
    void fill(vector<T>& v, T value) const {
        v.fill(value);
    }
    template <class T>
    void finish(const vector<T>& v) const {
        if constexpr (std::is_same_v<Storage, host_storage>) {
            benchmark::DoNotOptimize(v.data());
        } else {
            to_device(v);
            ctx.finish();
        }
    }
    static void report(const row& r, const trial& one) { r.ferry(one); }

    context<Storage> ctx;
};

struct with_std : standard_spellings {
    static std::vector<float> make(std::size_t count) { return std::vector<float>(count); }
    template <class T>
    std::vector<T> make(std::size_t count, T value) const {
        return std::vector<T>(count, value);
    }
    static void upload(const std::vector<float>& host, std::vector<float>& v) { v = host; }
    static void download(const std::vector<float>& v, std::vector<float>& host) { host = v; }
    template <class T>
    void fill(std::vector<T>& v, T value) const {
        std::fill(v.begin(), v.end(), value);
    }
    template <class T>
    void finish(const std::vector<T>& v) const {
        benchmark::DoNotOptimize(v.data());
    }
    static void report(const row& r, const trial& one) { r.peer("std::vector", one); }
};

template <class Library>
void all_rows(const any_context& ctx, const Library& lib) {
    container_rows(ctx, lib);
    bandwidth_rows(ctx, lib, twelve_bytes{1.1F, 2.2F, 3.3F});
}

} // namespace

FERRY_BENCH(container) {
    if (ctx.is<host_storage>()) {
        all_rows(ctx, with_ferry<host_storage>(ctx));
        all_rows(ctx, with_std());
    } else {
        all_rows(ctx, with_ferry<any_storage>(ctx));
    }
}

/// From and to pinned memory, a transfer is one command to the driver.
FERRY_BENCH(wire) {
    if (!is_gpu(ctx))
        return;
    for (const std::size_t bytes : {4 * kib, 64 * kib, 256 * kib, mib, 16 * mib, gib}) {
        const row up{ctx, sized("from_host", bytes), bytes};
        const row down{ctx, sized("to_host", bytes), bytes};
        if (!up && !down)
            continue;
        const std::vector<float>& data = samples(bytes);
        std::vector<float, pinned_allocator<float>> pinned(data.begin(), data.end(), ctx);
        device_vector<float> v(ctx);
        up.limit("pinned", {[&] { v.from_host(pinned); }, [&] { return v.back() == data.back(); }});
        v = device_vector<float>(data, ctx); // The check left a host copy.
        pinned.back() = -1;
        down.limit("pinned", {[&] { v.to_host(pinned); }, [&] { return same_bytes(pinned.data(), data); }});
    }
}

} // namespace ferry::bench
