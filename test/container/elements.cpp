// Every kind of element through every kind of operation.

#include <support/checks.hpp>
#include <support/toy_domain.hpp>

#include <array>
#include <complex>
#include <deque>
#include <forward_list>
#include <limits>
#include <list>

using namespace ferry;
using namespace ferry::test;

namespace {

template <class First, class Second>
struct two {
    First first;
    Second second;
    bool operator==(const two& other) const { return first == other.first && second == other.second; }
};

using three_bytes = std::array<unsigned char, 3>;
using padded_12 = two<char, std::array<int, 2>>;
using padded_24 = two<std::array<double, 2>, char>;
using wide = std::array<int, 75>;
using wider_than_a_block = std::array<int, 1100>;
static_assert(sizeof(three_bytes) == 3 && sizeof(padded_12) == 12 && sizeof(padded_24) == 24 && sizeof(wide) > 256);

struct alignas(128) aligned {
    explicit aligned(int from) : value(from) {}
    bool operator==(const aligned& other) const { return value == other.value; }
    int value;
};
static_assert(!std::is_default_constructible_v<aligned>);

template <class Array>
Array array_from(int seed) {
    Array result{};
    for (auto& item : result)
        item = static_cast<typename Array::value_type>(seed++);
    return result;
}

template <class T, class Make>
void exercise(const any_context& ctx, Make make) {
    std::vector<T> model;
    device_vector<T> v(ctx);
    const auto agrees = [&] { return v.to_host() == model && std::equal(v.cbegin(), v.cend(), model.begin()); };
    const auto both = [&](auto change) {
        change(model);
        change(v);
        return agrees();
    };
    const T a = make(1);
    const T b = make(2);
    EXPECT(both([&](auto& x) { x.assign(9, a); }));
    EXPECT(both([&](auto& x) { x.push_back(b); }));
    EXPECT(both([&](auto& x) { x.insert(x.begin() + 1, 3, b); }));
    EXPECT(both([&](auto& x) { x.erase(x.begin() + 2, x.begin() + 5); }));

    // Past the sizes that a driver fills itself, and from an offset that is aligned for nothing wider.
    const std::size_t many = 3 * mib / 2 / sizeof(T) + 7;
    model.resize(many, b);
    v.resize(many, b);
    for (const std::size_t count : {std::size_t{1}, std::size_t{2}, std::size_t{37}, many - 4}) {
        const T value = make(static_cast<int>(count % 100));
        std::fill_n(model.begin() + 3, count, value);
        v.subspan(3, count).fill(value);
    }
    EXPECT(v.to_host() == model);

    EXPECT(both([&](auto& x) { x.resize(std::min<std::size_t>(many, 1500), a); }));
    for (std::size_t i = 0; i < model.size(); i += 2)
        v[i] = model[i] = make(static_cast<int>(i));
    v.slice(1, 3, 20).fill(a);
    for (std::size_t i = 0; i < 20; ++i)
        model[1 + 3 * i] = a;
    for (const any_context& other : devices()) {
        v.migrate(other);
        EXPECT(agrees());
        EXPECT(reinterpret_cast<std::uintptr_t>(host_view(v).data()) % alignof(T) == 0);
        v.migrate(ctx);
    }
}

} // namespace

FERRY_DEVICE_TEST(bool_is_an_ordinary_element) {
    exercise<bool>(ctx, [](int i) { return i % 3 == 1; });
    static_assert(std::is_same_v<decltype(host_view(std::declval<device_vector<bool>&>())[0]), bool&>);
}

FERRY_DEVICE_TEST(complex_is_an_ordinary_element) {
    exercise<std::complex<double>>(ctx, [](int i) { return std::complex<double>(i, 1.0 / 3); });
}

FERRY_DEVICE_TEST(pair_is_an_ordinary_element) {
    exercise<std::pair<int, int>>(ctx, [](int i) { return std::pair(i, -i); });
}

FERRY_DEVICE_TEST(odd_and_padded_structs_keep_their_members) {
    exercise<three_bytes>(ctx, array_from<three_bytes>);
    exercise<padded_12>(ctx, [](int i) { return padded_12{static_cast<char>(i), {i, -i}}; });
    exercise<padded_24>(ctx, [](int i) { return padded_24{{i / 7.0, 1e300}, static_cast<char>(i)}; });
}

FERRY_DEVICE_TEST(wide_structs_keep_their_members) {
    exercise<wide>(ctx, array_from<wide>);
    exercise<wider_than_a_block>(ctx, array_from<wider_than_a_block>);
}

FERRY_DEVICE_TEST(elements_may_be_over_aligned_and_lack_a_default_constructor) {
    exercise<aligned>(ctx, [](int i) { return aligned(i); });
}

FERRY_DEVICE_TEST(new_elements_are_value_initialised) {
    struct preset {
        int value = 7;
    };
    device_vector<preset> v(3, ctx);
    v.resize(5);
    EXPECT(v.member(&preset::value).to_host() == ints(5, 7));
}

FERRY_DEVICE_TEST(fill_values_are_exact_and_cost_no_build_each) {
    device_vector<double> v(200'000, no_init, ctx);
    for (const double value : {1234567.25, 1.0 / 3, std::numeric_limits<double>::infinity(), -0.0}) {
        v.fill(value);
        EXPECT(holds(v, std::vector<double>(v.size(), value)));
    }
    const std::size_t built = ctx.statistics().kernels_built;
    for (std::size_t i = 0; i < 100; ++i)
        v.subspan(i, 150'000).fill(0.1 + static_cast<double>(i));
    EXPECT(ctx.statistics().kernels_built - built <= 1);
    EXPECT(v[50] == 50.1);
}

FERRY_DEVICE_TEST(fills_of_narrow_elements_start_and_end_at_any_byte) {
    std::vector<short> model(mib, 0);
    device_vector<short> v(model, ctx);
    for (std::size_t first = 0; first < 9; ++first) {
        const auto value = static_cast<short>(0x1234 + first);
        v.subspan(first, mib - 3 * first).fill(value);
        std::fill_n(model.data() + first, mib - 3 * first, value);
    }
    EXPECT(holds(v, model));
}

FERRY_DEVICE_TEST(nan_payloads_survive) {
    const std::vector<std::uint32_t> patterns = {0x7FA00001, 0xFFC12345, 0x7F800001, 0x80000000};
    std::vector<float> values(patterns.size());
    std::memcpy(values.data(), patterns.data(), sizeof(float) * values.size());
    device_vector<float> v(values, ctx);
    for (const any_context& other : devices()) {
        v.migrate(other);
        EXPECT(holds(v, values));
        v.migrate(ctx);
    }
    v.assign(400'000, values[0]);
    EXPECT(holds(v, std::vector<float>(v.size(), values[0])));
}

FERRY_DEVICE_TEST(transfers_take_any_host_range) {
    device_vector<int> v(ctx);
    const int array[] = {1, 2, 3};
    v.from_host(array);
    EXPECT(holds(v, {1, 2, 3}));
    v.from_host({4, 5});
    EXPECT(holds(v, {4, 5}));
    v.from_host(std::forward_list<int>{6, 7, 8});
    std::deque<int> queue;
    v.to_host(queue);
    EXPECT(queue == std::deque<int>{6, 7, 8});
    ints longer(10);
    v.to_host(longer);
    EXPECT(longer == ints{6, 7, 8});
    std::array<int, 3> fitting{};
    v.to_host(fitting);
    EXPECT(fitting == std::array{6, 7, 8});
    std::array<int, 2> too_short{};
    EXPECT_ERROR(size_error, "to_host|3|2|" + ctx.name(), v.to_host(too_short));
    EXPECT(too_short == std::array{0, 0});
}

FERRY_DEVICE_TEST(transfers_convert_as_std_copy_does) {
    device_vector<int> v(ctx);
    v.from_host(std::vector<double>{1.9, -2.9, 3});
    EXPECT(holds(v, {1, -2, 3}));
    std::list<std::complex<double>> widened;
    v.to_host(widened);
    EXPECT(widened == std::list<std::complex<double>>{1, -2, 3});
    v.from_host(std::vector<bool>{true, false});
    std::vector<bool> bits;
    v.to_host(bits);
    EXPECT(bits == std::vector<bool>{true, false});
    EXPECT(holds(device_vector<double>(v, ctx), {1.0, 0.0}));
}

FERRY_DEVICE_TEST(conversions_longer_than_one_block_are_complete) {
    const bytes source = noise(detail::conversion_bytes / sizeof(double) + 1001);
    device_vector<double> v(ctx);
    v.from_host(source);
    bytes back;
    v.to_host(back);
    EXPECT(back == source);
    EXPECT(v.back() == source.back());
}

static_assert(detail::is_writable<int*> && detail::is_writable<device_vector<int>::iterator> &&
              detail::is_writable<std::vector<bool>::iterator>);
static_assert(!detail::is_writable<const int*> && !detail::is_writable<device_vector<int>::const_iterator>);
static_assert(detail::is_storable<std::pair<int, int>> && !detail::is_storable<std::string> &&
              !detail::is_storable<std::unique_ptr<int>>);
