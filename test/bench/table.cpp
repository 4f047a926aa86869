// Times trials with Google Benchmark, and keeps and prints the rows.

#include "table.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

#include <regex.h>

namespace ferry::bench {
namespace {

using named_figure = std::pair<std::string, figure>;

struct result {
    std::string work;
    std::string device;
    std::size_t bytes;
    figure ferry{0, true};
    std::vector<named_figure> peers = {};
    std::vector<named_figure> limits = {};
};

std::vector<result> results;
regex_t filter;

std::vector<void (*)(const device&)>& all_topics() {
    static std::vector<void (*)(const device&)> all;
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

/// Short runs are timed in batches, or many times if each needs preparing, and slow ones less often.
double median_seconds(const trial& one) {
    constexpr double batch_seconds = 3e-4;
    constexpr double trial_seconds = 0.02;
    time_runs(one, 1);
    const double estimate = time_runs(one, 1);
    if (estimate > 5 * trial_seconds)
        return estimate;
    const auto batch = one.before ? 1 : static_cast<benchmark::IterationCount>(batch_seconds / estimate) + 1;
    const int repetitions = static_cast<int>(std::clamp(trial_seconds / estimate, 3.0, batch == 1 ? 31.0 : 15.0));

    const auto body = [&](benchmark::State& state) {
        while (state.KeepRunningBatch(batch))
            state.SetIterationTime(time_runs(one, batch));
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it.
    benchmark::RegisterBenchmark("trial", body)
        ->UseManualTime()
        ->Unit(benchmark::kSecond)
        ->Iterations(batch)
        ->Repetitions(repetitions);
    median_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    return reporter.seconds;
}

/// Three significant digits, and no exponent.
std::string rounded(double value) {
    std::ostringstream out;
    out << std::fixed << std::setprecision(value < 0.1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0) << value;
    return out.str();
}

std::string shown(const figure& measured, std::size_t bytes) {
    const double value = measured.value;
    if (measured.is_memory)
        return rounded(value / mib) + " MiB";
    if (bytes != 0)
        return rounded(static_cast<double>(bytes) / value / 1e9) + " GB/s";
    if (value < 1e-6)
        return rounded(value * 1e9) + " ns";
    return value < 1e-3 ? rounded(value * 1e6) + " us" : rounded(value * 1e3) + " ms";
}

void print_row(const result& r) {
    std::cout << "| " << r.work << " | " << r.device << " | " << shown(r.ferry, r.bytes) << " | ";
    double best = HUGE_VAL;
    for (const auto& [name, peer] : r.peers) {
        std::cout << (&peer == &r.peers[0].second ? "" : "; ") << name << ' ' << shown(peer, r.bytes)
                  << (!peer.right          ? " (wrong result)"
                      : r.peers.size() > 1 ? text(" (", rounded(peer.value / r.ferry.value), "x)")
                                           : "");
        best = peer.right ? std::min(best, peer.value) : best;
    }
    std::cout << " | ";
    const auto faster = [](const named_figure& a, const named_figure& b) { return a.second.value < b.second.value; };
    if (const auto limit = std::max_element(r.limits.begin(), r.limits.end(), faster); limit != r.limits.end())
        std::cout << limit->first << ' ' << shown(limit->second, r.bytes) << " ("
                  << static_cast<int>(100 * limit->second.value / r.ferry.value) << "%)";
    std::cout << " | " << (best != HUGE_VAL ? rounded(best / r.ferry.value) + 'x' : "") << " |\n";
}

void log(const std::string& work, const std::string& device, const std::string& name, const figure& measured) {
    std::cerr << text(work, " | ", device, " | ", name, ": ", shown(measured, 0),
                      measured.right ? "\n" : ", WRONG RESULT\n");
}

} // namespace

figure::figure(const trial& one) : value(median_seconds(one) / static_cast<double>(one.steps)), right(one.check()) {}

row::row(const device& on, std::string work, std::size_t bytes)
    : work_(std::move(work)), device_(on.name), bytes_(bytes),
      wanted_(regexec(&filter, text(work_, " | ", device_).c_str(), 0, nullptr, 0) == 0) {}

void row::enter(const std::string& name, figure measured) const {
    log(work_, device_, name, measured);
    result& entry = result_for(work_, device_, bytes_);
    if (name == "ferry")
        entry.ferry = measured;
    else
        entry.peers.emplace_back(name, measured);
}

void row::enter_limit(const std::string& name, figure measured) const {
    if (measured.right)
        result_for(work_, device_, bytes_).limits.emplace_back(name, measured);
    else
        log(work_, device_, name, measured);
}

bool add_topic(void (*topic)(const device&)) noexcept {
    all_topics().push_back(topic);
    return true;
}

std::string sized(const std::string& work, std::size_t bytes) {
    return work + ", " +
           (bytes >= gib   ? text(bytes / gib, " GiB")
            : bytes >= mib ? text(bytes / mib, " MiB")
                           : text(bytes / kib, " KiB"));
}

bool agrees(const std::string& work, double digest, double tolerance) {
    static std::map<std::string, double> first;
    const double expected = first.try_emplace(work, digest).first->second;
    return std::abs(digest - expected) <= tolerance * std::abs(expected);
}

const std::vector<void (*)(const device&)>& table::topics() { return all_topics(); }

bool table::set_filter(const char* expression) { return regcomp(&filter, expression, REG_EXTENDED | REG_NOSUB) == 0; }

bool table::print() {
    std::cout << "\n| Work | Device | ferry | Peers | Limit | Against the best peer |\n|---|---|---|---|---|---|\n";
    for (const result& r : results)
        if (r.ferry.value != 0)
            print_row(r);
    const auto wrong = std::count_if(results.begin(), results.end(), [](const result& r) { return !r.ferry.right; });
    if (results.empty() || wrong != 0)
        std::cerr << (results.empty() ? "no row matches the filter\n" : text(wrong, " of ferry's results are wrong\n"));
    return !results.empty() && wrong == 0;
}

} // namespace ferry::bench
