#ifndef FERRY_MPI_HPP
#define FERRY_MPI_HPP

// Vectors and spans of any domain between the ranks of an MPI program. MPI only ever sees host memory, and only from
// the calling thread, so any MPI 3 library will do.

#include <ferry/device_vector.hpp>
#include <ferry/mpi/communicator.hpp>
#include <ferry/mpi/local_context.hpp>

#endif
