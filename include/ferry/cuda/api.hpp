#ifndef FERRY_CUDA_API_HPP
#define FERRY_CUDA_API_HPP

// The CUDA runtime, its errors and its current device. The driver API is reached through the runtime's entry points,
// so a program does not link libcuda and starts on a machine that has none.

#include <ferry/core/error.hpp>
#include <ferry/core/lifetime.hpp>

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <new>
#include <string>
#include <type_traits>

// CUDA 13.0's Thrust calls a helper unqualified, and libc++'s <new> has one of the same name, so neither is chosen.
#ifdef _LIBCPP_VERSION
#define __do_deallocate_handle_size __thrust_deallocate_handle_size
#include <thrust/device_ptr.h>
#undef __do_deallocate_handle_size
#endif

namespace ferry::detail::cuda {

/// True on success. A failure is also cleared from the thread's last error, where the user's checks would find it.
inline bool succeeded(cudaError_t status) noexcept {
    if (status != cudaSuccess)
        cudaGetLastError();
    return status == cudaSuccess;
}

inline void check(cudaError_t status, const char* operation, const std::string& device, std::size_t bytes = 0) {
    if (succeeded(status))
        return;
    const std::string message = text(operation, bytes != 0 ? text(" of ", bytes, " bytes") : "", " failed on ", device,
                                     ": ", cudaGetErrorString(status));
    if (status == cudaErrorMemoryAllocation)
        throw out_of_memory(message);
    throw error(message);
}

/// Makes a device current for a scope, and restores the caller's. A failure shows in the call that it guards.
class device_guard {
public:
    explicit device_guard(int ordinal) noexcept {
        if (!succeeded(cudaGetDevice(&previous_)) || previous_ == ordinal || !succeeded(cudaSetDevice(ordinal)))
            previous_ = -1;
    }
    device_guard(const device_guard&) = delete;
    device_guard& operator=(const device_guard&) = delete;
    ~device_guard() {
        if (previous_ >= 0)
            succeeded(cudaSetDevice(previous_));
    }

private:
    int previous_ = -1;
};

template <auto Destroy>
struct destroyer {
    template <class Handle>
    void operator()(Handle handle) const noexcept {
        if (!exiting)
            succeeded(Destroy(handle));
    }
};

/// Owns a handle of the runtime.
template <class Handle, auto Destroy>
using owner = std::unique_ptr<std::remove_pointer_t<Handle>, destroyer<Destroy>>;

/// A function of the driver API, with the signature that it had in CUDA 12.0.
template <class Function>
Function* driver_function(const char* name) {
    constexpr unsigned version = 12000;
    void* address = nullptr;
    if (!succeeded(cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableLegacyStream, nullptr)) ||
        address == nullptr)
        fail<error>("the CUDA driver lacks ", name);
    return reinterpret_cast<Function*>(address);
}

} // namespace ferry::detail::cuda

#endif
