// Every rank runs every case. Start it on three ranks or more.

#include <ferry/mpi.hpp>
#include <support/checks.hpp>
#include <support/toy_domain.hpp>

#include <complex>
#include <optional>

using namespace ferry;
using namespace ferry::test;

namespace {

std::optional<mpi::communicator> everyone; // It outlives MPI_Finalize.
std::string before_init;

struct mpi_session {
    mpi_session() {
        try {
            everyone.emplace();
        } catch (const error& refusal) {
            before_init = refusal.what();
        }
        MPI_Init(nullptr, nullptr);
        everyone.emplace();
    }
    ~mpi_session() { MPI_Finalize(); }
};
BOOST_TEST_GLOBAL_FIXTURE(mpi_session);

int me() { return everyone->rank(); }
int next() { return (me() + 1) % everyone->size(); }
int previous() { return (me() + everyone->size() - 1) % everyone->size(); }

constexpr std::size_t most_enclosed = detail::mpi::short_message / sizeof(int);
constexpr std::size_t several_chunks = 150'001;
constexpr std::size_t more_than_a_ring = (detail::staging::slots + 1) * detail::mpi::flow::max_chunk / sizeof(int) + 3;
constexpr std::size_t counts[] = {0, 1, most_enclosed, most_enclosed + 1, several_chunks, more_than_a_ring};

ints from_rank(int rank, std::size_t count) { return noise<int>(count, static_cast<unsigned>(rank) + 1); }

/// Rank 1 works on the host, so that each case also crosses domains.
any_context mixed(const any_context& ctx) { return me() == 1 ? host_context() : ctx; }

/// Once round the ring.
void expect_usable(const any_context& ctx) {
    device_vector<int> v(from_rank(me(), several_chunks), ctx);
    everyone->sendrecv(v, next(), v, previous());
    EXPECT(holds(v, from_rank(previous(), several_chunks)));
}

/// Two GPUs with a CPU between them.
struct three_devices {};

} // namespace

template <>
struct ferry::domain<three_devices> : ferry::domain_defaults {
    static constexpr const char* name = "toy";
    static inline std::vector<std::size_t> opened;

    static std::vector<contract::device_kind> devices() {
        return {contract::device_kind::gpu, contract::device_kind::cpu, contract::device_kind::gpu};
    }
    static std::shared_ptr<contract::queue> open_device(std::size_t index) {
        opened.push_back(index);
        return domain<toy::storage>::open_device(0);
    }
};

FERRY_DEVICE_TEST(a_message_of_any_size_passes_from_rank_to_rank_and_crosses_each_wire_once) {
    for (const std::size_t count : counts) {
        const ints expected = from_rank(0, count);
        const any_context here = me() == 2 ? host_context() : ctx;
        device_vector<int> v(me() == 0 ? expected : ints(count), here);
        const traffic moved(here);
        if (me() != 0) {
            const mpi::status got = everyone->receive(v, previous());
            EXPECT(got.source == previous() && got.tag == 7);
        }
        everyone->send(v, next(), 7);
        const std::size_t size = on_host(here) ? 0 : count * sizeof(int);
        if (me() == 0) {
            v.fill(0);
            everyone->receive(v, previous(), 7);
        }
        EXPECT(moved.up() == size && moved.down() == size);
        EXPECT(holds(v, expected));
    }
}

FERRY_STORAGE_TEST(slices_and_members_travel_without_their_gaps) {
    struct particle {
        int id;
        float mass;
        short kind;
        short spare;
    };
    for (const std::size_t count : {std::size_t{5}, several_chunks}) {
        const device_vector<int, Storage> numbers(counting(3 * count + 1, me()), ctx);
        device_vector<particle, Storage> particles(count, particle{-1, 2.5F, 3, 4}, ctx);
        everyone->sendrecv(numbers.slice(1, 3, count), next(), particles.member(&particle::id), previous());
        everyone->sendrecv(particles, previous(), particles, next());
        const std::vector<particle> got = particles.to_host();
        std::size_t right = 0;
        for (std::size_t i = 0; i < count; ++i)
            right += got[i].id == me() + 1 + 3 * static_cast<int>(i) && got[i].mass == 2.5F && got[i].spare == 4;
        EXPECT(right == count);
    }
}

FERRY_DEVICE_TEST(host_writes_are_sent_and_host_copies_show_what_arrives) {
    for (const std::size_t count : {std::size_t{9}, several_chunks}) {
        device_vector<int> out(count, 1, ctx);
        device_vector<int> in(count + 2, -1, ctx);
        out[count - 1] = me();
        in[0] = -2;
        in[count] = -3;
        everyone->sendrecv(out, next(), in.subspan(1, count), previous());
        EXPECT(in[0] == -2 && in[1] == 1 && in[count] == previous() && in[count + 1] == -1);

        const auto sent = host_view(out);
        const auto arrived = host_view(in);
        sent[0] = 10 + me();
        const traffic moved(ctx);
        everyone->sendrecv(out, next(), in.subspan(1, count), previous());
        EXPECT(arrived[1] == 10 + previous() && moved.none());
    }
}

FERRY_DEVICE_TEST(a_rank_reaches_itself_and_overlapping_ranges_are_read_first) {
    for (const std::size_t count : {std::size_t{0}, std::size_t{9}, more_than_a_ring}) {
        ints expected = from_rank(me(), count + 5);
        device_vector<int> v(expected, ctx);
        const mpi::status got = everyone->sendrecv(v.subspan(0, count), me(), v.subspan(5, count), MPI_ANY_SOURCE, 3);
        std::copy_backward(expected.begin(), expected.end() - 5, expected.end());
        EXPECT(got.source == me() && got.tag == 3 && holds(v, expected));
    }
    device_vector<int> v(3, ctx);
    EXPECT_ERROR(error, "send|would wait for itself", everyone->send(v, me()));
    EXPECT_ERROR(error, "receive|would wait for itself", everyone->receive(v, me()));
}

FERRY_DEVICE_TEST(the_null_rank_moves_nothing) {
    device_vector<int> v(several_chunks, 4, ctx);
    const traffic moved(ctx);
    everyone->send(v, MPI_PROC_NULL);
    const mpi::status got = everyone->receive(v, MPI_PROC_NULL, 5);
    EXPECT(got.source == MPI_PROC_NULL && got.tag == MPI_ANY_TAG && moved.none() && holds(v, ints(v.size(), 4)));
}

FERRY_DEVICE_TEST(wildcards_take_whole_messages_and_leave_the_programs_own_alone) {
    int own = 0;
    MPI_Request listening = MPI_REQUEST_NULL;
    MPI_Irecv(&own, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &listening);
    device_vector<int> v(from_rank(me(), several_chunks), mixed(ctx));
    if (me() != 0)
        everyone->send(v, 0, 100 + me());
    int sources = 0;
    for (int i = 1; me() == 0 && i < everyone->size(); ++i) {
        const mpi::status got = everyone->receive(v, MPI_ANY_SOURCE);
        EXPECT(got.tag == 100 + got.source && holds(v, from_rank(got.source, several_chunks)));
        sources += got.source - i;
    }
    const int rank = me();
    MPI_Send(&rank, 1, MPI_INT, next(), 0, MPI_COMM_WORLD);
    MPI_Wait(&listening, MPI_STATUS_IGNORE);
    EXPECT(sources == 0 && own == previous());
    MPI_Barrier(MPI_COMM_WORLD);
}

FERRY_DEVICE_TEST(either_half_of_a_sendrecv_may_have_to_end_before_the_other_begins) {
    for (const bool forwards : {true, false}) {
        const int first = forwards ? 0 : 1; // Rank 0's own message goes round, or the one that it is to receive.
        const ints own = from_rank(me(), several_chunks);
        device_vector<int> out(own, ctx);
        device_vector<int> in(own.size(), ctx);
        if (me() == 0) {
            everyone->sendrecv(out, forwards ? next() : previous(), in, forwards ? previous() : next());
            EXPECT(holds(in, from_rank(first, own.size())));
        } else if (forwards) {
            everyone->receive(in, previous());
            everyone->send(in, next());
        } else if (me() == 1) {
            everyone->send(out, 0);
            everyone->send(out, next());
        } else {
            everyone->receive(in, previous());
            if (next() != 0)
                everyone->send(in, next());
            else
                everyone->receive(in, 0);
        }
    }
}

FERRY_DEVICE_TEST(a_broadcast_reaches_every_rank_from_any_root) {
    int root = 0;
    for (const std::size_t count : counts) {
        root = (root + 1) % everyone->size();
        device_vector<int> v(from_rank(me(), count), mixed(ctx));
        everyone->broadcast(v, root);
        EXPECT(holds(v, from_rank(root, count)));
    }
    device_vector<int> v(2 * several_chunks, me(), ctx);
    everyone->broadcast(v.slice(1, 2, several_chunks), 2);
    EXPECT(v[0] == me() && v[1] == 2 && v[v.size() - 2] == me() && v.back() == 2);
}

FERRY_DEVICE_TEST(an_allreduce_works_in_place_between_contexts_and_on_overlapping_ranges) {
    const int last = everyone->size() - 1;
    for (const std::size_t count : counts) {
        device_vector<int> v(counting(count, me()), mixed(ctx));
        device_vector<int> least(count, me() == 0 ? host_context() : ctx);
        everyone->allreduce(v, least, MPI_MIN);
        everyone->allreduce(v, MPI_MAX);
        EXPECT(holds(least, counting(count)) && holds(v, counting(count, last)));
    }
    device_vector<int> v(counting(several_chunks + 1, me()), ctx);
    everyone->allreduce(v.subspan(0, several_chunks), v.subspan(1, several_chunks), MPI_MIN);
    EXPECT(v[0] == me() && holds(v.subspan(1, several_chunks), counting(several_chunks)));

    device_vector<std::complex<double>> z(2 * several_chunks, {1, -2}, ctx);
    everyone->allreduce(z.slice(0, 2, several_chunks));
    const std::vector<std::complex<double>> sums = z.to_host();
    EXPECT(sums[sums.size() - 2] == std::complex<double>(1, -2) * (last + 1.0) && sums.back().imag() == -2);
    device_vector<bool> flags({me() == 1, false}, ctx);
    everyone->allreduce(flags, MPI_LOR);
    EXPECT(flags[0] == true && flags[1] == false);
}

FERRY_DEVICE_TEST(another_size_or_type_throws_on_every_rank_concerned_and_changes_nothing) {
    const std::pair<std::size_t, std::size_t> sizes[] = {
        {3, 4}, {0, 1}, {5, several_chunks}, {several_chunks, 5}, {several_chunks + 1, several_chunks}};
    for (const auto& [usual, odd] : sizes) {
        const ints before = from_rank(me(), me() == 1 ? odd : usual);
        device_vector<int> v(before, ctx);
        const std::string both =
            detail::text(usual, " elements of int32|", odd, " elements of int32|", v.empty() ? "" : ctx.name());
        if (me() == 0)
            EXPECT_ERROR(size_error, "send on rank 0|rank 1 has|" + both, everyone->send(v, 1));
        if (me() == 1)
            EXPECT_ERROR(size_error, "receive on rank 1|rank 0 has|" + both, everyone->receive(v, 0));
        if (me() < 2)
            EXPECT_ERROR(size_error, "sendrecv|" + both, everyone->sendrecv(v, 1 - me(), v, 1 - me()));
        EXPECT_ERROR(size_error, "broadcast|" + both, everyone->broadcast(v, 0));
        EXPECT_ERROR(size_error, "allreduce|" + both, everyone->allreduce(v));
        EXPECT(holds(v, before));
    }
    device_vector<int> whole(4, 1, ctx);
    device_vector<float> real(4, 2.0F, ctx);
    if (me() == 0)
        EXPECT_ERROR(error, "int32|float32", everyone->send(real, 1));
    if (me() == 1)
        EXPECT_ERROR(error, "int32|float32", everyone->receive(whole, 0));
    EXPECT_ERROR(error, "int32|float32", me() == 0 ? everyone->allreduce(real) : everyone->allreduce(whole));
    EXPECT(holds(whole, ints(4, 1)) && real[3] == 2);
    expect_usable(ctx);
}

FERRY_DEVICE_TEST(bad_arguments_throw_and_name_the_cause) {
    device_vector<float> v(4, 1.0F, ctx);
    EXPECT_ERROR(error, "send: there is no rank 99", everyone->send(v, 99));
    EXPECT_ERROR(error, "sendrecv: there is no rank 99", everyone->sendrecv(v, next(), v, 99));
    EXPECT_ERROR(error, "send: the tag -7", everyone->send(v, next(), -7));
    EXPECT_ERROR(error, "broadcast: there is no rank 99", everyone->broadcast(v, 99));
    EXPECT_ERROR(error, "from rank 0|from rank 1", everyone->broadcast(v, std::min(me(), 1)));
    EXPECT_ERROR(error, "allreduce: ", everyone->allreduce(v, MPI_BAND));
    EXPECT_ERROR(error, me() == 1 ? "the destination has 3" : "rank 1 failed",
                 everyone->allreduce(v, v.subspan(0, me() == 1 ? 3 : 4)));
    EXPECT(mentions(before_init, "call MPI_Init first"));
    EXPECT_ERROR(error, "the communicator is null", mpi::communicator(MPI_COMM_NULL));
    EXPECT(holds(v, std::vector<float>(4, 1.0F)));
    expect_usable(ctx);
}

FERRY_DEVICE_TEST_IF(a_rank_with_no_room_to_pack_a_slice_tells_the_others, !on_host(ctx)) {
    limiting_resource tight((me() == 1 ? 2 : 4) * several_chunks * sizeof(int));
    device_vector<int> v(2 * several_chunks, me(), allocator<any_storage>(ctx, &tight));
    const auto odd = v.slice(1, 2, several_chunks);
    if (me() == 1)
        EXPECT_ERROR(out_of_memory, "broadcast", everyone->broadcast(odd, 0));
    else
        EXPECT_ERROR(error, "rank 1 failed", everyone->broadcast(odd, 0));
    EXPECT(holds(v, ints(v.size(), me())));
}

FERRY_DEVICE_TEST_IF(counts_pass_32_bits, huge() && ctx.properties().domain != "toy" &&
                                              ctx.properties().max_allocation > (std::size_t{1} << 31) + 8) {
    constexpr std::size_t count = (std::size_t{1} << 31) + 8;
    device_vector<unsigned char> v(count, static_cast<unsigned char>(me()), ctx);
    const auto all_are = [&](int usual, int last) {
        const auto view = host_view(std::as_const(v));
        return view[0] == usual && std::memcmp(view.data(), view.data() + 1, count - 2) == 0 && view.back() == last;
    };
    v.back() = static_cast<unsigned char>(10 + me());
    if (me() == 0)
        everyone->send(v, 1);
    if (me() == 1)
        everyone->receive(v, 0);
    EXPECT(me() > 1 || all_are(0, 10));
    everyone->broadcast(v, 2);
    EXPECT(all_are(2, 12));
    everyone->allreduce(v);
    EXPECT(all_are(2 * everyone->size(), 12 * everyone->size()));
}

FERRY_DEVICE_TEST(the_manuals_halo_exchange_fills_both_ends) {
    const mpi::communicator& world = *everyone;
    constexpr std::size_t n = 10;
    device_vector<double> u(n + 2, me() + 1.0, ctx);
#include <docs/mpi.2.inc>
    EXPECT(u[0] == std::max(me(), 1) && u[n + 1] == std::min(me() + 2, world.size()));
}

BOOST_AUTO_TEST_SUITE(general)

BOOST_AUTO_TEST_CASE(the_manuals_first_lines_sum_over_the_ranks) {
#include <docs/mpi.1.inc>
    EXPECT(gradient.back() == static_cast<float>(world.size()));
}

BOOST_AUTO_TEST_CASE(a_nodes_ranks_take_its_best_devices_in_turn) {
    mpi::local_context<three_devices>();
    EXPECT(domain<three_devices>::opened == std::vector<std::size_t>{me() % 2 == 0 ? 0U : 2U});
}

BOOST_AUTO_TEST_CASE(a_device_with_no_pinned_memory_still_takes_part) {
    toy::options plain;
    plain.pins = false;
    expect_usable(toy::context(plain));
}

BOOST_AUTO_TEST_CASE(a_device_that_fails_at_any_step_leaves_no_rank_waiting_or_misled) {
    const toy::context ctx;
    const ints sent = from_rank(0, several_chunks);
    for (const int unlucky : {0, 1})
        for (const bool to_all : {false, true})
            for (std::size_t step = 0; step < 6; ++step) {
                device_vector<int> v(from_rank(me(), several_chunks), ctx);
                ctx.finish();
                toy::faults.steps = 0;
                toy::faults.first = me() == unlucky ? step : SIZE_MAX;
                bool threw = false;
                try {
                    if (to_all)
                        everyone->broadcast(v, 0);
                    else if (me() == 0)
                        everyone->send(v, 1);
                    else if (me() == 1)
                        everyone->receive(v, 0);
                } catch (const std::exception&) {
                    threw = true;
                }
                toy::faults.first = SIZE_MAX;
                EXPECT(threw || (me() > 1 && !to_all) || holds(v, sent));
                EXPECT(threw || me() != unlucky || step != 1);
            }
    expect_usable(ctx);
}

BOOST_AUTO_TEST_SUITE_END()
