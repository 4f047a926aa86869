#include <support/checks.hpp>
#include <support/conformance.hpp>
#include <support/toy_domain.hpp>

#if __has_include(<memory_resource>)
#include <memory_resource>
#endif

using namespace ferry;
using namespace ferry::test;

namespace {

toy::context small_device(std::size_t max_allocation = SIZE_MAX) {
    toy::options shape;
    shape.memory = 16 * mib;
    shape.max_allocation = max_allocation;
    return toy::context(shape);
}

/// A typed resource, as a user would derive one. It notes work that is still queued when a block comes back.
class watchful_resource final : public memory_resource<toy::storage> {
public:
    std::size_t backlog = 0;

private:
    void* do_allocate(std::size_t size, std::size_t alignment, const toy::context& on) override {
        return on.queue().allocate(size, alignment);
    }
    void do_deallocate(void* handle, std::size_t size, std::size_t alignment, const toy::context& on) override {
        backlog += on.queue().backlog();
        on.queue().deallocate(handle, size, alignment);
    }
};

} // namespace

FERRY_DEVICE_TEST(the_shipped_resources_conform) {
    tracking_resource tracking;
    limiting_resource limiting(64 * mib);
    check_resource(ctx, default_resource());
    check_resource(ctx, &tracking);
    check_resource(ctx, &limiting);
}

FERRY_STORAGE_TEST(memory_returns_to_the_resource_that_gave_it) {
    tracking_resource first;
    tracking_resource second;
    {
        device_vector<int, Storage> v(counting(30'000), allocator<Storage>(ctx, &first));
        const auto copy = v;
        EXPECT(copy.get_allocator() == v.get_allocator() && first.allocations() == 2);
        v.migrate(allocator<Storage>(ctx, &first));
        EXPECT(first.allocations() == 2);
        v.migrate(allocator<Storage>(ctx, &second));
        EXPECT(first.bytes_in_use() == 120'000 && second.bytes_in_use() == 120'000 && v == copy);
        v = copy;
        v.slice(0, 2, 9000) = v.slice(2, 2, 9000);
        EXPECT(v.get_allocator().resource() == &second && first.allocations() == 2);
        EXPECT(second.allocations() == 2); // The overlap needed scratch.
    }
    EXPECT(first.bytes_in_use() == 0 && second.bytes_in_use() == 0 && second.deallocations() == 2);
}

FERRY_DEVICE_TEST(a_limit_refuses_only_what_cannot_fit) {
    limiting_resource limit(250'000);
    device_vector<int> v(counting(30'000), allocator<any_storage>(ctx, &limit));
    EXPECT_ERROR(out_of_memory, "resize|400000|250000|" + ctx.name(), v.resize(100'000));
    v.push_back(30'000); // There is no room to double.
    const device_vector<int> filler = v;
    v.erase(v.begin()); // Nor for scratch.
    EXPECT(holds(v, counting(30'000, 1)) && limit.peak_bytes() <= 250'000);
    EXPECT_ERROR(error, "null", allocator<any_storage>(ctx, static_cast<tracking_resource*>(nullptr)));
}

FERRY_DEVICE_TEST(a_pool_keeps_freed_memory_until_it_is_trimmed) {
    ctx.trim();
    const std::size_t reserved = ctx.statistics().bytes_reserved;
    for (int round = 0; round < 3; ++round)
        device_vector<char>(mib, 'x', ctx).clear();
    EXPECT(ctx.statistics().bytes_reserved == reserved + mib);
    ctx.trim();
    EXPECT(ctx.statistics().bytes_reserved == reserved);
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(a_pool_is_bounded_and_gives_way_to_a_large_request) {
    const toy::context ctx = small_device();
    for (std::size_t size = 64 * kib; size <= 2 * mib; size += 64 * kib)
        device_vector<char>(size, no_init, ctx).clear();
    EXPECT(ctx.device().bytes_allocated > 0 && ctx.device().bytes_allocated <= 4 * mib);
    const device_vector<char> everything(16 * mib, no_init, ctx);
    EXPECT_ERROR(out_of_memory, "toy device|16777216", device_vector<char>(1, no_init, ctx));
}

BOOST_AUTO_TEST_CASE(growth_stops_at_the_largest_buffer) {
    device_vector<int> v(700, 1, small_device(4000));
    v.push_back(2);
    EXPECT(v.max_size() == 1000 && v.capacity() == 1000);
    EXPECT_ERROR(std::length_error, "1001|4000", v.resize(1001));
}

BOOST_AUTO_TEST_CASE(a_users_resource_gets_blocks_back_when_work_on_them_is_over) {
    watchful_resource resource;
    check_resource(toy::context(toy::options{}), &resource);
    EXPECT(resource.backlog == 0);
    EXPECT_ERROR(context_error, "toy", allocator<any_storage>(host_context(), &resource));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(host)

BOOST_AUTO_TEST_CASE(standard_allocators_and_resources_conform) {
    auto standard = adapt_allocator<host_storage>(std::allocator<char>());
    check_resource(host_context(), &standard);
#if __has_include(<memory_resource>)
    std::pmr::unsynchronized_pool_resource pool;
    auto polymorphic = adapt_resource<host_storage>(pool);
    check_resource(host_context(), &polymorphic);
#endif
}

BOOST_AUTO_TEST_CASE(a_host_pointer_is_wrapped_in_place) {
    ints mine = counting(8);
    const auto span = wrap<int>(mine.data(), 3, host_context(), 1, 2);
    span.fill(0);
    mine[3] = 9;
    EXPECT(&span[0] == &mine[1] && span.to_host() == ints{0, 9, 0} && mine == ints{0, 0, 2, 9, 4, 0, 6, 7});
    EXPECT(wrap<int>(nullptr, 0, host_context()).empty());
    EXPECT_ERROR(size_error, "wrap|null", wrap<int>(nullptr, 1, host_context()));
    EXPECT_ERROR(size_error, "wrap", wrap<int>(mine.data(), SIZE_MAX / 2, host_context()));
}

BOOST_AUTO_TEST_SUITE_END()
