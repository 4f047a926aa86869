#ifndef FERRY_TEST_BENCH_SWEEP_WITH_STL_HPP
#define FERRY_TEST_BENCH_SWEEP_WITH_STL_HPP

#include "../table.hpp"

#include <benchmark/benchmark.h>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

#define FERRY_CALL(name, ...) stl::name(__VA_ARGS__)
#define FERRY_MEMBER(v, name, ...) (v).name(__VA_ARGS__)

namespace ferry::bench {
namespace {

/// The STL, and the plain loops that its users write for the rest.
namespace stl {

using namespace std;

template <class Map, class In, class Out>
Out gather(Map first, Map last, In in, Out out) {
    return std::transform(first, last, out, [&](auto index) { return in[index]; });
}

template <class In, class Map, class Out>
void scatter(In first, In last, Map map, Out out) {
    for (; first != last; ++first, ++map)
        out[*map] = *first;
}

/// ferry's keeps the order.
template <class In, class Predicate>
In partition(In first, In last, Predicate test) {
    return std::stable_partition(first, last, test);
}

template <class In, class Out>
std::pair<Out, Out> reduce_by_key(In first, In last, In values, Out keys_out, Out values_out) {
    for (; first != last; ++keys_out, ++values_out)
        for (*keys_out = *first, *values_out = 0; first != last && *first == *keys_out; ++first, ++values)
            *values_out += *values;
    return {keys_out, values_out};
}

template <class Keys, class Values>
void sort_by_key(Keys first, Keys last, Values values) {
    std::vector<std::pair<typename Keys::value_type, typename Values::value_type>> pairs;
    pairs.reserve(static_cast<std::size_t>(last - first));
    std::transform(first, last, values, std::back_inserter(pairs), [](auto a, auto b) { return std::pair(a, b); });
    std::stable_sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& pair : pairs)
        std::tie(*first++, *values++) = pair;
}

} // namespace stl

struct library : like_the_stl {
    static constexpr bool is_ferry = false;
    static constexpr const char* label = "serial STL";
    template <class T>
    using vector = std::vector<T>;

    template <class Use>
    static void each(const device& on, const Use& use) {
        if (library lib; on.is("host"))
            use(lib);
    }

    template <class T>
    static vector<T> make(const vector<T>& host) {
        return host;
    }
    template <class T>
    static void upload(const vector<T>& host, vector<T>& v) {
        v = host;
    }
    template <class T>
    static void download(const vector<T>& v, vector<T>& host) {
        host = v;
    }
    template <class T>
    static vector<T> copy_of(const vector<T>& v) {
        return v;
    }
    template <class T>
    static auto strided(vector<T>& v, std::size_t step) {
        return boost::make_transform_iterator(
            boost::counting_iterator<std::size_t>(0),
            [first = v.data(), step](std::size_t i) -> T& { return first[i * step]; });
    }
    static void finish() { benchmark::ClobberMemory(); }

    const char* name = label;
};

} // namespace
} // namespace ferry::bench

#endif
