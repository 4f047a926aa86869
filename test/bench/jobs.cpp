// Measurements that need a process of their own.

#include "table.hpp"

#include <cstdlib>
#include <map>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ferry::bench {
namespace {

std::map<std::string, std::function<double(const device&)>>& jobs() {
    static std::map<std::string, std::function<double(const device&)>> all;
    return all;
}

/// As the process began: an OpenCL loader cuts its own variables short as it reads them.
const std::vector<std::string> first_environment = [] { // NOLINT(cert-err58-cpp)
    std::vector<std::string> all;
    for (char** each = environ; *each != nullptr; ++each)
        all.emplace_back(*each);
    return all;
}();

} // namespace

bool add_job(const std::string& name, std::function<double(const device&)> job) noexcept {
    return jobs().emplace(name, std::move(job)).second;
}

double table::job(const std::string& name, const device& on) { return jobs().at(name)(on); }

double run_job(const std::string& name, const device& on, const std::vector<std::string>& environment) {
    std::vector<const char*> variables;
    for (const auto* list : {&environment, &first_environment}) // The first of two equal names counts.
        for (const std::string& each : *list)
            variables.push_back(each.c_str());
    variables.push_back(nullptr);
    const char* arguments[] = {"bench", "--job", name.c_str(), on.name.c_str(), nullptr};

    int ends[2] = {};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    posix_spawn(&child, "/proc/self/exe", &actions, nullptr, const_cast<char**>(arguments),
                const_cast<char**>(variables.data()));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char answer[64] = {};
    const bool answered = read(ends[0], answer, sizeof answer - 1) > 0;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return answered ? std::strtod(answer, nullptr) : 0;
}

} // namespace ferry::bench
