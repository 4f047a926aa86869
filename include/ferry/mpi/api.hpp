#ifndef FERRY_MPI_API_HPP
#define FERRY_MPI_API_HPP

// MPI's errors, and owners for its handles.

#include <ferry/core/error.hpp>

#include <mpi.h>

#include <utility>

namespace ferry::detail::mpi {

inline void check(int code, const char* operation) {
    if (code == MPI_SUCCESS)
        return;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, cause, &length);
    fail<error>(operation, ": ", cause);
}

inline bool is_running() noexcept {
    int begun = 0;
    int ended = 0;
    MPI_Initialized(&begun);
    MPI_Finalized(&ended);
    return begun != 0 && ended == 0;
}

/// Owns a communicator whose errors are returned. It may outlive `MPI_Finalize`, as a variable of `main` does.
class owned_comm {
public:
    /// `derive(parent, &made)` is an MPI call.
    template <class Derive>
    owned_comm(MPI_Comm parent, const char* operation, const Derive& derive) {
        if (!is_running())
            fail<error>(operation, ": MPI is not running; call MPI_Init first");
        int between_groups = 0;
        if (parent == MPI_COMM_NULL || MPI_Comm_test_inter(parent, &between_groups) != MPI_SUCCESS ||
            between_groups != 0)
            fail<error>(operation, ": the communicator is null, or an intercommunicator");
        check(derive(parent, &native_), operation);
        MPI_Comm_set_errhandler(native_, MPI_ERRORS_RETURN);
        MPI_Comm_rank(native_, &rank_);
        MPI_Comm_size(native_, &size_);
    }
    owned_comm(const owned_comm&) = delete;
    owned_comm& operator=(const owned_comm&) = delete;

    ~owned_comm() {
        if (is_running())
            MPI_Comm_free(&native_);
    }

    MPI_Comm native() const { return native_; }
    int rank() const { return rank_; }
    int size() const { return size_; }

private:
    MPI_Comm native_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 0;
};

/// A send or a receive. One is left unfinished only when MPI itself has failed.
struct request {
    request() = default;
    request(const request&) = delete;
    request& operator=(const request&) = delete;

    ~request() {
        if (native == MPI_REQUEST_NULL)
            return;
        MPI_Cancel(&native);
        MPI_Request_free(&native);
    }

    MPI_Request native = MPI_REQUEST_NULL;
};

} // namespace ferry::detail::mpi

#endif
