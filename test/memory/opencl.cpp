// Living beside the user's OpenCL contexts, queues and buffers.

#ifdef FERRY_WITH_OPENCL

#include <support/checks.hpp>
#include <support/conformance.hpp>

#include <boost/compute/allocator/buffer_allocator.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/numeric/ublas/vector.hpp>

using namespace ferry;
using namespace ferry::test;
namespace compute = boost::compute;

namespace {

using opencl_ints = device_vector<int, opencl_storage>;

compute::command_queue queue_in_a_new_context(const any_context& ctx) {
    const compute::device device = ctx.as<opencl_storage>().device();
    return {compute::context(device), device};
}

compute::command_queue sibling_queue(const opencl_context& on) { return {on.queue().get_context(), on.device()}; }

bool has_out_of_order_queues(const any_context& ctx) {
    return (ctx.as<opencl_storage>().device().get_info<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) &
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

} // namespace

FERRY_DOMAIN_TEST("opencl", contexts_come_from_devices_and_queues) {
    const auto shared = ctx.as<opencl_storage>();
    const compute::command_queue mine = sibling_queue(shared);
    EXPECT(opencl_context(shared.device()) == shared && opencl_context(shared.queue()) == shared);
    EXPECT(opencl_context(mine) != shared && opencl_context(mine).queue() == mine);
    EXPECT_ERROR(context_error, "null", opencl_context(compute::command_queue()));
}

FERRY_DOMAIN_TEST_IF("opencl", an_out_of_order_queue_is_refused, has_out_of_order_queues(ctx)) {
    const auto on = ctx.as<opencl_storage>();
    const compute::command_queue unordered(on.queue().get_context(), on.device(),
                                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    EXPECT_ERROR(context_error, "out-of-order", opencl_context{unordered});
}

FERRY_DOMAIN_TEST("opencl", migration_between_opencl_contexts_moves_the_data) {
    const auto shared = ctx.as<opencl_storage>();
    const opencl_context foreign(queue_in_a_new_context(ctx));
    for (const std::size_t count : {std::size_t{100}, 3 * mib + 1}) {
        const ints data = noise<int>(count);
        opencl_ints v(data, foreign);
        v.migrate(shared);
        EXPECT(foreign.statistics().bytes_in_use == 0);
        EXPECT(device_view(v).begin().get_buffer().get_context() == shared.queue().get_context());
        v.migrate(opencl_context(sibling_queue(shared)));
        v.migrate(foreign);
        EXPECT(holds(v, data));
    }
}

FERRY_DOMAIN_TEST("opencl", a_device_view_orders_another_queue) {
    compute::command_queue mine = sibling_queue(ctx.as<opencl_storage>());
    device_vector<int> v(mib, 1, ctx);
    v[0] = 2;
    {
        const auto view = device_view<opencl_storage>(v, mine);
        const compute::buffer memory = view.begin().get_buffer();
        mine.enqueue_copy_buffer(memory, memory, 0, mib * sizeof(int) / 2, mib * sizeof(int) / 2);
    }
    EXPECT(v[mib / 2] == 2 && v.back() == 1);
    EXPECT_ERROR(context_error, "another OpenCL context", device_view<opencl_storage>(v, queue_in_a_new_context(ctx)));
    EXPECT_ERROR(context_error, "host", device_view<host_storage>(v));
}

FERRY_DOMAIN_TEST("opencl", buffers_are_wrapped_and_given_back) {
    const auto on = ctx.as<opencl_storage>();
    const ints data = {0, 1, 0, 2, 0, 3};
    compute::vector<int> owner(data.size(), on.queue().get_context());
    const compute::buffer& memory = owner.get_buffer();
    const auto references = [&] { return on.finish(), memory.get_info<cl_uint>(CL_MEM_REFERENCE_COUNT); };
    const auto poke = [&](int x) { on.queue().enqueue_write_buffer(memory, sizeof x, sizeof x, &x); };
    const auto peek = [&] {
        int x = 0;
        on.queue().enqueue_read_buffer(memory, sizeof x, sizeof x, &x);
        return x;
    };
    const cl_uint before = references();
    {
        const auto span = wrap<int>(memory.get(), 6, on);
        EXPECT(references() == before + 1);
    }
    EXPECT(references() == before);
    wrap<int>(owner, 6, on).from_host(data);
    check_wrapped(wrap<int>(owner, 3, on, 1, 2), poke, peek);
    wrap<int>(memory, 4, on).from_host({0, 1, 2, 3});
    check_wrapped(wrap<int>(memory.get(), 3, on, 1), poke, peek);
    EXPECT(wrap<int>(cl_mem{}, 0, on).empty());
    EXPECT_ERROR(size_error, "wrap|7 elements|24 bytes", wrap<int>(owner, 7, on));
    EXPECT_ERROR(context_error, "another", wrap<int>(owner, 6, opencl_context(queue_in_a_new_context(ctx))));
}

FERRY_DOMAIN_TEST("opencl", a_boost_compute_allocator_conforms) {
    const auto on = ctx.as<opencl_storage>();
    auto resource = adapt_allocator<opencl_storage>(compute::buffer_allocator<char>(on.queue().get_context()));
    check_resource(ctx, &resource);
    const opencl_context foreign(queue_in_a_new_context(ctx));
    EXPECT_ERROR(context_error, "another", opencl_ints(5, allocator(foreign, &resource)));
}

FERRY_DOMAIN_TEST("opencl", the_ublas_opencl_vectors_spellings_work) {
    compute::command_queue queue = queue_in_a_new_context(ctx);
    boost::numeric::ublas::vector<int> on_host(3, 4);
    static_assert(std::is_pointer_v<decltype(detail::bounds_of(on_host).first)>);
    opencl_ints sized(3, queue.get_context());
    opencl_ints filled(3, 7, queue);
    EXPECT(holds(opencl_ints(on_host, queue), {4, 4, 4}) && sized.device() == queue.get_device());
    sized.from_host(on_host, queue);
    filled.to_host(on_host, queue);
    filled.fill(9, queue);
    EXPECT(holds(sized, {4, 4, 4}) && on_host[2] == 7);

    const compute::command_queue wrong = queue_in_a_new_context(ctx);
    EXPECT_ERROR(context_error, "another", filled.fill(1, wrong));
    EXPECT_ERROR(context_error, "another", filled.from_host(on_host, wrong));
    EXPECT_ERROR(context_error, "another", filled.to_host(on_host, wrong));
    EXPECT(holds(filled, {9, 9, 9}));
}

#endif
