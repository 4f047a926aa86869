#ifndef FERRY_TEST_BENCH_COMPUTING_VIENNACL_HPP
#define FERRY_TEST_BENCH_COMPUTING_VIENNACL_HPP

// The four-operand expression for ViennaCL. The including file chooses its back end.

#include "computing.hpp"

#include <viennacl/vector.hpp>

namespace ferry::bench {
namespace {

struct computing_with_viennacl {
    using vector = viennacl::vector<float>;

    static vector make(const std::vector<float>& host) {
        vector v(host.size());
        viennacl::fast_copy(host, v);
        return v;
    }
    static void download(const vector& v, std::vector<float>& host) { viennacl::fast_copy(v, host); }
    static void finish() { viennacl::backend::finish(); }
    static void report(const row& r, const trial& one) { r.peer("ViennaCL", one); }

    static void combine(vector& z, const vector& u, const vector& v, const vector& w, const vector& x) {
        z = 2.0F * u + 3.0F * v - 4.0F * w + 5.0F * x;
    }
};

} // namespace
} // namespace ferry::bench

#endif
