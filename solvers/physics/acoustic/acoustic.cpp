#include "solvers/physics/acoustic/acoustic.hpp"

#include "solvers/numerics/space/aperture.hpp"
#include "solvers/numerics/space/differences.hpp"
#include "solvers/physics/acoustic/acoustic_schemes.hpp"
#include "solvers/physics/mechanical/face_choices.hpp"

namespace undula::acoustic {
namespace {

// The numbering is the same in every instance.
using Velocity = VelocityScheme<2, MediumForm::dense>;

constexpr Stagger3 kNode{};

}  // namespace

Acoustic::Acoustic(const Scenario& scenario, WithoutScheme /*tag*/) : Mechanical(scenario) {
  fields_.push_back({"p", "Pa", Velocity::kP, kNode, false});
}

Acoustic::Acoustic(const Scenario& scenario) : Acoustic(scenario, WithoutScheme{}) {
  const bool has_channel =
      ends_a_channel(scenario, 0) || ends_a_channel(scenario, 1) || ends_a_channel(scenario, 2);
  // The shorter form's layers take centred slopes, which at order 2 are so poor that they echo.
  const bool would_echo = scenario.order == 2 && scenario.numerics_version > 1;
  // The energy is in the velocity too, which the shorter form does not have.
  if (has_constant_density() && mechanisms() == 0 && !scenario.measures_energy && !scenario.measures_flow &&
      !scenario.varies_density && !has_channel && !would_echo) {
    kernel_radius() == 2 ? stepping_.adopt<PressureScheme<2>>() : stepping_.adopt<PressureScheme<4>>();
    stepping_.values_moved = scenario.has_models() ? 4 : 3;
    const std::vector<double> slope = centred_weights(scenario.order);
    const std::vector<double> curvature =
        curvature_weights(scenario.order, scenario.precision == Precision::float32);
    std::copy(slope.begin(), slope.end(), stepping_.weights.slope.begin());
    std::copy(curvature.begin(), curvature.end(), stepping_.weights.curvature.begin());
    return;
  }
  adopt_for_medium<VelocityScheme>();
  add_flow();
  stepping_.values_moved = 12 + 2 * mechanisms();
  if (scenario.has_models())
    stepping_.values_moved += medium_form() == MediumForm::dense ? 2 : 4 + mechanisms();
}

void Acoustic::add_flow() {
  for (int c = 0; c < 3; ++c)
    fields_.push_back({std::string("v") + kAxisNames[c], "m/s", Velocity::kV + frame_.storage_axis(c),
                       edge_along(c), true});
  first_mechanism_ = stepping_.slots;
  stepping_.slots += mechanisms();
}

WallRule Acoustic::wall_rule(int field, int axis, Side side, bool /*for_source*/) const {
  const Boundary wall = scenario_.grid[axis].boundary[side];
  return {(fields_[field].stagger[axis] == kOnNode) == (wall == Boundary::free) ? -1.0 : 1.0};
}

CoefficientRule Acoustic::coefficient_rule() const {
  if (!pressure_alone() || sharpens_faces()) return Mechanical::coefficient_rule();
  const double scale = step_per_spacing();
  return {1, [scale](const Medium& medium, const Scene& scene, const Index3& point, std::span<double> out) {
            double slowness_squared = 0;
            medium.for_each_in_cell(scene, point, kNode, [&](const Substance& substance, double share) {
              slowness_squared += share / square(substance.vp);
            });
            out[0] = square(scale) / slowness_squared;
          }};
}

int Acoustic::coefficient_count() const { return pressure_alone() ? 1 : Velocity::kBulk + 1 + mechanisms(); }

void Acoustic::write_coefficients(const PointMedium& medium, const Index3& /*point*/,
                                  std::span<double> out) const {
  if (pressure_alone()) {
    out[0] = square(step_per_spacing()) * medium.at_node.bulk.unrelaxed / scenario_.materials.front().density;
    return;
  }
  for (int c = 0; c < 3; ++c)
    out[Velocity::kBuoyancy + frame_.storage_axis(c)] = -step_per_spacing() / medium.density[c];
  write_modulus(medium.at_node.bulk, -1, &out[Velocity::kBulk], 1);
}

DerivativeUse Acoustic::derivative_use(int phase, int axis, int /*component*/,
                                       std::span<const double> coefficients) const {
  const int along = frame_.storage_axis(axis);
  DerivativeUse use;
  use.layer_memory = phase;
  use.fields = {phase == 0 ? SlotGain{Velocity::kV + along, coefficients[Velocity::kBuoyancy + along]}
                           : SlotGain{Velocity::kP, coefficients[Velocity::kBulk]}};
  for (int l = 0; l < mechanisms() && phase == 1; ++l)
    use.mechanisms.push_back({first_mechanism_ + l, coefficients[Velocity::kBulk + 1 + l]});
  return use;
}

std::optional<CoefficientRule> Acoustic::dense_rule() const {
  if (medium_form() != MediumForm::dense) return std::nullopt;
  return rule_at_nodes(Velocity::kDenseArrays,
                       [scale = step_per_spacing()](const MeanSubstance& mean, const Index3& /*point*/,
                                                    std::span<double> out) {
                         out[Velocity::kHalfDensity] = -mean.density / (2 * scale);
                         out[Velocity::kDenseBulk] = -scale * mean.moduli.bulk.unrelaxed;
                       });
}

std::optional<NodeRule> Acoustic::node_rule() const {
  if (pressure_alone()) return node_rule_of(NodeRule::Kind::pressure);
  return medium_form() == MediumForm::dense ? node_rule_of(NodeRule::Kind::fluid) : std::nullopt;
}

bool Acoustic::lies_on_rigid_wall(const Source& source) const {
  if (!source.aperture) return false;
  const Region face = bounds_of(*source.aperture, source.region.center(), scenario_.grid);
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario_.grid[a];
    if (face.max[a] - face.min[a] <= axis.tolerance() && axis.lies_on(Boundary::rigid, face.min[a]))
      return true;
  }
  return false;
}

std::vector<Drive> Acoustic::drives(const Source& source, const Substance& around) const {
  const double spacing = scenario_.grid.finest_spacing();
  double strength = source.amplitude;
  // A transducer is a sheet of point sources that sends its pressure both ways. On a rigid wall
  // the image supplies half of them.
  if (source.excitation == Excitation::transducer)
    strength *= (lies_on_rigid_wall(source) ? 1 : 2) / around.vp;
  if (pressure_alone()) return {{0, strength * square(spacing), 0}};

  // It adds volume, which stands beside the divergence, in the mechanisms too.
  const double volume = -strength * spacing / around.density;
  std::vector<Drive> drives{{0, volume, Velocity::kBulk}};
  for (int l = 0; l < mechanisms(); ++l)
    drives.push_back({0, volume, Velocity::kBulk + 1 + l, first_mechanism_ + l});
  return drives;
}

SignalRule Acoustic::signal_rule(const Source& source) const {
  // The pressure of a point follows the rate of change of its flow, and that of a sheet the flow itself.
  if (source.excitation == Excitation::transducer)
    return pressure_alone() ? SignalRule{0, 1} : SignalRule{0.5, 0};
  return {0, pressure_alone() ? 0 : -1};
}

}  // namespace undula::acoustic
