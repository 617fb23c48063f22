#pragma once

#include <optional>

#include "solvers/core/grid/site.hpp"
#include "solvers/geometry/mixture.hpp"

namespace undula::maxwell {

/// The rule for edges at a slanted or curved face between two dielectrics.
///
/// A cell that such a face cuts has a full tensor, whose diagonal alone is right only to first order. Its
/// other entries would couple each component of E to its neighbours, which no pass of several steps has room
/// for. But all that the waves feel of the tensor is that the face keeps two integrals across it: that of the
/// permittivity for the field along it, and that of its inverse for the field through it.
///
/// So a cut edge takes the plain mean, which keeps the first, and hands some of its denser material to the
/// edges behind it until the second is kept too. No value falls below those of the materials, which keeps the
/// time step, and the scheme stable at any contrast.
class SlantedFaces {
 public:
  /// How many cells around an edge the scene must show.
  static constexpr int kReach = 3;
  /// The field ripples for two cells behind a folded face, so this near to a dipole the fold fades out.
  static constexpr int kCellsAroundDipole = 5;

  explicit SlantedFaces(const Scenario& scenario);

  /// Whether the scenario may have any such face.
  bool is_present() const { return is_present_; }
  /// What an edge is to be mixed of, in shares that may sum to over 1. None where no such face can be near.
  std::optional<Mixture> mixture_at(const Scene& scene, const Index3& point, int component) const;

 private:
  struct Face;

  /// The result lasts until the next call.
  const Mixture& measured(const Scene& scene, Site edge) const;
  double share_at(const Scene& scene, const Site& edge, int material) const;
  /// From 0 beside a dipole to 1 far from any.
  double clearance_at(const Site& edge) const;
  std::optional<Face> face_at(const Scene& scene, const Site& edge) const;
  /// The part of its gift that an edge hands along an axis. It is negative towards lower indices.
  double part_along(const Scene& scene, const Site& edge, const Face& face, int axis) const;
  void give(const Scene& scene, const Site& edge, Mixture& mixture) const;
  void take(const Scene& scene, const Site& edge, int axis, Mixture& mixture) const;
  /// A material that owes more than an edge holds of it is paid for in the densest one there.
  void settle_debts(Mixture& mixture) const;

  const Grid& grid_;
  const std::vector<Material>& materials_;
  std::vector<double> permittivities_;  ///< By material, in the band; 0 for one that is no plain dielectric.
  std::vector<Vec3> dipoles_;           ///< As fractional indices, in order.
  bool is_present_ = false;
};

}  // namespace undula::maxwell
