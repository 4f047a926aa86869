#include "harness.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <random>

namespace ferry::bench {

device device_of(const any_context& ctx) {
    device result{ctx.name().substr(0, ctx.name().find(' ')), is_gpu(ctx), nullptr};
#ifdef FERRY_WITH_OPENCL
    if (ctx.is<opencl_storage>())
        result.queue = ctx.as<opencl_storage>().queue().get();
#endif
    return result;
}

/// Opens only that device, as a program that names it would.
any_context context_of(const device& on) {
    for (const detail::domain_entry& entry : detail::domain_list::instance().entries())
        if (on.is(entry.name.c_str())) {
            const std::size_t index = on.name == entry.name ? 0 : std::stoul(on.name.substr(entry.name.size() + 1));
            return detail::access::make<any_context>(detail::context_state::of(entry.open_device(index)));
        }
    detail::fail<error>("there is no device ", on.name);
}

void enter_copy_limit(const row& r, const device& on, std::size_t traffic) {
    static std::map<std::pair<std::string, std::size_t>, figure> known;
    const std::size_t bytes = std::max<std::size_t>(traffic / 2, 1);
    if (known.count({on.name, bytes}) == 0) {
        const any_context ctx = context_of(on);
        const device_vector<char> from(bytes, 1, ctx);
        device_vector<char> to(bytes, 2, ctx);
        const contract::address source = detail::region_of(from).owner->memory().start().at;
        const contract::address target = detail::region_of(to).owner->memory().start().at;
        contract::queue& queue = ctx.native_queue();
        const auto copy = [&] {
            if (on.is_gpu || ctx.is<host_storage>())
                queue.copy(target, source, bytes);
            else
                to = from; // An OpenCL CPU's own copy uses one thread.
            queue.finish();
        };
        known.try_emplace({on.name, bytes}, trial{copy, [&] { return to.back() == 1; }});
    }
    r.enter_limit("a copy", known.at({on.name, bytes}));
}

std::vector<any_context> same_card(const any_context& ctx) {
    std::vector<any_context> found;
    for (const any_context& other : contexts())
        if (is_gpu(other) && other.properties().uuid == ctx.properties().uuid)
            found.push_back(other);
    return found;
}

const std::vector<float>& samples(std::size_t bytes) {
    static std::map<std::size_t, std::vector<float>> made;
    const auto [found, fresh] = made.try_emplace(bytes, bytes / sizeof(float));
    if (fresh) {
        std::linear_congruential_engine<std::uint32_t, 1664525, 1013904223, 0> random; // NOLINT(cert-msc*): repeatable.
        std::generate(found->second.begin(), found->second.end(), [&] { return static_cast<float>(random() >> 16); });
    }
    return found->second;
}

std::vector<float>& landing(std::size_t bytes) {
    static std::vector<float> memory;
    memory.resize(bytes / sizeof(float));
    detail::fill_host_bytes(memory.data(), bytes, "", 1);
    return memory;
}

bool same_bytes(const void* data, const std::vector<float>& expected) {
    std::atomic<bool> same{true};
    detail::parallel_for(expected.size(), mib, [&](detail::extent part) {
        if (std::memcmp(static_cast<const std::byte*>(data) + part.begin * sizeof(float), expected.data() + part.begin,
                        part.size() * sizeof(float)) != 0)
            same = false;
    });
    return same;
}

} // namespace ferry::bench
