#pragma once

#include <vector>

#include "solvers/core/material.hpp"

namespace undula {

/// The samples of a model that some region needs, in memory.
class ModelPart {
 public:
  /// Holds floats unless it is to be `exact`.
  ModelPart(const Model& model, const Region& region, bool exact);

  /// The samples that a region needs.
  static Box box_for(const Model& model, const Region& region);
  /// Where a sample lies.
  static Vec3 position_of(const Model& model, const Index3& sample);

  /// Trilinear. It does not depend on which part of the model is held.
  double at(const Vec3& position) const;
  double nearest(const Vec3& position) const;

 private:
  double sample(Index offset) const { return exact_.empty() ? rounded_[offset] : exact_[offset]; }
  double index_along(int axis, double coordinate) const {
    return std::clamp((coordinate - origin_[axis]) * per_metre_[axis], 0.0, last_[axis]);
  }

  Vec3 origin_{};
  Vec3 per_metre_{};
  Vec3 last_{};
  Box box_;
  Index3 stride_{};
  std::vector<float> rounded_;
  std::vector<double> exact_;
};

/// Samples in a metre along each axis; 0 where the model does not vary.
Vec3 samples_per_metre(const Model& model);

/// Cuts a box into blocks of a few million points, none of them thin.
std::vector<Box> blocks_of(const Box& box);

}  // namespace undula
