// The runner of every test program. It exits with 77 when every case that was asked for is skipped.

#define BOOST_TEST_NO_MAIN
#define BOOST_TEST_ALTERNATIVE_INIT_API
#include <boost/test/included/unit_test.hpp>

#include <support/cases.hpp>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <map>

#include <sys/wait.h>

namespace ferry::test {
namespace {

namespace unit = boost::unit_test;

constexpr int skipped_status = 77;
constexpr int exception_status = 3;
constexpr const char* child_option = "--child";
const char* program = nullptr;

/// The OpenCL loader cuts OCL_ICD_FILENAMES at its first colon, in place, so children are given a copy from before.
std::string& inherited_settings() {
    static std::string settings;
    return settings;
}

std::vector<device_case>& cases() {
    static std::vector<device_case> all;
    return all;
}

std::map<std::string, int (*)()>& children() {
    static std::map<std::string, int (*)()> all;
    return all;
}

const std::string& domain_of(const any_context& ctx) { return ctx.properties().domain; }

std::ptrdiff_t index_in_domain(const any_context& ctx) {
    return std::count_if(devices().begin(), std::find(devices().begin(), devices().end(), ctx),
                         [&](const any_context& other) { return domain_of(other) == domain_of(ctx); });
}

unit::test_suite& suite(const std::string& name) {
    unit::test_suite& master = unit::framework::master_test_suite();
    if (master.get(name) == unit::INV_TEST_UNIT_ID)
        master.add(new unit::test_suite(name, __FILE__, __LINE__));
    return unit::framework::get<unit::test_suite>(master.get(name));
}

void add_case(const std::string& suite_name, const std::string& name, const device_case& one,
              const std::function<void()>& body, const std::function<bool()>& can_run) {
    unit::test_case* made = unit::make_test_case(body, name, one.file, one.line);
    made->add_precondition([can_run, needed = one.condition_text](unit::test_unit_id) {
        boost::test_tools::assertion_result result(can_run());
        if (!result)
            result.message() << needed;
        return result;
    });
    suite(suite_name).add(made);
}

void add_absent(const std::string& suite_name, device_case one) {
    one.condition_text = "a device of this domain is present";
    add_case(
        suite_name, one.name, one, [] {}, [] { return false; });
}

bool build_tree() {
    const std::vector<std::string> shipped = {"host", "opencl", "cuda"};
    for (const device_case& one : cases()) {
        const auto applies = [&](const std::string& domain) { return one.domain == nullptr || domain == one.domain; };
        std::vector<std::string> absent = shipped;
        for (const any_context& ctx : devices()) {
            const std::string& domain = domain_of(ctx);
            absent.erase(std::remove(absent.begin(), absent.end(), domain), absent.end());
            if (!applies(domain))
                continue;
            const bool is_shipped = std::count(shipped.begin(), shipped.end(), domain) != 0;
            const std::ptrdiff_t index = index_in_domain(ctx);
            add_case(
                is_shipped ? domain : "general",
                is_shipped && index == 0 ? one.name : detail::text(one.name, "_on_", domain, index), one,
                [one, ctx] { one.body(ctx); }, [one, ctx] { return one.condition == nullptr || one.condition(ctx); });
        }
        for (const std::string& domain : absent)
            if (applies(domain))
                add_absent(domain, one);
    }
    for (const char* name : {"general", "host", "opencl", "cuda"})
        if (suite(name).size() == 0)
            add_absent(name, {"nothing_to_run", __FILE__, __LINE__, nullptr, nullptr});
    return true;
}

struct tally : unit::test_observer {
    void test_unit_start(const unit::test_unit& one) override { ran += one.p_type == unit::TUT_CASE ? 1 : 0; }
    void test_unit_skipped(const unit::test_unit&, unit::const_string) override { ++skipped; }

    int priority() override { return 10; } // After the framework's own observers.

    int ran = 0;
    int skipped = 0;
};

int run_as_child(const char* name) {
    try {
        return children().at(name)();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return exception_status;
    }
}

int run_cases(int argc, char** argv) {
    program = argv[0];
    if (const std::string drivers = detail::environment("OCL_ICD_FILENAMES"); !drivers.empty())
        inherited_settings() = detail::text("OCL_ICD_FILENAMES='", drivers, "' ");
    static tally counted;
    unit::framework::register_observer(counted);
    const int status = unit::unit_test_main(build_tree, argc, argv);
    unit::framework::deregister_observer(counted);
    std::cout << counted.ran << " cases ran, " << counted.skipped << " skipped\n";
    return counted.ran == 0 && counted.skipped != 0 ? skipped_status : status;
}

} // namespace

bool add(const device_case& one) noexcept {
    cases().push_back(one);
    return true;
}

bool add_child(const char* name, int (*body)()) noexcept { return children().emplace(name, body).second; }

const std::vector<any_context>& devices() {
    static const std::vector<any_context> all = contexts();
    return all;
}

bool huge() { return detail::switch_setting("FERRY_TEST_HUGE"); }

std::string selecting(const any_context& ctx) {
    return detail::text("FERRY_DEVICE=", domain_of(ctx), ':', index_in_domain(ctx));
}

child_result run_child(const std::string& name, const std::string& settings) {
    const std::string command =
        detail::text(inherited_settings(), settings, " '", program, "' ", child_option, ' ', name, " 2>&1");
    FILE* pipe = popen(command.c_str(), "r"); // NOLINT(cert-env33-c): the command is this program.
    BOOST_REQUIRE(pipe != nullptr);
    std::string output;
    for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe))
        output += static_cast<char>(c);
    const int status = pclose(pipe);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

} // namespace ferry::test

int main(int argc, char** argv) {
    using namespace ferry::test;
    return argc == 3 && std::string(argv[1]) == child_option ? run_as_child(argv[2]) : run_cases(argc, argv);
}
