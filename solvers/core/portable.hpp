#pragma once

// Marks code that kernels call. It is always inlined, because the CPU kernels are compiled once per
// instruction set and the linker would otherwise keep one copy for all of them.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define UNDULA_INLINE __host__ __device__ inline __attribute__((always_inline))
#else
#define UNDULA_INLINE inline __attribute__((always_inline))
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define UNDULA_UNROLL _Pragma("unroll")
#else
#define UNDULA_UNROLL
#endif
