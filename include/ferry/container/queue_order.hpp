#ifndef FERRY_CONTAINER_QUEUE_ORDER_HPP
#define FERRY_CONTAINER_QUEUE_ORDER_HPP

#include <ferry/core/domain.hpp>
#include <ferry/memory/context.hpp>

#include <type_traits>
#include <utility>

namespace ferry::detail {

/// Runs ferry's work after what a native queue holds, and that queue's later work after ferry's.
template <class Storage, class Queue, class Work>
void in_order_with(const context<Storage>& ours, const Queue& native, const Work& work) {
    domain<Storage>::order(ours.native_queue(), native, contract::ordering::ferry_waits);
    work();
    domain<Storage>::order(ours.native_queue(), native, contract::ordering::native_waits);
}

template <class Storage, class Queue, class Domain = std::enable_if_t<sizeof(Queue) != 0, domain<Storage>>>
using if_native_queue = decltype(Domain::order(std::declval<contract::queue&>(), std::declval<const Queue&>(),
                                               contract::ordering::ferry_waits));

} // namespace ferry::detail

#endif
