// std::vector's interface, against std::vector.

#include <support/checks.hpp>

#include <iterator>
#include <list>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Applies one change to a device vector and to a std::vector, with and without spare capacity, and with the elements
/// on either side. The change returns an index, or anything else that can be compared.
template <class Storage, class Change>
bool acts_as_std(const context<Storage>& ctx, Change change) {
    for (const std::size_t size : {std::size_t{6}, std::size_t{20'000}})
        for (const bool roomy : {false, true})
            for (const bool touched : {false, true}) {
                ints model = counting(size);
                device_vector<int, Storage> v(model, ctx);
                v.reserve(roomy ? 3 * size : 0);
                if (touched)
                    v[1] = model[1] = -1;
                if (change(v) != change(model) || !holds(v, model))
                    return false;
            }
    return true;
}

template <class Vector, class Iterator>
std::ptrdiff_t index_in(Vector& v, Iterator it) {
    return it - v.begin();
}

/// Counts upwards in a single pass, and throws on reaching 13.
struct unlucky_iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = int;
    using difference_type = std::ptrdiff_t;
    using pointer = const int*;
    using reference = int;

    int operator*() const { return value != 13 ? value : throw std::domain_error("unlucky"); }
    unlucky_iterator& operator++() { return ++value, *this; }
    bool operator==(unlucky_iterator other) const { return value == other.value; }
    bool operator!=(unlucky_iterator other) const { return value != other.value; }

    int value;
};

template <class V>
using data_t = decltype(std::declval<V&>().data());

} // namespace

#define EXPECT_AS_STD(...) EXPECT(acts_as_std(ctx, [&](auto& v) { return __VA_ARGS__; }))

FERRY_STORAGE_TEST(constructors_match_std) {
    using vector = device_vector<int, Storage>;
    const std::list<int> list = {1, 2, 3};
    std::istringstream text("4 5 6");
    EXPECT(vector(ctx).empty() && vector(ctx).capacity() == 0 && vector(ctx).get_context() == ctx);
    EXPECT(holds(vector(3, ctx), {0, 0, 0}));
    EXPECT(holds(vector(3, 7, ctx), {7, 7, 7}));
    EXPECT(holds(vector({1, 2}, ctx), {1, 2}));
    EXPECT(holds(vector(list.begin(), list.end(), ctx), {1, 2, 3}));
    EXPECT(holds(vector(std::istream_iterator<int>(text), std::istream_iterator<int>(), ctx), {4, 5, 6}));
    EXPECT(holds(vector(list, allocator<Storage>(ctx)), {1, 2, 3}));
    EXPECT(vector(5, no_init, ctx).size() == 5);
    EXPECT(holds(vector(2, 3), {3, 3}) && holds(vector{2, 3}, {2, 3}));

    static_assert(std::is_nothrow_default_constructible_v<vector> && std::is_nothrow_move_constructible_v<vector> &&
                  std::is_nothrow_move_assignable_v<vector> && std::is_nothrow_swappable_v<vector>);
    static_assert(!std::is_convertible_v<std::size_t, vector> && !std::is_convertible_v<ints, vector>);
    static_assert(detail::is_valid<data_t, vector> == std::is_same_v<Storage, host_storage>);
}

FERRY_STORAGE_TEST(deduction_guides_find_the_element_and_the_storage) {
    using typed = device_vector<int, Storage>;
    const ints source = {1, 2};
    const device_vector from_list({1, 2}, ctx);
    static_assert(std::is_same_v<decltype(from_list), const typed>);
    static_assert(std::is_same_v<decltype(device_vector(source.begin(), source.end(), ctx)), typed>);
    static_assert(std::is_same_v<decltype(device_vector(source, ctx)), typed>);
    static_assert(std::is_same_v<decltype(device_vector(2, 1, ctx)), typed>);
    static_assert(std::is_same_v<decltype(device_vector(from_list)), typed>);
    static_assert(std::is_same_v<decltype(device_vector(from_list.subspan(0, 1))), typed>);
    static_assert(std::is_same_v<decltype(device_vector(from_list, host_context())), device_vector<int, host_storage>>);
    static_assert(std::is_same_v<decltype(device_vector(source.begin(), source.end())), device_vector<int>>);
    static_assert(std::is_same_v<decltype(device_vector(source)), device_vector<int>>);
    static_assert(std::is_same_v<decltype(device_vector(3, 1.5)), device_vector<double>>);
    static_assert(std::is_same_v<decltype(device_vector{1, 2, 3}), device_vector<int>>);
    EXPECT(holds(from_list, source));
}

FERRY_DEVICE_TEST(long_tails_shift_by_any_distance) {
    ints model = counting(300'007);
    device_vector<int> v(model, ctx);
    for (const std::ptrdiff_t distance : {1, 7, 2048, 2049, 100'000}) {
        const auto shift = [&](auto& x) {
            x.insert(x.begin() + 5, static_cast<std::size_t>(distance), -1);
            x.erase(x.begin() + 2, x.begin() + 2 + distance);
        };
        shift(v);
        shift(model);
        BOOST_TEST(holds(v, model));
    }
}

FERRY_STORAGE_TEST(insert_and_erase_match_std) {
    const std::list<int> list = {7, 8, 9};
    EXPECT_AS_STD(index_in(v, v.insert(v.begin() + 2, 42)));
    EXPECT_AS_STD(index_in(v, v.insert(v.cend(), 3, 42)));
    EXPECT_AS_STD(index_in(v, v.insert(v.begin() + 1, 0, 42)));
    EXPECT_AS_STD(index_in(v, v.insert(v.begin(), {7, 8})));
    EXPECT_AS_STD(index_in(v, v.insert(v.end() - 1, list.begin(), list.end())));
    EXPECT_AS_STD(index_in(v, v.insert(v.begin() + 3, unlucky_iterator{0}, unlucky_iterator{9})));
    EXPECT_AS_STD(index_in(v, v.emplace(v.begin() + 4, 42)));
    EXPECT_AS_STD(index_in(v, v.erase(v.begin())));
    EXPECT_AS_STD(index_in(v, v.erase(v.end() - 1)));
    EXPECT_AS_STD(index_in(v, v.erase(v.begin() + 1, v.end() - 2)));
    EXPECT_AS_STD(index_in(v, v.erase(v.begin() + 2, v.begin() + 2)));
}

FERRY_STORAGE_TEST(changes_of_size_match_std) {
    EXPECT_AS_STD(v.push_back(5), v.pop_back(), v.pop_back(), int(v.emplace_back(9)));
    EXPECT_AS_STD(v.resize(3), v.resize(9), v.size());
    EXPECT_AS_STD(v.resize(v.size() + 5, 4), v.size());
    EXPECT_AS_STD(v.clear(), v.resize(4), v.empty());
    EXPECT_AS_STD(v.assign(4, 2), v.size());
    EXPECT_AS_STD(v.assign(unlucky_iterator{0}, unlucky_iterator{9}), v.size());
    EXPECT_AS_STD(v = {3, 1}, v.shrink_to_fit(), v.capacity());
}

FERRY_STORAGE_TEST(element_access_matches_std) {
    EXPECT_AS_STD(ints{v.front(), v.back(), v[2], v.at(3), *v.rbegin(), *(v.crend() - 1), v.cbegin()[4]});
    EXPECT_AS_STD(v.front() = 9, v.back() = 8, v.at(2) = 7, v.rbegin()[1] = 6, ints(v.crbegin(), v.crend()));
    const device_vector<int, Storage> v({1, 2}, ctx);
    EXPECT_ERROR(std::out_of_range, "at|index 2|2 elements|" + ctx.name(), v.at(2));
}

FERRY_STORAGE_TEST(arguments_may_refer_into_the_vector) {
    EXPECT_AS_STD(v.push_back(v[1]), v.emplace_back(v.front()), 0);
    EXPECT_AS_STD(v.insert(v.begin(), 2, v.back()), v.emplace(v.begin(), v[4]), 0);
    EXPECT_AS_STD(v.resize(v.size() + 3, v[2]), 0);
    for (const std::size_t room : {std::size_t{0}, std::size_t{32}}) {
        device_vector<int, Storage> v({1, 2, 3, 4}, ctx);
        v.reserve(room);
        v.insert(v.begin() + 1, v.begin(), v.end() - 1);
        EXPECT(holds(v, {1, 1, 2, 3, 2, 3, 4}));
        v.assign(v.begin() + 2, v.end());
        EXPECT(holds(v, {2, 3, 2, 3, 4}));
        v.assign(v.rbegin(), v.rend());
        v = std::as_const(v);
        EXPECT(holds(v, {4, 3, 2, 3, 2}));
        v = v.slice(0, 2, 3);
        EXPECT(holds(v, {4, 2, 2}));
        v.assign(9, v[0]);
        v.fill(v[8]);
        EXPECT(holds(v, ints(9, 4)));
    }
}

FERRY_STORAGE_TEST(comparisons_match_std) {
    const std::vector<ints> samples = {{}, {1}, {1, 2}, {1, 3}, {2}};
    const auto all = [](const auto& a, const auto& b) {
        return ints{a == b, a != b, (a < b), a <= b, (a > b), a >= b};
    };
    for (const ints& a : samples)
        for (const ints& b : samples)
            EXPECT(all(device_vector(a, ctx), device_vector(b, host_context())) == all(a, b));
    EXPECT(device_vector({0.0}, ctx) == device_vector({-0.0}, ctx));
}

FERRY_STORAGE_TEST(erase_if_removes_and_counts) {
    device_vector<int, Storage> v({1, 2, 3, 2, 5, 6}, ctx);
    EXPECT(erase(v, v[1]) == 2);
    EXPECT(erase_if(v, [](int x) { return x > 5; }) == 1);
    EXPECT(erase(v, 9) == 0);
    EXPECT(holds(v, {1, 3, 5}));
}

FERRY_STORAGE_TEST(capacity_is_what_was_asked_for) {
    const std::size_t before = ctx.statistics().bytes_in_use;
    device_vector<int, Storage> v(ctx);
    v.reserve(1001);
    v.reserve(5);
    EXPECT(v.capacity() == 1001 && v.empty());
    EXPECT(ctx.statistics().bytes_in_use == before + 1001 * sizeof(int));
    v.resize(10);
    v.clear();
    EXPECT(v.capacity() == 1001);
    v.shrink_to_fit();
    EXPECT(v.capacity() == 0 && ctx.statistics().bytes_in_use == before);
}

FERRY_STORAGE_TEST(push_back_grows_geometrically) {
    tracking_resource counted;
    device_vector<int, Storage> v(allocator<Storage>(ctx, &counted));
    for (int i = 0; i < 50'000; ++i)
        v.push_back(i);
    EXPECT(holds(v, counting(50'000)));
    EXPECT(counted.allocations() <= 20);
}

FERRY_STORAGE_TEST(iterators_and_spans_follow_a_move_and_a_swap) {
    device_vector<int, Storage> a({1, 2, 3}, ctx);
    const auto it = a.begin() + 1;
    const auto span = a.subspan(2, 1);
    device_vector<int, Storage> b(std::move(a));
    device_vector<int, Storage> c({9}, ctx);
    swap(b, c);
    *it = 7;
    span.fill(8);
    EXPECT(holds(c, {1, 7, 8}) && holds(b, {9}));
}

FERRY_STORAGE_TEST(a_throwing_iterator_leaves_the_vector_unchanged) {
    device_vector<int, Storage> v({1, 2, 3}, ctx);
    v.reserve(64);
    EXPECT_ERROR(std::domain_error, "unlucky", v.insert(v.begin(), unlucky_iterator{0}, unlucky_iterator{20}));
    EXPECT_ERROR(std::domain_error, "unlucky", v.assign(unlucky_iterator{0}, unlucky_iterator{20}));
    EXPECT(holds(v, {1, 2, 3}));
}

FERRY_STORAGE_TEST(impossible_sizes_throw_and_do_not_stick) {
    device_vector<int, Storage> v({1, 2, 3}, ctx);
    const std::size_t overflowing = (std::size_t{1} << 62) + 4;
    EXPECT_ERROR(std::length_error, "resize|4611686018427387908", v.resize(overflowing, no_init));
    EXPECT_ERROR(std::length_error, "resize", v.resize(overflowing));
    EXPECT_ERROR(std::length_error, "reserve", v.reserve(SIZE_MAX));
    EXPECT_ERROR(std::length_error, "assign", v.assign(overflowing, 1));
    EXPECT_ERROR(std::length_error, "insert", v.insert(v.begin(), SIZE_MAX - 1, 1));
    EXPECT_ERROR(std::length_error, "elements", device_vector<char, Storage>(overflowing, ctx));
    EXPECT_ERROR(out_of_memory, "resize|70368744177664|" + ctx.name(), v.resize(std::size_t{1} << 44));
    EXPECT(holds(v, {1, 2, 3}));
    v.resize(4);
    EXPECT(holds(v, {1, 2, 3, 0}));
}

FERRY_STORAGE_TEST(bad_positions_throw) {
    device_vector<int, Storage> v({1, 2, 3}, ctx);
    v.reserve(8);
    EXPECT_ERROR(std::out_of_range, "insert|4", v.insert(v.end() + 1, 0));
    EXPECT_ERROR(std::out_of_range, "erase", v.erase(v.end()));
    EXPECT_ERROR(std::out_of_range, "erase", v.erase(v.begin() + 2, v.begin()));
    EXPECT(holds(v, {1, 2, 3}));
    v.clear();
    EXPECT_ERROR(std::out_of_range, "pop_back", v.pop_back());
}

FERRY_STORAGE_TEST(every_operation_accepts_an_empty_vector) {
    device_vector<int, Storage> v(0, ctx);
    ints none;
    v.fill(1);
    v.from_host(none);
    v.from_host_async(none).wait();
    v.to_host_async(none).wait();
    v.insert(v.end(), none.begin(), none.end());
    v.erase(v.begin(), v.end());
    v.assign(0, 1);
    v.shrink_to_fit();
    v.subspan(0, 0) = v.slice(0, 2, 0);
    v.subspan(0, 0).fill(1);
    copy_bytes(v, 0, v, 0, 0);
    to_device(v);
    EXPECT(host_view(v).empty() && v.begin() == v.end() && v.to_host().empty() && v == device_vector(v));
    const auto moved = migrate(std::move(v), host_context());
    EXPECT(moved.empty());
}

FERRY_DEVICE_TEST(new_zeros_hide_what_the_memory_held) {
    device_vector<int>(30'000, 5, ctx).fill(6);
    device_vector<int> v(30'000, ctx);
    ints model(v.size());
    v[9000] = model[9000] = 1;
    v.subspan(20'000, 1).fill(model[20'000] = 2);
    EXPECT(holds(v, model));
    v.clear();
    v.resize(30'000);
    EXPECT(v[9000] == 0 && holds(v, ints(30'000)));
}

FERRY_DEVICE_TEST(the_last_of_many_copies_is_there_at_once) {
    const std::size_t count = (std::size_t{1} << 24) + 1;
    EXPECT(device_vector<short>(count, short{0x1234}, ctx).back() == 0x1234);
}

FERRY_DEVICE_TEST(queued_work_on_a_destroyed_vector_spares_the_next) {
    for (int round = 1; round < 10; ++round) {
        device_vector<int>(mib, -1, ctx).fill(-2);
        const ints expected(mib, round);
        device_vector<int> w(mib, no_init, ctx);
        w.from_host_async(expected).wait();
        ctx.finish();
        EXPECT(holds(w, expected));
    }
}

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(host_storage_has_real_references_and_pointers) {
    using vector = device_vector<int, host_storage>;
    static_assert(std::is_same_v<vector::iterator, int*> && std::is_same_v<vector::reference, int&> &&
                  std::is_same_v<vector::const_reference, const int&>);
    vector v(3);
    v.data()[1] = 5;
    EXPECT(&v[1] == v.data() + 1 && holds(v, {0, 5, 0}));
}

BOOST_AUTO_TEST_CASE(assignment_keeps_host_elements_in_place_where_they_fit) {
    tracking_resource other;
    const device_vector<int, host_storage> source({1, 2}, allocator(host_context(), &other));
    device_vector<int, host_storage> v;
    v.reserve(4);
    v.push_back(7);
    const int* before = v.data();
    v = source;
    EXPECT(v.data() == before && holds(v, {1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
