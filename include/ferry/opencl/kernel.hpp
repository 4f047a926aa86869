#ifndef FERRY_OPENCL_KERNEL_HPP
#define FERRY_OPENCL_KERNEL_HPP

#include <ferry/core/contract.hpp>
#include <ferry/opencl/api.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::detail::opencl {

inline constexpr const char* dialect = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define KERNEL __kernel
#define FUNCTION static inline
#define RESIDENT(n)
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define LOCAL_INCREMENT(p) atomic_inc(p)
#define ITEM ((u32)get_local_id(0))
#define GROUP ((u64)get_group_id(0))
#define GROUPS ((u64)get_num_groups(0))
typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef uint4 word16;
)";

/// What NVIDIA's compiler adds.
inline constexpr const char* nvidia_dialect = R"(
#define PREFETCH(p) __asm__ volatile("prefetch.global.L2 [%0];" :: "l"((u64)(p)))
)";

struct kernel final : contract::kernel {
    explicit kernel(const compute::program& program) : native(program, contract::kernel_name) {}

    compute::kernel native;
    std::mutex mutex; ///< Held from the first argument to the enqueue: a cl_kernel keeps its arguments.
};

/// Builds kernels for one device of one context.
class compiler {
public:
    compiler(cl_context context, const compute::device& device)
        : context_(context), device_(device.id()), limits_registers_(has_extension(device, "cl_nv_compiler_options")) {
        // Division and square root are otherwise allowed to be a few units in the last place off.
        if ((device.get_info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) !=
            0)
            options_ += " -cl-fp32-correctly-rounded-divide-sqrt";
    }

    /// For the cache's key: the options, and the layout of a `binary`.
    std::string description() const { return options_ + "\noptions, NUL, program"; }

    std::unique_ptr<kernel> build(const std::string& source, std::string& binary, const std::string& name) const {
        const char* characters = source.c_str();
        cl_int status = CL_SUCCESS;
        const compute::program program(clCreateProgramWithSource(context_, 1, &characters, nullptr, &status), false);
        check(status, "creating a kernel", name);
        const std::string options = options_ + register_limit(source);
        if (!link(program, options.c_str()))
            fail<error>("a kernel failed to build on ", name, ":\n",
                        program.get_build_info<std::string>(CL_PROGRAM_BUILD_LOG, compute::device(device_)), "\n",
                        source);
        binary = options + '\0' + binary_of(program); // A driver may compile again as it loads.
        return std::make_unique<kernel>(program);
    }

    std::unique_ptr<kernel> load(const std::string& binary) const {
        const std::size_t start = binary.find('\0') + 1;
        const std::size_t size = binary.size() - start;
        const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data()) + start;
        const compute::program program(
            clCreateProgramWithBinary(context_, 1, &device_, &size, &bytes, nullptr, nullptr), false);
        return program.get() != nullptr && link(program, binary.c_str()) ? std::make_unique<kernel>(program) : nullptr;
    }

private:
    /// OpenCL C cannot say RESIDENT(n), but NVIDIA's compiler takes it as an option. A unit has 256 registers for each
    /// item of one group, and deals them in eights.
    std::string register_limit(const std::string& source) const {
        constexpr std::string_view hint = "void RESIDENT(";
        const std::size_t at = source.find(hint);
        if (!limits_registers_ || at == std::string::npos)
            return {};
        return text(" -cl-nv-maxrregcount=", 256 / (source[at + hint.size()] - '0') / 8 * 8);
    }

    bool link(const compute::program& program, const char* options) const {
        return clBuildProgram(program.get(), 1, &device_, options, nullptr, nullptr) == CL_SUCCESS;
    }

    /// A program has a slot for each device of its context, and only ours is filled.
    std::string binary_of(const compute::program& program) const {
        const auto devices = program.get_info<std::vector<cl_device_id>>(CL_PROGRAM_DEVICES);
        const auto sizes = program.get_info<std::vector<std::size_t>>(CL_PROGRAM_BINARY_SIZES);
        const auto ours =
            static_cast<std::size_t>(std::find(devices.begin(), devices.end(), device_) - devices.begin());
        std::string binary(sizes.at(ours), '\0');
        std::vector<char*> slots(sizes.size());
        slots[ours] = binary.data();
        const cl_int status =
            clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, slots.size() * sizeof(char*), slots.data(), nullptr);
        return status == CL_SUCCESS ? binary : std::string();
    }

    cl_context context_;
    cl_device_id device_;
    bool limits_registers_;
    std::string options_ = "-w";
};

} // namespace ferry::detail::opencl

#endif
