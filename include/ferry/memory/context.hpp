#ifndef FERRY_MEMORY_CONTEXT_HPP
#define FERRY_MEMORY_CONTEXT_HPP

#include <ferry/core/domain.hpp>
#include <ferry/memory/context_state.hpp>
#include <ferry/memory/domains.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace ferry {

template <class Storage>
class context;

using host_context = context<host_storage>;
using opencl_context = context<opencl_storage>;
using cuda_context = context<cuda_storage>;
using any_context = context<any_storage>;

namespace detail {

template <class Storage>
inline constexpr bool is_any = std::is_same_v<Storage, any_storage>;

/// Whether something of storage `From` can stand where `To` is wanted, with no check.
template <class From, class To>
inline constexpr bool storage_converts = std::is_same_v<From, To> || is_any<To>;

template <class Storage>
bool belongs_to(const context_state& state) {
    if constexpr (is_any<Storage>)
        return true;
    else
        return state.properties().domain == domain<Storage>::name;
}

template <class Storage>
const std::shared_ptr<context_state>& default_state() {
    static immortal<const std::shared_ptr<context_state>> state(context_state::of(open_best(domains_of<Storage>())));
    return *state;
}

/// The library's own way into its public types.
struct access {
    template <class T>
    static decltype(auto) inner(T&& object) {
        return (std::forward<T>(object).inner_);
    }

    template <class T, class... Args>
    static T make(Args&&... args) {
        return T(access{}, std::forward<Args>(args)...);
    }
};

} // namespace detail

/// A shared handle to one device, one in-order queue or stream on it, and a pool of its memory.
template <class Storage>
class context : public domain<Storage>::template members<context<Storage>> {
public:
    /// The default context.
    context() : inner_(detail::default_state<Storage>()) {}

    /// From the domain's native handles: `cuda_context(0)`, `cuda_context(0, stream)`, `opencl_context(queue)`.
    template <class Native, class... More, class S = Storage,
              class = decltype(domain<S>::open(std::declval<const Native&>(), std::declval<const More&>()...))>
    explicit context(const Native& native, const More&... more)
        : inner_(detail::context_state::of(domain<S>::open(native, more...))) {}

    template <class Other, class = std::enable_if_t<detail::is_any<Storage> && !detail::is_any<Other>>>
    context(const context<Other>& other) noexcept : inner_(detail::access::inner(other)) {}

    // There is no empty context, so a move is a copy.
    context(const context&) = default;
    context& operator=(const context&) = default;

    template <class Other>
    bool is() const {
        return detail::belongs_to<Other>(*inner_);
    }

    /// Throws `context_error` if the context is in another domain.
    template <class Other>
    context<Other> as() const {
        if constexpr (!detail::is_any<Other>)
            if (!is<Other>())
                detail::fail<context_error>("as: ", name(), " is not in the domain ", domain<Other>::name);
        return detail::access::make<context<Other>>(inner_);
    }

    const std::string& name() const { return inner_->name(); }
    const contract::device_properties& properties() const { return inner_->properties(); }
    ferry::statistics statistics() const { return inner_->statistics(); }

    /// Waits for all work that was queued here, and for the device's asynchronous transfers.
    void finish() const {
        for (detail::worker& background : inner_->shared().workers)
            background.drain();
        inner_->finish();
    }

    /// Returns the pool's cache, the idle staging and the card's bridge to the driver.
    void trim() const { inner_->trim(); }

    /// For a domain's accessors.
    contract::queue& native_queue() const { return inner_->queue(); }

private:
    friend detail::access;
    context(detail::access, std::shared_ptr<detail::context_state> state) : inner_(std::move(state)) {}

    std::shared_ptr<detail::context_state> inner_;
};

template <class A, class B>
bool operator==(const context<A>& a, const context<B>& b) noexcept {
    return detail::access::inner(a) == detail::access::inner(b);
}

template <class A, class B>
bool operator!=(const context<A>& a, const context<B>& b) noexcept {
    return !(a == b);
}

/// The device that FERRY_DEVICE names, or else the best one: a GPU, then the host, then an OpenCL CPU.
template <class Storage = any_storage>
context<Storage> default_context() {
    return {};
}

/// The shared context of every usable device, the host first.
inline std::vector<any_context> contexts() {
    std::vector<any_context> result;
    for (const detail::domain_entry& entry : detail::domain_list::instance().entries())
        for (std::size_t i = 0, count = entry.devices().size(); i < count; ++i)
            try {
                result.push_back(detail::access::make<any_context>(detail::context_state::of(entry.open_device(i))));
            } catch (const std::exception& failure) {
                detail::trace("skipping ", entry.name, ':', i, ": ", failure.what());
            }
    return result;
}

} // namespace ferry

#endif
