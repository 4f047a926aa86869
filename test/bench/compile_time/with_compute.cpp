#define CL_TARGET_OPENCL_VERSION 300

#ifdef ALGORITHMS
#include <boost/compute/algorithm.hpp>
#include <boost/compute/lambda.hpp>
#endif
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/container/vector.hpp>

#include <vector>

namespace compute = boost::compute;

float work(std::vector<float>& host) {
    compute::vector<float> x(host.begin(), host.end());
    compute::vector<float> y(x.size());
    y = x;
    y.resize(2 * x.size());
    y[0] = 1;
#ifdef ALGORITHMS
    compute::transform(x.begin(), x.end(), y.begin(), 2 * compute::lambda::_1 + 1);
    compute::sort(y.begin(), y.end());
    compute::reduce(y.begin(), y.end(), y.begin());
#endif
    compute::copy(x.begin(), x.end(), host.begin());
    return y[0];
}
