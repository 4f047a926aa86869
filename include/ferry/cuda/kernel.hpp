#ifndef FERRY_CUDA_KERNEL_HPP
#define FERRY_CUDA_KERNEL_HPP

#include <ferry/core/contract.hpp>
#include <ferry/cuda/api.hpp>

#include <nvrtc.h>

#include <memory>
#include <string>

namespace ferry::detail::cuda {

inline constexpr const char* dialect = R"(
#define KERNEL extern "C" __global__
#define FUNCTION static __device__ __forceinline__
#define RESIDENT(n) __launch_bounds__(GROUP_SIZE, n)
#define PREFETCH(p) asm volatile("prefetch.global.L2 [%0];" :: "l"(p))
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define LOCAL_INCREMENT(p) atomicAdd(p, 1u)
#define ITEM ((u32)threadIdx.x)
#define GROUP ((u64)blockIdx.x)
#define GROUPS ((u64)gridDim.x)
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef uint4 word16;
)";

struct kernel final : contract::kernel {
    /// Null when the driver rejects the binary.
    static std::unique_ptr<kernel> load(const std::string& cubin) {
        cudaLibrary_t loaded = nullptr;
        if (!succeeded(cudaLibraryLoadData(&loaded, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0)))
            return nullptr;
        auto result = std::make_unique<kernel>();
        result->library.reset(loaded);
        return succeeded(cudaLibraryGetKernel(&result->native, loaded, contract::kernel_name)) ? std::move(result)
                                                                                               : nullptr;
    }

    owner<cudaLibrary_t, cudaLibraryUnload> library;
    cudaKernel_t native = nullptr;
};

/// Compiles to machine code for one architecture: 90 is sm_90. Needs no driver.
inline std::string compile(const std::string& source, int architecture, const std::string& device) {
    nvrtcProgram program = nullptr;
    nvrtcResult status = nvrtcCreateProgram(&program, source.c_str(), "ferry.cu", 0, nullptr, nullptr);
    const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> destroy(&program, nvrtcDestroyProgram);
    const std::string target = text("--gpu-architecture=sm_", architecture);
    const char* options[] = {target.c_str(), "--disable-warnings"};
    if (status == NVRTC_SUCCESS)
        status = nvrtcCompileProgram(program, static_cast<int>(std::size(options)), options);

    const auto output = [&](auto get_size, auto get) {
        std::size_t size = 0;
        get_size(program, &size);
        std::string bytes(size, '\0');
        get(program, bytes.data());
        return bytes;
    };
    if (status != NVRTC_SUCCESS)
        fail<error>("a kernel failed to build on ", device, ": ", nvrtcGetErrorString(status), "\n",
                    output(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str(), "\n", source);
    return output(nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

} // namespace ferry::detail::cuda

#endif
