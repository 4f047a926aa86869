#ifndef FERRY_TEST_BENCH_SWEEP_WITH_COMPUTE_HPP
#define FERRY_TEST_BENCH_SWEEP_WITH_COMPUTE_HPP

#define CL_TARGET_OPENCL_VERSION 300

#include "../table.hpp"

#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/strided_iterator.hpp>
#include <boost/compute/lambda.hpp>

#define FERRY_CALL(name, ...) on_compute::name(__VA_ARGS__, lib.queue)
#define FERRY_MEMBER(v, name, ...) (v).name(__VA_ARGS__, lib.queue)

namespace ferry::bench {
namespace {

namespace compute = boost::compute;

/// Boost.Compute, with the STL's signatures.
namespace on_compute {

using namespace compute;

template <class In, class T>
T reduce(In first, In last, T, command_queue& queue) {
    T result{};
    compute::reduce(first, last, &result, compute::plus<T>(), queue);
    return result;
}

template <class In, class T, class Operator, class Function>
T transform_reduce(In first, In last, T, Operator, Function function, command_queue& queue) {
    T result{};
    compute::transform_reduce(first, last, &result, function, compute::plus<T>(), queue);
    return result;
}

template <class Map, class In, class Out>
Out gather(Map first, Map last, In in, Out out, command_queue& queue) {
    compute::gather(first, last, in, out, queue);
    return out + (last - first);
}

template <class In, class Predicate, class T>
void replace_if(In first, In last, Predicate, T, command_queue& queue) {
    BOOST_COMPUTE_FUNCTION(T, replaced, (T x), { return x >= 0x80000000U ? 1 : x; });
    compute::transform(first, last, first, replaced, queue);
}

} // namespace on_compute

struct library {
    static constexpr bool is_ferry = false;
    static constexpr bool takes_structs = false;
    static constexpr bool compares_vectors = false;
    static constexpr const char* label = "Boost.Compute";
    template <class T>
    using vector = compute::vector<T>;

    template <class Use>
    static void each(const device& on, const Use& use) {
        if (!on.is("opencl"))
            return;
        library lib{label, compute::command_queue(static_cast<cl_command_queue>(on.queue))};
        if (on.queue == nullptr) {
            const compute::device chosen = compute::system::devices().at(std::stoul(on.name.substr(sizeof "opencl")));
            lib.queue = compute::command_queue(compute::context(chosen), chosen);
        }
        use(lib);
    }

    template <class T>
    vector<T> make(const std::vector<T>& host) {
        return {host, queue};
    }
    template <class T>
    void upload(const std::vector<T>& host, vector<T>& v) {
        compute::copy(host.begin(), host.end(), v.begin(), queue);
    }
    template <class T>
    void download(const vector<T>& v, std::vector<T>& host) {
        host.resize(v.size());
        compute::copy(v.begin(), v.end(), host.begin(), queue);
    }
    template <class T>
    vector<T> copy_of(const vector<T>& v) {
        return {v, queue};
    }
    template <class T>
    static auto strided(vector<T>& v, std::size_t step) {
        return compute::make_strided_iterator(v.begin(), static_cast<std::ptrdiff_t>(step));
    }
    template <class T>
    T element(const vector<T>& v, std::ptrdiff_t index) {
        return (v.begin() + index).read(queue);
    }
    template <class Function>
    static auto unary(Function) {
        return compute::make_function_from_source<typename Function::result(cl_uint)>(Function::label,
                                                                                      Function::source);
    }
    template <class Function>
    static auto binary(Function function) {
        if constexpr (std::is_same_v<decltype(function(0U, 0U)), bool>)
            return compute::make_function_from_source<bool(cl_uint, cl_uint)>(
                "by_halves", "bool by_halves(uint a, uint b) { return rotate(a, 16U) < rotate(b, 16U); }");
        else
            return compute::_1 + compute::_2;
    }
    void finish() { queue.finish(); }

    const char* name;
    compute::command_queue queue;
};

} // namespace
} // namespace ferry::bench

#endif
