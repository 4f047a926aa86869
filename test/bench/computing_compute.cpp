// Expressions and reductions for Boost.Compute.

#ifdef FERRY_WITH_OPENCL

#include "computing.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/transform_iterator.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>

namespace ferry::bench {
namespace {

namespace compute = boost::compute;

struct computing_with_compute {
    /// A vector whose assignment uses the right queue.
    struct vector : compute::vector<float> {
        vector(const std::vector<float>& host, compute::command_queue& on)
            : compute::vector<float>(host, on), queue(&on) {}
        vector(vector&&) = default;
        vector& operator=(const vector& other) {
            compute::copy(other.begin(), other.end(), begin(), *queue);
            return *this;
        }
        compute::command_queue* queue;
    };

    vector make(const std::vector<float>& host) const { return {host, queue}; }
    void download(const vector& v, std::vector<float>& host) const {
        compute::copy(v.begin(), v.end(), host.begin(), queue);
    }
    void finish() const { queue.finish(); }
    static void report(const row& r, const trial& one) { r.peer("Boost.Compute", one); }

    void add(vector& z, const vector& x, const vector& y) const {
        compute::transform(x.begin(), x.end(), y.begin(), z.begin(), compute::plus<float>(), queue);
    }
    float sum(const vector& x) const {
        float result = 0;
        compute::reduce(x.begin(), x.end(), &result, queue);
        return result;
    }
    /// Its inner_product runs on one work item, so this is the faster spelling.
    float dot(const vector& x, const vector& y, std::size_t y_first = 0) const {
        float result = 0;
        using compute::_1;
        using compute::lambda::get;
        const auto pairs =
            compute::make_zip_iterator(boost::make_tuple(x.begin(), y.begin() + static_cast<std::ptrdiff_t>(y_first)));
        const auto products = compute::make_transform_iterator(pairs, get<0>(_1) * get<1>(_1));
        compute::reduce(products, products + static_cast<std::ptrdiff_t>(x.size()), &result, queue);
        return result;
    }

    /// `out = x + a * y`. A captured scalar is a kernel argument, where a lambda's would be built into the source.
    template <class X, class Y, class Out>
    void scaled_sum(X x, std::size_t count, float a, Y y, Out out) const {
        BOOST_COMPUTE_CLOSURE(float, add_scaled, (float first, float second), (factor),
                              { return first + factor[0] * second; });
        factor.begin().write(a, queue);
        compute::transform(x, x + static_cast<std::ptrdiff_t>(count), y, out, add_scaled, queue);
    }

    float multiply_and_dot(vector& q, const vector& p) const {
        const auto at = [&](std::size_t first) { return p.begin() + static_cast<std::ptrdiff_t>(first); };
        const auto all = compute::make_zip_iterator(boost::make_tuple(at(halo - 1), at(halo), at(halo + 1)));
        using compute::_1;
        using compute::lambda::get;
        compute::transform(all, all + static_cast<std::ptrdiff_t>(q.size()), q.begin(),
                           diagonal * get<1>(_1) - get<0>(_1) - get<2>(_1), queue);
        return dot(q, p, halo);
    }
    float advance(vector& x, vector& r, float a, const vector& p, const vector& q) const {
        scaled_sum(x.begin(), x.size(), a, p.begin() + halo, x.begin());
        scaled_sum(r.begin(), r.size(), -a, q.begin(), r.begin());
        return dot(r, r);
    }
    void turn(vector& p, const vector& r, float b) const {
        scaled_sum(r.begin(), r.size(), b, p.begin() + halo, p.begin() + halo);
    }

    compute::command_queue& queue;
    compute::vector<float>& factor;
};

} // namespace

FERRY_BENCH(computing_compute) {
    if (!ctx.is<opencl_storage>())
        return;
    compute::command_queue& queue = ctx.as<opencl_storage>().queue();
    compute::vector<float> factor(1, queue.get_context());
    const computing_with_compute lib{queue, factor};
    add_rows(ctx, lib);
    reduction_rows(ctx, lib, 0.05);
    solver_rows(ctx, lib);
}

} // namespace ferry::bench

#endif
