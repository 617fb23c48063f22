#pragma once

#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>

#include <cuda_runtime.h>

#include "solvers/backends/backend.hpp"
#include "solvers/backends/gpu/devices.hpp"

// The only file that names the vendor's runtime.
namespace undula::gpu {

inline constexpr BackendKind kKind = BackendKind::cuda;

using Stream = cudaStream_t;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(cudaGetErrorString(status));
}

inline void check_launch() { check(cudaGetLastError()); }

inline std::string runtime_version() {
  return "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

inline int device_count() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw std::runtime_error("no NVIDIA driver is installed");
  int count = 0;
  check(cudaGetDeviceCount(&count));
  return count;
}

inline Device describe_device(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  return {index,
          properties.name,
          std::string(properties.uuid.bytes, sizeof properties.uuid.bytes),
          static_cast<double>(properties.totalGlobalMem),
          properties.multiProcessorCount,
          static_cast<int>(properties.sharedMemPerBlockOptin)};
}

inline void use_device(int index) { check(cudaSetDevice(index)); }

inline double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

/// A kernel gets no more than 48 KB without asking.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

/// Whether a kernel was built with asynchronous copies; see Inbox.
template <class Kernel>
bool copies_to_shared_memory(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel));
  return attributes.ptxVersion >= 80;
}

inline Stream create_stream() {
  Stream stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

inline void destroy_stream(Stream stream) noexcept { cudaStreamDestroy(stream); }
inline void wait_for(Stream stream) { check(cudaStreamSynchronize(stream)); }

inline void* allocate(std::size_t bytes, Memory memory) {
  void* data = nullptr;
  check(memory == Memory::device ? cudaMalloc(&data, bytes) : cudaMallocHost(&data, bytes));
  return data;
}

inline void release(void* data, Memory memory) noexcept {
  memory == Memory::device ? cudaFree(data) : cudaFreeHost(data);
}

inline void zero(void* data, std::size_t bytes, Stream stream) {
  check(cudaMemsetAsync(data, 0, bytes, stream));
}

/// In any direction.
inline void copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

}  // namespace undula::gpu
