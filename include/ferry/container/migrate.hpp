#ifndef FERRY_CONTAINER_MIGRATE_HPP
#define FERRY_CONTAINER_MIGRATE_HPP

#include <ferry/container/vector.hpp>

#include <utility>

namespace ferry {

/// Moves a vector to any allocator, and leaves the source empty. If it throws, the source is unchanged.
template <class T, class From, class To>
device_vector<T, To> migrate(device_vector<T, From>&& source, const allocator<To>& target) {
    detail::raw_vector& raw = detail::access::inner(source);
    detail::raw_vector emptied(raw.home());
    raw.migrate(detail::type_of<T, From>, target);
    raw.swap(emptied);
    return detail::access::make<device_vector<T, To>>(std::move(emptied));
}

template <class T, class From, class To>
device_vector<T, To> migrate(device_vector<T, From>&& source, const context<To>& target) {
    return ferry::migrate(std::move(source), allocator<To>(target));
}

/// Ends an open-ended host loan, and uploads what the host has changed.
template <class T, class Storage>
void to_device(const device_vector<T, Storage>& vector) {
    detail::access::inner(vector).to_device(detail::type_of<T, Storage>);
}

} // namespace ferry

#endif
