// Solves the system of conjugate_gradients.cpp across MPI ranks. Each rank holds a stretch of the line on its own
// device, and swaps its two end values with its neighbours before each product. Each then solves the whole system
// alone, and compares.

#include <ferry/ferry.hpp>
#include <ferry/mpi.hpp>

#include <cstdio>

using vector = ferry::device_vector<double>;

constexpr std::size_t unknowns = 100'000;
constexpr double diagonal = 2.1;

/// One rank's stretch of the line.
class stretch {
public:
    explicit stretch(MPI_Comm among) : among_(among), ranks_(among) {}

    std::size_t first() const { return start_of(ranks_.rank()); }
    std::size_t size() const { return start_of(ranks_.rank() + 1) - first(); }

    /// The matrix times `padded`, whose first and last elements are for the neighbours' values.
    auto multiply(vector& padded) const {
        const int left = ranks_.rank() > 0 ? ranks_.rank() - 1 : MPI_PROC_NULL;
        const int right = ranks_.rank() + 1 < ranks_.size() ? ranks_.rank() + 1 : MPI_PROC_NULL;
        ranks_.sendrecv(padded.subspan(1, 1), left, padded.subspan(size() + 1, 1), right);
        ranks_.sendrecv(padded.subspan(size(), 1), right, padded.subspan(0, 1), left);
        return diagonal * padded.subspan(1, size()) - padded.subspan(0, size()) - padded.subspan(2, size());
    }

    double combined(double value, MPI_Op op = MPI_SUM) const {
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, op, among_);
        return value;
    }

private:
    std::size_t start_of(int rank) const {
        return unknowns * static_cast<std::size_t>(rank) / static_cast<std::size_t>(ranks_.size());
    }

    MPI_Comm among_;
    ferry::mpi::communicator ranks_;
};

/// Returns the number of iterations.
int solve(const stretch& part, vector& x) {
    using ferry::defer;
    namespace deferred = ferry::deferred;
    vector padded(part.size() + 2, x.get_context());
    const auto p = padded.subspan(1, part.size());
    p = sin(0.001 * (ferry::indices<double>() + static_cast<double>(part.first()))); // The known solution.
    vector r = part.multiply(padded);
    vector q(part.size(), ferry::no_init, x.get_context());
    x.assign(part.size(), 0.0);
    p = r;
    const double start = part.combined(dot(r, r));
    int iterations = 0;
    for (double squared = start; squared > 1e-24 * start && iterations < 1000; ++iterations) {
        const double step = squared / part.combined(fuse(defer(q) = part.multiply(padded), deferred::dot(p, q)));
        const double before = squared;
        squared = part.combined(fuse(defer(x) += step * p, defer(r) -= step * q, deferred::dot(r, r)));
        p = r + (squared / before) * p;
    }
    return iterations;
}

int main(int argc, char** argv) try {
    MPI_Init(&argc, &argv);
    const ferry::any_context device = ferry::mpi::local_context();
    const stretch part(MPI_COMM_WORLD);
    vector x(device);
    vector alone(device);
    const int iterations = solve(part, x);
    const int iterations_alone = solve(stretch(MPI_COMM_SELF), alone);
    const double difference = part.combined(norm_inf(x - alone.subspan(part.first(), part.size())), MPI_MAX);
    std::printf("unknowns %6zu to %6zu on %s: %d iterations (%d alone), largest difference %.1e\n", part.first(),
                part.first() + part.size(), device.name().c_str(), iterations, iterations_alone, difference);
    MPI_Finalize();
    return difference < 1e-9 && iterations < 1000 ? 0 : 1;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return MPI_Abort(MPI_COMM_WORLD, 1);
}
