#ifndef FERRY_CORE_HOST_LOOP_HPP
#define FERRY_CORE_HOST_LOOP_HPP

// The host's inner loops are compiled twice: for operands with any strides, and for dense ones. On x86-64 the dense one
// uses AVX2 whatever the program's flags, and a processor without it takes the other. Neither fuses operations that the
// program's flags would not.

#include <type_traits>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__CUDACC__)
#define FERRY_WIDE gnu::target("avx2"),
#else
#define FERRY_WIDE
#endif

// Precedes a loop whose iterations are independent.
#if defined(__clang__) || defined(__CUDACC__)
#define FERRY_INDEPENDENT // Clang's own run-time checks do as well, and it warns of a hint that it cannot use.
#else
#define FERRY_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace ferry::detail {

inline bool runs_dense_loops() {
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__CUDA_ARCH__)
    return __builtin_cpu_supports("avx2");
#else
    return true;
#endif
}

template <class Loop>
[[FERRY_WIDE gnu::flatten]] auto dense_loop(const Loop& loop) {
    return loop(std::true_type());
}

template <class Loop>
[[gnu::flatten, gnu::noinline]] auto strided_loop(const Loop& loop) {
    return loop(std::false_type());
}

/// Returns `loop(std::true_type())` only if `dense`, and otherwise `loop(std::false_type())`.
template <class Loop>
auto host_loop(bool dense, const Loop& loop) {
    return dense && runs_dense_loops() ? dense_loop(loop) : strided_loop(loop);
}

} // namespace ferry::detail

#undef FERRY_WIDE

#endif
