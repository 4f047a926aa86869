#ifndef FERRY_OPENCL_API_HPP
#define FERRY_OPENCL_API_HPP

// The OpenCL headers, and the translation of its status codes. Boost.Compute's classes own the handles; commands go
// through the C API, whose status lets an error name the operation and the device.

#if !defined(CL_TARGET_OPENCL_VERSION) && !defined(BOOST_COMPUTE_MAX_CL_VERSION)
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <ferry/core/error.hpp>

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/context.hpp>
#include <boost/compute/device.hpp>
#include <boost/compute/event.hpp>
#include <boost/compute/exception/opencl_error.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>

#include <string>
#include <vector>

namespace ferry::detail::opencl {

namespace compute = boost::compute;

inline bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
}

inline void check(cl_int status, const char* operation, const std::string& device, std::size_t bytes = 0) {
    if (status == CL_SUCCESS)
        return;
    const std::string message = text(operation, bytes != 0 ? text(" of ", bytes, " bytes") : "", " failed on ", device,
                                     ": ", compute::opencl_error::to_string(status));
    if (is_out_of_memory(status))
        throw out_of_memory(message);
    throw error(message);
}

/// Boost.Compute's own takes longer to compile than the rest of the domain's queries together.
inline bool has_extension(const compute::device& device, const char* name) {
    return text(' ', device.get_info<std::string>(CL_DEVICE_EXTENSIONS), ' ').find(text(' ', name, ' ')) !=
           std::string::npos;
}

/// Null where the device lacks the extension.
template <class Function>
Function extension_function(const compute::device& device, const char* extension, const char* name) {
    if (!has_extension(device, extension))
        return nullptr;
    return reinterpret_cast<Function>(
        clGetExtensionFunctionAddressForPlatform(device.get_info<cl_platform_id>(CL_DEVICE_PLATFORM), name));
}

/// Every device of every platform, in the loader's order. A platform that fails to answer has none.
inline std::vector<cl_device_id> list_devices() {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS)
        return {};
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);
    std::vector<cl_device_id> devices;
    for (cl_platform_id platform : platforms) {
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0)
            continue;
        devices.resize(devices.size() + count);
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, &devices[devices.size() - count], nullptr);
    }
    return devices;
}

} // namespace ferry::detail::opencl

#endif
