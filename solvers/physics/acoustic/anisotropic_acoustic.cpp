#include "solvers/physics/acoustic/anisotropic_acoustic.hpp"

#include <algorithm>

#include "solvers/physics/acoustic/anisotropic_scheme.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"

namespace undula::acoustic {
namespace {

using Directed = AnisotropicScheme;

/// The square of the speed over that along the axis, by powers of the squared cosine t.
struct SpeedLaw {
  std::array<double, Directed::kDegree + 1> powers{};

  /// It is the ellipse less 2 (epsilon - delta) t (1 - t) over itself. That last factor is taken for a
  /// parabola, which is exact along the axis, across it and halfway.
  static SpeedLaw of(const Substance& substance) {
    if (!substance.has_directed_speeds()) return {{1}};
    const double across = 1 + 2 * substance.epsilon;
    const double bulge = 2 * (substance.epsilon - substance.delta);
    const double first = bulge / across;
    const double middle = bulge / p_speed_squared(substance, 0.5);
    const double rise = 4 * middle - 3 * first - bulge;
    const double bend = 2 * (first + bulge) - 4 * middle;
    return {{across, 1 - across - first, first - rise, rise - bend, bend}};
  }

  double least() const {
    constexpr int kSteps = 8;
    double found = kInfinity;
    for (int step = 0; step <= kSteps; ++step) {
      double value = 0;
      for (int n = Directed::kDegree; n >= 0; --n) value = value * step / kSteps + powers[n];
      found = std::min(found, value);
    }
    return found;
  }
};

/// What the cell around a site holds, vacuum aside.
struct DirectedMean {
  SpeedLaw law;
  Vec3 axis{0, 0, 1};        ///< Of the part that is most anisotropic.
  double anellipticity = 0;  ///< The size of epsilon - delta.
  double density = 0;
  double share = 0;

  DirectedMean(const PointMedium& medium, const Index3& point, const Stagger3& stagger) {
    double strongest = 0;
    medium.medium->for_each_in_cell(
        *medium.scene, point, stagger, [&](const Substance& substance, double part) {
          if (substance.density == 0) return;
          share += part;
          density += part * substance.density;
          anellipticity += part * std::abs(substance.epsilon - substance.delta);
          const SpeedLaw own = SpeedLaw::of(substance);
          for (int n = 0; n <= Directed::kDegree; ++n)
            law.powers[n] += part * substance.density * own.powers[n];
          const double strength = part * (std::abs(substance.epsilon) + std::abs(substance.delta));
          if (strength > strongest) axis = axis_of(substance);
          strongest = std::max(strongest, strength);
        });
    for (double& power : law.powers) power /= share > 0 ? density : 1;
    if (share == 0) law = {{1}};
  }
};

}  // namespace

AnisotropicAcoustic::AnisotropicAcoustic(const Scenario& scenario) : Acoustic(scenario, WithoutScheme{}) {
  stepping_.adopt<Directed>();
  stepping_.slots = Directed::kMechanisms;
  add_flow();
  for (int c = 0; c < 3; ++c) {
    // It is only a part of the velocity.
    fields_[Directed::kV + c].name.clear();
    fields_.push_back({"", "m/s", Directed::kNodeFlow + frame_.storage_axis(c), {}, true});
  }
  // Only the pressure's energy is a sum of squares, which smoothing is sure to lessen.
  stepping_.viscous_phase = 1;
  stepping_.values_moved = 26 + 2 * mechanisms() + (scenario.has_models() ? coefficient_count() : 0);
}

std::vector<MonitoredField> AnisotropicAcoustic::derived_fields() const {
  std::vector<MonitoredField> derived;
  for (int c = 0; c < 3; ++c)
    derived.push_back(
        {std::string("v") + kAxisNames[c], "m/s", {{Directed::kV + c}, {Directed::kNodeFlow + c}}});
  return derived;
}

WallRule AnisotropicAcoustic::wall_rule(int field, int axis, Side side, bool for_source) const {
  if (field < Directed::kNodeFlow) return Acoustic::wall_rule(field, axis, side, for_source);
  // Only the flow across a wall is differenced there. That along it has no simple image.
  if (field - Directed::kNodeFlow != axis) return {1, true};
  return Acoustic::wall_rule(Directed::kV + axis, axis, side, for_source);
}

int AnisotropicAcoustic::coefficient_count() const {
  return Acoustic::coefficient_count() + Directed::kCount;
}

void AnisotropicAcoustic::write_coefficients(const PointMedium& medium, const Index3& point,
                                             std::span<double> out) const {
  Acoustic::write_coefficients(medium, point, out);
  for (int c = 0; c < 3; ++c)
    out[Directed::Isotropic::kBuoyancy + frame_.storage_axis(c)] *=
        DirectedMean(medium, point, edge_along(c)).law.least();
  DirectedMean node(medium, point, {});
  node.law.powers[0] -= node.law.least();
  const double buoyancy = node.share > 0 ? -step_per_spacing() * square(node.share) / node.density : 0;
  const std::span own = out.subspan(Acoustic::coefficient_count());
  // A third of this keeps the ripples from growing in a patchwork of rocks between walls.
  constexpr double kSmoothing = 0.1;
  own[Directed::kSmoothing] = medium.at_node.bulk.unrelaxed > 0
                                  ? kSmoothing * node.anellipticity * fastest_speed() * step_per_spacing()
                                  : 0;
  std::ranges::copy(frame_.to_storage(node.axis), &own[Directed::kAxis]);
  for (int n = 0; n <= Directed::kDegree; ++n) own[Directed::kPolynomial + n] = buoyancy * node.law.powers[n];
}

}  // namespace undula::acoustic
