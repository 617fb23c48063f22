#pragma once

#include <string>

#include "io/models/stored_array.hpp"
#include "solvers/core/scenario/samples.hpp"

namespace undula {

/// A stored array, turned to lie along x, y and z.
class OrientedSamples final : public Samples {
 public:
  /// `axes` has a different one of x, y and z for each of the array's dimensions.
  OrientedSamples(OpenedArray array, const std::string& axes);

  Index3 shape() const override { return shape_; }
  std::string axes() const override { return axes_; }
  std::optional<Region> stated_region() const override { return stated_region_; }
  void read(const Box& box, std::span<double> values) const override;
  const DeviceArray* on_device() const override { return stored_->on_device(); }

 private:
  Index3 in_storage_order(const Index3& along_axes) const;

  std::unique_ptr<const StoredArray> stored_;
  std::optional<Region> stated_region_;
  std::string axes_;
  Index3 shape_{1, 1, 1};
  std::array<int, 3> axis_of_{};  ///< by stored dimension, slowest first
};

}  // namespace undula
