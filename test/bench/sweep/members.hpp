#ifndef FERRY_TEST_BENCH_SWEEP_MEMBERS_HPP
#define FERRY_TEST_BENCH_SWEEP_MEMBERS_HPP

// The container's own members, and vectors of over 4 GiB.

#include "sweep.hpp"

namespace ferry::bench {

FERRY_SWEEP(members) {
    for (const std::size_t count : {std::size_t{1}, std::size_t{1003}, std::size_t{1'000'003}, many(on)}) {
        sweep<u32> s(lib, on, count);
        std::vector<u32> host;
        s.write("from_host", 0, [&](auto& v) {
            if (host.empty())
                host = generated<u32>(count, pattern::sorted);
            return lib.upload(host, v.z), v.z.end();
        });
        s.query("to_host", 0, [&](auto& v) { return lib.download(v.x, host), host.back(); });
        if (count == 1)
            continue;
        s.query("to_host, a new std::vector", 0, [&](auto& v) {
            std::vector<u32> fresh;
            return lib.download(v.x, fresh), fresh.back();
        });
        s.query("copy-construct and destroy", 2, [&](auto& v) {
            const auto copy = lib.copy_of(v.x);
            return lib.finish(), copy.size();
        });
        if (count > 10'000 || on.is("host")) // A short comparison leaves a host copy, and the next is no work.
            s.query("x == y", 2, [&](auto& v) {
                if constexpr (library::compares_vectors)
                    return v.x == v.y;
                else
                    return FERRY_CALL(equal, FERRY_ALL(v.x), v.y.begin());
            });
        s.change("insert and erase in the middle", 2, [&](auto& v) {
            const auto middle = static_cast<std::ptrdiff_t>(count / 2);
            FERRY_MEMBER(v.z, insert, v.z.begin() + middle, u32{7});
            FERRY_MEMBER(v.z, erase, v.z.begin() + middle / 2);
            return v.z.end();
        });
    }

    constexpr std::size_t huge = 1'100'000'009;
    const row work{on, text("fill, transform and reduce, ", grouped(huge))};
    if (!work || !on.is_gpu)
        return;
    auto v = lib.make(std::vector<u32>(1));
    FERRY_MEMBER(v, resize, huge);
    u32 total = 0;
    const auto run = [&] {
        FERRY_CALL(fill, FERRY_ALL(v), u32{1});
        FERRY_CALL(transform, FERRY_ALL(v), v.begin(), lib.unary(affine()));
        total = FERRY_CALL(reduce, FERRY_ALL(v), u32{});
    };
    work.enter(lib.name, trial{run, [&] { return total == static_cast<u32>(4 * huge); }});
    if (library::is_ferry)
        enter_copy_limit(work, on, 4 * huge * sizeof(u32));
}

} // namespace ferry::bench

#endif
