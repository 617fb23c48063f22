#pragma once

#include "solvers/physics/cuts/cut_differences.hpp"
#include "solvers/physics/cuts/substance_finder.hpp"

namespace undula {

/// What must be added to one of a kernel's derivatives at a point; or the whole derivative, for a field that
/// no kernel steps.
struct Amendment {
  struct Term {
    int slot = 0;
    Index shift = 0;  ///< From the point, along the axis.
    double weight = 0;
  };

  int axis = 0;
  int field = 0;  ///< That lies where the derivative does.
  bool whole = false;
  DerivativeUse use;
  std::vector<Term> terms;
};

/// A point of a field, and its weight.
struct CutTap {
  int field = 0;
  Index3 point{};
  double weight = 0;
};

/// The surfaces between solids, liquids, gases and vacuum, wherever they lie among the nodes. The kernels
/// step all points as usual, with coefficients from here, and the few differences that a surface changes are
/// amended afterwards. See SideWeights and CutDifferences for the scheme. Any thread may call it.
class CutSurfaces {
 public:
  /// For the rank that stores some points. The physics must outlive it.
  CutSurfaces(const Mechanical& physics, const Box& stored);

  const SiteTiles& tiles() const { return sides_.tiles; }
  CoefficientRule coefficient_rule() const;

  /// Those of one phase of a step, in the order of the axes for each field.
  std::vector<Amendment> amendments_at(const Index3& point, int phase) const;

  /// The weights that give a field at a position, from the samples of its own side alone; or nothing, if the
  /// usual ones will do. A position on a surface belongs to the denser side. Those of a source are the same,
  /// and are to be multiplied by the coefficient that its drive names; see gain_apart(). With an axis,
  /// they give the slope along that.
  std::optional<std::vector<CutTap>> taps_at(int field, const Vec3& position, bool for_source,
                                             std::optional<int> slope_axis = std::nullopt) const;
  /// Whether a field is one of those that a fluid has beside a solid.
  bool is_apart(int field) const { return field >= first_apart_; }
  /// That of the stiffness at a node or a face.
  double solid_weight(const Site& site) const { return sides_.at(site).solid; }
  /// Whether the pressure of a fluid is stepped at a node.
  bool has_pressure(const Index3& node) const { return sides_.at(Site::of(node, {})).fluid > 0; }
  /// What a flow apart gains for a unit of stress difference.
  double gain_apart(int field, const Index3& point) const;

 private:
  class Amender;
  class TapFinder;

  PointMedium medium_at(const Index3& point) const;
  void write_coefficients(const Index3& point, std::span<double> out) const;
  /// Of the velocity along an axis, and of the stress that its derivative along another goes into.
  int velocity_field(int component) const { return elastic_ ? component : 1 + component; }
  int stress_field(int axis, int component) const {
    return !elastic_ ? 0 : axis == component ? 3 + axis : 9 - axis - component;
  }

  const Mechanical& physics_;
  bool elastic_;
  int first_apart_;
  Medium medium_;
  SubstanceFinder substances_;
  Sides sides_;
  CutDifferences differences_;
};

}  // namespace undula
