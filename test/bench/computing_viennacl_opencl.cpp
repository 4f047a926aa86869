#if defined(FERRY_BENCH_VIENNACL) && defined(FERRY_WITH_OPENCL)

// ViennaCL's inline functions differ between back ends, so this file's copy gets a namespace of its own.
#define viennacl viennacl_on_opencl
#define VIENNACL_WITH_OPENCL
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "computing_viennacl.hpp"

namespace ferry::bench {

FERRY_BENCH(computing_viennacl_opencl) {
    if (!ctx.is<opencl_storage>() || !is_gpu(ctx))
        return;
    static long contexts_made = 0;
    const boost::compute::command_queue queue = ctx.as<opencl_storage>().queue();
    viennacl::ocl::setup_context(++contexts_made, queue.get_context().get(), queue.get_device().id(), queue.get());
    viennacl::ocl::switch_context(contexts_made);
    combine_rows(ctx, computing_with_viennacl());
}

} // namespace ferry::bench

#endif
