// ViennaCL's counterpart of migrate().

#ifdef FERRY_BENCH_VIENNACL

#include "harness.hpp"

#define VIENNACL_WITH_CUDA
#include <viennacl/vector.hpp>

namespace ferry::bench {

FERRY_BENCH(round_trip_viennacl) {
    const row r{ctx, sized("migrate from the host and back", gib)};
    if (!r || !ctx.is<cuda_storage>())
        return;
    const std::vector<float>& data = samples(gib);
    const viennacl::context host(viennacl::MAIN_MEMORY);
    viennacl::vector<float> v(data.size(), host);
    viennacl::fast_copy(data, v);
    const auto trip = [&] {
        v.switch_memory_context(viennacl::context(viennacl::CUDA_MEMORY));
        v.switch_memory_context(host);
    };
    r.peer("ViennaCL", {trip, [&] { return same_bytes(v.handle().ram_handle().get(), data); }});
}

} // namespace ferry::bench

#endif
