#pragma once

#include "solvers/physics/elastic/elastic.hpp"
#include "solvers/physics/elastic/relative_stiffness.hpp"

namespace undula::elastic {

/// What upright and tilted solids share: the means of RelativeStiffness over the cells of the grid.
class AnisotropicElastic : public Elastic {
 protected:
  explicit AnisotropicElastic(const Scenario& scenario) : Elastic(scenario, WithoutScheme{}) {}

  RelativeStiffness relative_at_node(const PointMedium& medium, const Index3& point) const;
  /// What anisotropy and any free wall multiply the modulus by, of the shear that lacks a grid axis.
  double factor_on_face(const PointMedium& medium, const Index3& point, int axis) const;

  /// The strain across a free face is whatever leaves no stress across it. This takes it out of a node's
  /// stiffness, and out of what its strains count for as a change of volume.
  void free_the_faces(const Index3& point, Stiffness& stiffness, std::span<double> volume = {}) const;

 private:
  /// Calls `mix` for each solid in the cell around a site, with its share of the mean so far.
  template <class Mix>
  void mix_solids(const PointMedium& medium, const Index3& point, const Stagger3& stagger,
                  const Mix& mix) const;
};

}  // namespace undula::elastic
