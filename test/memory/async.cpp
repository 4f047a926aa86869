#include <support/checks.hpp>
#include <support/toy_domain.hpp>

#include <array>
#include <list>

using namespace ferry;
using namespace ferry::test;

namespace {

template <class Range>
using upload_t = decltype(std::declval<device_vector<int>&>().from_host_async(std::declval<Range>()));
template <class Range>
using download_t = decltype(std::declval<device_vector<int>&>().to_host_async(std::declval<Range>()));

} // namespace

static_assert(detail::is_valid<upload_t, const ints&> && detail::is_valid<download_t, ints&>);
static_assert(!detail::is_valid<upload_t, ints> && !detail::is_valid<download_t, ints> &&
              !detail::is_valid<upload_t, std::array<int, 3>> &&
              !detail::is_valid<upload_t, std::initializer_list<int>>);
static_assert(std::is_nothrow_move_constructible_v<event> && !std::is_copy_constructible_v<event>);

FERRY_STORAGE_TEST(asynchronous_transfers_keep_their_place_in_a_vectors_work) {
    for (const std::size_t count : {std::size_t{10}, mib + 3}) {
        const ints source = counting(count);
        ints first;
        ints second;
        device_vector<int, Storage> v(ctx);
        {
            const event up = v.from_host_async(source);
            const event down = v.to_host_async(first);
            v.fill(1);
            v[2] = 5;
            const event again = v.to_host_async(second);
            v = device_vector<int, Storage>(ctx);
        }
        ints expected(count, 1);
        expected[2] = 5;
        EXPECT(first == source && second == expected);
    }
}

FERRY_DEVICE_TEST(asynchronous_transfers_take_slices_and_any_range) {
    const std::list<double> source = {1, 2, 3, 4};
    const ints pair = {8, 9};
    device_vector<int> v(ctx);
    v.from_host_async(source).wait();
    v.slice(0, 2, 2).from_host_async(pair).wait();
    EXPECT(holds(v, {8, 2, 9, 4}));
    EXPECT_ERROR(size_error, "from_host_async", v.subspan(0, 3).from_host_async(pair));
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(threads_carry_transfers_after_the_call_returns) {
    const ints source = counting(mib);
    ints back;
    device_vector<int> v(mib, 1, toy::context(toy::options{}));
    EXPECT(v[0] == 1);
    toy::wire_blocked = true;
    event up = v.from_host_async(source);
    event down = v.to_host_async(back);
    EXPECT(!up.ready() && !down.ready());
    toy::wire_blocked = false;
    down.wait();
    EXPECT(up.ready() && down.ready() && back == source && v[7] == 7);
}

BOOST_AUTO_TEST_CASE(a_transfer_waits_for_its_own_vectors_work_and_no_other) {
    const toy::context ctx(toy::options{});
    const ints source = counting(30'000);
    ints back;
    device_vector<int> busy(source, ctx);
    device_vector<int> v(source, ctx);
    busy.fill(1);
    v.from_host_async(source).wait();
    EXPECT(ctx.queue().backlog() == 1);
    v.fill(2);
    busy.fill(3);
    v.to_host_async(back).wait();
    EXPECT(ctx.queue().backlog() == 1 && back == ints(30'000, 2));
}

BOOST_AUTO_TEST_CASE(a_failed_transfer_throws_from_wait_once) {
    const ints source = counting(10);
    ints back;
    const device_vector<int> v(source, toy::context(toy::options{}));
    toy::faults.last = SIZE_MAX;
    toy::faults.first = 0;
    event down = v.to_host_async(back);
    EXPECT_ERROR(error, "made to fail", down.wait());
    toy::faults.first = SIZE_MAX;
    down.wait();
    v.to_host_async(back).wait();
    EXPECT(back == source);
}

BOOST_AUTO_TEST_SUITE_END()
