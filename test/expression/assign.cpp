#include <ferry/algorithm.hpp>

#include <support/cases.hpp>
#include <support/numbers.hpp>

#include <limits>
#include <stdexcept>

using namespace ferry;
using namespace ferry::test;

namespace {

template <class Vector>
void saxpy(Vector&& z, float a, const Vector& x, const Vector& y) {
    z = a * x + y;
}

template <class A, class B>
using sum_of = decltype(std::declval<A>() + std::declval<B>());

struct foreign_expression {};
static_assert(!detail::is_valid<sum_of, device_vector<float>&, foreign_expression>);
static_assert(!detail::is_valid<sum_of, device_vector<float>&, std::vector<float>&>);
static_assert(
    std::is_same_v<decltype(std::declval<device_vector<int>&>() < std::declval<device_vector<int>&>()), bool>);

} // namespace

FERRY_STORAGE_TEST(one_statement_is_one_kernel_and_no_transfer) {
    const auto a = random_values<float>(5000, 1, -2, 2);
    const device_vector<float, Storage> x(a, ctx);
    device_vector<float, Storage> y(5000, 0.5F, ctx);
    const statistics cost = cost_of(ctx, [&] { y = 2.0F * y + sin(x); });
    BOOST_TEST(cost.bytes_uploaded + cost.bytes_downloaded + cost.host_fallbacks == 0U);
    BOOST_TEST(cost.kernels_launched <= 1U);
    BOOST_TEST(holds(y, [&](std::size_t i) { return 1 + std::sin(a[i]); }));
}

FERRY_DEVICE_TEST(every_size_offset_stride_and_scalar_shares_one_kernel) {
    const auto a = random_values<float>(220000, 1, -2, 2);
    const auto b = random_values<float>(220000, 2, -2, 2);
    device_vector<float> x(a, ctx);
    device_vector<float> y(b, ctx);
    device_vector<float> z(a.size(), ctx);
    float scale = 1.0F / 3;
    const statistics cost = cost_of(ctx, [&] {
        for (const std::size_t n : awkward_sizes)
            for (const std::size_t first : {0U, 3U})
                for (const std::size_t stride : {1U, 3U}) {
                    z.fill(-1);
                    scale += 1;
                    saxpy(z.slice(first, stride, n), scale, x.subspan(first, n), y.slice(4, stride, n));
                    BOOST_TEST(holds(
                        z.subspan(0, first + n * stride + 9),
                        [&](std::size_t i) {
                            const std::size_t k = (i - first) / stride;
                            return i >= first && (i - first) % stride == 0 && k < n
                                       ? scale * a[first + k] + b[4 + k * stride]
                                       : -1;
                        },
                        256));
                }
    });
    BOOST_TEST(cost.kernels_built <= 1U);
}

FERRY_DEVICE_TEST(scalars_reach_the_kernel_exactly) {
    device_vector<double> x(3, 1.0, ctx);
    for (const double value : {1.0 / 3, 1234567.25, std::numeric_limits<double>::infinity(), 5e-324}) {
        const device_vector<double> y = x * value;
        BOOST_TEST(y[2] == value);
    }
}

FERRY_DEVICE_TEST(the_right_side_is_read_first) {
    const auto a = random_values<int>(9000, 3, -99, 99);
    device_vector<int> x(a, ctx);
    x.subspan(1, 8999) = x.subspan(0, 8999) * 2;
    BOOST_TEST(holds(x, [&](std::size_t i) { return i == 0 ? a[0] : a[i - 1] * 2; }));
    x.from_host(a);
    x = x.subspan(5, 100) * 2;
    BOOST_TEST(x.size() == 100U);
    BOOST_TEST(holds(x, [&](std::size_t i) { return a[i + 5] * 2; }));
    x = gather(x, 99 - indices<int>(100));
    BOOST_TEST(holds(x, [&](std::size_t i) { return a[104 - i] * 2; }));
}

FERRY_DEVICE_TEST(compound_assignment_works_on_members_and_takes_proxies) {
    const auto all = random_particles(1500);
    device_vector<particle> v(all, ctx);
    device_vector<float> step(1, 0.5F, ctx);
    v.member(&particle::mass) += step[0] * v.member(&particle::speed);
    v.member(&particle::speed) *= step[0];
    BOOST_TEST(holds(v, [&](std::size_t i) {
        return particle{all[i].mass + 0.5 * all[i].speed, all[i].speed / 2, all[i].charge};
    }));
}

FERRY_DEVICE_TEST(a_vector_with_no_context_takes_its_operands) {
    tracking_resource resource;
    const device_vector<int> x(100, 4, allocator<any_storage>(ctx, &resource));
    device_vector<int> empty;
    device_vector<int> sized(100);
    empty = x * 2;
    sized = x * 2;
    BOOST_TEST((empty.get_allocator() == x.get_allocator() && sized.get_allocator() == x.get_allocator()));
    BOOST_TEST((sized[99] == 8 && empty == sized));
}

FERRY_DEVICE_TEST(a_destination_keeps_its_context) {
    const device_vector<int> x(100, 4, ctx);
    for (const any_context& other : devices()) {
        device_vector<int> y(other);
        y = x * 2;
        BOOST_TEST((y.get_context() == other && y.size() == 100 && y[99] == 8));
    }
}

FERRY_DEVICE_TEST(an_expression_owns_a_temporary_operand) {
    const auto later = device_vector<int>(100, 4, ctx) * 2;
    const device_vector<int> other(100, 7, ctx);
    const device_vector<int> y = later;
    BOOST_TEST(y[50] == 8);
}

FERRY_DEVICE_TEST(mismatches_throw_before_anything_is_written) {
    device_vector<float> x(10, 1.0F, ctx);
    device_vector<float> y(11, 1.0F, ctx);
    device_vector<float> z(10, 7.0F, ctx);
    BOOST_CHECK_THROW(saxpy<device_vector<float>&>(z, 2, x, y), size_error);
    BOOST_CHECK_THROW(saxpy(z.subspan(0, 9), 2, x.subspan(0, 10), y.subspan(0, 10)), size_error);
    for (const any_context& other : devices())
        if (device_vector<float> far(10, 1.0F, other); other != ctx)
            BOOST_CHECK_THROW(saxpy<device_vector<float>&>(z, 2, x, far), context_error);
    const auto stale = 2.0F * x + x;
    x.resize(5);
    BOOST_CHECK_THROW(z = stale, size_error);
    BOOST_TEST(z.to_host() == std::vector<float>(10, 7.0F));
}

FERRY_DEVICE_TEST(views_and_proxies_see_an_expressions_result) {
    for (const std::size_t n : {100U, 100000U}) {
        device_vector<int> x(n, 1, ctx);
        device_vector<int> y(n, 0, ctx);
        const auto held = y[7];
        {
            const auto view = host_view(x);
            view[7] = 21;
            y = x * 2;
            BOOST_TEST(held == 42);
            x = y * 2;
            BOOST_TEST(view[7] == 84);
        }
        y = x * 2;
        BOOST_TEST(held == 168);
    }
}

FERRY_DEVICE_TEST(small_work_on_host_data_stays_there) {
    device_vector<int> x(100, ctx);
    device_vector<int> y(100, ctx);
    const statistics cost = cost_of(ctx, [&] {
        x[3] = 5;
        y = x * 2;
        BOOST_TEST(y[3] == 10);
    });
    BOOST_TEST(cost.bytes_uploaded + cost.bytes_downloaded == 0U);
}

FERRY_DEVICE_TEST(gather_checks_its_indices) {
    const device_vector<float> x({10, 20, 30}, ctx);
    device_vector<float> y = gather(x, device_vector<int>({2, 0, 2, 1}, ctx));
    BOOST_TEST(y.to_host() == (std::vector<float>{30, 10, 30, 20}));
    for (const int bad : {3, -1, std::numeric_limits<int>::max()})
        BOOST_CHECK_THROW(y = gather(x, device_vector<int>({2, bad, 0, 1}, ctx)), std::out_of_range);
    const device_vector<int> at({1, 7, -1, 0}, ctx);
    y = where(at >= 0 && at < 3, gather(x, at), -1);
    BOOST_TEST(y.to_host() == (std::vector<float>{20, -1, -1, 10}));
}

FERRY_DEVICE_TEST(segmented_sum_multiplies_a_sparse_matrix) {
    const auto a = random_values<double>(50, 4, -1, 1);
    const device_vector<double> x(a, ctx);
    device_vector<double> y(ctx);
    for (const double longest : {6.0, 200.0, 9000.0}) {
        std::vector<int> starts{0};
        for (const int length : random_values<int>(longest < 100 ? 700 : 19, 5, 0, longest))
            starts.push_back(starts.back() + length);
        const auto count = static_cast<std::size_t>(starts.back());
        const auto entries = random_values<double>(count, 6, -1, 1);
        const auto columns = random_values<int>(count, 7, 0, 50);
        device_vector<int> offsets(starts, ctx);
        const auto product =
            segmented_sum(device_vector<double>(entries, ctx) * gather(x, device_vector<int>(columns, ctx)), offsets);
        y = product;
        BOOST_TEST(y.size() == starts.size() - 1);
        BOOST_TEST(holds(
            y,
            [&](std::size_t row) {
                double total = 0;
                for (auto k = static_cast<std::size_t>(starts[row]); k < static_cast<std::size_t>(starts[row + 1]); ++k)
                    total += entries[k] * a[static_cast<std::size_t>(columns[k])];
                return total;
            },
            4096));
        offsets.back() += 1;
        BOOST_CHECK_THROW(y = product, std::out_of_range);
    }
}

FERRY_DEVICE_TEST(fused_steps_see_each_other_in_one_kernel) {
    for (const std::size_t n : awkward_sizes) {
        const auto a = random_values<int>(n, 1, -9, 9);
        device_vector<int> x(a, ctx);
        device_vector<int> y(n, 3, ctx);
        std::tuple<int, int> results;
        const statistics cost = cost_of(
            ctx, [&] { results = fuse(deferred::sum(x), defer(x) += y, defer(y) = x * x, deferred::dot(x, y)); });
        BOOST_TEST(cost.kernels_launched == (n != 0 ? 1U : 0U));
        BOOST_TEST(holds(y, [&](std::size_t i) { return (a[i] + 3) * (a[i] + 3); }));
        BOOST_TEST(std::get<0>(results) == std::accumulate(a.begin(), a.end(), 0));
        BOOST_TEST(std::get<1>(results) == std::accumulate(a.begin(), a.end(), 0, [](int s, int v) {
                       return s + (v + 3) * (v + 3) * (v + 3);
                   }));
    }
}

FERRY_DEVICE_TEST(fused_steps_that_read_across_indices_run_in_turn) {
    device_vector<int> x(6000, 1, ctx);
    device_vector<int> y(5999, ctx);
    fuse(defer(x.subspan(0, 5999)) = x.subspan(0, 5999) * 2, defer(y) = x.subspan(1, 5999) * 2);
    BOOST_TEST(holds(y, [](std::size_t i) { return i < 5998 ? 4 : 2; }));
    BOOST_CHECK_THROW(fuse(defer(x) = x * 2, defer(y) = y * 2), size_error);
    BOOST_TEST(x[0] == 2);
}
