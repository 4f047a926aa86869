#ifndef FERRY_TEST_SUPPORT_CASES_HPP
#define FERRY_TEST_SUPPORT_CASES_HPP

// Cases that are written once and run on every device. The runner puts each in the suite of its device's domain:
// `host`, `opencl` or `cuda`, and `general` for a domain that the program registers itself. A case that needs no
// device goes in BOOST_AUTO_TEST_SUITE(general). Names must be unique within a program.

#include <ferry/memory/context.hpp>

#include <boost/test/unit_test.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace ferry::test {

struct device_case {
    const char* name;
    const char* file;
    std::size_t line;
    const char* domain; ///< Null for every domain.
    void (*body)(const any_context&);
    const char* condition_text = nullptr;
    bool (*condition)(const any_context&) = nullptr;
};

bool add(const device_case& one) noexcept;

/// The shared context of every device that cases run on.
const std::vector<any_context>& devices();

/// Whether FERRY_TEST_HUGE asks for the cases that need many gigabytes.
bool huge();

inline bool on_host(const any_context& ctx) { return ctx.is<host_storage>(); }

/// What a re-executed copy of this program did.
struct child_result {
    int status;         ///< Its exit code, or 128 plus the signal that ended it.
    std::string output; ///< Its standard output and standard error.
};

bool add_child(const char* name, int (*body)()) noexcept;

/// Runs a FERRY_CHILD in a new process. `settings` is a list of shell assignments, such as "FERRY_TRACE=1".
child_result run_child(const std::string& name, const std::string& settings = "");

/// The assignment to FERRY_DEVICE that makes a device's shared context the default.
std::string selecting(const any_context& ctx);

} // namespace ferry::test

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

/// The body sees `const ferry::any_context& ctx`. It runs on each device of a domain (of all, for `nullptr`), and is
/// reported as skipped where `condition`, an expression that may use `ctx`, is false.
#define FERRY_DOMAIN_TEST_IF(domain, name, condition)                                                                  \
    static void name(const ferry::any_context&);                                                                       \
    static const bool name##_added =                                                                                   \
        ferry::test::add({#name, __FILE__, __LINE__, domain, name, #condition,                                         \
                          []([[maybe_unused]] const ferry::any_context& ctx) -> bool { return condition; }});          \
    static void name([[maybe_unused]] const ferry::any_context& ctx)

#define FERRY_DOMAIN_TEST(domain, name) FERRY_DOMAIN_TEST_IF(domain, name, true)
#define FERRY_DEVICE_TEST_IF(name, condition) FERRY_DOMAIN_TEST_IF(nullptr, name, condition)
#define FERRY_DEVICE_TEST(name) FERRY_DEVICE_TEST_IF(name, true)

#define FERRY_DETAIL_TYPED_CASE(name, Storage, domain, suffix)                                                         \
    static const bool name##_##Storage##_added =                                                                       \
        ferry::test::add({#name suffix, __FILE__, __LINE__, domain,                                                    \
                          [](const ferry::any_context& ctx) { name<ferry::Storage>(ctx.as<ferry::Storage>()); }});

#ifdef FERRY_WITH_OPENCL
#define FERRY_DETAIL_OPENCL_CASE(name) FERRY_DETAIL_TYPED_CASE(name, opencl_storage, "opencl", "")
#else
#define FERRY_DETAIL_OPENCL_CASE(name)
#endif

#ifdef FERRY_WITH_CUDA
#define FERRY_DETAIL_CUDA_CASE(name) FERRY_DETAIL_TYPED_CASE(name, cuda_storage, "cuda", "")
#else
#define FERRY_DETAIL_CUDA_CASE(name)
#endif

/// The body is a template on `Storage` and sees `const ferry::context<Storage>& ctx`. Each device runs it twice: with
/// its own storage, and as `name_any` with `any_storage`.
#define FERRY_STORAGE_TEST(name)                                                                                       \
    template <class Storage>                                                                                           \
    static void name(const ferry::context<Storage>&);                                                                  \
    FERRY_DETAIL_TYPED_CASE(name, host_storage, "host", "")                                                            \
    FERRY_DETAIL_OPENCL_CASE(name)                                                                                     \
    FERRY_DETAIL_CUDA_CASE(name)                                                                                       \
    FERRY_DETAIL_TYPED_CASE(name, any_storage, nullptr, "_any")                                                        \
    template <class Storage>                                                                                           \
    static void name([[maybe_unused]] const ferry::context<Storage>& ctx)

/// The `main` of a new process, for what happens once in a program: first use, settings, exit. It returns the exit
/// code and cannot use Boost.Test's assertions. An exception that escapes is printed, and the code is then 3.
#define FERRY_CHILD(name)                                                                                              \
    static int name();                                                                                                 \
    static const bool name##_added = ferry::test::add_child(#name, name);                                              \
    static int name()

// NOLINTEND(bugprone-macro-parentheses)

#endif
