#ifndef FERRY_TEST_SUPPORT_AGAINST_STD_HPP
#define FERRY_TEST_SUPPORT_AGAINST_STD_HPP

#include <support/checks.hpp>

#include <random>

namespace ferry::test {

inline std::mt19937 seeded(unsigned seed = 3) { return std::mt19937(seed); }

/// More than a block of the host copy, with many repeats.
inline ints small_numbers(unsigned seed) {
    std::mt19937 random = seeded(seed);
    ints result(1500);
    for (int& x : result)
        x = static_cast<int>(random() % 100);
    return result;
}

inline constexpr auto odd = [](int x) { return x % 2 != 0; };

template <class Code>
bool same_as_std(const any_context& ctx, const Code& code) {
    ints a = small_numbers(1);
    ints b = small_numbers(2);
    device_vector<int> v(a, ctx);
    device_vector<int> w(b, ctx);
    return code(v, w) == code(a, b) && holds(v, a) && holds(w, b);
}

} // namespace ferry::test

/// The expression has the same value and effects whether `v` and `w` are device vectors or std::vectors.
#define SAME(...)                                                                                                      \
    BOOST_CHECK_MESSAGE(ferry::test::same_as_std(                                                                      \
                            ctx, [&]([[maybe_unused]] auto& v, [[maybe_unused]] auto& w) { return __VA_ARGS__; }),     \
                        #__VA_ARGS__)

#endif
