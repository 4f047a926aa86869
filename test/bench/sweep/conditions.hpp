#ifndef FERRY_TEST_BENCH_SWEEP_CONDITIONS_HPP
#define FERRY_TEST_BENCH_SWEEP_CONDITIONS_HPP

// What a warm loop on an idle machine hides: a process's first result, its peak memory, and company.

#include "sweep.hpp"

#include <ferry/memory/worker.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

#include <unistd.h>

namespace ferry::bench {
namespace {

/// Uploads, transforms and sums.
struct errand {
    errand(library& with, std::size_t count)
        : lib(with), host(generated<u32>(count, pattern::random)), v(lib.make(host)) {
        for (const u32 x : host)
            expected += affine()(x);
    }
    void operator()() {
        lib.upload(host, v);
        FERRY_CALL(transform, FERRY_ALL(v), v.begin(), lib.unary(affine()));
        total = FERRY_CALL(reduce, FERRY_ALL(v), u32{});
    }
    bool right() const { return total == expected; }

    library& lib;
    std::vector<u32> host;
    library::vector<u32> v;
    u32 expected = 0;
    u32 total = 0;
};

inline double seconds_since(std::chrono::steady_clock::time_point start) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A field of /proc/self/status, in bytes.
inline double memory_status(const std::string& field) {
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string word; status >> word;)
        if (word == field)
            status >> kibibytes;
    return kibibytes * kib;
}

/// Adds a job that returns `measure(lib, start)`, the first way that the library can be used.
template <class Measure>
bool add_library_job(const char* name, Measure measure) noexcept {
    return add_job(text(name, library::label), [measure](const device& on) {
        const auto start = std::chrono::steady_clock::now();
        double result = 0;
        library::each(on, [&](library& lib) { result = result != 0 ? result : measure(lib, start); });
        return result;
    });
}

const bool first_result_added = add_library_job("first result", [](library& lib, auto start) {
    errand first(lib, 1003);
    first();
    return first.right() ? seconds_since(start) : 0;
});

const bool first_transfer_added = add_library_job("first transfer", [](library& lib, auto) {
    const std::vector<u32> host = generated<u32>(10'000'019, pattern::random);
    lib.make(std::vector<u32>(1));
    const auto start = std::chrono::steady_clock::now();
    const auto v = lib.make(host);
    lib.finish();
    return seconds_since(start);
});

const bool host_memory_added = add_library_job("host memory", [](library& lib, auto) {
    errand large(lib, 100'000'007);
    large();
    lib.download(large.v, large.host);
    return large.right() ? memory_status("VmHWM:") : 0;
});

void process_rows(library& lib, const device& on) {
    const auto caches = std::filesystem::temp_directory_path() / text("ferry-bench-", getpid());
    std::vector<std::string> environment;
    for (const char* name : {"FERRY_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"})
        environment.push_back(text(name, '=', caches.string()));
    const auto enter = [&](const char* work, const char* job, bool is_memory = false) {
        if (const row r{on, work}) {
            const double value = run_job(text(job, library::label), on, environment);
            r.enter(lib.name, {value, value != 0, is_memory});
        }
    };
    enter("a process's first result, cold kernel cache", "first result");
    enter("a process's first result, warm kernel cache", "first result");
    enter("a process's first upload, 10,000,019", "first transfer");
    enter("peak host memory: upload, transform, reduce, download, 100,000,007", "host memory", true);
    std::filesystem::remove_all(caches);
}

/// `spread(task)` calls `task(number)` on eight threads.
template <class Spread>
void shared_row(library& lib, const device& on, const std::string& work, std::size_t count, const Spread& spread) {
    constexpr std::size_t threads = 8;
    constexpr std::size_t turns = 4;
    const row r{on, work};
    if (!r)
        return;
    std::vector<errand> errands;
    errands.reserve(threads);
    while (errands.size() < threads)
        errands.emplace_back(lib, count);
    const auto task = [&](std::size_t number) {
        for (std::size_t turn = 0; turn < turns; ++turn)
            errands[number]();
    };
    const auto right = [&] { return std::all_of(FERRY_ALL(errands), [](const errand& each) { return each.right(); }); };
    r.enter(lib.name, trial{[&] { spread(task); }, right, {}, turns});
}

/// Until ferry counts it as idle again.
inline void let_the_machine_rest() { std::this_thread::sleep_for(std::chrono::milliseconds(900)); }

void company_rows(library& lib, const device& on, std::size_t count) {
    const std::string work = text("upload, transform and reduce, ", grouped(count));
    if (const row r{on, work + ", all cores busy"}) {
        errand one(lib, count);
        one();
        std::atomic<bool> done{false};
        std::vector<std::thread> rivals(std::thread::hardware_concurrency());
        for (std::thread& rival : rivals)
            rival = std::thread([&] {
                while (!done.load(std::memory_order_relaxed)) {
                }
            });
        constexpr std::size_t turns = 8; // Enough to span a time slice.
        const auto run = [&] {
            for (std::size_t turn = 0; turn < turns; ++turn)
                one();
        };
        r.enter(lib.name, trial{run, [&] { return one.right(); }, {}, turns});
        done = true;
        for (std::thread& rival : rivals)
            rival.join();
        let_the_machine_rest();
    }
    shared_row(lib, on, work + ", in an OpenMP region of 8", count, [](const auto& task) {
#pragma omp parallel for num_threads(8)
        for (std::size_t number = 0; number < 8; ++number)
            task(number);
    });
    std::array<detail::worker, 8> workers;
    shared_row(lib, on, work + ", on 8 threads", count, [&](const auto& task) {
        for (std::size_t number = 0; number < workers.size(); ++number)
            workers[number].submit([&task, number] { task(number); });
        for (detail::worker& each : workers)
            each.drain();
    });
}

} // namespace

FERRY_SWEEP(conditions) {
    if (lib.name != std::string(library::label)) // A pool serves one thread, and changes nothing else here.
        return;
    process_rows(lib, on);
    for (const std::size_t count : {std::size_t{1003}, std::size_t{1'000'003}})
        company_rows(lib, on, count);
    if (library::is_ferry && row{on, "upload, transform and reduce, 1,000,003, on 8 threads"})
        let_the_machine_rest();
}

} // namespace ferry::bench

#endif
