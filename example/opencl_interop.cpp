// Lends a vector to a Boost.Compute algorithm and to an OpenCL kernel of our own.

#include <ferry/device_vector.hpp>

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/functional/math.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

namespace compute = boost::compute;
using vector = ferry::device_vector<float, ferry::opencl_storage>;

void take_magnitudes(vector& v) {
    const auto view = ferry::device_view(v);
    compute::transform(view.begin(), view.end(), view.begin(), compute::fabs<float>(), v.get_context().queue());
}

void add(vector& v, float amount) {
    constexpr const char* source = R"(
        kernel void add(global float* data, ulong first, float amount) {
            data[first + get_global_id(0)] += amount;
        })";
    compute::command_queue& queue = v.get_context().queue();
    compute::kernel kernel = compute::program::build_with_source(source, queue.get_context()).create_kernel("add");
    const auto view = ferry::device_view(v);
    kernel.set_args(view.begin().get_buffer(), cl_ulong{view.begin().get_index()}, amount);
    queue.enqueue_1d_range_kernel(kernel, 0, view.size(), 0);
}

bool works_on(const ferry::opencl_context& device) {
    vector v({-1, 2, -3, 4}, device);
    v[1] = -20; // Written on the host; the view uploads it.
    take_magnitudes(v);
    add(v, 0.5F);
    const bool right = v.to_host() == std::vector<float>{1.5, 20.5, 3.5, 4.5};
    std::printf("%s: %s\n", device.name().c_str(), right ? "right" : "WRONG");
    return right;
}

} // namespace

int main() try {
    constexpr int skipped = 77;
    int status = skipped;
    for (const ferry::any_context& device : ferry::contexts())
        if (device.is<ferry::opencl_storage>() && status != 1)
            status = works_on(device.as<ferry::opencl_storage>()) ? 0 : 1;
    if (status == skipped)
        std::puts("This example needs an OpenCL device.");
    return status;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
