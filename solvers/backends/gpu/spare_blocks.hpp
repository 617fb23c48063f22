#pragma once

#include <map>

#include "solvers/backends/gpu/runtime.hpp"

namespace undula::gpu {

/// Keeps small blocks of device memory for the next who asks for that size. Each shot of a survey needs the
/// same few dozen, and the driver is slow to give and take them.
class SpareBlocks {
 public:
  SpareBlocks() = default;
  ~SpareBlocks() { release_all(); }
  SpareBlocks(const SpareBlocks&) = delete;
  SpareBlocks& operator=(const SpareBlocks&) = delete;

  std::size_t bytes() const { return bytes_; }

  void* allocate(std::size_t bytes) {
    if (auto spare = blocks_.extract(bytes)) {
      bytes_ -= bytes;
      return spare.mapped();
    }
    // What is counted as free must be there for the large arrays.
    if (bytes > kLargest) release_all();
    return gpu::allocate(bytes, Memory::device);
  }

  /// No queue may still be using it.
  void release(void* data, std::size_t bytes) {
    if (bytes > kLargest) return gpu::release(data, Memory::device);
    if (bytes_ + bytes > kMostKept) release_all();
    blocks_.emplace(bytes, data);
    bytes_ += bytes;
  }

  void release_all() {
    for (const auto& block : blocks_) gpu::release(block.second, Memory::device);
    blocks_.clear();
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t kLargest = std::size_t{1} << 24U;
  static constexpr std::size_t kMostKept = std::size_t{1} << 29U;

  std::multimap<std::size_t, void*> blocks_;
  std::size_t bytes_ = 0;
};

}  // namespace undula::gpu
