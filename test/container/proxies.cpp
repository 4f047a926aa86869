#include <support/checks.hpp>

#include <complex>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Runs the same code on a device vector and a std::vector, and compares what it returns and what it leaves.
template <class T, class Storage, class Code>
bool same_as_references(const context<Storage>& ctx, std::vector<T> model, Code code) {
    device_vector<T, Storage> v(model, ctx);
    return code(v) == code(model) && v.to_host() == model;
}

template <class V>
using assigns_to_const_t = decltype(std::declval<const V&>()[0] = 1);
template <class V>
using writes_through_arrow_t = decltype(std::declval<V&>().begin()->first = 1);

} // namespace

static_assert(!detail::is_valid<assigns_to_const_t, device_vector<int>>);
static_assert(!detail::is_valid<writes_through_arrow_t, device_vector<std::pair<int, int>>>);
static_assert(!std::is_convertible_v<device_vector<int>::reference, int&>);
static_assert(std::is_convertible_v<device_vector<int>::iterator, device_vector<int>::const_iterator> &&
              !std::is_convertible_v<device_vector<int>::const_iterator, device_vector<int>::iterator>);

FERRY_STORAGE_TEST(proxies_assign_and_count_like_references) {
    EXPECT(same_as_references(ctx, counting(12, 20), [](auto& v) {
        v[0] += 3, v[1] -= v[0], v[2] *= 2, v[3] /= 4, v[4] %= 5, v[5] &= 12, v[6] |= 1, v[7] ^= v[6];
        v[8] <<= 2, v[9] >>= 1;
        v[10] = v[11] = v[0];
        (v[10] += 1) *= 2;
        return ints{v[0]++, ++v[1], v[2]--, --v[3], -v[4], +v[5], ~v[6], !v[7], v[8] << 1, v[9] % v[3], 7 - v[10]};
    }));
}

FERRY_STORAGE_TEST(proxies_compare_with_anything) {
    EXPECT(same_as_references(ctx, ints{1, 2, 2}, [](auto& v) {
        const auto& fixed = v;
        return ints{v[0] == v[1], v[1] >= v[2], v[0] != 1,        2 <= v[1],           (v[0] < 1.5),
                    (2.5 > v[2]), v[0] && v[1], fixed[1] == v[2], std::max(v[0], v[1])};
    }));
}

FERRY_STORAGE_TEST(proxies_swap) {
    EXPECT(same_as_references(ctx, counting(8), [](auto& v) {
        using std::swap;
        int outside = 9;
        swap(v[0], v[1]);
        std::swap(v[1], v[2]);
        swap(v[3], outside);
        swap(outside, v[4]);
        std::iter_swap(v.begin() + 5, v.rbegin());
        auto&& a = v[6];
        auto&& b = v[0];
        swap(a, b);
        return outside;
    }));
}

FERRY_STORAGE_TEST(proxies_stream) {
    EXPECT(same_as_references(ctx, ints{10, 255}, [](auto& v) {
        std::istringstream in("42");
        in >> v[0];
        std::ostringstream out;
        out << v[0] << ' ' << std::hex << v[1];
        return out.str();
    }));
}

FERRY_STORAGE_TEST(proxies_work_with_cmath) {
    EXPECT(same_as_references(ctx, std::vector<double>{-2.5, 4, 0.5}, [](auto& v) {
        using std::abs, std::pow, std::fma, std::isnan;
        return std::vector<double>{abs(v[0]),      std::abs(v[0]),       std::sqrt(v[1]),  pow(v[1], v[2]),
                                   pow(v[1], 2),   fma(v[0], v[1], 1.0), std::floor(v[0]), isnan(v[0]) ? 1.0 : 0.0,
                                   v[0] * v[1] + 1};
    }));
}

FERRY_STORAGE_TEST(proxies_do_complex_arithmetic) {
    using complex = std::complex<double>;
    EXPECT(same_as_references(ctx, std::vector<complex>{{1, 2}, {3, 4}, {0, 1}}, [](auto& v) {
        v[0] *= v[0];
        v[2] += 2.0;
        complex total = v[0];
        total += v[1];
        total *= v[2];
        total -= v[0];
        total /= v[1];
        v[2] = {5, 6};
        return std::vector<complex>{total, v[0] * v[1], 2.0 * v[1], -v[1], conj(v[1]), abs(v[1]), v.begin()->imag()};
    }));
    device_vector<complex, Storage> z({{1, 2}}, ctx);
    z[0] = z[0] * z[0];
    EXPECT(z[0] == complex(-3, 4));
    device_vector<double, Storage> real({2.5}, ctx);
    z[0] = real[0];
    EXPECT(z[0] == 2.5);
}

FERRY_DEVICE_TEST(a_held_proxy_stays_a_reference) {
    device_vector<int> v(counting(5000), ctx);
    auto held = v[4000];
    auto other = v[1];
    const auto it = v.cbegin() + 4000;
    EXPECT(held == 4000);
    v.fill(1);
    EXPECT(held == 1 && *it == 1);
    held = 2;
    EXPECT(device_vector(v)[4000] == 2);
    v.from_host(counting(5000, 10));
    held += 1;
    std::swap(held, other);
    EXPECT(*it == 11 && v.to_host()[1] == 4011);
}

FERRY_DEVICE_TEST(a_moved_proxy_acts_as_a_value) {
    device_vector<int> v({1, 2, 3}, ctx);
    auto&& first = v[0];
    auto saved = std::forward<decltype(first)>(first); // What `std::move(*it)` gives.
    v[0] = v[1];
    v[1] = std::move(saved);
    auto best = v[0];
    auto next = v[2];
    best = std::move(next);
    EXPECT(best == 3 && holds(v, {2, 1, 3}));
}
