#include <support/checks.hpp>

using namespace ferry;
using namespace ferry::test;

namespace {

struct particle {
    char tag;
    double mass;
    int charge;
};

struct layout {
    std::size_t first;
    std::size_t stride;
};

/// Where byte `offset` of a slice of ints lies.
unsigned char& byte_of(ints& all, layout slice, std::size_t offset) {
    return reinterpret_cast<unsigned char*>(
        &all[slice.first + offset / sizeof(int) * slice.stride])[offset % sizeof(int)];
}

} // namespace

FERRY_STORAGE_TEST(spans_read_and_write_their_elements) {
    device_vector<int, Storage> v(counting(10), ctx);
    const device_span<int, Storage> odd = v.slice(1, 2, 5);
    EXPECT(odd.to_host() == ints{1, 3, 5, 7, 9} && !odd.is_contiguous() && odd.get_context() == ctx);
    EXPECT(odd.slice(1, 3, 2).to_host() == ints{3, 9});
    EXPECT(ints(odd.rbegin(), odd.rend()) == ints{9, 7, 5, 3, 1} && odd.end() - odd.begin() == 5);
    odd.subspan(0, 2).from_host({-1, -3});
    odd.back() = -9;
    v.subspan(4, 3).fill(0);
    EXPECT(holds(v, {0, -1, 2, -3, 0, 0, 0, 7, 8, -9}));

    const device_span<const int> erased = odd;
    EXPECT(erased == odd && device_span(v).size() == 10);
    static_assert(std::is_same_v<decltype(std::as_const(v).subspan(0, 0)), device_span<const int, Storage>>);
    static_assert(!std::is_constructible_v<device_span<int, Storage>, const device_vector<int, Storage>&>);
    static_assert(!std::is_constructible_v<device_span<int, Storage>, device_span<const int, Storage>>);
}

FERRY_STORAGE_TEST(member_spans_touch_one_member) {
    device_vector<particle, Storage> v(1000, particle{'a', 1.5, 3}, ctx);
    v.member(&particle::charge).from_host(counting(1000));
    v.slice(0, 2, 500).member(&particle::tag).fill('b');
    v.member(&particle::mass) = v.member(&particle::charge);
    v.member(&particle::charge)[7] = -1;
    const std::vector<particle> all = v.to_host();
    int wrong = 0;
    for (int i = 0; i < 1000; ++i) {
        const particle& p = all[static_cast<std::size_t>(i)];
        wrong += p.tag != (i % 2 == 0 ? 'b' : 'a') || p.mass != i || p.charge != (i == 7 ? -1 : i) ? 1 : 0;
    }
    EXPECT(wrong == 0);
}

FERRY_STORAGE_TEST(bad_spans_throw) {
    device_vector<int, Storage> v(counting(10), ctx);
    EXPECT(v.subspan(10, 0).empty() && v.slice(9, SIZE_MAX, 1)[0] == 9);
    EXPECT_ERROR(std::out_of_range, "3 elements|index 8|10 elements", v.subspan(8, 3));
    EXPECT_ERROR(std::out_of_range, "index 11", v.subspan(11, 0));
    EXPECT_ERROR(std::out_of_range, "outside", v.subspan(1, SIZE_MAX));
    EXPECT_ERROR(std::out_of_range, "outside", v.slice(0, SIZE_MAX / 2 + 1, 3));
    EXPECT_ERROR(std::out_of_range, "stride is 0", v.slice(0, 0, 2));
    EXPECT_ERROR(std::out_of_range, "at", v.subspan(0, 2).at(2));
    EXPECT_ERROR(size_error, "assignment|2|3|" + ctx.name(), v.subspan(0, 2) = v.subspan(5, 3));
    EXPECT_ERROR(size_error, "from_host", v.subspan(0, 2).from_host(ints(1)));
    EXPECT_ERROR(size_error, "host_view|contiguous", host_view(v.slice(0, 2, 3)));
    EXPECT_ERROR(size_error, "copy_bytes|destination|40", copy_bytes(v, 38, v, 0, 3));
    EXPECT_ERROR(size_error, "copy_bytes|source", copy_bytes(v, 0, v, SIZE_MAX, 2));
    EXPECT(holds(v, counting(10)));
}

FERRY_DEVICE_TEST(span_assignment_reads_its_source_first) {
    const std::vector<layout> layouts = {{0, 1}, {1, 1}, {0, 2}, {1, 2}, {2, 2}, {5, 3}};
    for (const std::size_t count : {std::size_t{5}, std::size_t{20'000}})
        for (const layout to : layouts)
            for (const layout from : layouts) {
                const ints before = counting(3 * count + 5);
                ints model = before;
                device_vector<int> v(before, ctx);
                v.slice(to.first, to.stride, count) = v.slice(from.first, from.stride, count);
                for (std::size_t i = 0; i < count; ++i)
                    model[to.first + i * to.stride] = before[from.first + i * from.stride];
                EXPECT(holds(v, model));
            }
}

FERRY_DEVICE_TEST(copy_bytes_joins_any_two_spans) {
    constexpr std::size_t count = 100;
    std::mt19937 random(7); // NOLINT(cert-msc51-cpp): reproducible on purpose.
    for (const any_context& other : devices())
        for (int round = 0; round < 40; ++round) {
            const bool within = round % 2 == 0;
            ints source = noise<int>(4 * count, 1);
            ints target = within ? source : noise<int>(4 * count, 2);
            device_vector<int> a(source, other);
            device_vector<int> b(target, ctx);
            const layout to{random() % 9, 1 + random() % 3};
            const layout from{random() % 9, 1 + random() % 3};
            const std::size_t to_offset = random() % 50;
            const std::size_t from_offset = random() % 50;
            const std::size_t size = random() % 350;
            copy_bytes(b.slice(to.first, to.stride, count), to_offset,
                       (within ? b : a).slice(from.first, from.stride, count), from_offset, size);
            for (std::size_t i = 0; i < size; ++i)
                byte_of(target, to, to_offset + i) = byte_of(source, from, from_offset + i);
            EXPECT(holds(b, target));
        }
}

FERRY_DEVICE_TEST(copy_bytes_ignores_element_types) {
    const device_vector<float> one({1.0F}, ctx);
    device_vector<std::uint32_t, host_storage> bits(1);
    copy_bytes(bits, 0, one, 0, sizeof(float));
    EXPECT(bits[0] == 0x3F800000U);
}

FERRY_DEVICE_TEST_IF(only_a_slices_elements_cross_the_wire, !on_host(ctx)) {
    device_vector<int> v(counting(100'000), ctx);
    const traffic moved(ctx);
    ints column = v.slice(3, 1000, 100).to_host();
    v.slice(4, 1000, 100).from_host(column);
    EXPECT(moved.down() == 100 * sizeof(int) && moved.up() == 100 * sizeof(int));
    EXPECT(v[99'004] == 99'003 && v[99'005] == 99'005);
}
