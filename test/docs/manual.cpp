// Each case gives a code block of the manual the variables that it assumes, and checks what the block claims.

#include <ferry/ferry.hpp>
#include <support/checks.hpp>

#ifdef FERRY_WITH_OPENCL
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/functional/math.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <vector>

namespace manual {

using ferry::test::ints;
using floats = std::vector<float>;
using doubles = std::vector<double>;

bool near(double a, double b) { return std::abs(a - b) < 1e-4; }

/// A block that names no device runs once, on the default one.
#define ON_THE_DEFAULT_DEVICE(name) FERRY_DEVICE_TEST_IF(name, ctx == ferry::default_context())

ON_THE_DEFAULT_DEVICE(the_tutorial_visits_every_device) {
#include <docs/tutorial.2.inc>
    EXPECT(x.to_host() == floats(1000, static_cast<float>(1 + ferry::contexts().size())));
}

ON_THE_DEFAULT_DEVICE(the_tutorial_estimates_pi) {
#include <docs/tutorial.3.inc>
    EXPECT(std::abs(pi - 3.1416) < 0.01);
}

ON_THE_DEFAULT_DEVICE(the_tutorial_reads_results) {
#include <docs/tutorial.4.inc>
    EXPECT(one == 49 && all.size() == 100 && all[10] == 51);
}

ON_THE_DEFAULT_DEVICE(the_container_page_slices_and_converts) {
#include <docs/container.1.inc>
    EXPECT(back.size() == 1001 && back[998] == 0 && back[999] == 1 && back[1000] == 2);
}

ON_THE_DEFAULT_DEVICE(the_host_access_page_doubles_each_element) {
#include <docs/host-access.1.inc>
    EXPECT(v.to_host() == ints(1000, 2));
}

ON_THE_DEFAULT_DEVICE(the_memory_page_migrates_and_returns) {
#include <docs/memory.1.inc>
    static_assert(std::is_same_v<decltype(back), ferry::device_vector<float, ferry::host_storage>>);
    EXPECT(back.to_host() == floats(1000, 1));
}

ON_THE_DEFAULT_DEVICE(the_memory_page_limits_a_vector) {
#include <docs/memory.2.inc>
    EXPECT(limit.bytes_in_use() == 4000);
    EXPECT_ERROR(ferry::out_of_memory, "limit", v.resize(std::size_t{1} << 28));
}

FERRY_DEVICE_TEST(the_memory_page_overlaps_an_upload) {
    const ferry::any_context& context = ctx;
    ferry::device_vector<float> next(ctx);
    ferry::device_vector<float> current({1, 2}, ctx);
#include <docs/memory.4.inc>
    EXPECT(next.to_host() == floats(1000, 1) && current.to_host() == floats{2, 4});
}

FERRY_DEVICE_TEST(the_expressions_page_computes) {
    const float a = 2;
    const ferry::device_vector<float> w({1, -2}, ctx);
    ferry::device_vector<float> x({1, 2, 3, 4}, ctx);
    const ferry::device_vector<float> y({1, -2, 3, 0}, ctx);
    ferry::device_vector<float> z;
#include <docs/expressions.1.inc>
    EXPECT(near(z[1], 4 + std::sin(-2.0)) && x.to_host() == floats{2, 2, 3, 4} && near(error, std::sqrt(33.0)));
}

FERRY_DEVICE_TEST_IF(the_expressions_page_fuses, ctx.properties().has_double) {
    const double step = 0.5;
    ferry::device_vector<double> x({1, 2}, ctx);
    ferry::device_vector<double> r({4, 6}, ctx);
    const ferry::device_vector<double> p({2, 4}, ctx);
    const ferry::device_vector<double> q({2, 4}, ctx);
#include <docs/expressions.2.inc>
    EXPECT(x.to_host() == doubles{2, 4} && squared == 25);
}

FERRY_DEVICE_TEST(the_algorithms_page_transforms_removes_and_sorts) {
    const int a = 2;
    const ferry::device_vector<int> x({1, -3, 4, 2}, ctx);
    ferry::device_vector<int> y(4, ctx);
#include <docs/algorithms.1.inc>
    EXPECT(y.to_host() == ints{9, 5, 3});
}

FERRY_DEVICE_TEST(the_debugging_page_sees_no_download) {
    ferry::device_vector<float> x(10000, 3.0F, ctx);
#include <docs/debugging.1.inc>
    EXPECT(stayed && x.back() == 9);
}

#include <docs/architecture.1.inc>

FERRY_DEVICE_TEST(the_architecture_page_clamps) {
    ferry::device_vector<int> v({-5, 2, 9, 9}, ctx);
    clamp_all(v.subspan(0, 3), 0, 3);
    EXPECT(v.to_host() == ints{0, 2, 3, 9});
}

ON_THE_DEFAULT_DEVICE(the_port_from_thrust_sums) {
    const floats h{1, -2, 3};
    const float a = 2;
#include <docs/porting.1.inc>
    EXPECT(total == 8);
}

FERRY_DEVICE_TEST_IF(the_port_from_viennacl_takes_a_norm, ctx.properties().has_double) {
    const double alpha = 2;
    ferry::device_vector<double> x({1, 1}, ctx);
    const ferry::device_vector<double> p({1, 2}, ctx);
    const ferry::device_vector<double> b({0, 1}, ctx);
#include <docs/porting.3.inc>
    EXPECT(near(residual, 5));
}

#ifdef FERRY_WITH_OPENCL

namespace compute = boost::compute;

FERRY_DOMAIN_TEST("opencl", the_port_from_boost_compute_uses_the_queue) {
    const compute::command_queue queue = ctx.as<ferry::opencl_storage>().queue();
    floats h{4, 9};
#include <docs/porting.2.inc>
    EXPECT(near(h[0], 2) && near(h[1], 3) && v.get_context() == ctx);
}

FERRY_DOMAIN_TEST("opencl", the_interop_page_runs_an_opencl_kernel) {
    ferry::device_vector<float, ferry::opencl_storage> v({-1, 2}, ctx.as<ferry::opencl_storage>());
    const char* source = "kernel void add(global float* x, ulong first) { x[first + get_global_id(0)] += 1; }";
    compute::kernel kernel(compute::program::build_with_source(source, v.get_context().queue().get_context()), "add");
    {
#include <docs/interop.2.inc>
    } EXPECT(v.to_host() == floats{2, 3});
}

#endif

#if defined(FERRY_WITH_OPENCL) && defined(FERRY_WITH_CUDA)

bool has_opencl() {
    const auto& all = ferry::test::devices();
    return std::any_of(all.begin(), all.end(),
                       [](const auto& one) { return one.template is<ferry::opencl_storage>(); });
}

FERRY_DOMAIN_TEST_IF("cuda", the_readme_moves_computes_and_sorts, has_opencl()) {
    const auto load = [] { return floats{9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 11, 10}; };
#include <docs/README.1.inc>
    EXPECT(samples.size() == 12 && near(samples[9], 18 + std::sin(9.0)));
}

#endif

} // namespace manual
