#include "solvers/geometry/models/model_part.hpp"

#include "solvers/core/share_out.hpp"
#include "solvers/geometry/halves.hpp"

namespace undula {

Vec3 samples_per_metre(const Model& model) {
  const Index3 shape = model.samples->shape();
  Vec3 per_metre{};
  for (int a = 0; a < 3; ++a) {
    if (shape[a] > 1)
      per_metre[a] = static_cast<double>(shape[a] - 1) / (model.region.max[a] - model.region.min[a]);
  }
  return per_metre;
}

std::vector<Box> blocks_of(const Box& box) {
  constexpr Index kMostPoints = 1 << 21;
  if (box.size() <= kMostPoints) return {box};
  const auto [lower, upper] = halves_of(box);
  std::vector<Box> blocks = blocks_of(lower);
  for (const Box& block : blocks_of(upper)) blocks.push_back(block);
  return blocks;
}

SampleLattice::SampleLattice(const Model& model, const Region& region)
    : origin_(model.region.min), per_metre_(samples_per_metre(model)) {
  const Index3 shape = model.samples->shape();
  const Region inside = model.region.clip(region);
  for (int a = 0; a < 3; ++a) {
    const auto index_of = [&](double at) { return static_cast<Index>((at - origin_[a]) * per_metre_[a]); };
    box_ = box_.with_range(a, std::max<Index>(index_of(inside.min[a]) - 1, 0),
                           std::min(index_of(inside.max[a]) + 3, shape[a]));
    last_[a] = static_cast<double>(shape[a] - 1);
  }
  stride_ = {1, box_.extent(0), box_.extent(0) * box_.extent(1)};
}

Vec3 ModelPart::position_of(const Model& model, const Index3& sample) {
  const Vec3 per_metre = samples_per_metre(model);
  Vec3 position = model.region.min;
  for (int a = 0; a < 3; ++a)
    position[a] += per_metre[a] > 0 ? static_cast<double>(sample[a]) / per_metre[a] : 0;
  return position;
}

ModelPart::ModelPart(const Model& model, const Region& region, bool exact) : SampleLattice(model, region) {
  exact_.resize(exact ? box_.size() : 0);
  rounded_.resize(exact ? 0 : box_.size());
  for (const Box& block : blocks_of(box_)) {
    std::vector<double> stored(block.size());
    model.samples->read(block, stored);
    share_out_points(block, [&](const Index3& point) {
      const Index offset = point[0] - box_.low[0] + (point[1] - box_.low[1]) * stride_[1] +
                           (point[2] - box_.low[2]) * stride_[2];
      const double value = model.to_property(stored[place_in(block, point)]);
      if (exact) {
        exact_[offset] = value;
      } else {
        rounded_[offset] = static_cast<float>(value);
      }
    });
  }
}

SamplePlace SampleLattice::place_along(int axis, double coordinate) const {
  constexpr double kOnASample = 1e-9;  // so that water's vs of 0 stays 0 beside rock
  const double index = index_along(axis, coordinate);
  const auto below = static_cast<Index>(index + kOnASample);
  const double along = index - static_cast<double>(below);
  return {(below - box_.low[axis]) * stride_[axis], along > kOnASample ? stride_[axis] : 0, along};
}

bool ModelPart::straddles(const Vec3& position, double threshold) const {
  const std::array places = places_of(position);
  int above = 0;
  for_each_point({{}, {2, 2, 2}}, [&](const Index3& corner) {
    Index offset = 0;
    for (int a = 0; a < 3; ++a) offset += places[a].offset + corner[a] * places[a].next;
    above += sample(offset) > threshold ? 1 : 0;
  });
  return above % 8 != 0;
}

double ModelPart::nearest(const Vec3& position) const {
  Index offset = 0;
  for (int a = 0; a < 3; ++a)
    offset += (std::llround(index_along(a, position[a])) - box_.low[a]) * stride_[a];
  return sample(offset);
}

}  // namespace undula
