#ifndef FERRY_CORE_DOMAIN_HPP
#define FERRY_CORE_DOMAIN_HPP

#include <ferry/core/contract.hpp>

#include <cstddef>
#include <memory>

namespace ferry {

struct host_storage {};
struct opencl_storage {};
struct cuda_storage {};

/// The domain is chosen, and changed, at run time.
struct any_storage {};

/// The typed face of a domain. A specialisation derives from `domain_defaults` and adds:
///
///   name                      what FERRY_DEVICE calls it
///   devices()                 a `std::vector<contract::device_kind>`; empty, not an error, where there is no driver
///   open_device(index)        that device's permanent queue, the same one each time
///
/// and, if it has native handles to offer:
///
///   open(args...)             the queue behind `context<Storage>(args...)`
///   members<Context>          a base that gives the context its accessors, through `Context::native_queue()`
///   handle                    what a `memory_resource<Storage>` returns
///   iterator<T>(queue, at)    what a `device_view` iterates with
///   adopt<T>(queue, owner)    a `contract::foreign_memory` for `wrap`
///   order(queue, native, way) makes ferry's queue wait for a native one, or the reverse
///   default_native_queue()    a native queue that every `device_view` orders
template <class Storage>
struct domain {
    static_assert(sizeof(Storage) == 0, "this storage's domain is off: define FERRY_WITH_OPENCL or FERRY_WITH_CUDA, "
                                        "or link the CMake target ferry::ferry");
};

struct domain_defaults {
    using handle = void*;

    template <class Context>
    struct members {};
};

template <>
struct domain<any_storage> : domain_defaults {};

namespace contract {

/// Memory that someone else owns.
struct foreign_memory {
    address start;
    std::size_t bytes = SIZE_MAX; ///< How much there is, where the domain can tell.
    std::shared_ptr<void> keeper;
};

enum class ordering { ferry_waits, native_waits };

} // namespace contract
} // namespace ferry

#endif
