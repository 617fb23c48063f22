#include "solvers/backends/gpu/gpu_backend.hpp"

#include <algorithm>
#include <utility>

namespace undula::gpu {

GpuBackend::GpuBackend(Device device)
    : device_(std::move(device)), stream_(create_stream()), partial_results_(*this, kReductionBlocks) {}

GpuBackend::~GpuBackend() {
  partial_results_ = {};
  destroy_stream(stream_);
}

void* GpuBackend::allocate(std::size_t bytes, Memory memory) {
  void* data = gpu::allocate(bytes, memory);
  if (memory == Memory::device) held_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_);
  return data;
}

void GpuBackend::release(void* data, std::size_t bytes, Memory memory) noexcept {
  gpu::release(data, memory);
  if (memory == Memory::device) held_bytes_ -= bytes;
}

void GpuBackend::upload(void* device, const void* host, std::size_t bytes) {
  gpu::copy(device, host, bytes, stream_);
  synchronize();  // the caller may reuse its memory
}

void GpuBackend::download(void* host, const void* device, std::size_t bytes) {
  gpu::copy(host, device, bytes, stream_);
  synchronize();
}

}  // namespace undula::gpu
