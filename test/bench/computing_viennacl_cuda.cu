#ifdef FERRY_BENCH_VIENNACL

#define VIENNACL_WITH_CUDA
#include "computing_viennacl.hpp"

namespace ferry::bench {

FERRY_BENCH(computing_viennacl_cuda) {
    if (ctx.is<cuda_storage>())
        combine_rows(ctx, computing_with_viennacl());
}

} // namespace ferry::bench

#endif
