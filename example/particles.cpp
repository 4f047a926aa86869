// Moves an array of structs on every device found. `member` makes a span of one field, and a leapfrog step over all
// fields is one kernel. Then the algorithms drop the slow particles and order the rest by position.

#include <ferry/ferry.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

struct particle {
    float position;
    float velocity;
    float mass;
};

/// Each particle hangs on a spring of its own, so the total energy must not change.
template <class Storage>
bool simulate(const ferry::context<Storage>& device) {
    using ferry::defer;
    ferry::device_vector<particle, Storage> all(100'000, device);
    const auto x = all.member(&particle::position);
    const auto v = all.member(&particle::velocity);
    const auto m = all.member(&particle::mass);
    fuse(defer(x) = ferry::random_normal<float>(1), defer(m) = 1.0F + ferry::random_uniform<float>(2));

    const auto energy = [&] { return sum(m * v * v + x * x) / 2; };
    const float before = energy();
    constexpr float dt = 0.01F;
    for (int step = 0; step < 100; ++step)
        fuse(defer(x) += dt / 2 * v, defer(v) -= dt * x / m, defer(x) += dt / 2 * v);
    const float after = energy();

    all.erase(ferry::remove_if(all, [](auto p) { return abs(p.member(&particle::velocity)) < 0.5F; }), all.end());
    ferry::sort(all, std::less<>(), &particle::position);
    const auto kept = host_view(std::as_const(all));
    std::printf("%-45s energy %.1f -> %.1f; %zu fast particles, from %.2f to %.2f\n", device.name().c_str(), before,
                after, kept.size(), kept.front().position, kept.back().position);
    return std::abs(after / before - 1) < 1e-4F &&
           std::is_sorted(kept.begin(), kept.end(),
                          [](const particle& a, const particle& b) { return a.position < b.position; });
}

int main() try {
    bool right = true;
    for (const ferry::any_context& device : ferry::contexts())
        right = simulate(device) && right;
    return right ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
