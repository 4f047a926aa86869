// What check.py looks at: it stops in `inspect` once for each device.

#include <ferry/device_vector.hpp>

#include <vector>

namespace {

struct point {
    int x;
    int y;
};

void inspect() {}

void show(const ferry::any_context& device) {
    const ferry::device_vector<int> unused;
    const ferry::device_vector<int> zeros(3, device);
    ferry::device_vector<int> touched({1, 2, 3, 4}, device);
    touched[1] = 20;
    ferry::device_vector<int> large(1000000, device);
    large[0] = 10;
    large.fill(7);
    ferry::device_vector<point> points({{1, 2}, {3, 4}}, device);
    points[0] = point{5, 6};
    const ferry::device_vector<float, ferry::host_storage> fixed{1.5F, 2.5F};
    std::vector<int> theirs{8, 9};

    [[maybe_unused]] const auto wrapped = ferry::wrap<int>(theirs.data(), theirs.size(), ferry::host_context());
    [[maybe_unused]] const auto overwritten = large.subspan(0, 2);
    [[maybe_unused]] const auto slice = touched.slice(1, 2, 2);
    [[maybe_unused]] const auto ys = points.member(&point::y);
    [[maybe_unused]] const auto proxy = touched[1];
    [[maybe_unused]] const auto first = touched.begin();
    [[maybe_unused]] const auto last = touched.end();
    [[maybe_unused]] const char* name = device.name().c_str();
    inspect();
}

} // namespace

int main() {
    for (const ferry::any_context& device : ferry::contexts())
        show(device);
}
