#ifndef FERRY_TEST_BENCH_CONTAINER_HPP
#define FERRY_TEST_BENCH_CONTAINER_HPP

// The work that every container can do, written once for ferry and its peers. A `Library` supplies the spellings:
//
//     make(count), make(count, value)             its constructors
//     upload(host, v), download(v, host), copy(from, to), fill(v, value), push_back(v, value)
//     finish(v)                                   returns when the device has v and is idle
//     many                                        how many small vectors to make at once
//     loop_length                                 as many element accesses as take some milliseconds
//     report(row, trial)                          enters a figure as ferry's, a peer's or a limit

#include "harness.hpp"

#include <numeric>

namespace ferry::bench {

inline std::size_t large(const any_context& ctx) { return is_gpu(ctx) ? gib : 256 * mib; }

struct twelve_bytes {
    float x, y, z;
    friend bool operator==(const twelve_bytes& a, const twelve_bytes& b) {
        return a.x == b.x && a.y == b.y && a.z == b.z;
    }
};

template <class Library, class Vector>
bool holds(Library& lib, const Vector& v, const std::vector<float>& expected) {
    std::vector<float>& seen = landing(expected.size() * sizeof(float));
    lib.download(v, seen);
    return same_bytes(seen.data(), expected);
}

template <class Library>
void transfer_rows(const any_context& ctx, Library lib) {
    for (const std::size_t bytes : {4 * kib, 64 * kib, 256 * kib, mib, 16 * mib, large(ctx)}) {
        const row up{ctx, sized("from_host", bytes), bytes};
        const row down{ctx, sized("to_host", bytes), bytes};
        if (!up && !down)
            continue;
        const std::vector<float>& data = samples(bytes);
        auto v = lib.make(data.size(), 0.0F);
        if (up)
            lib.report(up, {[&] { lib.upload(data, v); }, [&] { return holds(lib, v, data); }});
        else
            lib.upload(data, v);
        std::vector<float>& out = landing(bytes);
        if (down)
            lib.report(down, {[&] { lib.download(v, out); }, [&] { return same_bytes(out.data(), data); }});
    }
}

template <class Library>
void lifetime_rows(const any_context& ctx, Library lib) {
    for (const std::size_t bytes : {4 * kib, is_gpu(ctx) ? 256 * mib : 128 * mib})
        if (const row r{ctx, sized("construct, fill, destroy", bytes)}) {
            const std::size_t count = bytes / sizeof(float);
            lib.report(r, {[&] {
                               const auto v = lib.make(count, 1.5F);
                               lib.finish(v);
                           },
                           [&] { return holds(lib, lib.make(count, 1.5F), std::vector<float>(count, 1.5F)); }});
        }
    if (const row r{ctx, "make and destroy many vectors of 16, each"}) {
        std::vector<decltype(lib.make(0))> many;
        many.reserve(lib.many);
        const auto make_all = [&] {
            many.clear();
            for (std::size_t i = 0; i < lib.many; ++i)
                many.push_back(lib.make(16));
            lib.finish(many.back());
        };
        lib.report(r, {make_all, [&] { return holds(lib, many.back(), std::vector<float>(16)); }, {}, lib.many});
    }
}

template <class Library, class T>
void bandwidth_rows(const any_context& ctx, Library lib, T value) {
    const std::string elements = text(' ', sizeof(T), "-byte elements");
    const row fill{ctx, sized("fill" + elements, large(ctx)), large(ctx)};
    const row copy{ctx, sized("copy" + elements, large(ctx)), 2 * large(ctx)};
    if (!fill && !copy)
        return;
    auto v = lib.make(large(ctx) / sizeof(T), T{});
    auto w = lib.make(v.size(), T{});
    const auto filled = [&](const auto& x) {
        return T(x[0]) == value && T(x[x.size() / 2]) == value && T(x[x.size() - 1]) == value;
    };
    const auto fill_v = [&] {
        lib.fill(v, value);
        lib.finish(v);
    };
    fill_v();
    if (fill)
        lib.report(fill, {fill_v, [&] { return filled(v); }});
    if (copy)
        lib.report(copy, {[&] {
                              lib.copy(v, w);
                              lib.finish(w);
                          },
                          [&] { return filled(w); }});
}

template <class Library>
void bandwidth_rows(const any_context& ctx, Library lib) {
    bandwidth_rows(ctx, lib, static_cast<unsigned char>(7));
    bandwidth_rows(ctx, lib, 1.1F);
    bandwidth_rows(ctx, lib, 1.1);
}

/// The data starts and ends on the device.
template <class Library>
void element_rows(const any_context& ctx, Library lib) {
    const std::size_t count = lib.loop_length;
    const std::vector<float>& data = samples(count * sizeof(float));
    auto original = lib.make(count, 0.0F);
    lib.upload(data, original);
    auto v = lib.make(count, 0.0F);
    const auto reset = [&] {
        lib.copy(original, v);
        lib.finish(v);
    };
    if (const row r{ctx, "v[i] read loop, each"}) {
        double sum = 0;
        const auto read = [&] {
            double total = 0;
            for (std::size_t i = 0; i < count; ++i)
                total += static_cast<float>(v[i]);
            sum = total;
        };
        lib.report(r, {read, [&] { return sum == std::accumulate(data.begin(), data.end(), 0.0); }, reset, count});
    }
    if (const row r{ctx, "v[i] write loop, each"}) {
        const auto write = [&] {
            for (std::size_t i = 0; i < count; ++i)
                v[i] = data[i];
            lib.finish(v);
        };
        const auto wipe = [&] {
            lib.fill(v, -1.0F);
            lib.finish(v);
        };
        lib.report(r, {write, [&] { return holds(lib, v, data); }, wipe, count});
    }
    if (const row r{ctx, "push_back loop, each"}) {
        const auto push = [&] {
            auto grown = lib.make(0);
            for (const float x : data)
                lib.push_back(grown, x);
            lib.finish(grown);
            v.swap(grown);
        };
        lib.report(r, {push, [&] { return holds(lib, v, data); }, {}, count});
    }
}

template <class Library>
void read_after_kernel_row(const any_context& ctx, Library lib) {
    if (const row r{ctx, "fill 4 MiB, then read one element"}) {
        auto v = lib.make(mib, 0.0F);
        float value = 0.1F;
        float seen = 0;
        const auto step = [&] {
            lib.fill(v, ++value);
            seen = v[mib / 2];
        };
        lib.report(r, {step, [&] { return seen == value; }});
    }
}

template <class Library>
void container_rows(const any_context& ctx, Library lib) {
    transfer_rows(ctx, lib);
    lifetime_rows(ctx, lib);
    bandwidth_rows(ctx, lib);
    element_rows(ctx, lib);
    read_after_kernel_row(ctx, lib);
}

} // namespace ferry::bench

#endif
