// Prices a European call option by Monte Carlo on every device found. The paths are never stored: drawing them and
// summing their payoffs is one kernel.

#include <ferry/ferry.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>

constexpr double spot = 100;
constexpr double strike = 105;
constexpr double rate = 0.03;
constexpr double volatility = 0.25;
constexpr double years = 1;

template <class Real>
double simulate(std::size_t paths, const ferry::any_context& device) {
    const auto drift = static_cast<Real>((rate - volatility * volatility / 2) * years);
    const auto spread = static_cast<Real>(volatility * std::sqrt(years));
    const auto at_expiry = Real{spot} * exp(drift + spread * ferry::random_normal<Real>(2024, paths));
    return std::exp(-rate * years) * sum(max(at_expiry - Real{strike}, Real{0}), device) / static_cast<double>(paths);
}

double black_scholes() {
    const auto normal = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
    const double spread = volatility * std::sqrt(years);
    const double d = (std::log(spot / strike) + rate * years) / spread + spread / 2;
    return spot * normal(d) - strike * std::exp(-rate * years) * normal(d - spread);
}

int main() try {
    constexpr std::size_t paths = 4'000'000;
    std::printf("%-45s %.4f\n", "Black-Scholes", black_scholes());
    bool right = true;
    for (const ferry::any_context& device : ferry::contexts()) {
        simulate<float>(1, device); // Builds the kernel.
        const auto start = std::chrono::steady_clock::now();
        const double price = simulate<float>(paths, device);
        const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        std::printf("%-45s %.4f in %.2f ms\n", device.name().c_str(), price, time.count());
        right = right && std::abs(price - black_scholes()) < 0.04; // Five standard errors.
    }
    return right ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
