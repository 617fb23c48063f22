#include "solvers/physics/elastic/elastic.hpp"

#include "solvers/physics/elastic/elastic_scheme.hpp"

namespace undula::elastic {
namespace {

using Scheme = ElasticScheme<2, MediumForm::dense>;  // the numbering is the same in every instance

constexpr Stagger3 kNode{};

}  // namespace

Elastic::Elastic(const Scenario& scenario, WithoutScheme /*tag*/) : Mechanical(scenario) {
  for (const int first : {Scheme::kV, Scheme::kNormal, Scheme::kShear}) {
    for (int c = 0; c < 3; ++c) {
      const std::string axis = kAxisNames[c];
      FieldInfo field{"v" + axis, "m/s", first + frame_.storage_axis(c), kNode, first == Scheme::kV};
      if (first != Scheme::kV) {
        field.name = first == Scheme::kNormal ? "s" + axis + axis : std::array{"syz", "sxz", "sxy"}[c];
        field.unit = "Pa";
      }
      for (int a = 0; a < 3; ++a) {
        if (a == c ? first == Scheme::kV : first == Scheme::kShear) field.stagger[a] = kBetweenNodes;
      }
      fields_.push_back(field);
    }
  }
}

Elastic::Elastic(const Scenario& scenario) : Elastic(scenario, WithoutScheme{}) {
  adopt_for_medium<ElasticScheme>();
  add_other_state();
  stepping_.values_moved = 27 + 12 * mechanisms();
  if (scenario.has_models())
    stepping_.values_moved += is_dense(medium_form()) ? dense_arrays() : 8 + 5 * mechanisms();
}

void Elastic::add_other_state() {
  stepping_.slots += 6 * mechanisms();
  if (stepping_.has_cuts && matters_[kSolid] && (matters_[kLiquid] || matters_[kGas])) add_fields_apart();
}

void Elastic::add_fields_apart() {
  const int first = stepping_.slots;
  for (int c = 0; c < 3; ++c) fields_.push_back({"", "m/s", first + c, edge_along(c), true});
  fields_.push_back({"", "Pa", first + 3, kNode, false});
  stepping_.phases[0].more_slots = {first, first + 3};
  stepping_.phases.back().more_slots = {first + 3, first + 4};
  stepping_.slots += 4 + mechanisms();
  stepping_.layer_memories += 2;
}

std::vector<MonitoredField> Elastic::derived_fields() const {
  const auto slope = [&](int component, int axis, double weight) {
    return scenario_.grid[axis].collapsed() ? FieldTerm{component, 0} : FieldTerm{component, weight, axis};
  };
  std::vector<MonitoredField> derived;
  for (int a = 0; a < 3; ++a) {
    const std::string axis = kAxisNames[a];
    derived.push_back({"u" + axis, "m", {{Scheme::kV + a}}, true});
    derived.push_back({"e" + axis + axis, "1", {slope(a, a, 1)}, true});
    for (int b = a + 1; b < 3; ++b)
      derived.push_back({"e" + axis + kAxisNames[b], "1", {slope(a, b, 0.5), slope(b, a, 0.5)}, true});
  }
  derived.push_back(
      {"p",
       "Pa",
       {{Scheme::kNormal, -1.0 / 3}, {Scheme::kNormal + 1, -1.0 / 3}, {Scheme::kNormal + 2, -1.0 / 3}}});
  return derived;
}

bool Elastic::is_on_free_face(const Index3& point, int axis) const {
  const Axis& along = scenario_.grid[axis];
  return !along.collapsed() && ((point[axis] == 0 && along.boundary[kLow] == Boundary::free) ||
                                (point[axis] == along.cells && along.boundary[kHigh] == Boundary::free));
}

WallRule Elastic::wall_rule(int field, int axis, Side side, bool for_source) const {
  const Boundary wall = scenario_.grid[axis].boundary[side];
  if (field >= Scheme::kFields)
    field = field < Scheme::kFields + 3 ? field - Scheme::kFields : Scheme::kNormal + axis;
  // What vanishes on the wall is mirrored odd, and the rest even. The two halves of the scheme are
  // then each other's transpose, which keeps it stable at any order; but an even image has a kink.
  const int c = field % 3;
  const bool traction = field >= Scheme::kShear ? c != axis : field >= Scheme::kNormal && c == axis;
  const bool vanishes = wall == Boundary::free ? traction : field < Scheme::kNormal;
  // A moment does work on the strain, which does not vanish where the normal stress does.
  if (for_source && vanishes && field == Scheme::kNormal + axis) return {-1, true, true};
  WallRule rule{vanishes ? -1.0 : 1.0, !vanishes};
  if (!scenario_.grid[axis].solid_on_free_wall[side]) return rule;
  const Stagger stagger = fields_[field].stagger[axis];
  if (!vanishes) rule.rounding = free_walls().rounding(stagger);
  if (field >= Scheme::kNormal && !for_source) rule.weights = free_walls().weights(false, stagger);
  return rule;
}

Modulus Elastic::lambda_at(const Index3& point, const Moduli& moduli) const {
  int free_faces = 0;
  for (int a = 0; a < 3; ++a) free_faces += is_on_free_face(point, a) ? 1 : 0;
  const auto& [bulk, shear] = moduli;
  Modulus lambda{effective_lambda(bulk.unrelaxed, shear.unrelaxed, free_faces), {}};
  for (int l = 0; l < mechanisms(); ++l) {
    lambda.defect[l] = lambda.unrelaxed - effective_lambda(bulk.unrelaxed - bulk.defect[l],
                                                           shear.unrelaxed - shear.defect[l], free_faces);
  }
  return lambda;
}

int Elastic::dense_arrays() const { return mechanisms() > 0 ? Scheme::kShearLoss + 1 : Scheme::kDenseArrays; }

int Elastic::coefficient_count() const { return Scheme::kLambda + Scheme::kModuli * (1 + mechanisms()); }

void Elastic::write_buoyancies(const PointMedium& medium, const Index3& point, std::span<double> out) const {
  const FreeWalls walls = free_walls();
  for (int c = 0; c < 3; ++c)
    out[Scheme::kBuoyancy + frame_.storage_axis(c)] =
        step_per_spacing() / (medium.density[c] * walls.weight_at(point, edge_along(c), true));
}

void Elastic::write_coefficients(const PointMedium& medium, const Index3& point,
                                 std::span<double> out) const {
  write_buoyancies(medium, point, out);
  const FreeWalls walls = free_walls();
  const double at_node = walls.weight_at(point, kNode, false);
  write_modulus(lambda_at(point, medium.at_node), at_node, &out[Scheme::kLambda], Scheme::kModuli);
  write_modulus(medium.at_node.shear, 2 * at_node, &out[Scheme::kTwiceMu], Scheme::kModuli);
  for (int c = 0; c < 3; ++c) {
    const int slot = frame_.storage_axis(c);
    write_modulus(medium.shear[c], walls.weight_at(point, face_across(c), false), &out[Scheme::kMu + slot],
                  Scheme::kModuli);
  }
}

DerivativeUse Elastic::derivative_use(int phase, int axis, int component,
                                      std::span<const double> coefficients) const {
  const int along = frame_.storage_axis(axis);
  const int n = frame_.storage_axis(component);
  DerivativeUse use;
  use.layer_memory = 3 * phase + n;
  if (phase == 0) use.fields.push_back({Scheme::kV + n, coefficients[Scheme::kBuoyancy + n]});
  for (int set = 0; set <= mechanisms() && phase == 1; ++set) {
    std::vector<SlotGain>& gains = set == 0 ? use.fields : use.mechanisms;
    const int first = set == 0 ? Scheme::kNormal : Scheme::kMechanisms + 6 * (set - 1);
    const std::span moduli = coefficients.subspan(std::size_t{Scheme::kModuli} * set);
    if (along != n) gains.push_back({first + 6 - along - n, moduli[Scheme::kMu + 3 - along - n]});
    for (int normal = 0; normal < 3 && along == n; ++normal)
      gains.push_back(
          {first + normal, moduli[Scheme::kLambda] + (normal == n ? moduli[Scheme::kTwiceMu] : 0)});
  }
  return use;
}

std::optional<CoefficientRule> Elastic::dense_rule() const {
  if (!is_dense(medium_form())) return std::nullopt;
  const auto evaluate = [this, scale = step_per_spacing()](const MeanSubstance& mean, const Index3& point,
                                                           std::span<double> out) {
    const auto& [density, moduli] = mean;
    const double stiffness = scale * free_walls().weight_at(point, kNode, false);
    const Modulus lambda = lambda_at(point, moduli);
    out[Scheme::kHalfDensity] = density * free_walls().weight_at(point, kNode, true) / (2 * scale);
    out[Scheme::kDenseLambda] = stiffness * at_once(lambda);
    out[Scheme::kQuarterCompliance] = std::min(1 / (4 * stiffness * at_once(moduli.shear)), kFluidCompliance);
    if (mechanisms() == 0) return;
    Modulus p_wave = 2 * moduli.shear;
    p_wave.unrelaxed += lambda.unrelaxed;
    for (int l = 0; l < mechanisms(); ++l) p_wave.defect[l] += lambda.defect[l];
    out[Scheme::kPLoss] = loss_of(p_wave);
    out[Scheme::kShearLoss] = loss_of(moduli.shear);
  };
  return rule_at_nodes(dense_arrays(), evaluate);
}

std::optional<NodeRule> Elastic::node_rule() const {
  return medium_form() == MediumForm::dense ? node_rule_of(NodeRule::Kind::solid) : std::nullopt;
}

WallWeights Elastic::wall_weights(int axis, Index node) const {
  const FreeWalls walls = free_walls();
  return {walls.weight_along(axis, node, kOnNode, true), walls.weight_along(axis, node, kOnNode, false),
          is_on_free_face({node, node, node}, axis)};
}

std::vector<Drive> Elastic::drives(const Source& source, const Substance& /*around*/) const {
  std::vector<Drive> drives;
  // A transducer is a force on each square metre of its face.
  for (int c = 0; c < 3 && source.excitation != Excitation::moment; ++c) {
    const double strength = source.amplitude * source.direction[c] * scenario_.grid.finest_spacing();
    if (strength != 0)
      drives.push_back({Scheme::kV + c, strength, Scheme::kBuoyancy + frame_.storage_axis(c)});
  }
  // A moment is stress that the strain does not account for.
  for (int n = 0; n < 6 && source.excitation == Excitation::moment; ++n) {
    const double strength = -source.amplitude * source.tensor[n] * scenario_.time_step;
    if (strength != 0) drives.push_back({Scheme::kNormal + n, strength, std::nullopt});
  }
  return drives;
}

SignalRule Elastic::signal_rule(const Source& source) const {
  return {source.excitation == Excitation::moment ? 0.5 : 0};
}

}  // namespace undula::elastic
