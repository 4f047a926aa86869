#ifndef FERRY_CORE_KERNEL_HPP
#define FERRY_CORE_KERNEL_HPP

// How a kernel is described to a domain. Kernels are written once, in the common subset of OpenCL C and CUDA C++; a
// device's dialect is a prelude that defines the spellings which differ:
//
//   KERNEL, FUNCTION         introduce the entry point and a helper
//   RESIDENT(n)              before a kernel's name, hints that n groups should fit on a compute unit at once
//   PREFETCH(p)              optional; starts to bring the 128 bytes around p into the device's shared cache
//   GLOBAL, LOCAL            qualify pointers to device memory and to a group's memory
//   SHARED                   declares a variable in a group's memory
//   BARRIER()                makes the whole group wait and see its writes to that memory
//   LOCAL_INCREMENT(p)       adds 1, atomically, to a u32 in that memory
//   ITEM, GROUP, GROUPS      this work item within its group, its group, and the number of groups
//   i8 ... i64, u8 ... u64   integers of a fixed width
//   word16                   16 bytes that move in one access

#include <array>
#include <cstddef>

namespace ferry::contract {

/// The name of the entry point in every kernel's source.
inline constexpr const char* kernel_name = "ferry_kernel";

/// A loaded kernel. Any thread may launch it on any queue of its device.
class kernel {
public:
    virtual ~kernel() = default;
};

/// The bytes of one kernel parameter. A `GLOBAL` pointer is passed as the bytes of a memory handle.
struct argument {
    const void* data;
    std::size_t size;
};

/// A one-dimensional launch. The arguments are copied before `queue::launch` returns.
struct launch {
    std::size_t groups;
    std::size_t group_size;
    const argument* arguments;
    std::size_t argument_count;
};

} // namespace ferry::contract

#endif
