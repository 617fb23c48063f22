#pragma once

// Marks code that kernels call. It is always inlined, because the CPU kernels are compiled once per
// instruction set and the linker would otherwise keep one copy for all of them.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define UNDULA_INLINE __host__ __device__ inline __attribute__((always_inline))
#else
#define UNDULA_INLINE inline __attribute__((always_inline))
#endif

#define UNDULA_LAMBDA __attribute__((always_inline))

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define UNDULA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNDULA_UNROLL
#else
#define UNDULA_UNROLL _Pragma("GCC unroll 16")
#endif
