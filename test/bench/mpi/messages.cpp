// Messages between two ranks that use the same device. The peers download, call MPI and upload, one after the other.
// Rank 0 times each trial and tells rank 1 what to do.

#include "../harness.hpp"

#include <ferry/mpi.hpp>

#ifdef FERRY_WITH_CUDA
#include <thrust/copy.h>
#endif

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace ferry::bench {
namespace {

int rank = 0;

enum order : int { prepare, run, check, stop };

order announce(order next) {
    MPI_Bcast(&next, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return next;
}

/// Returns when both ranks have got here, and whether both are content.
bool both(bool content) {
    MPI_Allreduce(MPI_IN_PLACE, &content, 1, MPI_CXX_BOOL, MPI_LAND, MPI_COMM_WORLD);
    return content;
}

/// Runs a trial on both ranks. `name` is null for ferry.
void together(const row& r, const char* name, const trial& one) {
    const auto obey = [&](order next) {
        if (next == prepare)
            one.before();
        for (std::size_t i = 0; next == run && i < one.steps; ++i)
            one.run();
        return both(next != check || one.check());
    };
    if (rank != 0) {
        for (order next = announce(stop); next != stop; next = announce(stop))
            obey(next);
        return;
    }
    const trial led{[&] { obey(announce(run)); }, [&] { return obey(announce(check)); },
                    [&] { obey(announce(prepare)); }, one.steps};
    name == nullptr ? r.ferry(led) : r.peer(name, led);
    announce(stop);
}

/// What a program without ferry does around an MPI call, through the host memory at `host`.
struct by_hand {
    float* down(device_vector<float>& v) const { return move(v, true); }
    void up(device_vector<float>& v) const { move(v, false); }
    float* landing_for(device_vector<float>& v) const {
        return host != nullptr ? host : static_cast<float*>(handle_of(v));
    }

    float* move(device_vector<float>& v, [[maybe_unused]] bool download) const {
#ifdef FERRY_WITH_CUDA
        if (v.get_context().is<cuda_storage>()) {
            const thrust::device_ptr<float> at(static_cast<float*>(handle_of(v)));
            download ? void(thrust::copy_n(at, v.size(), host)) : void(thrust::copy_n(host, v.size(), at));
        }
#endif
#ifdef FERRY_WITH_OPENCL
        if (v.get_context().is<opencl_storage>()) {
            const boost::compute::buffer at(static_cast<cl_mem>(handle_of(v)));
            boost::compute::command_queue& queue = v.get_context().as<opencl_storage>().queue();
            (download ? queue.enqueue_read_buffer(at, 0, v.size() * sizeof(float), host)
                      : queue.enqueue_write_buffer(at, 0, v.size() * sizeof(float), host))
                .wait();
        }
#endif
        return landing_for(v);
    }

    /// A view would add ferry's own costs to the peer's.
    static void* handle_of(const device_vector<float>& v) { return detail::region_of(v).owner->memory().handle(); }

    float* host; ///< Null for vectors that are in host memory.
};

struct message_rows {
    /// `x` starts as `rank + 1` and `y` as 0. `result` must end as `expected`.
    template <class WithFerry, class ByHand>
    void add(const char* work, const device_vector<float>& result, float expected, const WithFerry& with_ferry,
             const ByHand& plain) {
        const row r{ctx, sized(text("MPI ", work), bytes)};
        if (!r)
            return;
        const auto reset = [&] { x.assign(count, static_cast<float>(rank + 1)), y.assign(count, 0.0F), ctx.finish(); };
        const auto right = [&] {
            const std::vector<float> got = result.to_host();
            return std::all_of(got.begin(), got.end(), [&](float value) { return value == expected; });
        };
        const std::size_t steps = bytes < mib ? 100 : 1;
        together(r, nullptr, {with_ferry, right, reset, steps});
        if (ctx.is<host_storage>())
            return together(r, "MPI", {[&] { plain(by_hand{nullptr}, by_hand{nullptr}); }, right, reset, steps});
        const auto through = [&](const std::string& name, auto memory) {
            memory.resize(2 * count);
            const auto step = [&] { plain(by_hand{memory.data()}, by_hand{memory.data() + count}); };
            together(r, name.c_str(), {step, right, reset, steps});
        };
        const std::string library = ctx.is<cuda_storage>() ? "Thrust" : "Boost.Compute";
        through(library, std::vector<float>());
        through(library + ", pinned", std::vector<float, pinned_allocator<float>>(ctx));
    }

    void add_all(const mpi::communicator& world) {
        const int n = static_cast<int>(count);
        const int other = 1 - rank;
        add(
            "send", x, 1, [&] { rank == 0 ? world.send(x, 1) : void(world.receive(x, 0)); },
            [&](by_hand a, by_hand) {
                if (rank == 0)
                    return void(MPI_Send(a.down(x), n, MPI_FLOAT, 1, 0, MPI_COMM_WORLD));
                MPI_Recv(a.landing_for(x), n, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                a.up(x);
            });
        add(
            "sendrecv", y, static_cast<float>(other + 1), [&] { world.sendrecv(x, other, y, other); },
            [&](by_hand a, by_hand b) {
                MPI_Sendrecv(a.down(x), n, MPI_FLOAT, other, 0, b.landing_for(y), n, MPI_FLOAT, other, 0,
                             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
                b.up(y);
            });
        add(
            "broadcast", x, 1, [&] { world.broadcast(x, 0); },
            [&](by_hand a, by_hand) {
                MPI_Bcast(rank == 0 ? a.down(x) : a.landing_for(x), n, MPI_FLOAT, 0, MPI_COMM_WORLD);
                if (rank != 0)
                    a.up(x);
            });
        add(
            "allreduce", y, 3, [&] { world.allreduce(x, y); },
            [&](by_hand a, by_hand b) {
                MPI_Allreduce(a.down(x), b.landing_for(y), n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
                b.up(y);
            });
    }

    any_context ctx;
    std::size_t bytes;
    std::size_t count = bytes / sizeof(float);
    device_vector<float> x{ctx};
    device_vector<float> y{ctx};
};

} // namespace

} // namespace ferry::bench

int main(int argc, char** argv) try {
    using namespace ferry::bench;
    MPI_Init(&argc, &argv);
    const ferry::mpi::communicator world;
    rank = world.rank();
    if (world.size() != 2 || argc > 2 || !table::set_filter(argc > 1 ? argv[1] : ""))
        throw std::invalid_argument("usage: mpiexec -n 2 bench_mpi [a regular expression for 'work | device']");
    for (const ferry::any_context& ctx : ferry::contexts())
        if (is_gpu(ctx) || ctx.is<ferry::host_storage>() || !is_gpu(ferry::default_context()))
            for (const std::size_t bytes : {2 * kib, 4 * mib, 256 * mib})
                message_rows{ctx, bytes}.add_all(world);
    MPI_Finalize();
    return rank != 0 || table::print() ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
