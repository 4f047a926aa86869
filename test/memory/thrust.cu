// Thrust's own vector and allocator, which only nvcc can compile.

#include <support/checks.hpp>
#include <support/conformance.hpp>

#include <thrust/device_allocator.h>
#include <thrust/device_vector.h>

using namespace ferry;
using namespace ferry::test;

FERRY_DOMAIN_TEST("cuda", a_thrust_vector_is_wrapped_in_place) {
    const cuda_context on = ctx.as<cuda_storage>();
    const detail::cuda::device_guard current(on.device());
    thrust::device_vector<int> theirs(ints{0, 1, 2, 3, 9, 9});
    check_wrapped(
        wrap<int>(theirs, 3, on, 1), [&](int value) { theirs[1] = value; }, [&]() -> int { return theirs[1]; });
    EXPECT(theirs[4] == 9);
    EXPECT_ERROR(size_error, "wrap|24 bytes", wrap<int>(theirs, 7, on));
}

FERRY_DOMAIN_TEST("cuda", a_thrust_allocator_is_a_resource) {
    const detail::cuda::device_guard current(ctx.as<cuda_storage>().device());
    auto resource = adapt_allocator<cuda_storage>(thrust::device_allocator<char>());
    check_resource(ctx, &resource);
}
