#ifndef FERRY_DEVICE_VECTOR_HPP
#define FERRY_DEVICE_VECTOR_HPP

// The container, its spans and views, and where its memory comes from.

#include <ferry/container/device_view.hpp>
#include <ferry/container/erase.hpp>
#include <ferry/container/host_view.hpp>
#include <ferry/container/migrate.hpp>
#include <ferry/container/span.hpp>
#include <ferry/container/ublas_guard.hpp>
#include <ferry/container/vector.hpp>
#include <ferry/container/wrap.hpp>
#include <ferry/expression/compare.hpp>
#include <ferry/memory/pinned_allocator.hpp>
#include <ferry/memory/resource_adaptor.hpp>
#include <ferry/memory/tracking_resource.hpp>

#endif
