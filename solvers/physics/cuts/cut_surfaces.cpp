#include "solvers/physics/cuts/cut_surfaces.hpp"

#include "solvers/physics/cuts/stability.hpp"

namespace undula {
namespace {

/// All that has a say in the stored points, and in the sources that reach them.
Box points_that_matter(const Mechanical& physics, const Box& stored) {
  constexpr Index kReachOfSources = 8;
  constexpr Index kReachOfRoles = 16;
  return stored.grown(kReachOfSources + kReachOfRoles + reach_of_stability(physics));
}

}  // namespace

CutSurfaces::CutSurfaces(const Mechanical& physics, const Box& stored)
    : physics_(physics),
      elastic_(physics.scenario().physics->bears_shear()),
      first_apart_(elastic_ ? 9 : 4),
      // Tiles may reach a little further.
      medium_(physics.scenario(), points_that_matter(physics, stored).grown(4)),
      substances_(physics.scenario()),
      sides_(physics, medium_, substances_.scene(), points_that_matter(physics, stored)),
      differences_(sides_, physics.scenario().order) {
  make_stable(physics, differences_, sides_);
}

PointMedium CutSurfaces::medium_at(const Index3& point) const {
  PointMedium medium;
  for (int c = 0; c < 3; ++c) {
    const SiteRole& edge = sides_.at(Site::of(point, edge_along(c)));
    medium.density[c] = edge.solid > 0                  ? edge.solid_density
                        : edge.fluid > 0 && !edge.apart ? double{edge.fluid_density} / edge.fluid
                                                        : kInfinity;
    const SiteRole& face = sides_.at(Site::of(point, face_across(c)));
    if (face.solid > 0) medium.shear[c] = face.solid * sides_.means[face.solid_mean].moduli.shear;
  }
  const SiteRole& node = sides_.at(Site::of(point, {}));
  if (node.solid > 0) {
    const Moduli moduli = sides_.means[node.solid_mean].moduli;
    medium.at_node = {node.solid * moduli.bulk, node.solid * moduli.shear};
  } else if (node.fluid > 0 && !node.apart) {
    medium.at_node.bulk = 1.0 / node.compliance * sides_.means[node.fluid_mean].moduli.bulk;
  }
  return medium;
}

void CutSurfaces::write_coefficients(const Index3& point, std::span<double> out) const {
  PointMedium mean = medium_at(point);
  if (!physics_.reads_substances()) return physics_.write_coefficients(mean, point, out);
  // The solid's weights reach that far beyond it.
  const Scene scene = substances_.scene().around(Box::of(point).grown(3));
  mean.medium = &medium_;
  mean.scene = &scene;
  mean.cuts = this;
  physics_.write_coefficients(mean, point, out);
}

CoefficientRule CutSurfaces::coefficient_rule() const {
  CoefficientRule rule = physics_.coefficient_rule();
  rule.evaluate = [this, plain = rule.evaluate](const Medium& medium, const Scene& scene, const Index3& point,
                                                std::span<double> out) {
    const auto is_held = [&](const Stagger3& stagger) { return tiles().holds(Site::of(point, stagger)); };
    // Only the images behind a wall can lie in other tiles than their node.
    if (!is_held({}) || !is_held({kBetweenNodes, kBetweenNodes, kBetweenNodes}))
      return plain(medium, scene, point, out);
    write_coefficients(point, out);
  };
  rule.is_irregular = [this](const Box& points) { return tiles().holds_any(points); };
  return rule;
}

double CutSurfaces::gain_apart(int field, const Index3& point) const {
  const Stagger3& stagger = physics_.fields()[field].stagger;
  const SiteRole& edge = sides_.at(Site::of(point, stagger));
  return physics_.step_per_spacing() * edge.fluid /
         (edge.fluid_density * physics_.free_walls().weight_at(point, stagger, true));
}

}  // namespace undula
