// Errors, contexts, and what is decided once in a process.

#include <support/checks.hpp>

#include <optional>
#include <thread>

using namespace ferry;
using namespace ferry::test;

static_assert(std::is_base_of_v<error, size_error> && std::is_base_of_v<error, context_error>);
static_assert(std::is_base_of_v<std::bad_alloc, out_of_memory> && !std::is_base_of_v<error, out_of_memory> &&
              std::is_nothrow_copy_constructible_v<out_of_memory>);

FERRY_CHILD(print_default) { return std::fputs(default_context().name().c_str(), stdout) < 0 ? 1 : 0; }

FERRY_CHILD(round_trip) { return device_vector<int>(counting(100)).to_host() == counting(100) ? 0 : 1; }

FERRY_CHILD(first_use_on_four_threads) {
    std::vector<std::optional<any_context>> seen(4);
    std::vector<std::thread> threads;
    threads.reserve(seen.size());
    for (auto& mine : seen)
        threads.emplace_back([&mine] {
            const device_vector<double> v(300'000, 0.1);
            if (v.back() == 0.1)
                mine = v.get_context();
        });
    for (std::thread& thread : threads)
        thread.join();
    return std::count(seen.begin(), seen.end(), default_context()) == 4 ? 0 : 1;
}

// Run with a FERRY_DEVICE that makes any use of a default context throw.
FERRY_CHILD(avoid_the_default_context) {
    for (const any_context& ctx : contexts()) {
        const device_vector<int> v(counting(50'000), ctx);
        device_vector<int> assigned;
        assigned = v;
        device_vector<int> inserted;
        inserted.insert(inserted.end(), v.begin(), v.end());
        device_vector<int> copied = assigned;
        copied.resize(60'000);
        copied.erase(copied.begin() + 50'000, copied.end());
        if (copied != inserted || copied.get_context() != ctx || inserted.get_context() != ctx)
            return 1;
    }
    return 0;
}

FERRY_CHILD(leave_vectors_to_exit) {
    static device_vector<int> made_before_any_context;
    static const ints source = counting(mib);
    static device_vector<int> streamed(source);
    static const std::vector<int, pinned_allocator<int>> pinned(1000);
    thread_local device_vector<double> per_thread(300'000, 0.1);
    made_before_any_context.from_host_async(source).wait();
    made_before_any_context[5] = 1;
    static const event never_waited_for = streamed.from_host_async(source);
    std::thread([] { thread_local const device_vector<int> brief(mib, 1); }).join();
    per_thread.fill(0.3);
    return 0;
}

FERRY_DEVICE_TEST(ferry_device_chooses_the_default) {
    EXPECT(run_child("print_default", selecting(ctx)).output == ctx.name());
}

FERRY_DEVICE_TEST(threads_share_one_default_context_at_first_use) {
    expect_clean_exit("first_use_on_four_threads", selecting(ctx));
}

FERRY_DEVICE_TEST(static_and_thread_local_vectors_exit_cleanly) {
    expect_clean_exit("leave_vectors_to_exit", selecting(ctx));
}

FERRY_DEVICE_TEST_IF(the_trace_names_each_transfer_and_its_cause, !on_host(ctx)) {
    const child_result traced = run_child("round_trip", selecting(ctx) + " FERRY_TRACE=1");
    EXPECT(traced.status == 0 && mentions(traced.output, "400 bytes|for construction|for to_host|" + ctx.name()));
    expect_clean_exit("round_trip", selecting(ctx) + " FERRY_TRACE=off");
}

FERRY_STORAGE_TEST(a_context_converts_to_any_and_back) {
    const any_context erased = ctx;
    EXPECT(erased == ctx && erased.as<Storage>() == ctx && erased.name() == ctx.name());
    const std::vector<any_context> all = contexts();
    EXPECT(std::count(all.begin(), all.end(), ctx) == 1 && all.front() == host_context());
    if (!on_host(ctx))
        EXPECT_ERROR(context_error, "host|" + ctx.name(), erased.as<host_storage>());
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(the_default_is_the_best_device) {
    const auto best = std::max_element(devices().begin(), devices().end(), [](const auto& a, const auto& b) {
        return a.properties().kind < b.properties().kind;
    });
    EXPECT(run_child("print_default", "FERRY_DEVICE=").output == best->name());
    EXPECT(run_child("print_default", "FERRY_DEVICE=' Host '").output == "host");
}

BOOST_AUTO_TEST_CASE(bad_settings_list_the_choices) {
    for (const std::string typed : {"cdua", "host:x", "host:", "host:1", "opencl:99", "cuda:-1", ":0"}) {
        const child_result result = run_child("print_default", "FERRY_DEVICE=" + typed);
        EXPECT(result.status == 3 && mentions(result.output, "FERRY_DEVICE is '" + typed + "'|the choices are host"));
    }
    EXPECT(mentions(run_child("round_trip", "FERRY_TRACE=loud").output, "FERRY_TRACE|loud|the choices are"));
}

BOOST_AUTO_TEST_CASE(work_in_a_named_context_never_makes_the_default) {
    expect_clean_exit("avoid_the_default_context", "FERRY_DEVICE=nowhere");
}

BOOST_AUTO_TEST_CASE(a_program_works_with_no_driver) {
    expect_clean_exit("round_trip", "FERRY_DEVICE= CUDA_VISIBLE_DEVICES= OCL_ICD_FILENAMES= OCL_ICD_VENDORS=/dev/null");
}

BOOST_AUTO_TEST_SUITE_END()
