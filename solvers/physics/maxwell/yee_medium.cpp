#include "solvers/physics/maxwell/yee_medium.hpp"

#include <set>
#include <utility>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"
#include "solvers/physics/maxwell/metal/sheet_fit.hpp"
#include "solvers/physics/physics.hpp"

namespace undula::maxwell {
namespace {

/// A pack's rows are counted in a byte.
constexpr int kMostInAPack = 20;

/// Of the cells that three materials share, or that one does with a load; see effective_dielectric().
int most_poles_in(const Scenario& scenario) {
  std::set<const std::vector<Pole>*> seen;
  std::vector<int> counts{0, 0, 0};
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      if (substance.poles && seen.insert(substance.poles.get()).second)
        counts.push_back(static_cast<int>(substance.poles->size()));
    });
  }
  std::ranges::sort(counts, std::greater{});
  const bool reactive =
      std::ranges::any_of(scenario.loads, [](const Load& load) { return load.pole.has_value(); });
  if (counts[0] == 0) return reactive ? 1 : 0;
  // Conductivities in series make poles too, and one more is for a load.
  constexpr int kSpare = 3;
  const int of_host = scenario.numerics_version > 1 ? counts[1] + 2 * counts[2] : 0;
  return std::min(counts[0] + counts[1] + of_host + kSpare, kMostInAPack);
}

}  // namespace

YeeMedium::YeeMedium(const Scenario& scenario)
    : scenario_(scenario),
      curved_metal_(scenario),
      slanted_faces_(scenario),
      most_poles_(most_poles_in(scenario)) {
  double most_permeability = 0;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      has_conductors_ = has_conductors_ || substance.impenetrable;
      if (scenario.band.peak > 0)
        densest_host_ = std::max(densest_host_, Dielectric::of(substance, 0).at(scenario.band.peak).real());
      for (int axis = 0; axis < 3 && !substance.impenetrable; ++axis) {
        least_permittivity_ = std::min(least_permittivity_, substance.permittivity_along(axis));
        least_permeability_ = std::min(least_permeability_, substance.permeability_along(axis));
        most_permeability = std::max(most_permeability, substance.permeability_along(axis));
      }
    });
  }
  if (std::isinf(least_permittivity_)) least_permittivity_ = least_permeability_ = 1;
  permeability_varies_ = most_permeability > least_permeability_;

  for (const Load& load : scenario.loads) {
    for (const PeriodicImage& image : scenario.grid.periodic_images())
      loads_.push_back({scenario.grid.from_whole(load.edges).shifted(image.shift), &load});
  }
  conformal_ = std::make_shared<const ConformalMetal>(scenario, loads_,
                                                      std::sqrt(least_permittivity_ * least_permeability_) /
                                                          (kSpeedOfLight * inverse_diagonal(scenario.grid)));
  for (int n = 0; n < std::ssize(scenario.materials); ++n) {
    const Material& metal = scenario.materials[n];
    if (!has_surface_impedance(metal)) continue;
    Skin skin{surface_admittance(metal, scenario.band), {metal, scenario.band}};
    skin.admittance.permittivity = least_permittivity_ * relative_surface_permittivity(scenario, metal);
    most_magnetic_poles_ = std::max(most_magnetic_poles_, static_cast<int>(skin.depth.poles.size()));
    skins_.emplace(n, std::move(skin));
  }
  most_poles_ = std::clamp(most_poles_, most_magnetic_poles_, kMostInAPack - most_magnetic_poles_);
}

std::vector<Box> YeeMedium::loaded_points() const {
  std::vector<Box> boxes;
  boxes.reserve(loads_.size());
  for (const PlacedLoad& load : loads_) boxes.push_back(load.edges);
  return boxes;
}

PoleDamping YeeMedium::damping_at(const Index3& point, const Stagger3& stagger) const {
  PoleDamping damping{0, densest_host_};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario_.grid[a];
    const Side side = point[a] < 0 ? kLow : kHigh;
    if (!axis.stretch[side]) continue;
    const double cells =
        depth_in_layer(axis, point[a], stagger[a]) * static_cast<double>(axis.layer_cells[side]);
    damping.rate += axis.stretch[side]->pole_damping * axis.stretch[side]->rate(cells);
  }
  return damping;
}

double YeeMedium::length_at(const Scene& scene, const Index3& point, int component) const {
  if (conformal_->is_present()) return conformal_->length_at(scene, point, component);
  const auto cuts_it = [&](const PlacedLoad& load) { return load.holds(point, component); };
  return has_conductors_ &&
                 scene.touches_conductor(point, stagger_of(component, false), scenario_.materials) &&
                 std::ranges::none_of(loads_, cuts_it)
             ? 0
             : 1;
}

double YeeMedium::area_at(const Scene& scene, const Index3& point, int component) const {
  if (conformal_->is_present()) return conformal_->area_at(scene, point, component);
  return has_conductors_ && scene.touches_conductor(point, stagger_of(component, true), scenario_.materials)
             ? 0
             : 1;
}

std::optional<Dielectric> YeeMedium::surface_at(const Scene& scene, const Index3& point,
                                                int component) const {
  const auto edge = skins_.empty() ? std::nullopt : conformal_->surface_at(scene, point, component);
  if (!edge) return std::nullopt;
  const Dielectric& admittance = skins_.at(edge->material).admittance;
  const std::optional<Dielectric> of_edge =
      edge->sheet ? transfer_admittance(scenario_.materials[edge->material], scenario_.band) : admittance;
  if (!of_edge) return std::nullopt;
  Dielectric dielectric{0, 0};
  dielectric.add(edge->per_metre, *of_edge);
  dielectric.permittivity = std::max(edge->sheet ? dielectric.permittivity : 0, admittance.permittivity);
  return dielectric;
}

void YeeMedium::add_skins_of_sheets(Permeability& permeability, const Scene& scene, const Index3& point,
                                    int component) const {
  std::optional<int> material;
  double per_metre = 0;
  for (int side = 0; side < 4; ++side) {
    const int across = (component + 1 + side / 2) % 3;
    const int along = 3 - component - across;
    const Index3 edge = beside(point, across, side % 2);
    const auto surface = conformal_->length_at(scene, edge, along) == 0
                             ? conformal_->surface_at(scene, edge, along)
                             : std::nullopt;
    if (!surface || surface->sheet != across) continue;
    // A face has room for the poles of one metal, so another counts as so much more or less of that.
    if (!material) material = surface->material;
    const auto resistance_of = [&](int metal) {
      return std::abs(Dielectric{skins_.at(metal).depth.constant, 0, skins_.at(metal).depth.poles}.at(
                 scenario_.band.peak)) *
             scenario_.materials[metal].permeability;
    };
    per_metre += conformal_->share_in_corner(scene, point, component, side).value_or(1) *
                 resistance_of(surface->material) / resistance_of(*material) /
                 scenario_.grid[across].width(point[across], kBetweenNodes);
  }
  if (!material) return;
  const Penetration& depth = skins_.at(*material).depth;
  const double factor = per_metre * scenario_.materials[*material].permeability;
  permeability.instant += factor * depth.constant;
  permeability.poles = depth.poles;
  for (Pole& pole : permeability.poles) pole.strength *= factor;
}

std::optional<Dielectric> YeeMedium::dielectric_at(const Medium& medium, const Scene& scene,
                                                   const Index3& point, int component) const {
  std::vector<const Load*> loads;
  for (const PlacedLoad& placed : loads_) {
    if (placed.holds(point, component)) loads.push_back(placed.load);
  }
  const Stagger3 stagger = stagger_of(component, false);
  const double length = length_at(scene, point, component);
  if (length == 0) return surface_at(scene, point, component);

  const double peak = scenario_.band.peak;
  const Mixing mixing{peak > 0 ? peak : 0.01 / scenario_.time_step,
                      least_permittivity_,
                      most_poles_,
                      scenario_.numerics_version > 1,
                      loads.empty() && length == 1,
                      damping_at(point, stagger)};
  const auto slab = conformal_->follows_surfaces()
                        ? fit_to_sheets(scene, scenario_.materials, point, component).medium
                        : std::nullopt;
  Scene own = reach() > 0 ? scene.around(Box::of(point).grown(slab ? 1 : 0)) : scene;
  if (slab) own.shift_cells(*slab);
  const auto blend = curved_metal_.blend_at(scene, point, component);
  const auto handed = slab || blend ? std::nullopt : slanted_faces_.mixture_at(scene, point, component);
  const Cell cell{medium, handed ? *handed : mixture_at(own, point, stagger), own, point, stagger, component};
  Dielectric dielectric =
      blend ? blended_dielectric(cell, mixing, scenario_.materials[blend->metal], blend->of_metal,
                                 blend->of_host)
            : effective_dielectric(cell, mixing).value_or(Dielectric{least_permittivity_, 0});
  if (length != 1) {
    const Dielectric open = std::exchange(dielectric, {0, 0});
    dielectric.add(1 / length, open);
  }
  for (const Load* load : loads) {
    dielectric.permittivity += load->permittivity;
    dielectric.conductivity += load->conductivity;
    if (load->pole) dielectric.poles.push_back(*load->pole);
  }
  return dielectric;
}

Permeability YeeMedium::permeability_at(const Medium& medium, const Scene& scene, const Index3& point,
                                        int component) const {
  const double area = conformal_->is_present() ? conformal_->area_at(scene, point, component) : 1;
  if (area == 0) return {skins_.empty() ? least_permeability_ : kInfinity};
  const Stagger3 stagger = stagger_of(component, true);
  const auto mean = permeability_varies_ ? effective_permeability({medium, mixture_at(scene, point, stagger),
                                                                   scene, point, stagger, component})
                                         : std::nullopt;
  Permeability permeability{area * mean.value_or(least_permeability_)};
  if (!skins_.empty()) add_skins_of_sheets(permeability, scene, point, component);
  return permeability;
}

}  // namespace undula::maxwell
