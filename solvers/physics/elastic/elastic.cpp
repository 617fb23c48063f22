#include "solvers/physics/elastic/elastic.hpp"

#include "solvers/physics/elastic/elastic_scheme.hpp"

namespace undula::elastic {
namespace {

using Scheme = ElasticScheme<2, MediumForm::dense>;  // the numbering is the same in every instance

constexpr Stagger3 kNode{};

/// With no stress across one face a plate is left, and with none across two a rod.
double effective_lambda(double bulk, double shear, int free_faces) {
  const double lambda = bulk - 2.0 / 3 * shear;
  if (free_faces == 0) return lambda;
  return shear > 0 ? 2 * lambda * shear / (free_faces * lambda + 2 * shear) : 0;
}

}  // namespace

Elastic::Elastic(const Scenario& scenario) : Mechanical(scenario) {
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
  stepping_.phases = {{{Scheme::kV, Scheme::kNormal}}, {{Scheme::kNormal, Scheme::kFields}}};
  stepping_.slots = Scheme::kFields + 6 * mechanisms();
  stepping_.layer_memories = Scheme::kLayerMemories;
  bool fluid = false;
  bool solid = false;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) { (substance.vs > 0 ? solid : fluid) = true; });
  }
  // Wide stencils tie a fluid weakly to the solid beside it. The slow, spurious waves of that bond
  // would grow in a perfectly matched layer, unless it also had a little friction.
  constexpr double kFrictionOverLowestFrequency = 1.5;
  if (fluid && solid)
    stepping_.layer_friction =
        kFrictionOverLowestFrequency * std::max(scenario.band.low, scenario.band.peak / 5);
  stepping_.values_moved = 27 + 12 * mechanisms();
  if (scenario.has_models())
    stepping_.values_moved += medium_form() == MediumForm::dense ? 3 : 8 + 5 * mechanisms();
}

WallRule Elastic::wall_rule(int field, int axis, Boundary wall, bool for_source) const {
  // What vanishes on the wall is mirrored odd, and the rest even. The two halves of the scheme are
  // then each other's transpose, which keeps it stable at any order; but an even image has a kink.
  const int c = field % 3;
  const bool traction = field >= Scheme::kShear ? c != axis : field >= Scheme::kNormal && c == axis;
  const bool vanishes = wall == Boundary::free ? traction : field < Scheme::kNormal;
  // A moment does work on the strain, which does not vanish where the normal stress does.
  if (for_source && vanishes && field == Scheme::kNormal + axis) return {-1, true, true};
  return {vanishes ? -1.0 : 1.0, !vanishes};
}

Modulus Elastic::lambda_at(const Index3& point, const Moduli& moduli) const {
  int free_faces = 0;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario_.grid[a];
    if (axis.collapsed()) continue;
    free_faces += (point[a] == 0 && axis.boundary[kLow] == Boundary::free) ||
                          (point[a] == axis.cells && axis.boundary[kHigh] == Boundary::free)
                      ? 1
                      : 0;
  }
  const auto& [bulk, shear] = moduli;
  Modulus lambda{effective_lambda(bulk.unrelaxed, shear.unrelaxed, free_faces), {}};
  for (int l = 0; l < mechanisms(); ++l) {
    lambda.defect[l] = lambda.unrelaxed - effective_lambda(bulk.unrelaxed - bulk.defect[l],
                                                           shear.unrelaxed - shear.defect[l], free_faces);
  }
  return lambda;
}

CoefficientRule Elastic::coefficient_rule() const {
  const auto evaluate = [this, scale = step_per_spacing()](const Medium& medium, const Scene& scene,
                                                           const Index3& point, std::span<double> out) {
    const Moduli at_node = mean_moduli(medium, scene, point, kNode);
    write_modulus(lambda_at(point, at_node), 1, &out[Scheme::kLambda], Scheme::kModuli);
    write_modulus(at_node.shear, 2, &out[Scheme::kTwiceMu], Scheme::kModuli);
    for (int c = 0; c < 3; ++c) {
      const int slot = frame_.storage_axis(c);
      out[Scheme::kBuoyancy + slot] =
          scale / mean_density(medium, scene, point, fields_[Scheme::kV + c].stagger);
      write_modulus(mean_moduli(medium, scene, point, fields_[Scheme::kShear + c].stagger).shear, 1,
                    &out[Scheme::kMu + slot], Scheme::kModuli);
    }
  };
  return {Scheme::kLambda + Scheme::kModuli * (1 + mechanisms()), evaluate, true};
}

std::optional<CoefficientRule> Elastic::dense_rule() const {
  if (medium_form() != MediumForm::dense) return std::nullopt;
  const auto evaluate = [this, scale = step_per_spacing()](const Medium& medium, const Scene& scene,
                                                           const Index3& point, std::span<double> out) {
    const Moduli moduli = mean_moduli(medium, scene, point, kNode);
    out[Scheme::kHalfDensity] = mean_density(medium, scene, point, kNode) / (2 * scale);
    out[Scheme::kDenseLambda] = scale * lambda_at(point, moduli).unrelaxed;
    out[Scheme::kQuarterCompliance] =
        std::min(1 / (4 * scale * moduli.shear.unrelaxed), Scheme::kFluidCompliance);
  };
  return CoefficientRule{Scheme::kDenseArrays, evaluate};
}

std::vector<Drive> Elastic::drives(const Source& source, const Substance& /*around*/) const {
  std::vector<Drive> drives;
  for (int c = 0; c < 3 && source.excitation == Excitation::force; ++c) {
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
  return {source.excitation == Excitation::force ? 0 : 0.5};
}

}  // namespace undula::elastic
