// The host copy, views and open-ended loans: what they show, what they move and what they refuse.

#include <support/checks.hpp>

#include <optional>
#include <thread>

using namespace ferry;
using namespace ferry::test;

namespace {

constexpr std::size_t block = detail::block_table::block;
constexpr std::size_t large = 100'000;

/// What `device_view` holds, for any domain.
template <class Range>
detail::loan device_loan(Range&& range) {
    return {detail::region_of(range), detail::side::device, !std::is_const_v<detail::element_t<Range>>, "device_view"};
}

/// What a uBLAS container asks for.
int* open_ended_loan(device_vector<int>& v, bool writable = true) {
    return reinterpret_cast<int*>(detail::region_of(v).owner->lend_open_ended(writable, "a test"));
}

template <class Work>
void on_four_threads(const Work& work) {
    std::vector<std::thread> threads;
    threads.reserve(4);
    for (std::size_t i = 0; i < 4; ++i)
        threads.emplace_back(work, i);
    for (std::thread& thread : threads)
        thread.join();
}

template <class Range>
using host_view_t = decltype(host_view(std::declval<Range>()));

} // namespace

static_assert(detail::is_valid<host_view_t, device_vector<int>&> && detail::is_valid<host_view_t, device_span<int>> &&
              !detail::is_valid<host_view_t, device_vector<int>>);

FERRY_DEVICE_TEST_IF(one_element_costs_one_block, !on_host(ctx)) {
    device_vector<int> v((huge() ? 1024 : 64) * mib / sizeof(int), 7, ctx);
    const traffic moved(ctx);
    const auto it = v.begin() + 5'000'000;
    EXPECT(v.end() - it > 0 && moved.none());
    EXPECT(*it == 7 && moved.down() <= 64 * kib);
    v[9'000'000] = 8;
    EXPECT(moved.up() == 0);
    to_device(v);
    EXPECT(moved.up() == block && moved.down() <= 128 * kib);
}

FERRY_DEVICE_TEST_IF(a_read_after_each_device_operation_stays_small, !on_host(ctx)) {
    device_vector<int> v(mib, ctx);
    const traffic moved(ctx);
    for (int i = 1; i <= 200; ++i) {
        v.fill(i);
        EXPECT(v[77] == i);
    }
    EXPECT(moved.down() == 200 * block);
}

FERRY_DEVICE_TEST_IF(reading_uploads_nothing_and_downloads_once, !on_host(ctx)) {
    device_vector<int> v(large, 1, ctx);
    const traffic moved(ctx);
    EXPECT(std::accumulate(v.begin(), v.end(), 0) == large);
    EXPECT(std::accumulate(v.rbegin(), v.rend(), 0) == large);
    EXPECT(host_view(std::as_const(v)).back() == 1);
    to_device(v);
    EXPECT(moved.up() == 0 && moved.down() == large * sizeof(int));
}

FERRY_DEVICE_TEST_IF(small_operations_on_host_data_stay_there, !on_host(ctx)) {
    device_vector<int> v(counting(100), ctx);
    v.reserve(200);
    v[0] = 5;
    const traffic moved(ctx);
    v.insert(v.begin(), 3);
    v.erase(v.begin() + 5);
    v.subspan(50, 50).fill(2);
    const device_vector<int> copy = v;
    EXPECT(copy[1] == 5 && copy.back() == 2 && moved.none());
}

FERRY_DEVICE_TEST_IF(an_overwrite_does_not_upload_what_it_replaces, !on_host(ctx)) {
    device_vector<int> v(large, ctx);
    std::iota(v.begin(), v.end(), 0);
    const traffic moved(ctx);
    v.fill(3);
    EXPECT(moved.none() && holds(v, ints(large, 3)));
}

FERRY_STORAGE_TEST(a_host_view_and_its_vector_always_agree) {
    device_vector<int, Storage> v(counting(large), ctx);
    {
        const auto view = host_view(v);
        static_assert(std::is_same_v<decltype(view[0]), int&>);
        int& held = view[large - 1];
        held = -1;
        EXPECT(v.back() == -1 && device_vector(v).back() == -1);
        held = -2;
        EXPECT(device_vector(v).back() == -2);
        v[3] = 9;
        EXPECT(view[3] == 9);
        v = device_vector<int, Storage>(large, 4, ctx).subspan(0, large);
        EXPECT(held == 4);
        held = 5;
    }
    ints expected(large, 4);
    expected.back() = 5;
    EXPECT(holds(v, expected));
}

FERRY_DEVICE_TEST(views_of_parts_see_writes_that_cross_their_edges) {
    device_vector<int> v(counting(large), ctx);
    const auto reader = host_view(std::as_const(v).subspan(10, 2000));
    const auto writer = host_view(v.subspan(50'000, 10));
    writer[0] = -1;
    v.subspan(1000, 48'999).fill(7);
    EXPECT(reader.front() == 10 && reader.back() == 7 && writer[0] == -1 && writer[1] == 50'001);
    EXPECT(device_vector(v)[50'000] == -1);
}

FERRY_DEVICE_TEST(a_view_forbids_a_change_of_size_or_place) {
    device_vector<int> v({1, 2, 3}, ctx);
    v.reserve(8);
    const auto refuses_everything = [&] {
        const std::string why = "|view|12 bytes|" + ctx.name();
        EXPECT_ERROR(error, "resize" + why, v.resize(4));
        EXPECT_ERROR(error, "resize" + why, v.resize(2));
        EXPECT_ERROR(error, "reserve" + why, v.reserve(100));
        EXPECT_ERROR(error, "push_back" + why, v.push_back(4));
        EXPECT_ERROR(error, "pop_back" + why, v.pop_back());
        EXPECT_ERROR(error, "insert" + why, v.insert(v.begin(), 4));
        EXPECT_ERROR(error, "erase" + why, v.erase(v.begin()));
        EXPECT_ERROR(error, "erase_if" + why, erase(v, 1));
        EXPECT_ERROR(error, "clear" + why, v.clear());
        EXPECT_ERROR(error, "shrink_to_fit" + why, v.shrink_to_fit());
        EXPECT_ERROR(error, "from_host" + why, v.from_host({1}));
        EXPECT_ERROR(error, "migrate" + why, v.migrate(host_context()));
        // NOLINTBEGIN(bugprone-use-after-move): the move is refused.
        EXPECT_ERROR(error, "migrate" + why, migrate(std::move(v), host_context()));
        EXPECT(v.to_host() == ints{1, 2, 3});
        // NOLINTEND(bugprone-use-after-move)
    };
    {
        const auto view = host_view(std::as_const(v));
        refuses_everything();
    }
    {
        const auto view = device_loan(v);
        refuses_everything();
    }
    v.push_back(4);
    EXPECT(holds(v, {1, 2, 3, 4}));
}

FERRY_CHILD(destroy_under_a_view) {
    std::optional<device_vector<int>> v(std::in_place, large, 7);
    const any_context ctx = v->get_context();
    {
        const auto view = host_view(*v);
        v.reset();
        const device_vector<int> successor(large, 8);
        view[0] = 1;
        if (view.back() != 7 || successor.front() != 8)
            return 1;
    }
    return ctx.statistics().bytes_in_use == 0 ? 0 : 2;
}

FERRY_DEVICE_TEST(destruction_under_a_view_is_reported_and_harmless) {
    const child_result result = run_child("destroy_under_a_view", selecting(ctx));
    EXPECT(result.status == 0 && mentions(result.output, "destroyed|host_view"));
}

FERRY_DEVICE_TEST_IF(loans_that_cannot_both_be_honoured_throw, !on_host(ctx)) {
    device_vector<int> v({1, 2, 3}, ctx);
    const auto& fixed = v;
    {
        const auto view = host_view(v);
        EXPECT_ERROR(error, "device_view|on loan to the host", device_loan(fixed));
    }
    {
        const auto view = device_loan(fixed);
        EXPECT_ERROR(error, "host_view|on loan to the device", host_view(v));
        const auto reader = host_view(fixed);
        v[0] = 9;
        EXPECT(reader[0] == 9);
    }
    open_ended_loan(v);
    EXPECT_ERROR(error, "to_device", device_loan(v));
    to_device(v);
    EXPECT(device_loan(v).active());
}

FERRY_DEVICE_TEST(nothing_is_cached_during_a_device_loan) {
    device_vector<int> v({1, 2, 3}, ctx);
    v[0] = 4;
    const auto write_second = [&](const detail::loan& loan, int value) {
        ctx.native_queue().write(loan.start() + sizeof(int), &value, sizeof value);
    };
    {
        const detail::loan loan = device_loan(v);
        EXPECT(v[1] == 2);
        write_second(loan, 5);
        EXPECT(v[1] == 5);
        v[2] = 6;
        int seen[3] = {};
        ctx.native_queue().read(seen, loan.start(), sizeof seen);
        EXPECT(seen[0] == 4 && seen[2] == 6);
        write_second(loan, 7);
    }
    EXPECT(v[1] == 7 && holds(v, {4, 7, 6}));
}

FERRY_DEVICE_TEST(an_open_ended_loan_lasts_through_assignment) {
    device_vector<int> v(counting(large), ctx);
    const device_vector<int> fives(large, 5, ctx);
    int* elements = open_ended_loan(v);
    v = fives;
    EXPECT(elements[large - 1] == 5);
    elements[0] = 1;
    EXPECT(device_vector(v)[0] == 1);
    elements[1] = 2;
    v.push_back(3);
    EXPECT(v[1] == 2 && v.back() == 3);
    open_ended_loan(v)[2] = 4;
    to_device(v);
    const traffic moved(ctx);
    EXPECT(device_vector(v)[2] == 4 && moved.up() == 0);
}

FERRY_DEVICE_TEST(a_read_only_open_ended_loan_is_refreshed_and_never_uploaded) {
    device_vector<int> v(counting(large), ctx);
    const int* elements = open_ended_loan(v, false);
    const traffic moved(ctx);
    EXPECT(device_vector(v).back() == elements[large - 1] && moved.up() == 0);
    v.fill(2);
    EXPECT(elements[large - 1] == 2);
}

FERRY_DEVICE_TEST(threads_read_one_vector) {
    const ints expected = counting(large);
    device_vector<int> writable(expected, ctx);
    writable[5] = 5;
    const device_vector<int>& v = writable;
    std::atomic<int> right{0};
    on_four_threads([&](std::size_t thread) {
        ints seen;
        if (thread == 0)
            seen.assign(v.begin(), v.end());
        else if (thread == 1)
            seen = device_vector(v).to_host();
        else if (thread == 2)
            v.to_host_async(seen).wait();
        else if (const auto view = host_view(v); !view.empty())
            seen.assign(view.begin(), view.end());
        right += seen == expected && v[thread * 999] == expected[thread * 999] ? 1 : 0;
    });
    EXPECT(right == 4);
}

FERRY_DEVICE_TEST(threads_write_distinct_elements) {
    device_vector<int> v(counting(large), ctx);
    on_four_threads([&](std::size_t thread) {
        for (std::size_t i = thread; i < large; i += 4)
            v[i] += 1;
    });
    EXPECT(holds(v, counting(large, 1)));
}

FERRY_DEVICE_TEST(threads_use_distinct_vectors_of_one_context) {
    std::atomic<int> right{0};
    on_four_threads([&](std::size_t thread) {
        for (int round = 0; round < 20; ++round) {
            ints model(20'000, static_cast<int>(thread) + round);
            device_vector<int> v(model.size(), model[0], ctx);
            v.slice(0, 20'000, 1).fill(model[0] = -1);
            v.erase(v.begin() + 1);
            v.push_back(model[1]);
            right += holds(v, model) ? 1 : 0;
        }
    });
    EXPECT(right == 80);
}
