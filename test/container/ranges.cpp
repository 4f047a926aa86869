// C++20's ranges. Under C++17 this file is empty.

#if __cplusplus >= 202002L

#include <support/against_std.hpp>

#include <algorithm>
#include <ranges>
#include <span>

using namespace ferry;
using namespace ferry::test;

FERRY_DEVICE_TEST(a_host_view_converts_to_std_span) {
    device_vector<int> v({1, 2, 3}, ctx);
    const auto set_first = [](std::span<int> all) { all[0] = 7; };
    const auto last = [](std::span<const int> all) { return all.back(); };
    set_first(host_view(v));
    EXPECT(last(host_view(v)) == 3 && last(host_view(std::as_const(v))) == 3);
    {
        auto view = host_view(v);
        const std::span<int> all = view;
        all[1] = 8;
    }
    EXPECT(holds(v, {7, 8, 3}));
}

FERRY_DEVICE_TEST(a_temporary_std_span_may_be_transferred_asynchronously) {
    ints source = counting(10);
    device_vector<int> v(ctx);
    v.from_host_async(std::span(source).subspan(2, 3)).wait();
    v.to_host_async(std::span(source).first(3)).wait();
    EXPECT(source[0] == 2 && source[2] == 4 && holds(v, {2, 3, 4}));
}

static_assert(std::random_access_iterator<device_vector<int>::iterator> &&
              std::random_access_iterator<device_vector<int>::const_iterator> &&
              std::random_access_iterator<device_span<int>::iterator> &&
              std::output_iterator<device_vector<int>::iterator, int>);

// libc++ has the range algorithms and views from version 16 on.
#ifdef __cpp_lib_ranges

namespace ranges = std::ranges;
namespace views = std::views;

static_assert(ranges::random_access_range<device_vector<int>> && ranges::sized_range<device_vector<int>> &&
              ranges::random_access_range<const device_vector<int>> && ranges::random_access_range<device_span<int>>);
static_assert(std::sortable<device_vector<int>::iterator> && std::sortable<device_span<double>::iterator> &&
              std::sortable<device_vector<std::pair<int, int>>::iterator>);
static_assert(ranges::contiguous_range<device_vector<int, host_storage>> && ranges::contiguous_range<host_range<int>>);

namespace {

template <class Range>
ints collect(Range&& range) {
    ints result;
    for (const int x : range)
        result.push_back(x);
    return result;
}

} // namespace

#define MIDDLE (v.begin() + 700)
#define SORTED ranges::sort(v), ranges::sort(w), w.resize(900)

FERRY_DEVICE_TEST(range_searches_work) {
    SAME(ints{ranges::all_of(v, odd), ranges::any_of(v, odd), ranges::none_of(v, odd), ranges::equal(v, w)});
    SAME(ranges::for_each(v, [](auto&& x) { x += 1; }), ranges::count(v, 7) + 1000 * ranges::count_if(v, odd));
    SAME(ranges::find(v, 7) - ranges::find_if(v, odd) + (ranges::find_if_not(v, odd) - ranges::adjacent_find(v)));
    SAME(ranges::search(v, ranges::subrange(MIDDLE, MIDDLE + 3)).begin() - ranges::search_n(v, 2, 7).begin());
    SAME(ranges::find_end(v, views::take(w, 1)).begin() - ranges::find_first_of(v, views::take(w, 2)));
    SAME(ranges::mismatch(v, w).in1 - ranges::min_element(v) +
         (ranges::max_element(v) - ranges::minmax_element(v).max));
    SAME(ints{ranges::min(v), ranges::max(v), ranges::minmax(v).min, ranges::minmax(v).max});
    SAME(ints{ranges::lexicographical_compare(v, w), ranges::is_permutation(views::take(v, 30), views::take(w, 30))});
    // clang-format off
    SAME(ints{(v <=> w) < 0, (v[0] <=> w[0]) < 0});
    // clang-format on
}

FERRY_DEVICE_TEST(range_copies_and_changes_work) {
    SAME(ranges::copy(v, w.begin()), ranges::copy_if(v, std::back_inserter(w), odd),
         ranges::copy_n(MIDDLE, 5, w.begin()), 0);
    SAME(ranges::copy_backward(v.begin(), MIDDLE, v.end()), ranges::move(MIDDLE, v.end(), w.begin()), 0);
    SAME(ranges::move_backward(v.begin(), MIDDLE, v.end()), ranges::swap_ranges(v, w), ranges::swap(v[0], w[1]), 0);
    SAME(ranges::fill(v, 3), ranges::fill_n(w.begin(), 4, 1), ranges::generate_n(MIDDLE, 9, [] { return 2; }), 0);
    SAME(ranges::transform(v, w, v.begin(), std::minus<>()), ranges::replace(w, 7, 8), ranges::replace_if(v, odd, 0),
         0);
    SAME(v.erase(ranges::remove(v, 7).begin(), v.end()), w.erase(ranges::remove_if(w, odd).begin(), w.end()), 0);
    SAME(ranges::unique_copy(v, w.begin()), v.erase(ranges::unique(v).begin(), v.end()), 0);
    SAME(ranges::remove_copy(v, w.begin(), 7), ranges::replace_copy(w, v.begin(), 8, 9), 0);
    SAME(ranges::reverse(v), ranges::reverse_copy(v, w.begin()), ranges::rotate(v, MIDDLE).begin() - v.begin());
    SAME(ranges::rotate(v, v.begin() + 1), ranges::rotate(w, w.end() - 1), 0);
    SAME(ranges::rotate_copy(v, MIDDLE, w.begin()), ranges::shuffle(v, seeded()), ranges::next_permutation(w).found);
    SAME(ranges::sample(v, w.begin(), 20, seeded()), ranges::prev_permutation(v).found);
    SAME(std::shift_left(v.begin(), v.end(), 3), std::shift_right(w.begin(), w.end(), 3) - w.begin());
}

FERRY_DEVICE_TEST(range_sorts_work) {
    const auto tens = [](int x) { return x / 10; };
    SAME(ranges::sort(v), ranges::sort(w, ranges::greater()), ranges::is_sorted(v));
    SAME(ranges::stable_sort(v, {}, tens), ranges::partial_sort(w, w.begin() + 40), 0);
    SAME(ranges::partial_sort_copy(v, views::take(w, 40)), ranges::nth_element(v, MIDDLE), 0);
    SAME(ranges::partition(v, odd), ranges::stable_partition(w, odd), ranges::partition_point(v, odd) - v.begin());
    SAME(ranges::make_heap(v), ranges::pop_heap(v), ranges::push_heap(v), ranges::sort_heap(v), ranges::is_heap(v));
    SAME(SORTED, ranges::lower_bound(v, 7) - ranges::upper_bound(v, 9) + ranges::ssize(ranges::equal_range(v, 8)));
    SAME(SORTED, ints{ranges::includes(v, w), ranges::binary_search(v, 7)});
    SAME(ranges::sort(v.begin(), MIDDLE), ranges::sort(MIDDLE, v.end()), ranges::inplace_merge(v, MIDDLE), 0);
    SAME(SORTED, [&] {
        ints out;
        ranges::merge(v, w, std::back_inserter(out));
        ranges::set_union(v, w, std::back_inserter(out));
        ranges::set_intersection(v, w, std::back_inserter(out));
        ranges::set_difference(v, w, std::back_inserter(out));
        ranges::set_symmetric_difference(v, w, std::back_inserter(out));
        return out;
    }());
}

FERRY_DEVICE_TEST(views_work) {
    SAME(collect(v | views::filter(odd) | views::transform([](int x) { return x * x; }) | views::take(50)));
    SAME(collect(v | views::reverse | views::drop(9) | views::take_while([](int x) { return x != 7; })));
    SAME(ranges::sort(v | views::drop(100) | views::reverse), ranges::fill(w | views::take(5), 1), 0);
}

FERRY_DEVICE_TEST(a_view_of_a_span_never_assigns_elements) {
    device_vector<int> v(counting(6), ctx);
    auto front = v.subspan(0, 3);
    auto back = v.subspan(3, 3);
    auto chosen = front | views::reverse;
    chosen = back | views::reverse;
    EXPECT(collect(chosen) == ints{5, 4, 3} && holds(v, counting(6)));
}

FERRY_DEVICE_TEST(from_host_takes_views) {
    device_vector<int> v(ctx);
    v.from_host(views::iota(0, 5));
    EXPECT(holds(v, counting(5)));
    v.from_host(views::iota(0) | views::filter(odd) | views::take(3));
    EXPECT(holds(v, {1, 3, 5}));
}

#endif
#endif
