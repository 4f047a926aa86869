// Living beside the user's CUDA streams, pointers and resources.

#ifdef FERRY_WITH_CUDA

#include <support/checks.hpp>
#include <support/conformance.hpp>

#include <cuda/stream_ref>
#include <thrust/system/cuda/memory_resource.h>

#include <chrono>
#include <thread>

using namespace ferry;
using namespace ferry::test;

namespace {

using cuda_ints = device_vector<int, cuda_storage>;

detail::cuda::owner<cudaStream_t, cudaStreamDestroy> non_blocking_stream(const cuda_context& on) {
    const detail::cuda::device_guard current(on.device());
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    return detail::cuda::owner<cudaStream_t, cudaStreamDestroy>(stream);
}

/// The shape of a `cuda::mr` resource, and so of RMM's.
struct stream_ordered_resource {
    void* allocate_async(std::size_t size, std::size_t, ::cuda::stream_ref stream) {
        void* block = nullptr;
        last_stream = stream.get();
        return cudaMallocAsync(&block, size, stream.get()) == cudaSuccess ? block : throw std::bad_alloc();
    }
    static void deallocate_async(void* block, std::size_t, std::size_t, ::cuda::stream_ref stream) {
        cudaFreeAsync(block, stream.get());
    }
    cudaStream_t last_stream = nullptr;
};

int cuda_device_count() { return static_cast<int>(domain<cuda_storage>::devices().size()); }

} // namespace

FERRY_DOMAIN_TEST("cuda", contexts_come_from_devices_and_streams) {
    const auto shared = ctx.as<cuda_storage>();
    const auto stream = non_blocking_stream(shared);
    const cuda_context mine(shared.device(), stream.get());
    EXPECT(cuda_context(shared.device()) == shared && cuda_context(shared.device(), shared.stream()) == shared);
    EXPECT(mine != shared && mine.stream() == stream.get());
    cuda_ints v(4 * mib, 3, mine);
    v.migrate(shared);
    EXPECT(mine.statistics().bytes_in_use == 0 && holds(v, ints(4 * mib, 3)));
}

FERRY_DOMAIN_TEST("cuda", a_device_view_orders_other_streams) {
    const auto on = ctx.as<cuda_storage>();
    const auto stream = non_blocking_stream(on);
    const detail::cuda::device_guard current(on.device());
    cuda_ints v(16 * mib, 1, on);
    v[0] = 2;
    {
        const auto view = device_view(v, stream.get());
        static_assert(std::is_same_v<decltype(view.begin()), thrust::device_ptr<int>>);
        cudaMemcpyAsync(view.data() + 8 * mib, view.data(), 8 * mib * sizeof(int), cudaMemcpyDefault, stream.get());
    }
    EXPECT(v[8 * mib] == 2 && v.back() == 1);
    cudaMemsetAsync(device_view(v).data(), 0, v.size() * sizeof(int), cudaStreamLegacy);
    EXPECT(v.back() == 0);
}

FERRY_DOMAIN_TEST("cuda", every_route_follows_the_default_stream) {
    const auto on = ctx.as<cuda_storage>();
    const detail::cuda::device_guard current(on.device());
    cuda_ints v(2 * mib, 1, on);
    const auto view = device_view(v);
    const auto span = wrap<int>(view.data(), view.size(), on);
    const auto set_late = [&](int byte) {
        const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
        cudaLaunchHostFunc(cudaStreamLegacy, pause, nullptr);
        cudaMemsetAsync(view.data(), byte, view.size() * sizeof(int), cudaStreamLegacy);
        return ints(view.size(), byte * 0x01010101);
    };
    ints back = span.to_host(); // Setting a route up may wait for the device, so each is taken twice.
    for (int turn = 0; turn < 2; ++turn) {
        ints expected = set_late(1);
        EXPECT(span.to_host() == expected && last_route() == "staged");
        expected = set_late(2);
        span.to_host_async(back).wait();
        EXPECT(back == expected);
        set_late(3);
        span.from_host(expected);
        EXPECT(cudaDeviceSynchronize() == cudaSuccess && span.to_host() == expected);
    }
    for (const any_context& other : contexts()) {
        device_vector<int> copy(span, other);
        const ints expected = set_late(copy[0] % 256 + 1);
        copy.subspan(0, copy.size()) = span;
        EXPECT(copy.to_host() == expected);
    }
}

FERRY_DOMAIN_TEST("cuda", device_pointers_are_wrapped) {
    const auto on = ctx.as<cuda_storage>();
    const detail::cuda::device_guard current(on.device());
    void* raw = nullptr;
    REQUIRE(cudaMalloc(&raw, 6 * sizeof(int)) == cudaSuccess);
    const detail::cuda::owner<void*, cudaFree> owner(raw);
    auto* pointer = static_cast<int*>(raw);
    const auto poke = [&](int x) { cudaMemcpy(pointer + 1, &x, sizeof x, cudaMemcpyDefault); };
    const auto peek = [&] {
        int x = 0;
        cudaMemcpy(&x, pointer + 1, sizeof x, cudaMemcpyDefault);
        return x;
    };
    wrap<int>(raw, 6, on).from_host({0, 1, 0, 2, 0, 3});
    check_wrapped(wrap<int>(pointer, 3, on, 1, 2), poke, peek);
    wrap<int>(pointer, 4, on).from_host({0, 1, 2, 3});
    check_wrapped(wrap<int>(thrust::device_ptr<int>(pointer + 1), 3, on), poke, peek);
    ints pageable(3);
    EXPECT(wrap<int>(nullptr, 0, on).empty());
    EXPECT_ERROR(size_error, "wrap", wrap<int>(pointer, 64 * mib, on));
    EXPECT_ERROR(context_error, "wrap|" + on.name(), wrap<int>(pageable.data(), 3, on));
}

FERRY_DOMAIN_TEST("cuda", thrust_and_stream_ordered_resources_conform) {
    const auto on = ctx.as<cuda_storage>();
    const detail::cuda::device_guard current(on.device());
    thrust::cuda::memory_resource thrusts;
    auto blocking = adapt_resource<cuda_storage>(thrusts);
    check_resource(ctx, &blocking);
    stream_ordered_resource upstream;
    auto ordered = adapt_resource<cuda_storage>(upstream);
    check_resource(ctx, &ordered);
    EXPECT(ordered.is_queue_ordered() && upstream.last_stream == on.stream());
}

FERRY_DOMAIN_TEST_IF("cuda", the_current_device_is_left_alone, cuda_device_count() > 1) {
    const int other = (ctx.as<cuda_storage>().device() + 1) % cuda_device_count();
    const detail::cuda::device_guard current(other);
    EXPECT(holds(device_vector<double>(mib, 0.1, ctx), std::vector<double>(mib, 0.1)));
    int now = -1;
    EXPECT(cudaGetDevice(&now) == cudaSuccess && now == other);
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(an_absent_cuda_device_is_named) { EXPECT_ERROR(context_error, "cuda:99", cuda_context(99)); }

BOOST_AUTO_TEST_SUITE_END()

#endif
