#ifndef FERRY_HOST_DOMAIN_HPP
#define FERRY_HOST_DOMAIN_HPP

#include <ferry/core/domain.hpp>
#include <ferry/core/lifetime.hpp>
#include <ferry/host/queue.hpp>

#include <memory>
#include <type_traits>
#include <vector>

namespace ferry {

template <>
struct domain<host_storage> : domain_defaults {
    static constexpr const char* name = "host";

    static std::vector<contract::device_kind> devices() { return {contract::device_kind::host}; }

    static std::shared_ptr<contract::queue> open_device(std::size_t) {
        static detail::immortal<detail::host::queue> queue(std::make_shared<detail::host::device>(), true);
        return detail::unowned(*queue);
    }

    template <class T>
    static T* iterator(contract::queue&, contract::address at) {
        return reinterpret_cast<T*>(at.pointer());
    }

    template <class T>
    static contract::foreign_memory adopt(contract::queue&, T* pointer) {
        return {{const_cast<std::remove_const_t<T>*>(pointer), 0}, SIZE_MAX, nullptr};
    }
};

} // namespace ferry

#endif
