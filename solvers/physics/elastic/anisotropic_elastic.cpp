#include "solvers/physics/elastic/anisotropic_elastic.hpp"

#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula::elastic {

template <class Mix>
void AnisotropicElastic::mix_solids(const PointMedium& medium, const Index3& point, const Stagger3& stagger,
                                    const Mix& mix) const {
  double all = 0;
  const auto add = [&](const Substance& substance, double share) {
    if (substance.vs == 0 || share <= 0) return;
    // The softer parts of a cell take more of its strain.
    const double weight = share / (substance.density * square(substance.vs));
    all += weight;
    mix(RelativeStiffness::of(substance, frame_), weight / all);
  };
  medium.medium->for_each_in_cell(*medium.scene, point, stagger, add);
  // A solid's weights go on a little past its surface.
  const bool is_solid = medium.cuts != nullptr && medium.cuts->solid_weight(Site::of(point, stagger)) > 0;
  for (Index reach = 1; reach <= 2 && all == 0 && is_solid; ++reach) {
    for_each_point(
        intersection(Box::of(point).grown(reach), scenario_.grid.points()),
        [&](const Index3& near) { medium.medium->for_each_in_cell(*medium.scene, near, {}, add); });
  }
}

RelativeStiffness AnisotropicElastic::relative_at_node(const PointMedium& medium, const Index3& point) const {
  RelativeStiffness mean;
  if (medium.at_node.shear.unrelaxed > 0)
    mix_solids(medium, point, {},
               [&](const RelativeStiffness& solid, double share) { mean.mix(solid, share); });
  return mean;
}

double AnisotropicElastic::factor_on_face(const PointMedium& medium, const Index3& point, int axis) const {
  const int shear = frame_.storage_axis(axis);
  double mean = 1;
  mix_solids(medium, point, face_across(axis), [&](const RelativeStiffness& solid, double share) {
    mean += share * (solid.shears[shear] - mean);
  });
  return mean * free_walls().weight_at(point, face_across(axis), false);
}

void AnisotropicElastic::free_the_faces(const Index3& point, Stiffness& stiffness,
                                        std::span<double> volume) const {
  constexpr double kRounding = 1e-12;
  const double least = kRounding * (stiffness[0][0] + stiffness[1][1] + stiffness[2][2]);
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_on_free_face(point, frame_.grid_axis(axis)) || stiffness[axis][axis] <= least) continue;
    const std::array<double, 6> row = stiffness[axis];
    const double across = volume.empty() ? 0 : volume[axis];
    for (int a = 0; a < 6; ++a) {
      const double brought = -row[a] / row[axis];
      for (int b = 0; b < 6; ++b) stiffness[a][b] += brought * row[b];
      if (!volume.empty()) volume[a] += brought * across;
    }
  }
}

}  // namespace undula::elastic
