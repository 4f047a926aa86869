#include <ferry/dlpack.hpp>
#include <support/checks.hpp>

#include <complex>
#include <optional>
#include <thread>

using namespace ferry;
using namespace ferry::test;

namespace {

/// Another library's tensor over a vector's memory, which counts the calls of its deleter.
struct foreign_tensor {
    foreign_tensor(device_vector<int>& memory, std::vector<std::int64_t> lengths, std::vector<std::int64_t> steps = {},
                   std::size_t first = 0)
        : lent(to_dlpack(memory)), shape(std::move(lengths)),
          strides(std::move(steps)), managed{lent->dl_tensor, this, [](DLManagedTensor* self) {
                                                 ++static_cast<foreign_tensor*>(self->manager_ctx)->deletions;
                                             }} {
        managed.dl_tensor.ndim = static_cast<int>(shape.size());
        managed.dl_tensor.shape = shape.data();
        managed.dl_tensor.strides = strides.empty() ? nullptr : strides.data();
        managed.dl_tensor.byte_offset = first * sizeof(int);
    }

    dlpack_ptr<> lent;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    DLManagedTensor managed;
    int deletions = 0;
};

template <class T>
std::string dtype_name(const any_context& ctx) {
    return detail::dlpack::name_of(to_dlpack(device_vector<T>(1, ctx))->dl_tensor.dtype);
}

} // namespace

FERRY_STORAGE_TEST(a_round_trip_shares_the_elements_and_moves_none) {
    device_vector<int, Storage> v(counting(10), ctx);
    const traffic moved(ctx);
    dlpack_ptr<> tensor = to_dlpack(v.slice(1, 3, 3));
    const DLTensor& seen = tensor->dl_tensor;
    const bool opencl = !ctx.properties().pointer_handles;
    EXPECT(seen.ndim == 1 && seen.shape[0] == 3 && seen.strides[0] == 3 && seen.byte_offset == (opencl ? 4 : 0));
    EXPECT(seen.device.device_type == (on_host(ctx) ? kDLCPU : opencl ? kDLOpenCL : kDLCUDA));
    const device_span<int, Storage> span = from_dlpack<int, Storage>(std::move(tensor));
    EXPECT(tensor == nullptr && moved.none() && span.get_context() == ctx); // NOLINT(bugprone-use-after-move)
    span.fill(-1);
    EXPECT(holds(v, {0, -1, 2, 3, -1, 5, 6, -1, 8, 9}));
}

FERRY_DEVICE_TEST(the_manuals_round_trip_writes_the_vector) {
    device_vector<float> v(6, ctx);
#include <docs/dlpack.1.inc>
    EXPECT(holds(v, {7, 0, 7, 0, 7, 0}));
}

FERRY_DEVICE_TEST(element_types_have_dlpacks_codes) {
    EXPECT(dtype_name<bool>(ctx) == "bool8" && dtype_name<short>(ctx) == "int16");
    EXPECT(dtype_name<std::uint64_t>(ctx) == "uint64" && dtype_name<std::complex<double>>(ctx) == "complex128");
}

FERRY_DEVICE_TEST(the_host_side_is_never_stale_while_a_tensor_is_out) {
    device_vector<int> v(5000, 1, ctx);
    v[0] = 2;
    {
        const device_span<int> other = from_dlpack<int>(to_dlpack(std::as_const(v)));
        EXPECT(other[0] == 2 && v[1] == 1);
        other[1] = 3; // An unversioned tensor cannot forbid this.
        v[2] = 4;
        EXPECT(v[1] == 3 && other[2] == 4);
        EXPECT_ERROR(error, "resize|DLPack", v.resize(6000));
        other[3] = 5;
    }
    v.resize(4);
    EXPECT(holds(v, {2, 3, 4, 5}));
}

FERRY_DEVICE_TEST(memory_lasts_until_both_the_vector_and_the_tensors_are_gone) {
    tracking_resource tracked;
    const allocator<any_storage> source(ctx, &tracked);
    for (const bool by_move : {false, true}) {
        std::optional<device_vector<int>> v(std::in_place, counting(100), source);
        dlpack_ptr<> part = to_dlpack(v->subspan(98, 2));
        dlpack_ptr<> all = by_move ? to_dlpack(std::move(*v)) : to_dlpack(*v);
        EXPECT(v->empty() == by_move);
        v.reset();
        all.reset();
        const device_vector<int> newcomer(100, -1, source);
        EXPECT(from_dlpack<int>(part.release()).to_host() == ints{98, 99});
        EXPECT(tracked.bytes_in_use() == 100 * sizeof(int));
    }
}

FERRY_CHILD(tensors_outlive_their_vectors_and_main) {
    static dlpack_ptr<> kept;
    static std::optional<device_span<int>> imported;
    device_vector<int> v(100, 1);
    kept = to_dlpack(v);
    imported.emplace(from_dlpack<int>(to_dlpack(v)));
    return 0;
}

FERRY_DEVICE_TEST(a_vector_may_die_first_without_a_remark) {
    expect_clean_exit("tensors_outlive_their_vectors_and_main", selecting(ctx));
}

FERRY_DEVICE_TEST(a_tensor_may_be_deleted_on_another_thread_while_its_vector_dies) {
    tracking_resource tracked;
    constexpr std::size_t rounds = 200;
    for (std::size_t i = 0; i < rounds; ++i) {
        std::optional<device_vector<int>> v(std::in_place, 10, allocator<any_storage>(ctx, &tracked));
        std::atomic<bool> ready{false};
        std::thread consumer([&ready, tensor = to_dlpack(*v)]() mutable {
            ready = true;
            tensor.reset();
        });
        while (!ready)
            std::this_thread::yield();
        v.reset();
        consumer.join();
    }
    EXPECT(tracked.allocations() == rounds && tracked.deallocations() == rounds);
}

FERRY_DEVICE_TEST(an_import_calls_the_deleter_once_when_its_last_user_ends) {
    device_vector<int> memory(counting(24), ctx);
    foreign_tensor tensor(memory, {6});
    std::optional<device_span<int>> span(from_dlpack<int>(&tensor.managed));
    {
        const auto view = host_view(span->subspan(1, 2));
        span.reset();
        view[0] = -1;
        EXPECT(tensor.deletions == 0);
    }
    EXPECT(tensor.deletions == 1 && memory[1] == -1);
    tensor.managed.deleter = nullptr;
    EXPECT(from_dlpack<const int>(&tensor.managed, ctx).size() == 6);
}

FERRY_DEVICE_TEST(any_evenly_spaced_layout_is_read_in_row_major_order) {
    device_vector<int> memory(counting(24), ctx);
    const auto read = [](foreign_tensor&& tensor) { return from_dlpack<int>(&tensor.managed).to_host(); };
    EXPECT(read({memory, {}, {}, 5}) == ints{5});
    EXPECT(read({memory, {2, 3}, {}, 1}) == ints{1, 2, 3, 4, 5, 6});
    EXPECT(read({memory, {2, 1, 2}, {6, -9, 3}, 2}) == ints{2, 5, 8, 11});
    EXPECT(read({memory, {3, 1}, {4, 1}}) == ints{0, 4, 8});
    EXPECT(read({memory, {3, 0}, {-1, 7}}).empty());
    device_vector<int> none(ctx);
    EXPECT(to_dlpack(none)->dl_tensor.data == nullptr && from_dlpack<int>(to_dlpack(none), ctx).empty());
}

FERRY_DEVICE_TEST(a_refused_tensor_stays_the_callers) {
    device_vector<int> memory(counting(24), ctx);
    const auto refuses_layout = [](const char* phrases, foreign_tensor&& tensor) {
        EXPECT_ERROR(size_error, phrases, from_dlpack<int>(&tensor.managed));
        EXPECT(tensor.deletions == 0);
    };
    refuses_layout("shape (2, 3) and strides (1, 2)|contiguous", {memory, {2, 3}, {1, 2}});
    refuses_layout("strides (4, 1)", {memory, {2, 3}, {4, 1}});
    refuses_layout("strides (-1)", {memory, {3}, {-1}, 2});
    refuses_layout("strides (0)", {memory, {3}, {0}});
    refuses_layout("negative length", {memory, {-3}});
    refuses_layout("more than any machine", {memory, {INT64_MAX / 8, 9}});

    foreign_tensor tensor(memory, {4});
    DLTensor& fields = tensor.managed.dl_tensor;
    dlpack_ptr<> owned(&tensor.managed);
    EXPECT_ERROR(error, "int32, and not of float32", from_dlpack<float>(std::move(owned)));
    EXPECT(owned.release() == &tensor.managed); // NOLINT(bugprone-use-after-move)
    fields.dtype.lanes = 4;
    EXPECT_ERROR(error, "int32x4", from_dlpack<int>(&tensor.managed));
    fields.dtype.lanes = 1;
    fields.byte_offset = 2;
    EXPECT_ERROR(size_error, "not aligned to 4", from_dlpack<int>(&tensor.managed));
    fields.byte_offset = 0;
    for (const any_context& other : devices())
        if (other != ctx)
            EXPECT_ERROR(context_error, other.name(), from_dlpack<int>(&tensor.managed, other));
    if (!on_host(ctx))
        EXPECT_ERROR(context_error, "and not on host", from_dlpack<int, host_storage>(&tensor.managed));
    fields.device.device_type = kDLVulkan;
    EXPECT_ERROR(context_error, "DLDeviceType 7|any domain", from_dlpack<int>(&tensor.managed));
    EXPECT_ERROR(error, "null", from_dlpack<int>(dlpack_ptr<>()));
    EXPECT(tensor.deletions == 0);
}

FERRY_DEVICE_TEST(a_refused_export_leaves_the_vector_as_it_was) {
    struct sample {
        float time;
        std::complex<float> value;
    };
    device_vector<sample> samples(3, ctx);
    EXPECT_ERROR(size_error, "8 bytes|12 bytes apart", to_dlpack(samples.member(&sample::value)));
    samples.resize(4);
    if (on_host(ctx))
        return;
    device_vector<int> v(3, 1, ctx);
    const auto view = host_view(v);
    // NOLINTNEXTLINE(bugprone-use-after-move): the macro repeats its argument.
    EXPECT_ERROR(error, "to_dlpack|on loan to the host", to_dlpack(std::move(v)));
    EXPECT(v.size() == 3); // NOLINT(bugprone-use-after-move)
}

#ifdef DLPACK_MAJOR_VERSION
FERRY_DEVICE_TEST(a_versioned_tensor_says_whether_it_may_be_written) {
    device_vector<int> v(counting(3), ctx);
    EXPECT(to_dlpack<DLManagedTensorVersioned>(v)->flags == 0);
    const auto tensor = to_dlpack<DLManagedTensorVersioned>(std::as_const(v)).release();
    EXPECT(tensor->version.major == 1 && tensor->flags == DLPACK_FLAG_BITMASK_READ_ONLY);
    EXPECT(host_view(std::as_const(v))[2] == 2);
    EXPECT_ERROR(error, "read-only", from_dlpack<int>(tensor));
    tensor->version.major = 2;
    EXPECT_ERROR(error, "DLPack 2", from_dlpack<const int>(tensor));
    tensor->version.major = 1;
    EXPECT(from_dlpack<const int>(tensor).to_host() == counting(3));
}
#endif

#if defined(FERRY_WITH_OPENCL) || defined(FERRY_WITH_CUDA)
/// The vector is in `ours`, and the other library works on `queue`, for which `theirs` stands.
template <class Storage, class Queue>
static void expect_order(const context<Storage>& ours, const context<Storage>& theirs, const Queue& queue) {
    constexpr int fills = 20;
    device_vector<int> v(4 * mib, ours);
    for (int i = 0; i <= fills; ++i)
        v.fill(i);
    const device_span<int, Storage> consumed = from_dlpack<int>(to_dlpack(v, queue), theirs);
    EXPECT(consumed.back() == fills);
    for (int i = 0; i <= fills; ++i)
        consumed.fill(-i);
    EXPECT(from_dlpack<int>(to_dlpack(consumed, queue), ours, queue).back() == -fills);
    dlpack_ptr<> tensor = to_dlpack(v, queue);
    for (int i = 0; i <= fills; ++i)
        consumed.fill(2 * i);
    tensor.reset();
    EXPECT(v.back() == 2 * fills);
    device_vector<int> elsewhere(1, host_context());
    EXPECT_ERROR(context_error, "queue is of another domain", to_dlpack(elsewhere, queue));
}
#endif

#ifdef FERRY_WITH_OPENCL
FERRY_DOMAIN_TEST("opencl", another_queue_is_ordered_at_each_hand_over) {
    const opencl_context ours = ctx.as<opencl_storage>();
    const boost::compute::command_queue queue(ours.queue().get_context(), ours.device());
    expect_order(ours, opencl_context(queue), queue);
}
#endif

#ifdef FERRY_WITH_CUDA
FERRY_DOMAIN_TEST("cuda", another_stream_is_ordered_at_each_hand_over_and_may_end_before_the_tensor) {
    const cuda_context ours = ctx.as<cuda_storage>();
    const detail::cuda::device_guard current(ours.device());
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    expect_order(ours, cuda_context(ours.device(), stream), stream);
    dlpack_ptr<> tensor = to_dlpack(device_vector<int>(10, ctx), stream);
    cudaStreamDestroy(stream);
    tensor.reset();
    EXPECT(cudaGetLastError() == cudaSuccess);
}
#endif
