#ifndef FERRY_CORE_PROFILE_RANGE_HPP
#define FERRY_CORE_PROFILE_RANGE_HPP

// A `profile_range` shows its scope on a profiler's timeline, as an NVTX range in the domain "ferry". It costs a few
// nanoseconds when no profiler is attached.

#if defined(FERRY_WITH_CUDA) && __has_include(<nvtx3/nvToolsExt.h>)

#include <nvtx3/nvToolsExt.h>

namespace ferry::detail {

class profile_range {
public:
    explicit profile_range(const char* name) {
        nvtxEventAttributes_t event{};
        event.version = NVTX_VERSION;
        event.size = sizeof event;
        event.messageType = NVTX_MESSAGE_TYPE_ASCII;
        event.message.ascii = name;
        nvtxDomainRangePushEx(domain(), &event);
    }
    profile_range(const profile_range&) = delete;
    profile_range& operator=(const profile_range&) = delete;
    ~profile_range() { nvtxDomainRangePop(domain()); }

private:
    static nvtxDomainHandle_t domain() {
        static auto* const ours = nvtxDomainCreateA("ferry");
        return ours;
    }
};

} // namespace ferry::detail

#else

namespace ferry::detail {

struct profile_range {
    explicit profile_range(const char*) {}
};

} // namespace ferry::detail

#endif

#endif
