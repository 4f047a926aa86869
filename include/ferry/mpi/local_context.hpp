#ifndef FERRY_MPI_LOCAL_CONTEXT_HPP
#define FERRY_MPI_LOCAL_CONTEXT_HPP

#include <ferry/memory/context.hpp>
#include <ferry/mpi/api.hpp>

#include <cstddef>
#include <vector>

namespace ferry::mpi {

/// Deals out a node's best devices to its ranks in turn, and opens no other. FERRY_DEVICE chooses the domain, or with
/// an index the device. Collective.
template <class Storage = any_storage>
context<Storage> local_context(MPI_Comm among = MPI_COMM_WORLD) {
    const detail::mpi::owned_comm node(among, "mpi::local_context", [](MPI_Comm all, MPI_Comm* made) {
        return MPI_Comm_split_type(all, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, made);
    });
    const auto queue = detail::open_best(detail::domains_of<Storage>(), static_cast<std::size_t>(node.rank()));
    return detail::access::make<context<Storage>>(detail::context_state::of(queue));
}

} // namespace ferry::mpi

#endif
