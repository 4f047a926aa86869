#ifndef FERRY_MEMORY_LAUNCH_HPP
#define FERRY_MEMORY_LAUNCH_HPP

// Finding, building and launching kernels.

#include <ferry/core/kernel.hpp>
#include <ferry/core/profile_range.hpp>
#include <ferry/core/settings.hpp>
#include <ferry/memory/context_state.hpp>
#include <ferry/memory/disk_cache.hpp>

#include <cstdint>
#include <iterator>
#include <mutex>
#include <string>

namespace ferry::detail {

/// How work is dealt to a device. A GPU wants many items that touch neighbouring addresses together; a CPU wants a few
/// items that each walk a long run.
struct work_shape {
    /// FERRY_GPU_SHAPE=1 treats every device as a GPU, so that those kernels can be tested without one. With
    /// FERRY_ORDERED_GROUPS=1 as well, it is one whose groups may wait for earlier ones.
    explicit work_shape(const contract::device_properties& device) : units(device.compute_units) {
        static const bool forced = switch_setting("FERRY_GPU_SHAPE");
        wide = (forced || device.kind == contract::device_kind::gpu) && device.max_group_size >= least_group_size;
        static const bool ordered = switch_setting("FERRY_ORDERED_GROUPS");
        groups_may_wait = wide && (ordered || device.groups_start_in_order);
        group_size = wide ? std::min(preferred_group_size, floor_power_of_two(device.max_group_size)) : 1;
    }

    /// The groups for a FOR_EACH over `count` cheap steps.
    std::size_t groups_for(std::size_t count) const {
        constexpr std::size_t cpu_grain = 8 * kib;
        return std::max<std::size_t>(1, wide ? std::min(divide_up(count, group_size), max_groups)
                                             : std::min(count / cpu_grain, 4 * units));
    }

    /// Defines GROUP_SIZE, WIDE and `FOR_EACH(i, n)`, which deals the indices below n to all items of a launch.
    std::string prelude() const {
        return text("#define GROUP_SIZE ", group_size, "\n#define WIDE ", wide ? 1 : 0, R"(
#if WIDE
#define FOR_EACH(i, n) for (u64 i = GROUP * GROUP_SIZE + ITEM; i < (n); i += GROUPS * GROUP_SIZE)
#else
#define FOR_EACH(i, n) \
    for (u64 i##_run = ((n) + GROUPS - 1) / GROUPS, i = GROUP * i##_run, i##_end = min(i + i##_run, (u64)(n)); \
         i < i##_end; ++i)
#endif
)");
    }

    static constexpr std::size_t least_group_size = 32; ///< Scans and sorts share work among this many items.
    static constexpr std::size_t max_groups = std::size_t{1} << 22; ///< Keeps the number of items within 32 bits.
    static constexpr std::size_t preferred_group_size = 256;
    std::size_t units;
    bool wide;
    bool groups_may_wait;
    std::size_t group_size;
};

inline std::unique_ptr<contract::kernel> load_or_build(context_state& context, const std::string& body,
                                                       const char* cause) {
    const contract::device_properties& properties = context.properties();
    const std::string source = properties.dialect + work_shape(properties).prelude() + body;
    const std::string key = text(properties.compiler, '\n', source);
    contract::device& device = *context.shared().device;
    std::string binary = disk_cache::find(key);
    if (auto kernel = binary.empty() ? nullptr : device.load(binary))
        return kernel;
    trace("build on ", context.name(), " for ", cause);
    const profile_range shown("build");
    auto kernel = device.build(source, binary);
    ++context.kernels_built;
    disk_cache::store(key, binary);
    return kernel;
}

/// Launches the kernel that `key` names, calling `make_source()` only if the device has not met it yet.
template <class MakeSource>
void launch_kernel(context_state& context, kernel_key key, const char* cause, const MakeSource& make_source,
                   const contract::launch& shape) {
    const profile_range shown(cause);
    device_state& device = context.shared();
    std::unique_lock lock(device.kernels_mutex);
    std::unique_ptr<contract::kernel>& kernel = device.kernels[key];
    const bool first = !kernel;
    if (first)
        kernel = load_or_build(context, make_source(), cause);
    lock.unlock();
    context.queue().launch(*kernel, shape);
    context.stamp();
    context.kernels_launched.fetch_add(1, std::memory_order_relaxed);
    if (first && context.properties().kind == contract::device_kind::cpu) {
        // A CPU runtime goes on compiling at the launch, and makes statics that exit must not destroy under it.
        context.finish();
        context_state::drain_at_exit();
    }
}

template <class T>
contract::argument argument_of(const T& value) {
    return {&value, sizeof value}; // NOLINT(bugprone-sizeof-expression): a handle's own bytes are meant.
}

/// `launch_kernel` with the arguments written out.
template <class MakeSource, class... Arguments>
void launch_groups(context_state& context, kernel_key key, const char* cause, const MakeSource& make_source,
                   std::size_t groups, const Arguments&... values) {
    const contract::argument arguments[] = {argument_of(values)...};
    launch_kernel(context, key, cause, make_source,
                  {groups, work_shape(context.properties()).group_size, arguments, std::size(arguments)});
}

/// The same for a FOR_EACH over `count` steps.
template <class MakeSource, class... Arguments>
void launch_for_each(context_state& context, kernel_key key, const char* cause, const MakeSource& make_source,
                     std::size_t count, const Arguments&... values) {
    launch_groups(context, key, cause, make_source, work_shape(context.properties()).groups_for(count), values...);
}

/// Kernels take every size and offset in 64 bits.
constexpr std::uint64_t u64(std::size_t value) { return value; }

} // namespace ferry::detail

#endif
