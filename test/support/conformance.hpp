#ifndef FERRY_TEST_SUPPORT_CONFORMANCE_HPP
#define FERRY_TEST_SUPPORT_CONFORMANCE_HPP

#include <support/checks.hpp>

namespace ferry::test {

/// What every memory resource must do.
inline void check_resource(const any_context& ctx, memory_resource<any_storage>* resource) {
    for (const std::size_t size : {std::size_t{1}, std::size_t{1000}, mib + 1})
        for (const std::size_t alignment : {std::size_t{1}, std::size_t{256}}) {
            void* block = resource->allocate(size, alignment, ctx);
            EXPECT(block != nullptr &&
                   (!ctx.properties().pointer_handles || reinterpret_cast<std::uintptr_t>(block) % alignment == 0));
            resource->deallocate(block, size, alignment, ctx);
        }
    tracking_resource counted(resource);
    {
        const allocator<any_storage> home(ctx, &counted);
        ints model = counting(40'000);
        device_vector<int> v(model, home);
        device_vector<int>(model.size(), -1, home).fill(-2);
        const device_vector<int> neighbour(model, home);
        v.insert(v.begin(), 5);
        v.migrate(host_context());
        v.migrate(home);
        v.erase(v.begin());
        EXPECT(holds(v, model) && holds(neighbour, model));
    }
    EXPECT(resource->is_equal(*resource) && counted.bytes_in_use() == 0 && counted.allocations() >= 4);
}

/// What a span over someone else's device memory must do. It starts as 1, 2, 3. `poke` writes its first element as the
/// owner would, and `peek` reads it.
template <class Poke, class Peek>
void check_wrapped(const device_span<int>& span, const Poke& poke, const Peek& peek) {
    EXPECT(span.to_host() == ints{1, 2, 3} && span[0] == 1);
    poke(4);
    EXPECT(span[0] == 4);
    span[0] = 5;
    EXPECT(peek() == 5);
    if (span.is_contiguous()) {
        host_view(span)[0] = 6;
        EXPECT(peek() == 6);
        poke(7);
        EXPECT(host_view(span)[0] == 7);
    }
    span.fill(8);
    EXPECT(peek() == 8);
}

} // namespace ferry::test

#endif
