#pragma once

#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "solvers/backends/device_array.hpp"

namespace undula {

/// An array that a program holds in memory, and that a config may name as it would a model's file. Its values
/// must never change; a new model is a new array.
struct HeldArray {
  std::vector<Index> shape;  ///< Slowest first.
  std::variant<std::span<const float>, std::span<const double>, std::shared_ptr<const DeviceArray>> values;
  std::shared_ptr<const void> owner{};  ///< Keeps the values alive.
  Index serial = next_serial();         ///< Tells it from every other array but its copies.
  bool complex = false;                 ///< Each value is then two, side by side. No model is.

  static Index next_serial();

  /// Null if it is on the host.
  const DeviceArray* on_device() const;
  /// Copies a block of its numbers, from the `first` on, whose first stride is 1.
  void read(Index first, const Index3& extents, const Index3& strides, std::span<double> block) const;
};

}  // namespace undula
