// Times each trial with Google Benchmark, and prints one Markdown table. The argument is a regular expression that is
// searched for in "work | device".

#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <iomanip>
#include <iostream>
#include <map>
#include <random>
#include <sstream>

#include <regex.h>

namespace ferry::bench {
namespace {

struct figure {
    std::string name;
    double seconds;
};

struct result {
    std::string work;
    std::string device;
    std::size_t bytes;
    double ferry = 0;
    std::vector<figure> peers = {};
    std::vector<figure> limits = {};
};

std::vector<result> results;
regex_t filter;
int failures = 0;

std::vector<void (*)(const any_context&)>& topics() {
    static std::vector<void (*)(const any_context&)> all;
    return all;
}

result& result_for(const std::string& work, const std::string& device, std::size_t bytes) {
    for (result& known : results)
        if (known.work == work && known.device == device)
            return known;
    // A new row goes after the others of its work.
    const auto last = std::find_if(results.rbegin(), results.rend(), [&](const result& r) { return r.work == work; });
    return *results.insert(last != results.rend() ? last.base() : results.end(), {work, device, bytes});
}

struct median_reporter : benchmark::BenchmarkReporter {
    bool ReportContext(const Context&) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs)
            if (run.aggregate_name == "median")
                seconds = run.GetAdjustedRealTime();
    }

    double seconds = 0;
};

double time_runs(const trial& one, benchmark::IterationCount count) {
    if (one.before)
        one.before();
    const auto start = std::chrono::steady_clock::now();
    for (benchmark::IterationCount i = 0; i < count; ++i)
        one.run();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median time of one step, after warming up. Short runs are timed in batches, and slow ones less often.
double measure(const std::string& name, const trial& one) {
    constexpr double batch_seconds = 1e-3;
    constexpr double trial_seconds = 0.1;
    time_runs(one, 1);
    const double estimate = time_runs(one, 1);
    const auto batch = one.before ? 1 : static_cast<benchmark::IterationCount>(batch_seconds / estimate) + 1;
    const int repetitions = static_cast<int>(std::clamp(trial_seconds / estimate, 3.0, 15.0));
    const auto body = [&](benchmark::State& state) {
        while (state.KeepRunningBatch(batch))
            state.SetIterationTime(time_runs(one, batch));
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it.
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->UseManualTime()
        ->Unit(benchmark::kSecond)
        ->Iterations(batch)
        ->Repetitions(repetitions);
    median_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    const bool right = one.check();
    failures += right ? 0 : 1;
    std::cerr << name << ": " << reporter.seconds << " s" << (right ? "\n" : ", WRONG RESULT\n");
    return reporter.seconds / static_cast<double>(one.steps);
}

/// Three significant digits, and no exponent.
std::string rounded(double value) {
    std::ostringstream out;
    out << std::fixed << std::setprecision(value < 10 ? 2 : value < 100 ? 1 : 0) << value;
    return out.str();
}

std::string shown(double seconds, std::size_t bytes) {
    if (bytes != 0)
        return rounded(static_cast<double>(bytes) / seconds / 1e9) + " GB/s";
    if (seconds < 1e-6)
        return rounded(seconds * 1e9) + " ns";
    return seconds < 1e-3 ? rounded(seconds * 1e6) + " us" : rounded(seconds * 1e3) + " ms";
}

void print(const result& r) {
    const auto faster = [](const figure& a, const figure& b) { return a.seconds < b.seconds; };
    std::cout << "| " << r.work << " | " << r.device << " | " << shown(r.ferry, r.bytes) << " | ";
    for (const figure& peer : r.peers)
        std::cout << (&peer == r.peers.data() ? "" : "; ") << peer.name << ' ' << shown(peer.seconds, r.bytes)
                  << (r.peers.size() > 1 ? text(" (", rounded(peer.seconds / r.ferry), "x)") : "");
    std::cout << " | ";
    if (const auto limit = std::max_element(r.limits.begin(), r.limits.end(), faster); limit != r.limits.end())
        std::cout << limit->name << ' ' << shown(limit->seconds, r.bytes) << " ("
                  << static_cast<int>(100 * limit->seconds / r.ferry) << "%)";
    std::cout << " | ";
    if (const auto best = std::min_element(r.peers.begin(), r.peers.end(), faster); best != r.peers.end())
        std::cout << rounded(best->seconds / r.ferry) << 'x';
    std::cout << " |\n";
}

std::string short_name(const any_context& ctx) { return ctx.name().substr(0, ctx.name().find(' ')); }

void run_topics() {
    for (const any_context& ctx : contexts()) {
        std::cout << "- " << ctx.name() << '\n';
        for (const auto topic : topics())
            try {
                topic(ctx);
            } catch (const std::exception& failure) {
                ++failures;
                std::cerr << "FAILED on " << ctx.name() << ": " << failure.what() << '\n';
            }
        ctx.trim();
    }
}

} // namespace

row::row(const any_context& device, std::string work, std::size_t bytes)
    : work_(std::move(work)), device_(short_name(device)), bytes_(bytes),
      wanted_(regexec(&filter, text(work_, " | ", device_).c_str(), 0, nullptr, 0) == 0) {}

void row::ferry(const trial& one) const {
    result_for(work_, device_, bytes_).ferry = measure(text(work_, " | ", device_, " | ferry"), one);
}

void row::peer(const std::string& name, const trial& one) const {
    result_for(work_, device_, bytes_).peers.push_back({name, measure(text(work_, " | ", device_, " | ", name), one)});
}

void row::limit(const std::string& name, const trial& one) const {
    result_for(work_, device_, bytes_).limits.push_back({name, measure(text(work_, " | ", device_, " | ", name), one)});
}

bool add_topic(void (*topic)(const any_context&)) noexcept {
    topics().push_back(topic);
    return true;
}

std::vector<any_context> same_card(const any_context& ctx) {
    std::vector<any_context> found;
    for (const any_context& other : contexts())
        if (is_gpu(other) && other.properties().uuid == ctx.properties().uuid)
            found.push_back(other);
    return found;
}

std::string sized(const std::string& work, std::size_t bytes) {
    return work + ", " +
           (bytes >= gib   ? text(bytes / gib, " GiB")
            : bytes >= mib ? text(bytes / mib, " MiB")
                           : text(bytes / kib, " KiB"));
}

const std::vector<float>& samples(std::size_t bytes) {
    static std::map<std::size_t, std::vector<float>> made;
    const auto [found, fresh] = made.try_emplace(bytes, bytes / sizeof(float));
    if (fresh) {
        std::linear_congruential_engine<std::uint32_t, 1664525, 1013904223, 0> random; // NOLINT(cert-msc*): repeatable.
        std::generate(found->second.begin(), found->second.end(), [&] { return static_cast<float>(random() >> 16); });
    }
    return found->second;
}

std::vector<float>& landing(std::size_t bytes) {
    static std::vector<float> memory;
    memory.resize(bytes / sizeof(float));
    detail::fill_host_bytes(memory.data(), bytes, "", 1);
    return memory;
}

bool same_bytes(const void* data, const std::vector<float>& expected) {
    std::atomic<bool> same{true};
    detail::parallel_for(expected.size(), mib, [&](detail::extent part) {
        if (std::memcmp(static_cast<const std::byte*>(data) + part.begin * sizeof(float), expected.data() + part.begin,
                        part.size() * sizeof(float)) != 0)
            same = false;
    });
    return same;
}

} // namespace ferry::bench

int main(int argc, char** argv) {
    using namespace ferry::bench;
    benchmark::Initialize(&argc, argv);
    if (argc > 2 || regcomp(&filter, argc > 1 ? argv[1] : "", REG_EXTENDED | REG_NOSUB) != 0) {
        std::cerr << "usage: bench [a regular expression for 'work | device']\n";
        return 2;
    }
    run_topics();
    std::cout << "\n| Work | Device | ferry | Peers | Limit | Against the best peer |\n|---|---|---|---|---|---|\n";
    for (const result& r : results)
        if (r.ferry != 0)
            print(r);
    if (results.empty() || failures != 0)
        std::cerr << (results.empty() ? "no row matches the filter\n" : text(failures, " trials failed\n"));
    return results.empty() || failures != 0 ? 1 : 0;
}
