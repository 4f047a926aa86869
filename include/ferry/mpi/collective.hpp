#ifndef FERRY_MPI_COLLECTIVE_HPP
#define FERRY_MPI_COLLECTIVE_HPP

// A collective is MPI's own, called once for each chunk, after the ranks have agreed on their terms.

#include <ferry/mpi/api.hpp>
#include <ferry/mpi/flow.hpp>
#include <ferry/mpi/terms.hpp>

#include <complex>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

namespace ferry::detail::mpi {

template <class T>
MPI_Datatype datatype_of() {
    if constexpr (std::is_same_v<T, bool>) {
        return MPI_CXX_BOOL;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        const auto by_size = [](auto one, auto two, auto four, auto eight) {
            return sizeof(T) == 1 ? one : sizeof(T) == 2 ? two : sizeof(T) == 4 ? four : eight;
        };
        return std::is_signed_v<T> ? by_size(MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T)
                                   : by_size(MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T);
    } else if constexpr (std::is_same_v<real_t<T>, float>) {
        return is_complex<T> ? MPI_CXX_FLOAT_COMPLEX : MPI_FLOAT;
    } else if constexpr (std::is_same_v<real_t<T>, double>) {
        return is_complex<T> ? MPI_CXX_DOUBLE_COMPLEX : MPI_DOUBLE;
    } else {
        static_assert(std::is_same_v<real_t<T>, long double>,
                      "allreduce needs numbers; reduce a struct's members one by one, with v.member(&T::x)");
        return is_complex<T> ? MPI_CXX_LONG_DOUBLE_COMPLEX : MPI_LONG_DOUBLE;
    }
}

/// One rank's part in a collective.
class collective {
public:
    collective(const owned_comm& on, const message& own, std::int64_t root, const char* operation)
        : on_(on), ours_(own.described()), result_(operation, on.rank(), own.elements) {
        ours_.root = root;
    }

    /// Call these before `run`. An error is kept for it.
    void read(const region& elements, bool snapshot) { prepare(source_, elements, direction::down, snapshot); }
    void write(const region& elements) { prepare(target_, elements, direction::up, false); }
    outcome& result() { return result_; }

    /// `step(to, from, bytes)` returns MPI's code. A pointer is null if this rank does not write, or does not read.
    template <class Step>
    void run(const Step& step) {
        for_each_flow([&](flow& end) { ours_.staged |= end.is_staged() ? 1 : 0; });
        const terms highest = agree();
        result_.rethrow();
        if (ours_.count == 0)
            return;
        if (highest.staged == 0 &&
            highest.root != terms::no_root) // A reduction is faster in chunks that fit the caches.
            for_each_flow([](flow& end) { end.use_longest_chunks(); });
        const flow& any = source_ ? *source_ : *target_;
        for (std::size_t chunk = 0; chunk < any.chunks(); ++chunk) {
            const auto acquire = [&](std::optional<flow>& end) { return end ? end->acquire(chunk) : nullptr; };
            check(step(acquire(target_), acquire(source_), any.size_of(chunk)), result_.operation());
            for_each_flow([&](flow& end) { end.release(chunk); });
        }
        if (static_cast<std::size_t>(ours_.count * ours_.width) > short_message)
            agree(); // A device may have failed on the way.
        for_each_flow([](flow& end) { end.finish(); });
        result_.rethrow();
    }

private:
    void prepare(std::optional<flow>& end, const region& elements, direction way, bool snapshot) {
        if (elements.count != 0)
            result_.attempt([&] { end.emplace(elements, way, result_, snapshot); });
    }

    template <class Use>
    void for_each_flow(const Use& use) {
        for (std::optional<flow>* end : {&source_, &target_})
            if (*end)
                use(**end);
    }

    /// One reduction finds each field's range, whose top is returned. If some rank differs, a gather finds which.
    terms agree() {
        ours_.failed = result_.failed();
        terms bounds[] = {ours_, {-ours_.count, -ours_.width, -ours_.kind, -ours_.root, 0}};
        constexpr int fields = sizeof(terms) / sizeof(std::int64_t);
        check(MPI_Allreduce(MPI_IN_PLACE, bounds, 2 * fields, MPI_INT64_T, MPI_MAX, on_.native()), result_.operation());
        if (bounds[0].agrees_with({-bounds[1].count, -bounds[1].width, -bounds[1].kind, -bounds[1].root, 0}))
            return bounds[0];
        std::vector<terms> all(static_cast<std::size_t>(on_.size()));
        check(MPI_Allgather(&ours_, fields, MPI_INT64_T, all.data(), fields, MPI_INT64_T, on_.native()),
              result_.operation());
        for (std::size_t rank = 0; rank < all.size(); ++rank)
            result_.compare(ours_, all[rank], static_cast<int>(rank));
        return bounds[0];
    }

    const owned_comm& on_;
    terms ours_;
    outcome result_;
    std::optional<flow> source_;
    std::optional<flow> target_;
};

inline void broadcast(const owned_comm& on, const message& own, int root) {
    collective call(on, own, root, "broadcast");
    if (root < 0 || root >= on.size())
        call.result().attempt(
            [&] { fail<error>("broadcast: there is no rank ", root, " among the communicator's ", on.size()); });
    if (root == on.rank())
        call.read(own.elements, false);
    else
        call.write(own.elements);
    call.run([&](std::byte* to, std::byte* from, std::size_t bytes) {
        return MPI_Bcast(to != nullptr ? to : from, static_cast<int>(bytes), MPI_BYTE, root, on.native());
    });
}

inline void allreduce(const owned_comm& on, const message& own, const region& target, MPI_Datatype type, MPI_Op op) {
    const region& source = own.elements;
    collective call(on, own, terms::no_root, "allreduce");
    if (target.count != source.count)
        call.result().attempt([&] {
            fail<size_error>("allreduce on rank ", on.rank(), ": the destination has ", target.count,
                             " elements, but the source has ", source.count);
        });
    // In place, each chunk is read before it is written.
    const bool in_place =
        source.owner == target.owner && source.offset == target.offset && source.dense() && target.dense();
    call.read(source, !in_place && overlap(source, target));
    call.write(target);
    // MPI_IN_PLACE must be given by all ranks or by none, and only those in host memory would want it.
    std::optional<allocation> spare;
    if (in_place && target.on_host_side().lent)
        call.result().attempt(
            [&] { spare.emplace(host_allocator(), std::min(source.packed_size(), flow::max_chunk), "allreduce"); });
    call.run([&](std::byte* to, const std::byte* from, std::size_t bytes) {
        const void* operand = from == to ? std::memcpy(spare->handle(), from, bytes) : from;
        return MPI_Allreduce(operand, to, static_cast<int>(bytes / source.width), type, op, on.native());
    });
}

} // namespace ferry::detail::mpi

#endif
