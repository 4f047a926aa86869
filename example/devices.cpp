// Lists each device with its memory, its support for double, and the routes that migrations from it really take.

#include <ferry/device_vector.hpp>

#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr std::size_t small = std::size_t{4} << 10;
constexpr std::size_t large = std::size_t{16} << 20;

double gibibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 30); }

std::string route(const ferry::any_context& from, const ferry::any_context& to, std::size_t bytes) {
    ferry::device_vector<unsigned char> v(bytes, 1, from);
    v.migrate(to);
    return std::string(ferry::last_route());
}

void describe(const ferry::any_context& device, const std::vector<ferry::any_context>& all) {
    const ferry::contract::device_properties& properties = device.properties();
    std::printf("%s%s\n", device.name().c_str(), device == ferry::default_context() ? ", the default" : "");
    std::printf("  memory  %.1f GiB", gibibytes(properties.memory));
    if (properties.max_allocation < properties.memory)
        std::printf(", at most %.1f GiB in one vector", gibibytes(properties.max_allocation));
    std::printf("\n  double  %s\n", properties.has_double ? "yes" : "no");
    for (const ferry::any_context& other : all)
        if (other != device)
            std::printf("  route   to %s: %s for 4 KiB, %s for 16 MiB\n", other.name().c_str(),
                        route(device, other, small).c_str(), route(device, other, large).c_str());
}

} // namespace

int main() try {
    const std::vector<ferry::any_context> all = ferry::contexts();
    for (const ferry::any_context& device : all)
        describe(device, all);
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
