// What compile_time.cpp compiles. The three files here do the same work.

#ifdef ALGORITHMS
#include <ferry/algorithm.hpp>
#endif
#include <ferry/device_vector.hpp>

#include <vector>

float work(std::vector<float>& host) {
    ferry::device_vector<float> x(host.begin(), host.end());
    ferry::device_vector<float> y(x.size());
    y = x;
    y.resize(2 * x.size());
    y[0] = 1;
#ifdef ALGORITHMS
    ferry::transform(x.begin(), x.end(), y.begin(), [](auto v) { return 2 * v + 1; });
    ferry::sort(y.begin(), y.end());
    y[0] = ferry::reduce(y.begin(), y.end());
#endif
    x.to_host(host);
    return y[0];
}
