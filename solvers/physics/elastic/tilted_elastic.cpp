#include "solvers/physics/elastic/tilted_elastic.hpp"

#include <numeric>

#include "solvers/physics/cuts/cut_surfaces.hpp"
#include "solvers/physics/elastic/tilted_schemes.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"

namespace undula::elastic {
namespace {

/// What the interpolation to a node makes of a uniform shear, near a surface.
double share_of_faces(const CutSurfaces& cuts, const Index3& point, const Stagger3& stagger) {
  constexpr std::array kWeights{-1.0 / 16, 9.0 / 16, 9.0 / 16, -1.0 / 16};
  double share = 0;
  for_each_point({{}, {4, 4, 1}}, [&](const Index3& n) {
    Site face = Site::of(point, {});
    for (int a = 0, nth = 0; a < 3; ++a) {
      if (stagger[a] == kBetweenNodes) face = face.moved(a, 2 * n[nth++] - 3);
    }
    share += kWeights[n[0]] * kWeights[n[1]] * std::sqrt(cuts.solid_weight(face));
  });
  return share;
}

double relaxed(const Modulus& modulus) {
  return modulus.unrelaxed - std::accumulate(modulus.defect.begin(), modulus.defect.end(), 0.0);
}

}  // namespace

TiltedElastic::TiltedElastic(const Scenario& scenario) : AnisotropicElastic(scenario) {
  kernel_radius() == 2 ? adopt<2>() : adopt<4>();
  add_other_state();
  first_tilt_field_ = static_cast<int>(fields_.size());
  for (int c = 0; c < 3; ++c) {
    fields_.push_back({"", "1", TiltRows::kShearStrain + c, face_of(c), false, true});
    fields_.push_back({"", "1", TiltRows::kFromNodes + c, {}, false, true});
  }
  if (scenario.gradient) add_kept_fields();
  stepping_.values_moved = 48 + 12 * mechanisms() + (scenario.has_models() ? coefficient_count() + 3 : 0);
}

template <int kRadius>
void TiltedElastic::adopt() {
  stepping_.adopt<StrainScheme<kRadius>>();
  stepping_.later_scheme = typeid(StressScheme<kRadius>);
  for (const Phase& phase : StressScheme<kRadius>::kPhases) stepping_.phases.push_back(phase);
  stepping_.slots = TiltRows::kMechanisms;
}

void TiltedElastic::add_kept_fields() {
  for (int n = 0; n < TiltRows::kKept; ++n)
    fields_.push_back({"", "", stepping_.slots++, n < TiltRows::kKeptStrains ? Stagger3{} : face_of(n % 3)});
  stepping_.weights.keeps_strains = true;
}

WallRule TiltedElastic::wall_rule(int field, int axis, Side side, bool for_source) const {
  // With even images the interpolations there and back stay each other's transpose.
  return field < first_tilt_field_ ? Elastic::wall_rule(field, axis, side, for_source) : WallRule{};
}

int TiltedElastic::coefficient_count() const {
  return mechanisms() > 0 ? TiltRows::kFirstLoss + TiltRows::kInLoss * mechanisms()
                          : int{TiltRows::kLossless};
}

Vec3 TiltedElastic::gains_at(const PointMedium& medium, const Index3& point,
                             const RelativeStiffness& relative, double weight) const {
  constexpr double kLeastShare = 0.5;
  Vec3 gains{1, 1, 1};
  for (int c = 0; c < 3 && medium.cuts != nullptr; ++c)
    gains[c] /= std::max(share_of_faces(*medium.cuts, point, face_of(c)), kLeastShare);
  // A node that counts for more than a whole cell could take away more energy than its faces hold.
  const Modulus& bulk = medium.at_node.bulk;
  const Modulus& shear = medium.at_node.shear;
  const auto takes_too_much = [&] {
    Vec3 excess{};
    for (int c = 0; c < 3; ++c) excess[c] = std::max(1 - 1 / (weight * square(gains[c])), 0.0);
    if (excess == Vec3{}) return false;
    Stiffness left = relative.for_moduli(relaxed(bulk), relaxed(shear));
    for (int c = 0; c < 3; ++c) left[3 + c][3 + c] -= excess[c] * shear.unrelaxed * relative.shears[c];
    return !is_positive(left);
  };
  while (takes_too_much()) gains = 0.97 * gains;
  return gains;
}

void TiltedElastic::write_node(const PointMedium& medium, const Index3& point, std::span<double> out) const {
  const RelativeStiffness relative = relative_at_node(medium, point);
  const double on_walls = free_walls().weight_at(point, {}, false);
  std::array<double, 1 + kMostMechanisms> bulk{};
  std::array<double, 1 + kMostMechanisms> shear{};
  write_modulus(medium.at_node.bulk, on_walls, bulk.data(), 1);
  write_modulus(medium.at_node.shear, on_walls, shear.data(), 1);

  // These turn what is interpolated back into strains.
  std::array<double, 6> factors{1, 1, 1};
  std::array<double, 6> on_faces{};
  if (shear[0] > 0) {
    const double weight =
        on_walls * (medium.cuts != nullptr ? medium.cuts->solid_weight(Site::of(point, {})) : 1);
    const Vec3 gains = gains_at(medium, point, relative, weight);
    for (int c = 0; c < 3; ++c) {
      on_faces[3 + c] = weight * square(gains[c]);
      factors[3 + c] = std::sqrt(on_faces[3 + c] / (shear[0] * relative.shears[c]));
    }
  }
  Stiffness stiffness = relative.for_moduli(bulk[0], shear[0]);
  std::array<double, 6> volume = relative.volume;
  free_the_faces(point, stiffness, volume);
  for (int b = 0; b < 6; ++b) {
    for (int a = 0; a <= b; ++a)
      out[TiltRows::stiffness_row(a, b)] =
          factors[a] * factors[b] * stiffness[a][b] - (a == b ? on_faces[a] : 0);
  }
  if (mechanisms() == 0) return;

  std::ranges::copy(std::span(on_faces).last(3), &out[TiltRows::kOnFaces]);
  for (int n = 0; n < 6; ++n) out[TiltRows::kVolume + n] = factors[n] * volume[n];
  for (int l = 0; l < mechanisms(); ++l) {
    double* loss = &out[TiltRows::kFirstLoss + TiltRows::kInLoss * l];
    loss[0] = shear[0] > 0 ? shear[1 + l] / shear[0] : 0;
    loss[1] = bulk[1 + l] - loss[0] * bulk[0];
  }
}

void TiltedElastic::write_coefficients(const PointMedium& medium, const Index3& point,
                                       std::span<double> out) const {
  write_buoyancies(medium, point, out);
  write_node(medium, point, out);
  for (int axis = 0; axis < 3; ++axis)
    out[TiltRows::kRoot + frame_.storage_axis(axis)] =
        std::sqrt(step_per_spacing() * factor_on_face(medium, point, axis) * at_once(medium.shear[axis]));
}

DerivativeUse TiltedElastic::derivative_use(int phase, int axis, int component,
                                            std::span<const double> coefficients) const {
  if (phase == 0) return Elastic::derivative_use(phase, axis, component, coefficients);
  const int n = frame_.storage_axis(component);
  if (axis == component) return {3 + n, {{TiltRows::kStrain + n, 1}}, {}};
  const int shear = 3 - frame_.storage_axis(axis) - n;
  return {3 + n, {{TiltRows::kShearStrain + shear, coefficients[TiltRows::kRoot + shear]}}, {}};
}

}  // namespace undula::elastic
