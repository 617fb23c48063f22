#include "solvers/physics/elastic/anisotropic_elastic.hpp"

#include "solvers/physics/cuts/cut_surfaces.hpp"
#include "solvers/physics/elastic/anisotropic_schemes.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"

namespace undula::elastic {
namespace {

// The numbering is the same at any radius.
using Upright = OrthotropicScheme<2, false>;
using Tilted = OrthotropicScheme<2, true>;

/// The strain across a free face is whatever leaves no stress across it. This takes it out of a node's
/// stiffness, and returns how much of it each of the other strains brings.
Vec3 free_of_stress(Matrix3& stiffness, int axis) {
  constexpr double kRounding = 1e-12;
  const Vec3 row = stiffness[axis];
  const bool is_stiff = row[axis] > kRounding * (stiffness[0][0] + stiffness[1][1] + stiffness[2][2]);
  const Vec3 brought =
      is_stiff ? Vec3{-row[0] / row[axis], -row[1] / row[axis], -row[2] / row[axis]} : Vec3{};
  for (int a = 0; a < 3; ++a) stiffness[a] = stiffness[a] + brought[a] * row;
  return brought;
}

double weight_of_solid(const PointMedium& medium, const Site& site) {
  return medium.cuts != nullptr ? std::min(medium.cuts->solid_weight(site), 1.0) : 1;
}

/// Near a surface a shear gets only some of the nodes' strains. This makes up for the rest.
double gain_near_surface(const PointMedium& medium, const Site& face) {
  constexpr double kLeastShare = 0.5;
  constexpr std::array kWeights{-1.0 / 16, 9.0 / 16, 9.0 / 16, -1.0 / 16};
  if (medium.cuts == nullptr) return 1;
  double share = 0;
  for_each_point({{}, {4, 4, 1}}, [&](const Index3& n) {
    Site node = face;
    for (int a = 0, nth = 0; a < 3; ++a) {
      if (face.stagger(a) == kBetweenNodes) node = node.moved(a, 2 * n[nth++] - 3);
    }
    share += kWeights[n[0]] * kWeights[n[1]] * weight_of_solid(medium, node);
  });
  return 1 / std::max(share, kLeastShare);
}

}  // namespace

AnisotropicElastic::AnisotropicElastic(const Scenario& scenario)
    : Elastic(scenario, WithoutScheme{}), is_tilted_(is_tilted(scenario)) {
  kernel_radius() == 2 ? adopt<2>() : adopt<4>();
  add_other_state();
  first_tilt_field_ = static_cast<int>(fields_.size());
  if (is_tilted_) add_tilt_fields();
  if (is_tilted_ && scenario.gradient) add_kept_fields();
  stepping_.values_moved =
      (is_tilted_ ? 57 : 27) + 12 * mechanisms() + (scenario.has_models() ? coefficient_count() : 0);
}

template <int kRadius>
void AnisotropicElastic::adopt() {
  if (!is_tilted_) return stepping_.adopt<OrthotropicScheme<kRadius, false>>();
  stepping_.adopt<OrthotropicScheme<kRadius, true>>();
  stepping_.later_scheme = typeid(TiltScheme<kRadius>);
  for (const Phase& phase : TiltScheme<kRadius>::kPhases) stepping_.phases.push_back(phase);
  stepping_.slots = TiltRows::kEnd;
}

void AnisotropicElastic::add_tilt_fields() {
  const auto face = [&](int shear) { return face_across(frame_.grid_axis(shear)); };
  for (int c = 0; c < 3; ++c) {
    fields_.push_back({"", "Pa", TiltRows::kOwn + c, face(c), false, true});
    fields_.push_back({"", "m/s", TiltRows::kFromNodes + c, {}, false, true});
    for (int earlier = 0; earlier < c; ++earlier)
      fields_.push_back(
          {"", "m/s", TiltRows::kFromFaces + TiltRows::pair(c, earlier), face(earlier), false, true});
  }
}

void AnisotropicElastic::add_kept_fields() {
  const auto add = [&](const Stagger3& stagger) { fields_.push_back({"", "", stepping_.slots++, stagger}); };
  const auto face = [&](int shear) { return face_across(frame_.grid_axis(shear)); };
  for (int n = 0; n < TiltRows::kAtFaces; ++n)
    add(n >= 3 && n < TiltRows::kAtNodes ? face(n % 3) : Stagger3{});
  for (const int earlier : {0, 0, 1}) add(face(earlier));
  stepping_.weights.keeps_strains = true;
}

std::unique_ptr<Sensitivity> AnisotropicElastic::sensitivity() const {
  return is_tilted_ ? sensitivity_if_tilted(*this) : sensitivity_if_upright(*this);
}

WallRule AnisotropicElastic::wall_rule(int field, int axis, Side side, bool for_source) const {
  // With even images the interpolations there and back stay each other's transpose.
  return field < first_tilt_field_ ? Elastic::wall_rule(field, axis, side, for_source) : WallRule{};
}

int AnisotropicElastic::first_modulus() const {
  return is_tilted_ ? int{Tilted::kFirstModulus} : int{Upright::kFirstModulus};
}

int AnisotropicElastic::coefficient_count() const {
  return first_modulus() + Upright::kModuli * (1 + mechanisms());
}

StrainMap AnisotropicElastic::map_at(const PointMedium& medium, const Index3& point,
                                     const Stagger3& stagger) const {
  StrainMap mean;
  double all = 0;
  const auto add = [&](const Substance& substance, double share) {
    if (substance.vs == 0 || share <= 0) return;
    // The softer parts of a cell take more of its strain.
    const double weight = share / (substance.density * square(substance.vs));
    all += weight;
    mean.mix(StrainMap::of(substance, frame_), weight / all);
  };
  medium.medium->for_each_in_cell(*medium.scene, point, stagger, add);
  // A solid's weights go on a little past its surface.
  const bool is_solid = medium.cuts != nullptr && medium.cuts->solid_weight(Site::of(point, stagger)) > 0;
  for (Index reach = 1; reach <= 2 && all == 0 && is_solid; ++reach) {
    for_each_point(
        intersection(Box::of(point).grown(reach), scenario_.grid.points()),
        [&](const Index3& near) { medium.medium->for_each_in_cell(*medium.scene, near, {}, add); });
  }
  return mean;
}

void AnisotropicElastic::write_node(const PointMedium& medium, const Index3& point,
                                    std::span<double> out) const {
  const StrainMap map = map_at(medium, point, {});
  const auto& [bulk, shear] = medium.at_node;
  Matrix3 added{};
  for (int c = 0; c < 3; ++c) added[c] = {map.added[c][0], map.added[c][1], map.added[c][2]};
  // Unrelaxed, and then less each mechanism in turn.
  std::array<Matrix3, 1 + kMostMechanisms> stiffness{};
  for (int set = 0; set <= mechanisms(); ++set) {
    stiffness[set] = set == 0 ? map.normal_stiffness(bulk.unrelaxed, shear.unrelaxed)
                              : map.normal_stiffness(bulk.unrelaxed - bulk.defect[set - 1],
                                                     shear.unrelaxed - shear.defect[set - 1]);
    for (int a = 0; a < 3; ++a) {
      if (!is_on_free_face(point, frame_.grid_axis(a))) continue;
      const Vec3 brought = free_of_stress(stiffness[set], a);
      for (int c = 0; c < 3 && set == 0; ++c) added[c] = added[c] + added[c][a] * brought;
    }
  }
  const double on_walls = free_walls().weight_at(point, {}, false);
  const double solid = weight_of_solid(medium, Site::of(point, {}));
  for (int a = 0; a < 3; ++a) {
    for (int b = a; b < 3; ++b) {
      Modulus modulus{stiffness[0][a][b], {}};
      for (int l = 0; l < mechanisms(); ++l) modulus.defect[l] = modulus.unrelaxed - stiffness[1 + l][a][b];
      write_modulus(modulus, on_walls, &out[first_modulus() + Upright::normal_modulus(a, b)],
                    Upright::kModuli);
    }
    for (int c = 0; c < 3 && is_tilted_; ++c) out[TiltRows::kOfNormals + 3 * c + a] = solid * added[c][a];
  }
}

void AnisotropicElastic::write_face(const PointMedium& medium, const Index3& point, int axis,
                                    std::span<double> out) const {
  const Site face = Site::of(point, face_across(axis));
  const StrainMap map = map_at(medium, point, face.stagger());
  const int c = frame_.storage_axis(axis);
  write_modulus(medium.shear[axis], map.shear[c] * free_walls().weight_at(point, face.stagger(), false),
                &out[first_modulus() + Upright::kOfShear + c], Upright::kModuli);
  if (!is_tilted_) return;
  out[TiltRows::kGain + c] = gain_near_surface(medium, face);
  for (int later = c + 1; later < 3; ++later)
    out[TiltRows::kOfShears + TiltRows::pair(later, c)] =
        weight_of_solid(medium, face) * map.added[later][3 + c];
}

void AnisotropicElastic::write_coefficients(const PointMedium& medium, const Index3& point,
                                            std::span<double> out) const {
  write_buoyancies(medium, point, out);
  write_node(medium, point, out);
  for (int axis = 0; axis < 3; ++axis) write_face(medium, point, axis, out);
}

DerivativeUse AnisotropicElastic::derivative_use(int phase, int axis, int component,
                                                 std::span<const double> coefficients) const {
  if (phase == 0) return Elastic::derivative_use(phase, axis, component, coefficients);
  const int along = frame_.storage_axis(axis);
  const int n = frame_.storage_axis(component);
  const int shear = 3 - along - n;
  DerivativeUse use{3 + n, {}, {}};
  if (is_tilted_ && along != n) {
    use.fields.push_back({TiltRows::kOwn + shear, 1});
    for (int later = shear + 1; later < 3; ++later) {
      const int pair = TiltRows::pair(later, shear);
      use.fields.push_back({TiltRows::kFromFaces + pair, coefficients[TiltRows::kOfShears + pair]});
    }
    return use;
  }
  for (int set = 0; set <= mechanisms(); ++set) {
    std::vector<SlotGain>& gains = set == 0 ? use.fields : use.mechanisms;
    const int first =
        set == 0 ? Upright::kNormal
                 : (is_tilted_ ? int{Tilted::kMechanisms} : int{Upright::kMechanisms}) + 6 * (set - 1);
    const std::span moduli = coefficients.subspan(first_modulus() + Upright::kModuli * set);
    if (along != n) gains.push_back({first + 3 + shear, moduli[Upright::kOfShear + shear]});
    for (int normal = 0; normal < 3 && along == n; ++normal)
      gains.push_back({first + normal, moduli[Upright::normal_modulus(normal, n)]});
  }
  for (int c = 0; c < 3 && is_tilted_; ++c)
    use.fields.push_back({TiltRows::kFromNodes + c, coefficients[TiltRows::kOfNormals + 3 * c + n]});
  return use;
}

}  // namespace undula::elastic
