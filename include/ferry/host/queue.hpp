#ifndef FERRY_HOST_QUEUE_HPP
#define FERRY_HOST_QUEUE_HPP

#include <ferry/core/contract.hpp>
#include <ferry/core/host_bytes.hpp>
#include <ferry/core/os.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>
#include <thread>

namespace ferry::detail::host {

/// Does everything at once, on the caller's OpenMP team.
class queue final : public contract::queue {
public:
    using contract::queue::queue;

    void* allocate(std::size_t bytes, std::size_t alignment) override {
        if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__)
            return ::operator new(bytes, std::nothrow);
        void* block = ::operator new(bytes, std::align_val_t(alignment), std::nothrow);
        if (block != nullptr)
            os::prefer_huge_pages(block, bytes);
        return block;
    }

    void deallocate(void* handle, std::size_t, std::size_t alignment) noexcept override {
        if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__)
            ::operator delete(handle);
        else
            ::operator delete(handle, std::align_val_t(alignment));
    }

    void write(contract::address to, const void* from, std::size_t bytes) override {
        copy_host_bytes(to.pointer(), from, bytes);
    }
    void read(void* to, contract::address from, std::size_t bytes) override {
        copy_host_bytes(to, from.pointer(), bytes);
    }
    void copy(contract::address to, contract::address from, std::size_t bytes) override {
        copy_host_bytes(to.pointer(), from.pointer(), bytes);
    }
    bool fill(contract::address to, std::size_t bytes, const void* pattern, std::size_t width) override {
        fill_host_bytes(to.pointer(), bytes, pattern, width);
        return true;
    }
    void finish() override {}
};

class device final : public contract::device {
public:
    device() {
        properties_.domain = properties_.name = "host";
        properties_.kind = contract::device_kind::host;
        properties_.memory = os::physical_memory();
        properties_.pointer_handles = properties_.shares_host_memory = true;
        properties_.compute_units = std::max(std::thread::hardware_concurrency(), 1U);
    }

    std::shared_ptr<contract::queue> open_queue() override { return std::make_shared<queue>(shared_from_this()); }
};

} // namespace ferry::detail::host

#endif
