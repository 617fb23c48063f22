#pragma once

#include <memory>
#include <span>
#include <vector>

#include "solvers/backends/buffer.hpp"

namespace undula {

/// Numbers in a processor's memory that a program shares with its jobs, and that may outlive them. Any thread
/// may use it, and its work is done when a call returns.
class DeviceArray {
 public:
  /// The keeper comes from Backend::sibling(), and must serve nothing but such arrays.
  DeviceArray(std::shared_ptr<Backend> keeper, Index size, bool of_doubles);
  ~DeviceArray();
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  const std::shared_ptr<Backend>& keeper() const { return keeper_; }
  const Numbers& numbers() const { return numbers_; }
  /// Whether the tasks of a back end can reach it.
  bool lies_with(const Backend& backend) const {
    return backend.kind() == keeper_->kind() && backend.device_index() == keeper_->device_index();
  }

  // The other side of these two is in the host's memory, or in that of the same processor. It is first given
  // time to be finished by other libraries.
  void copy_from(const void* source);
  void copy_to(void* target) const;
  /// The same for as many numbers of either precision, on the same processor.
  void convert_into(const Numbers& target) const;

  /// Copies a block, from the number `first` on, to the host.
  void read(Index first, const Index3& extents, const Index3& strides, std::span<double> values) const;
  /// Of its numbers, and perhaps those of another that lies with it.
  double reduce(const Reduction& reduction) const;

  /// Times a scale: the least value above a floor, or NaN if there is none; and the greatest.
  double least(double scale = 1, double floor = std::nan("")) const;
  double greatest(double scale = 1) const;
  /// It is never so if either has a NaN.
  bool equals(const DeviceArray& other) const;
  bool has_nan() const { return !equals(*this); }

 private:
  std::shared_ptr<Backend> keeper_;
  Numbers numbers_;
  Buffer<std::byte> bytes_;
};

/// Waits for the result.
double reduced(Backend& backend, const Reduction& reduction);

}  // namespace undula
