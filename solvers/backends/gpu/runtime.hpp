#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>

#include "solvers/backends/backend.hpp"
#include "solvers/backends/gpu/devices.hpp"

// The only file that names the vendors' runtimes. HIP also runs on NVIDIA's cards, over CUDA.
#ifdef UNDULA_HIP
#include <hip/hip_runtime.h>
#define UNDULA_API(name) hip##name
#else
#include <cuda_runtime.h>
#define UNDULA_API(name) cuda##name
#endif

#ifdef __HIP_PLATFORM_AMD__
// AMD counts the wavefronts on each of a compute unit's four SIMDs, where NVIDIA counts blocks.
#define UNDULA_KERNEL(threads, blocks) \
  __global__ void __launch_bounds__(threads, ((threads) * (blocks) + 255) / 256)
#define UNDULA_READ_IN_PLACE const
#else
#define UNDULA_KERNEL(threads, blocks) __global__ void __launch_bounds__(threads, blocks)
/// A kernel's argument that threads need no copy of, though they take its address.
#define UNDULA_READ_IN_PLACE const __grid_constant__
#endif

namespace undula::gpu {

using Stream = UNDULA_API(Stream_t);
using Event = UNDULA_API(Event_t);

inline void check(UNDULA_API(Error_t) status) {
  if (status == UNDULA_API(Success)) return;
  static_cast<void>(UNDULA_API(GetLastError)());
  if (status == UNDULA_API(ErrorMemoryAllocation)) throw std::bad_alloc();
  throw std::runtime_error(UNDULA_API(GetErrorString)(status));
}

inline void check_launch() { check(UNDULA_API(GetLastError)()); }

#ifdef UNDULA_HIP
inline constexpr BackendKind kKind = BackendKind::hip;
using Properties = hipDeviceProp_t;
inline std::string runtime_version() {
  return "HIP " + std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR);
}
inline void allocate_pinned(void** data, std::size_t bytes) { check(hipHostMalloc(data, bytes, 0)); }
inline void release_pinned(void* data) noexcept { static_cast<void>(hipHostFree(data)); }
#else
inline constexpr BackendKind kKind = BackendKind::cuda;
using Properties = cudaDeviceProp;
inline std::string runtime_version() {
  return "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}
inline void allocate_pinned(void** data, std::size_t bytes) { check(cudaMallocHost(data, bytes)); }
inline void release_pinned(void* data) noexcept { cudaFreeHost(data); }
#endif

#ifdef __HIP_PLATFORM_AMD__
inline constexpr Vendor kVendor = Vendor::amd;

inline int device_count() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status == hipErrorNoDevice) throw std::runtime_error("no AMD GPU is visible");
  check(status);
  return count;
}

inline std::string identity_of(int index) {
  std::array<char, 32> address{};
  check(hipDeviceGetPCIBusId(address.data(), address.size(), index));
  return address.data();
}

inline int most_shared_bytes(int index) {
  int bytes = 0;
  check(hipDeviceGetAttribute(&bytes, hipDeviceAttributeMaxSharedMemoryPerBlock, index));
  return bytes;
}

template <class Kernel>
void allow_shared_bytes(Kernel* /*kernel*/, int /*bytes*/) {}

template <class Kernel>
bool copies_to_shared_memory(Kernel* /*kernel*/) {
  return false;
}
#else
inline constexpr Vendor kVendor = Vendor::nvidia;

inline int device_count() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw std::runtime_error("no NVIDIA driver is installed");
  // Within a major version, an older driver runs what a newer toolkit has built.
  if (driver / 1000 < CUDART_VERSION / 1000) {
    throw std::runtime_error("the NVIDIA driver is for CUDA " + std::to_string(driver / 1000) +
                             ", but this build needs one for CUDA " + std::to_string(CUDART_VERSION / 1000));
  }
  int count = 0;
  check(UNDULA_API(GetDeviceCount)(&count));
  return count;
}

/// The instances of a divided card share its address on the bus, but not this.
inline std::string identity_of(int index) {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, index);
  return {properties.uuid.bytes, sizeof properties.uuid.bytes};
}

inline int most_shared_bytes(int index) {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, index);
  check_launch();
  return bytes;
}

/// A kernel gets no more than 48 KB without asking.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, int bytes) {
  check(UNDULA_API(FuncSetAttribute)(reinterpret_cast<const void*>(kernel),
                                     UNDULA_API(FuncAttributeMaxDynamicSharedMemorySize), bytes));
}

/// Whether a kernel was built with asynchronous copies; see Inbox.
template <class Kernel>
bool copies_to_shared_memory(Kernel* kernel) {
  UNDULA_API(FuncAttributes) attributes{};
  check(UNDULA_API(FuncGetAttributes)(&attributes, reinterpret_cast<const void*>(kernel)));
  return attributes.ptxVersion >= 80;
}
#endif

inline Device describe_device(int index) {
  Properties properties{};
  check(UNDULA_API(GetDeviceProperties)(&properties, index));
  return {index,
          properties.name,
          identity_of(index),
          static_cast<double>(properties.totalGlobalMem),
          properties.multiProcessorCount,
          most_shared_bytes(index),
          properties.warpSize};
}

inline void use_device(int index) { check(UNDULA_API(SetDevice)(index)); }

inline double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(UNDULA_API(MemGetInfo)(&free, &total));
  return static_cast<double>(free);
}

inline Stream create_stream(bool urgent) {
  int least = 0;
  int greatest = 0;
  check(UNDULA_API(DeviceGetStreamPriorityRange)(&least, &greatest));
  Stream stream = nullptr;
  check(UNDULA_API(StreamCreateWithPriority)(&stream, UNDULA_API(StreamNonBlocking), urgent ? greatest : 0));
  return stream;
}

inline void destroy(Stream stream) noexcept { static_cast<void>(UNDULA_API(StreamDestroy)(stream)); }
inline void wait_for(Stream stream) { check(UNDULA_API(StreamSynchronize)(stream)); }
/// The same, for whoever can do nothing about a failure.
inline void drain(Stream stream) noexcept { static_cast<void>(UNDULA_API(StreamSynchronize)(stream)); }
inline void wait_for_device() { check(UNDULA_API(DeviceSynchronize)()); }

inline Event create_event(bool timed) {
  Event event = nullptr;
  check(UNDULA_API(EventCreateWithFlags)(&event, timed ? 0 : UNDULA_API(EventDisableTiming)));
  return event;
}

inline void destroy(Event event) noexcept { static_cast<void>(UNDULA_API(EventDestroy)(event)); }
inline void record(Event event, Stream stream) { check(UNDULA_API(EventRecord)(event, stream)); }
inline void hold_until(Event event, Stream stream) { check(UNDULA_API(StreamWaitEvent)(stream, event, 0)); }

inline double seconds_between(Event earlier, Event later) {
  check(UNDULA_API(EventSynchronize)(earlier));
  check(UNDULA_API(EventSynchronize)(later));
  float milliseconds = 0;
  check(UNDULA_API(EventElapsedTime)(&milliseconds, earlier, later));
  return milliseconds / 1000.0;
}

inline void* allocate(std::size_t bytes, Memory memory) {
  void* data = nullptr;
  memory == Memory::device ? check(UNDULA_API(Malloc)(&data, bytes)) : allocate_pinned(&data, bytes);
  return data;
}

inline void release(void* data, Memory memory) noexcept {
  memory == Memory::device ? static_cast<void>(UNDULA_API(Free)(data)) : release_pinned(data);
}

inline void zero(void* data, std::size_t bytes, Stream stream) {
  check(UNDULA_API(MemsetAsync)(data, 0, bytes, stream));
}

/// In any direction.
inline void copy(void* to, const void* from, std::size_t bytes, Stream stream) {
  check(UNDULA_API(MemcpyAsync)(to, from, bytes, UNDULA_API(MemcpyDefault), stream));
}

}  // namespace undula::gpu
