// Every algorithm of <algorithm> and <numeric> on the iterators. All device storages share one iterator type.

#include <support/against_std.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

using namespace ferry;
using namespace ferry::test;

#ifdef FERRY_WITH_OPENCL
static_assert(std::is_same_v<device_vector<int, opencl_storage>::iterator, device_vector<int>::iterator>);
#endif
#ifdef FERRY_WITH_CUDA
static_assert(std::is_same_v<device_vector<int, cuda_storage>::iterator, device_vector<int>::iterator>);
#endif

#define ALL v.begin(), v.end()
#define OTHER w.begin(), w.end()
#define MIDDLE (v.begin() + 700)
#define HALVES v.begin(), MIDDLE, MIDDLE, v.end()
#define SORT_HALVES std::sort(v.begin(), MIDDLE), std::sort(MIDDLE, v.end())

FERRY_DEVICE_TEST(std_searches_work) {
    SAME(ints{std::all_of(ALL, odd), std::any_of(ALL, odd), std::none_of(ALL, odd)});
    SAME(std::for_each(ALL, [](auto&& x) { x += 1; }),
         std::for_each_n(v.begin(), 9, [](auto&& x) { x = 0; }) - v.begin());
    SAME(std::count(ALL, 7) + 1000 * std::count_if(ALL, odd));
    SAME(std::find(ALL, v[900]) - v.begin());
    SAME(std::find_if(ALL, odd) - std::find_if_not(ALL, odd));
    SAME(std::find_end(ALL, MIDDLE, MIDDLE + 2) - v.begin());
    SAME(std::find_first_of(ALL, MIDDLE, MIDDLE + 2) - v.begin());
    SAME(std::adjacent_find(ALL) - v.begin());
    SAME(std::search(ALL, MIDDLE, MIDDLE + 3) - v.begin());
    SAME(std::search_n(ALL, 2, 7) - v.begin());
    SAME(w = v, w[800] = -1, std::mismatch(ALL, OTHER).first - v.begin());
    SAME(w = v, ints{std::equal(ALL, w.begin()), std::equal(ALL, w.rbegin(), w.rend())});
    SAME(std::lexicographical_compare(ALL, OTHER));
    SAME(std::is_permutation(v.begin(), v.begin() + 50, v.rend() - 50));
    SAME(std::min_element(ALL) - std::max_element(ALL));
    SAME(std::minmax_element(ALL).second - v.begin());
    SAME(ints{std::min(v[0], v[1]), std::max(v[0], v[1]), std::minmax(v[2], v[3]).first,
              std::clamp(v[4], std::min(v[0], v[1]), std::max(v[0], v[1]))});
}

FERRY_DEVICE_TEST(std_copies_and_changes_work) {
    SAME(std::copy(ALL, w.begin()) - w.begin());
    SAME(std::copy_if(ALL, std::back_inserter(w), odd), 0);
    SAME(std::copy_n(v.cbegin(), 9, std::inserter(w, w.begin() + 1)), 0);
    SAME(std::copy_backward(v.begin(), MIDDLE, MIDDLE + 5) - v.begin());
    SAME(std::move(MIDDLE, v.end(), v.begin()), std::move_backward(w.begin(), w.end() - 3, w.end()) - w.begin());
    SAME(std::fill(v.begin(), MIDDLE, 3), std::fill_n(w.begin(), 5, v[900]) - w.begin());
    SAME(std::generate(ALL, [i = 0]() mutable { return i++; }),
         std::generate_n(w.begin(), 4, [] { return 1; }) - w.begin());
    SAME(std::transform(ALL, w.begin(), v.begin(), std::minus<>()), std::transform(ALL, w.begin(), std::negate<>()), 0);
    SAME(v.erase(std::remove(ALL, 7), v.end()), v.erase(std::remove_if(ALL, odd), v.end()), 0);
    SAME(std::remove_copy(ALL, w.begin(), 7) - std::remove_copy_if(ALL, w.rbegin(), [](int) { return true; }).base());
    SAME(std::replace(ALL, 7, 8), std::replace_if(OTHER, odd, 0), 0);
    SAME(std::replace_copy(ALL, w.begin(), 7, 8), std::replace_copy_if(OTHER, v.begin(), odd, 0), 0);
    SAME(std::swap_ranges(ALL, w.begin()) - w.begin());
    SAME(std::reverse(ALL), std::reverse_copy(ALL, w.begin()) - w.begin());
    SAME(std::rotate(v.begin(), MIDDLE, v.end()) - v.begin());
    SAME(std::rotate(v.begin(), v.begin() + 1, v.end()), std::rotate(w.begin(), w.end() - 1, w.end()) - w.begin());
    SAME(std::rotate_copy(v.begin(), MIDDLE, v.end(), w.begin()) - w.begin());
    SAME(std::shuffle(ALL, seeded()), std::sample(ALL, w.begin(), 20, seeded()) - w.begin());
    SAME(v.erase(std::unique(ALL), v.end()), 0);
    SAME(std::unique_copy(ALL, w.begin()) - w.begin());
    SAME(ints{std::next_permutation(ALL), std::prev_permutation(OTHER)});
    SAME(ints(std::make_move_iterator(v.begin()), std::make_move_iterator(v.end())));
}

FERRY_DEVICE_TEST(std_sorts_and_partitions_work) {
    const auto by_tens = [](int a, int b) { return a / 10 < b / 10; };
    SAME(std::sort(ALL), std::sort(w.rbegin(), w.rend(), std::less<>()), std::is_sorted(ALL));
    SAME(std::sort(ALL, [](const auto& a, const auto& b) { return a > b; }), std::is_sorted_until(ALL) - v.begin());
    SAME(std::stable_sort(ALL, by_tens), std::stable_sort(OTHER), 0);
    SAME(std::partial_sort(v.begin(), MIDDLE, v.end()), 0);
    SAME(std::partial_sort_copy(ALL, w.begin(), w.begin() + 40) - w.begin());
    SAME(std::nth_element(v.begin(), MIDDLE, v.end()), 0);
    SAME(std::partition(ALL, odd), std::is_partitioned(ALL, odd) ? std::partition_point(ALL, odd) - v.begin() : -1);
    SAME(std::stable_partition(ALL, odd) - v.begin());
    SAME(std::partition_copy(v.begin(), MIDDLE, w.begin(), w.rbegin(), odd).first - w.begin());
    SAME(std::make_heap(ALL), std::pop_heap(ALL), v.back() = 50, std::push_heap(ALL), std::is_heap(ALL));
    SAME(std::make_heap(ALL), std::sort_heap(ALL), std::is_heap_until(OTHER) - w.begin());
}

FERRY_DEVICE_TEST(std_operations_on_sorted_ranges_work) {
    SAME(std::sort(ALL), std::lower_bound(ALL, 7) - std::upper_bound(ALL, 9));
    SAME(std::sort(ALL), std::binary_search(ALL, 7) ? std::equal_range(ALL, v[600]).second - v.begin() : -1);
    SAME(SORT_HALVES, std::merge(HALVES, w.begin()) - w.begin());
    SAME(SORT_HALVES, std::inplace_merge(v.begin(), MIDDLE, v.end()), 0);
    SAME(SORT_HALVES, std::includes(HALVES));
    SAME(SORT_HALVES, std::set_union(HALVES, w.begin()) - w.begin());
    SAME(SORT_HALVES, std::set_intersection(HALVES, w.begin()) - w.begin());
    SAME(SORT_HALVES, std::set_difference(HALVES, w.begin()) - w.begin());
    SAME(SORT_HALVES, std::set_symmetric_difference(HALVES, w.begin()) - w.begin());
}

FERRY_DEVICE_TEST(std_numeric_algorithms_work) {
    const std::plus<> plus;
    const auto twice = [](int x) { return 2 * x; };
    SAME(std::iota(ALL, 5), 0);
    SAME(ints{std::accumulate(ALL, 0), std::reduce(ALL), std::reduce(ALL, 1, plus),
              std::inner_product(ALL, w.begin(), 0)});
    SAME(ints{std::transform_reduce(ALL, w.begin(), 0), std::transform_reduce(ALL, 0, plus, twice)});
    SAME(std::adjacent_difference(ALL, v.begin()) - v.begin());
    SAME(std::partial_sum(ALL, v.begin()) - v.begin());
    SAME(std::inclusive_scan(ALL, w.begin()) - w.begin());
    SAME(std::inclusive_scan(v.rbegin(), v.rend(), w.begin()), std::inclusive_scan(ALL, v.begin(), plus) - v.begin());
    SAME(std::inclusive_scan(ALL, v.begin(), plus, 3) - v.begin());
    SAME(std::exclusive_scan(ALL, w.begin(), 3) - w.begin());
    SAME(std::transform_inclusive_scan(ALL, w.begin(), plus, twice) - w.begin());
    SAME(std::transform_exclusive_scan(ALL, w.begin(), 3, plus, twice) - w.begin());
}

FERRY_DEVICE_TEST(std_algorithms_work_on_structs_and_slices) {
    std::vector<std::pair<int, int>> model;
    for (const int x : small_numbers(1))
        model.emplace_back(x, static_cast<int>(model.size() % 7));
    device_vector v(model, ctx);
    std::stable_sort(v.begin(), v.end());
    std::stable_sort(model.begin(), model.end());
    EXPECT(v.to_host() == model);

    device_vector<int> mixed({9, 0, 5, 0, 7, 0}, ctx);
    const auto even = mixed.slice(0, 2, 3);
    std::sort(even.begin(), even.end());
    EXPECT(holds(mixed, {5, 0, 7, 0, 9, 0}));
}
