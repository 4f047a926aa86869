#ifdef ALGORITHMS
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#endif
#include <thrust/copy.h>
#include <thrust/device_vector.h>

#include <vector>

float work(std::vector<float>& host) {
    thrust::device_vector<float> x(host.begin(), host.end());
    thrust::device_vector<float> y(x.size());
    y = x;
    y.resize(2 * x.size());
    y[0] = 1;
#ifdef ALGORITHMS
    thrust::transform(x.begin(), x.end(), y.begin(), [] __device__(float v) { return 2 * v + 1; });
    thrust::sort(y.begin(), y.end());
    y[0] = thrust::reduce(y.begin(), y.end());
#endif
    thrust::copy(x.begin(), x.end(), host.begin());
    return y[0];
}
