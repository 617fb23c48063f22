#pragma once

#include <vector>

#include "solvers/core/grid/sample_place.hpp"
#include "solvers/core/scenario/material.hpp"
#include "solvers/core/unfilled_vector.hpp"

namespace undula {

/// Where the samples of a model lie that some region needs.
class SampleLattice {
 public:
  SampleLattice(const Model& model, const Region& region);

  /// Among all those of the model.
  const Box& box() const { return box_; }

  /// Its offsets count the samples of that box, with x fastest.
  SamplePlace place_along(int axis, double coordinate) const;
  std::array<SamplePlace, 3> places_of(const Vec3& position) const {
    return {place_along(0, position[0]), place_along(1, position[1]), place_along(2, position[2])};
  }
  /// By its index in the whole model.
  Index sample_below(int axis, const SamplePlace& place) const {
    return box_.low[axis] + place.offset / stride_[axis];
  }
  /// Whether any position has the same places in both.
  bool lies_as(const SampleLattice& other) const {
    return origin_ == other.origin_ && per_metre_ == other.per_metre_ && last_ == other.last_ &&
           box_ == other.box_;
  }

  /// Visits the samples that interpolate() mixes, by their indices in the whole model, each with its share.
  template <class Visit>
  void for_each_share(const Vec3& position, const Visit& visit) const {
    const std::array places = places_of(position);
    Box corners;
    for (int a = 0; a < 3; ++a) {
      const Index below = sample_below(a, places[a]);
      corners = corners.with_range(a, below, below + (places[a].next != 0 ? 2 : 1));
    }
    for_each_point(corners, [&](const Index3& sample) {
      double share = 1;
      for (int a = 0; a < 3; ++a) {
        if (places[a].next != 0) share *= sample[a] == corners.low[a] ? 1 - places[a].along : places[a].along;
      }
      visit(sample, share);
    });
  }

 protected:
  double index_along(int axis, double coordinate) const {
    return std::clamp((coordinate - origin_[axis]) * per_metre_[axis], 0.0, last_[axis]);
  }

  Vec3 origin_{};
  Vec3 per_metre_{};
  Vec3 last_{};
  Box box_;
  Index3 stride_{};
};

/// Those samples, in the host's memory.
class ModelPart : public SampleLattice {
 public:
  /// Holds floats unless it is to be `exact`.
  ModelPart(const Model& model, const Region& region, bool exact);

  /// Where a sample lies.
  static Vec3 position_of(const Model& model, const Index3& sample);

  /// It does not depend on which part of the model is held.
  double at(const Vec3& position) const { return at(places_of(position)); }
  double at(const std::array<SamplePlace, 3>& places) const {
    return interpolate(places, [&](Index offset) { return sample(offset); });
  }
  /// Whether the samples around a position lie on both sides of a threshold.
  bool straddles(const Vec3& position, double threshold) const;
  double nearest(const Vec3& position) const;

 private:
  double sample(Index offset) const { return exact_.empty() ? rounded_[offset] : exact_[offset]; }

  UnfilledVector<float> rounded_;
  UnfilledVector<double> exact_;
};

/// Samples in a metre along each axis; 0 where the model does not vary.
Vec3 samples_per_metre(const Model& model);

/// Cuts a box into blocks of a few million points, none of them thin.
std::vector<Box> blocks_of(const Box& box);

}  // namespace undula
