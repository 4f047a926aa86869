// The container's rows for Boost.Compute.

#ifdef FERRY_WITH_OPENCL

#include "container.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/container/vector.hpp>

namespace ferry::bench {
namespace {

namespace compute = boost::compute;

struct with_compute {
    static constexpr std::size_t many = 500;
    static constexpr std::size_t loop_length = 256;

    compute::vector<float> make(std::size_t count) const {
        return count != 0 ? make(count, 0.0F) : compute::vector<float>(queue.get_context());
    }
    template <class T>
    compute::vector<T> make(std::size_t count, T value) const {
        return compute::vector<T>(count, value, queue);
    }
    void upload(const std::vector<float>& host, compute::vector<float>& v) const {
        compute::copy(host.begin(), host.end(), v.begin(), queue);
    }
    void download(const compute::vector<float>& v, std::vector<float>& host) const {
        compute::copy(v.begin(), v.end(), host.begin(), queue);
    }
    template <class T>
    void copy(const compute::vector<T>& from, compute::vector<T>& to) const {
        compute::copy(from.begin(), from.end(), to.begin(), queue);
    }
    template <class T>
    void fill(compute::vector<T>& v, T value) const {
        compute::fill(v.begin(), v.end(), value, queue);
        queue.finish(); // v[i] reads on a queue of its own.
    }
    void push_back(compute::vector<float>& v, float value) const { v.push_back(value, queue); }
    template <class T>
    void finish(const compute::vector<T>&) const {
        queue.finish();
    }
    static void report(const row& r, const trial& one) { r.peer("Boost.Compute", one); }

    compute::command_queue& queue;
};

} // namespace

FERRY_BENCH(container_compute) {
    if (ctx.is<opencl_storage>())
        container_rows(ctx, with_compute{ctx.as<opencl_storage>().queue()});
}

} // namespace ferry::bench

#endif
