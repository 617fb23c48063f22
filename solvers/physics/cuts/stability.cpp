#include "solvers/physics/cuts/stability.hpp"

namespace undula {
namespace {

constexpr int kPowerSteps = 4;

class SchurTest {
 public:
  using Body = CutDifferences::Body;

  SchurTest(const Mechanical& physics, const CutDifferences& differences, Sides& sides)
      : differences_(differences),
        sides_(sides),
        tiles_(sides.tiles),
        grid_(physics.scenario().grid),
        walls_(physics.free_walls()),
        stiffening_(physics.stiffening()),
        fastest_(physics.fastest_speed()),
        trial_(tiles_.size()),
        response_(tiles_.size()),
        excess_(tiles_.size()) {
    const Scenario& scenario = physics.scenario();
    for (const int a : tiles_.axes())
      half_step_over_[a] = scenario.time_step / (2 * scenario.grid[a].spacing());
    // Velocities and pressures of about equal energy.
    const double impedance = physics.fastest_speed() / 2;
    tiles_.for_each_site(SiteTiles::Zone::all, [&](const Site& site, Index place) {
      const SiteRole& role = sides_.roles[place];
      if (site.is_edge() && role.solid > 0)
        trial_[place] = static_cast<float>(1 / std::sqrt(sides_.means[role.solid_mean].density));
      if (site.is_node() && role.fluid > 0)
        trial_[place] = static_cast<float>(impedance * std::sqrt(sides_.means[role.fluid_mean].density));
    });
  }

  void apply() {
    constexpr double kOverRelaxation = 1.3;
    for (int step = 0; measure() && step < kPowerSteps; ++step) {
      tiles_.for_each_site(SiteTiles::Zone::inner, [&](const Site& site, Index place) {
        if (excess_[place] > 1 && !has_no_pressure(site))
          trial_[place] *= static_cast<float>(std::pow(std::min<double>(excess_[place], 2), kOverRelaxation));
      });
    }
    tiles_.for_each_site(SiteTiles::Zone::inner, [&](const Site& site, Index place) {
      SiteRole& role = sides_.roles[place];
      if (excess_[place] > 1) (site.is_edge() ? role.solid_density : role.compliance) *= excess_[place];
    });
  }

 private:
  /// Beside a liquid's free surface more compliance changes next to nothing.
  bool has_no_pressure(const Site& site) const {
    return site.is_node() && std::ranges::any_of(tiles_.axes(), [&](int a) {
             return sides_.at(site.moved(a, -1)).kinked || sides_.at(site.moved(a, 1)).kinked;
           });
  }

  /// Adds up a site's loads along each axis. In a supergrid they may count for more: the viscosity takes some
  /// of the time step, and the stretch gives back only of the load along its own axis.
  double total_of(const Vec3& loads, const Site& site) const {
    double stretched = 0;
    double left_of_step = 1;
    for (const int a : tiles_.axes()) {
      const Side side = site.halves[a] < 0 ? kLow : kHigh;
      const std::optional<Supergrid>& layer = grid_[a].supergrid[side];
      const bool inside = layer && (side == kLow || site.halves[a] > 2 * grid_[a].cells);
      const double stretch = inside ? layer->most_viscous_stretch() : 1;
      stretched += loads[a] / stretch;
      if (inside) left_of_step -= layer->step_share / (2 * stretch);
    }
    return std::max(loads[0] + loads[1] + loads[2], stretched / left_of_step);
  }

  /// Returns whether any site is too fast.
  bool measure() {
    tiles_.for_each_site(SiteTiles::Zone::all, [&](const Site& site, Index place) { respond(site, place); });
    tiles_.for_each_site(SiteTiles::Zone::inner, [&](const Site& site, Index place) {
      if (trial_[place] > 0)
        excess_[place] =
            static_cast<float>(site.is_edge() ? excess_of_edge(site) : excess_of_node(site)) / trial_[place];
    });
    return std::ranges::any_of(excess_, [](float excess) { return excess > 1; });
  }

  template <class Value>
  double sum_along(const CutDifferences::Line& line, const Site& site, int axis, const Value& value) const {
    double sum = 0;
    for (int n = 0; n < 8; ++n) {
      if (line[n] != 0)
        sum += std::abs(line[n]) * value(tiles_.place_of(site.moved(axis, CutDifferences::offset_of(n))));
    }
    return sum * half_step_over_[axis];
  }

  double of_trial(const CutDifferences::Line& line, const Site& site, int axis) const {
    return sum_along(line, site, axis, [&](Index place) { return trial_[place]; });
  }

  /// The stresses and the flows that the trial makes.
  void respond(const Site& site, Index place) {
    const SiteRole& role = sides_.roles[place];
    std::array<float, 3>& response = response_[place];
    if (site.is_edge()) {
      const int a = site.direction();
      if (role.fluid == 0 || half_step_over_[a] == 0) return;
      response[0] = static_cast<float>(role.fluid / (role.fluid_density * wall_weight(site)) *
                                       of_trial(differences_.forwards(Body::fluid, site, a), site, a));
      return;
    }
    if (role.solid == 0 || !(site.is_node() || site.is_face())) return;
    Vec3 strain{};
    for (const int a : tiles_.axes()) {
      if (site.is_node() || site.stagger(a) == kBetweenNodes)
        strain[a] = of_trial(differences_.forwards(Body::solid, site, a), site, a);
    }
    const Moduli moduli = stiffest_of(sides_.means[role.solid_mean]);
    const double shear = moduli.shear.unrelaxed;
    const double all = strain[0] + strain[1] + strain[2];
    for (int a = 0; a < 3; ++a) {
      const double stress = site.is_face()
                                ? shear * all
                                : std::abs(moduli.bulk.unrelaxed - 2 * shear / 3) * (all - strain[a]) +
                                      (moduli.bulk.unrelaxed + 4 * shear / 3) * strain[a];
      response[a] = static_cast<float>(role.solid * wall_weight(site) * stress);
    }
  }

  double excess_of_edge(const Site& site) const {
    Vec3 force{};
    for (const int a : tiles_.axes()) {
      force[a] = sum_along(differences_.backwards(Body::solid, site, a), site, a,
                           [&](Index place) { return response_[place][a]; });
      if (a == site.direction()) force[a] += of_trial(differences_.coupling(site, a), site, a);
    }
    return total_of(force, site) / (sides_.at(site).solid_density * wall_weight(site));
  }

  double excess_of_node(const Site& site) const {
    Vec3 volume{};
    for (const int a : tiles_.axes()) {
      volume[a] = sum_along(differences_.backwards(Body::fluid, site, a), site, a,
                            [&](Index place) { return response_[place][0]; });
      volume[a] += of_trial(differences_.coupling(site, a), site, a);
    }
    const SiteRole& role = sides_.at(site);
    return total_of(volume, site) * stiffest_of(sides_.means[role.fluid_mean]).bulk.unrelaxed *
           wall_weight(site) / role.compliance;
  }

  /// Those of an isotropic substance that is as stiff as this one may be in any direction.
  Moduli stiffest_of(const MeanSubstance& mean) const {
    if (stiffening_ == 1) return mean.moduli;
    const auto& [bulk, shear] = mean.moduli;
    const double factor = std::clamp(
        mean.density * square(fastest_) / (bulk.unrelaxed + 4 * shear.unrelaxed / 3), 1.0, stiffening_);
    return {factor * bulk, factor * shear};
  }

  double wall_weight(const Site& site) const {
    return walls_.weight_at(site.point(), site.stagger(), site.is_edge());
  }

  const CutDifferences& differences_;
  Sides& sides_;
  const SiteTiles& tiles_;
  const Grid& grid_;
  FreeWalls walls_;
  double stiffening_;
  double fastest_;
  Vec3 half_step_over_{};  ///< The spacing, by axis.
  // By place: a solid's velocity on the edges and a fluid's pressure on the nodes.
  std::vector<float> trial_;
  std::vector<std::array<float, 3>> response_;
  std::vector<float> excess_;  ///< The square of the time step, over that of the longest that is safe there.
};

}  // namespace

void make_stable(const Mechanical& physics, const CutDifferences& differences, Sides& sides) {
  SchurTest(physics, differences, sides).apply();
}

Index reach_of_stability(const Mechanical& physics) {
  return Index{kPowerSteps + 1} * 2 * physics.kernel_radius();
}

}  // namespace undula
