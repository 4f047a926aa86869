#ifndef FERRY_MEMORY_DOMAINS_HPP
#define FERRY_MEMORY_DOMAINS_HPP

// Which domains are on, and which device is the default.

#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/core/settings.hpp>
#include <ferry/host/domain.hpp>

#ifdef FERRY_WITH_OPENCL
#include <ferry/opencl/domain.hpp>
#endif
#ifdef FERRY_WITH_CUDA
#include <ferry/cuda/domain.hpp>
#endif

#include <charconv>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace ferry {
namespace detail {

struct domain_entry {
    std::string name;
    std::vector<contract::device_kind> (*devices)();
    std::shared_ptr<contract::queue> (*open_device)(std::size_t);
};

template <class Storage>
domain_entry entry_for() {
    return {domain<Storage>::name, domain<Storage>::devices, domain<Storage>::open_device};
}

/// The domains that any file of the program was compiled with. The linker keeps one file's `domain_list`, and a domain
/// that this file lacked would otherwise just vanish.
inline const char* domains_turned_on[2] = {};
#ifdef FERRY_WITH_CUDA
inline const char* const cuda_turned_on = domains_turned_on[0] = domain<cuda_storage>::name;
#endif
#ifdef FERRY_WITH_OPENCL
inline const char* const opencl_turned_on = domains_turned_on[1] = domain<opencl_storage>::name;
#endif

/// The domains that `any_storage` can choose from. Between devices of one kind, the earlier domain is preferred.
class domain_list {
public:
    static domain_list& instance() {
        static immortal<domain_list> list;
        return *list;
    }

    std::vector<domain_entry> entries() {
        const std::lock_guard lock(mutex_);
        for (const char* name : domains_turned_on)
            if (name != nullptr && !has(name))
                fail<context_error>("only some of this program's files were compiled with the domain ", name,
                                    "; give them all the same FERRY_WITH_ macros");
        return entries_;
    }

    void add(const domain_entry& entry) {
        const std::lock_guard lock(mutex_);
        if (!has(entry.name))
            entries_.push_back(entry);
    }

private:
    bool has(const std::string& name) const {
        return std::any_of(entries_.begin(), entries_.end(), [&](const auto& known) { return known.name == name; });
    }

    std::mutex mutex_;
    std::vector<domain_entry> entries_ = {
        entry_for<host_storage>(),
#ifdef FERRY_WITH_CUDA
        entry_for<cuda_storage>(),
#endif
#ifdef FERRY_WITH_OPENCL
        entry_for<opencl_storage>(),
#endif
    };
};

/// The domains that a storage can stand for.
template <class Storage>
std::vector<domain_entry> domains_of() {
    if constexpr (std::is_same_v<Storage, any_storage>)
        return domain_list::instance().entries();
    else
        return {entry_for<Storage>()};
}

/// FERRY_DEVICE: `domain` or `domain:index`.
struct device_choice {
    std::string domain;
    std::optional<std::size_t> index;

    static device_choice read() {
        const std::string value = keyword_setting("FERRY_DEVICE");
        const std::size_t colon = std::min(value.find(':'), value.size());
        device_choice choice{value.substr(0, colon), {}};
        if (colon < value.size()) {
            const char* last = value.data() + value.size();
            const auto parsed = std::from_chars(value.data() + colon + 1, last, choice.index.emplace());
            if (parsed.ec != std::errc() || parsed.ptr != last)
                refuse("the part after the colon is not a device's number");
        }
        const auto known = domain_list::instance().entries();
        if (!value.empty() &&
            std::none_of(known.begin(), known.end(), [&](const auto& entry) { return entry.name == choice.domain; }))
            refuse("this program has no such domain");
        return choice;
    }

    [[noreturn]] static void refuse(const char* cause) {
        std::string choices;
        for (const domain_entry& entry : domain_list::instance().entries()) {
            const std::size_t count = entry.devices().size();
            choices += text(choices.empty() ? "" : ", ", entry.name, count == 0 ? " (no device found)" : "");
            for (std::size_t i = 0; i < count && entry.name != ferry::domain<host_storage>::name; ++i)
                choices += text(", ", entry.name, ':', i);
        }
        fail<context_error>("FERRY_DEVICE is '", environment("FERRY_DEVICE"), "', but ", cause, "; the choices are ",
                            choices);
    }
};

/// The device that FERRY_DEVICE names, if that is in one of these domains, or else the best that they have. Of several
/// equally good ones in one domain, each `turn` takes the next.
inline std::shared_ptr<contract::queue> open_best(const std::vector<domain_entry>& candidates, std::size_t turn = 0) {
    const device_choice choice = device_choice::read();
    const bool chosen = std::any_of(candidates.begin(), candidates.end(),
                                    [&](const domain_entry& entry) { return entry.name == choice.domain; });
    const domain_entry* best = nullptr;
    std::size_t best_index = 0;
    contract::device_kind best_kind{};
    for (const domain_entry& entry : candidates) {
        // Asking for devices loads a driver, so a domain that cannot win is not asked.
        if ((chosen && entry.name != choice.domain) || best_kind == contract::device_kind::gpu)
            continue;
        const auto kinds = entry.devices();
        for (std::size_t i = 0; i < kinds.size(); ++i)
            if (chosen && choice.index ? i == *choice.index : best == nullptr || kinds[i] > best_kind) {
                best = &entry;
                best_index = i;
                best_kind = kinds[i];
            }
    }
    if (best == nullptr && chosen)
        device_choice::refuse("there is no such device");
    if (best == nullptr)
        fail<context_error>("no ", candidates.front().name, " device was found: is its driver installed?");
    if (turn != 0 && !(chosen && choice.index)) {
        const auto kinds = best->devices();
        while (turn != 0) {
            best_index = (best_index + 1) % kinds.size();
            turn -= kinds[best_index] == best_kind ? 1 : 0;
        }
    }
    return best->open_device(best_index);
}

} // namespace detail

/// Adds a domain of your own to `contexts()`, to FERRY_DEVICE's choices and to `any_storage`'s default.
template <class Storage>
void register_domain() {
    detail::domain_list::instance().add(detail::entry_for<Storage>());
}

} // namespace ferry

#endif
