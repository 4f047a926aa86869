#ifndef FERRY_TEST_SUPPORT_CHECKS_HPP
#define FERRY_TEST_SUPPORT_CHECKS_HPP

// Assertions and data for the tests of memory and containers.

#include <ferry/device_vector.hpp>
#include <support/cases.hpp>

#include <cstdint>
#include <cstring>
#include <numeric>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#define EXPECT(...) BOOST_CHECK_MESSAGE((__VA_ARGS__), #__VA_ARGS__)
#define REQUIRE(...) BOOST_REQUIRE_MESSAGE((__VA_ARGS__), #__VA_ARGS__)

/// The expression throws an `Exception` whose message holds each of the `phrases`, which '|' separates.
#define EXPECT_ERROR(Exception, phrases, ...)                                                                          \
    BOOST_CHECK_EXCEPTION(static_cast<void>(__VA_ARGS__), Exception,                                                   \
                          [&](const Exception& thrown) { return ferry::test::mentions(thrown.what(), phrases); })

namespace ferry::test {

using detail::kib;
using detail::mib;
using ints = std::vector<int>;
using bytes = std::vector<unsigned char>;

inline bool mentions(const std::string& message, const std::string& phrases) {
    std::istringstream list(phrases);
    for (std::string phrase; std::getline(list, phrase, '|');)
        if (message.find(phrase) == std::string::npos) {
            BOOST_ERROR("'" << phrase << "' is missing from: " << message);
            return false;
        }
    return true;
}

inline bool staging_forced() { return detail::switch_setting("FERRY_FORCE_STAGING"); }

inline ints counting(std::size_t count, int first = 0) {
    ints result(count);
    std::iota(result.begin(), result.end(), first);
    return result;
}

/// Seeded random bits. They repeat after a prime number of bytes, so no misplaced chunk can match.
template <class T = unsigned char>
std::vector<T> noise(std::size_t count, unsigned seed = 1) {
    constexpr std::size_t period = 10007;
    std::mt19937 random(seed);
    bytes cycle(period);
    for (unsigned char& byte : cycle)
        byte = static_cast<unsigned char>(random());
    std::vector<T> result(count);
    auto* out = reinterpret_cast<unsigned char*>(result.data());
    for (std::size_t done = 0; done < count * sizeof(T); done += period)
        std::memcpy(out + done, cycle.data(), std::min(period, count * sizeof(T) - done));
    return result;
}

/// The bytes of a contiguous range as the device has them, whatever the host copy says.
template <class Range>
bytes device_bytes(const Range& range) {
    const detail::region all = detail::region_of(range);
    bytes result(all.packed_size());
    const detail::place start = all.open(detail::use::read, detail::side::device, "a check");
    if (!result.empty())
        start.context->queue().read(result.data(), start.at, result.size());
    return result;
}

/// Whether the device, and then the host side, have exactly these elements. T must have no padding.
template <class Range>
bool holds(const Range& range, const std::vector<typename Range::value_type>& expected) {
    const std::size_t size = expected.size() * sizeof(expected[0]);
    const auto matches = [&](const void* data) { return size == 0 || std::memcmp(data, expected.data(), size) == 0; };
    return range.size() == expected.size() && matches(range.to_host().data()) && matches(device_bytes(range).data());
}

/// What a context has transferred since this object was made.
class traffic {
public:
    explicit traffic(const any_context& ctx) : context_(ctx), start_(ctx.statistics()) {}
    std::size_t up() const { return context_.statistics().bytes_uploaded - start_.bytes_uploaded; }
    std::size_t down() const { return context_.statistics().bytes_downloaded - start_.bytes_downloaded; }
    bool none() const { return up() == 0 && down() == 0; }

private:
    any_context context_;
    statistics start_;
};

/// Expects a child to exit with 0 and print nothing.
inline void expect_clean_exit(const std::string& child, const std::string& settings = "") {
    const child_result result = run_child(child, settings);
    BOOST_CHECK_MESSAGE(result.status == 0 && result.output.empty(),
                        settings << ' ' << child << " exited with " << result.status << ": " << result.output);
}

} // namespace ferry::test

#endif
