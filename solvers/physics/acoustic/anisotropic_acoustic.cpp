#include "solvers/physics/acoustic/anisotropic_acoustic.hpp"

#include <algorithm>

#include "solvers/physics/acoustic/anisotropic_adjoint.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/mechanical/mechanical_sensitivity.hpp"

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
  Substance most_directed;   ///< Only of a node, which has its axis.
  double anellipticity = 0;  ///< The size of epsilon - delta.
  double density = 0;
  double share = 0;

  DirectedMean(const PointMedium& medium, const Index3& point, const Stagger3& stagger) {
    double strongest = -1;
    medium.medium->for_each_in_cell(
        *medium.scene, point, stagger, [&](const Substance& substance, double part) {
          if (substance.density == 0) return;
          share += part;
          density += part * substance.density;
          anellipticity += part * std::abs(substance.epsilon - substance.delta);
          const SpeedLaw own = SpeedLaw::of(substance);
          for (int n = 0; n <= Directed::kDegree; ++n)
            law.powers[n] += part * substance.density * own.powers[n];
          // Rock that is isotropic so far still has its axis, which a gradient needs.
          const double of_axis = substance.tilt != 0 ? 1e-30 : 0;
          const double strength = part * (std::abs(substance.epsilon) + std::abs(substance.delta) + of_axis);
          if (strength > strongest && stagger == Stagger3{}) most_directed = substance;
          strongest = std::max(strongest, strength);
        });
    for (double& power : law.powers) power /= share > 0 ? density : 1;
    if (share == 0) law = {{1}};
  }
};

/// The adjoint's kernels work the slopes out; see AnisotropicAdjoint.
class DirectedSensitivity final : public Sensitivity {
 public:
  explicit DirectedSensitivity(const AnisotropicAcoustic& physics) : physics_(physics) {
    const AnisotropicAdjoint::Slots slots(physics.mechanisms());
    const auto lend = [&](int from, int to) {
      channels_.push_back({0, Reading::end, Reading::start, from});
      sums_in_kernels_.lent_slots.push_back(to);
    };
    for (int c = 0; c < 3; ++c) {
      lend(Directed::kV + c, slots.forward_velocity + c);
      lend(Directed::kImpulse + c, Directed::kImpulse + c);
    }
    for (const int slot : {int{Directed::kRipple}, Directed::gain_slot(physics.mechanisms())})
      lend(slot, slot);
    sums_in_kernels_.first_sum = slots.sums;
    sums_in_kernels_.fields.resize(physics.coefficient_count());
    for (int field = 1; field <= 3; ++field)
      sums_in_kernels_.fields[Directed::Isotropic::kBuoyancy + physics.fields()[field].slot - Directed::kV] =
          field;
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  std::vector<SlotGain> unit_source(int /*field*/, std::span<const double> coefficients) const override {
    return gains_of(physics_.derivative_use(1, 0, 0, coefficients), 1);
  }

 private:
  const AnisotropicAcoustic& physics_;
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
  if (scenario.gradient) make_room_for_adjoint();
}

void AnisotropicAcoustic::make_room_for_adjoint() {
  stepping_.adjoint_scheme = typeid(AnisotropicAdjoint);
  stepping_.weights.keeps_strains = true;
  stepping_.slots = AnisotropicAdjoint::Slots(mechanisms()).sums + coefficient_count();
  // The adjoint takes differences of the ripple, which so needs its halo and its images.
  stepping_.phases.front().more_slots = {Directed::kRipple, Directed::kRipple + 1};
  fields_.push_back({"", "", Directed::kRipple, {}, true});
}

std::vector<Drive> AnisotropicAcoustic::drives(const Source& source, const Substance& around) const {
  std::vector<Drive> all = Acoustic::drives(source, around);
  if (scenario_.gradient) all.emplace_back(Drive{all.front()}).slot = Directed::gain_slot(mechanisms());
  return all;
}

std::unique_ptr<Sensitivity> AnisotropicAcoustic::sensitivity() const {
  return std::make_unique<DirectedSensitivity>(*this);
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
  if (fields_[field].slot == Directed::kRipple)
    return Acoustic::wall_rule(Directed::kP, axis, side, for_source);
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
  std::ranges::copy(frame_.to_storage(axis_of(node.most_directed)), &own[Directed::kAxis]);
  for (int n = 0; n <= Directed::kDegree; ++n) own[Directed::kPolynomial + n] = buoyancy * node.law.powers[n];
}

}  // namespace undula::acoustic
