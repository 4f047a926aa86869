#include <ferry/expression.hpp>

#include <support/cases.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

using namespace ferry;
using namespace ferry::test;

FERRY_CHILD(run_one_kernel) {
    device_vector<int> x(10, 3);
    x = x * 2;
    std::printf("result %d, built %zu", static_cast<int>(x[9]), x.get_context().statistics().kernels_built);
    return 0;
}

FERRY_DEVICE_TEST_IF(a_second_start_builds_nothing_and_a_bad_cache_does_no_harm, !ctx.properties().dialect.empty()) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::temp_directory_path() / ("ferry cache " + std::to_string(std::random_device()()));
    const auto start = [&](const fs::path& cache) {
        return run_child("run_one_kernel", selecting(ctx) + " FERRY_CACHE_DIR='" + cache.string() + "'").output;
    };
    BOOST_TEST(start(folder) == "result 6, built 1");
    BOOST_TEST(start(folder) == "result 6, built 0");

    const fs::path entry = fs::directory_iterator(folder)->path();
    std::fstream(entry, std::ios::in | std::ios::out | std::ios::binary).seekp(-40, std::ios::end) << "damage";
    BOOST_TEST(start(folder) == "result 6, built 1");
    fs::resize_file(entry, fs::file_size(entry) / 2);
    BOOST_TEST(start(folder) == "result 6, built 1");
    BOOST_TEST(start(entry / "not a folder") == "result 6, built 1");

    // A full cache loses its oldest entries at the next build, and nothing that is not an entry.
    const auto add = [&](const char* name, std::uintmax_t size, int age) {
        std::ofstream(folder / name).flush();
        fs::resize_file(folder / name, size);
        fs::last_write_time(folder / name, fs::file_time_type::clock::now() - std::chrono::hours(age));
    };
    fs::remove(entry);
    add("1.ferry-kernel", detail::disk_cache::capacity, 1);
    add("2.ferry-kernel", 1, 2);
    add("3", 1, 3);
    BOOST_TEST(start(folder) == "result 6, built 1");
    BOOST_TEST(fs::exists(folder / "1.ferry-kernel"));
    BOOST_TEST(!fs::exists(folder / "2.ferry-kernel"));
    BOOST_TEST(fs::exists(folder / "3"));
    fs::remove_all(folder);
}

FERRY_DEVICE_TEST_IF(a_failed_build_reports_the_compilers_log, !ctx.properties().dialect.empty()) {
    static const char name = 0;
    const auto source = [] { return std::string("KERNEL void ferry_kernel() { missing_name = 1; }"); };
    BOOST_CHECK_EXCEPTION(
        detail::launch_kernel(*detail::access::inner(ctx), {&name, 0}, "a test", source, {1, 1, nullptr, 0}), error,
        [](const error& failure) {
            const std::string message = failure.what();
            return message.find("missing_name") < message.find("#define") && message.find("error") != std::string::npos;
        });
}

namespace {

/// Host memory that claims to run kernels, but not in double precision.
struct single_precision_device final : contract::device {
    single_precision_device() {
        properties_.domain = properties_.name = "single";
        properties_.memory = 1 << 30;
        properties_.pointer_handles = properties_.shares_host_memory = true;
        properties_.dialect = "\n";
        properties_.has_double = false;
    }
    std::shared_ptr<contract::queue> open_queue() override {
        return std::make_shared<detail::host::queue>(shared_from_this());
    }
};

} // namespace

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(double_on_a_device_without_it_is_a_clear_error) {
    const auto ctx = detail::access::make<any_context>(
        detail::context_state::of(std::make_shared<single_precision_device>()->open_queue()));
    device_vector<float> x(10, 1.0F, ctx);
    BOOST_CHECK_EXCEPTION(x = x * 2.0, error, [](const error& failure) {
        return std::string(failure.what()).find("single has no double precision") != std::string::npos;
    });
    BOOST_TEST(x[0] == 1.0F);
    BOOST_TEST(device_vector<double>(3, 2.5, ctx).back() == 2.5);
}

BOOST_AUTO_TEST_SUITE_END()
