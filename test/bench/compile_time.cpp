// The processor time that a compiler takes over one small file, as written for ferry and for each peer.

#include "table.hpp"

#include <compile_commands.hpp>

#include <algorithm>
#include <cstdlib>

#include <sys/resource.h>

namespace ferry::bench {
namespace {

double seconds_in_children() {
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    return static_cast<double>(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           static_cast<double>(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6;
}

/// The better of two runs: the first may have to read the headers from disk.
figure compiling(const char* command, const std::string& flags) {
    bool succeeded = true;
    const auto once = [&] {
        const double start = seconds_in_children();
        succeeded = std::system(text(command, ' ', flags, " -c -o /dev/null").c_str()) == 0 && succeeded;
        return seconds_in_children() - start;
    };
    const double first = once();
    const double best = std::min(first, once());
    return {best, succeeded};
}

void compile_times(const device& on) {
    if (!on.is("host"))
        return;
    for (const bool algorithms : {false, true})
        for (const char* level : {"-O0", "-O2"})
            if (const row r{on, text("compile a file with ", algorithms ? "three algorithms, " : "vectors, ", level)}) {
                const std::string flags = text(level, algorithms ? " -DALGORITHMS" : "");
                r.enter("ferry", compiling(FERRY_COMPILE_FERRY, flags));
#ifdef FERRY_COMPILE_THRUST
                r.enter("Thrust", compiling(FERRY_COMPILE_THRUST, flags));
#endif
#ifdef FERRY_COMPILE_COMPUTE
                r.enter("Boost.Compute", compiling(FERRY_COMPILE_COMPUTE, flags));
#endif
            }
}

const bool compile_times_added = add_topic(compile_times);

} // namespace
} // namespace ferry::bench
