#include "solvers/setup/spacing/automatic.hpp"

#include <algorithm>

#include "solvers/core/constants.hpp"
#include "solvers/geometry/shapes/shape_queries.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

/// In radians. A trace is then out by about as much.
constexpr double kMostLag = 0.01;

double wavelength_in(const Scenario& scenario, const Material& material, double frequency) {
  Scenario alone;
  alone.physics = scenario.physics;
  alone.order = scenario.order;
  alone.grid = scenario.grid;
  alone.materials = {material};
  return make_physics(alone)->shortest_wavelength(frequency);
}

/// The widest cells in which waves lag by no more than that over a path.
double spacing_for_path(const Scenario& scenario, double shortest_wavelength, double path) {
  // Differences of each order are slow by these times a power of the phase in a cell. At order 2 the steps in
  // time make up for a part of that.
  constexpr std::array kLags{1.0 / 48, 3.0 / 640, 5.0 / 7168, 35.0 / 294912};
  // The higher the order, the more the top of the band counts.
  constexpr std::array kSharesOfTop{0.7, 0.75, 0.85, 0.95};
  const Band& band = scenario.band;
  const int n = scenario.order / 2 - 1;
  const double wavenumber = 2 * kPi / shortest_wavelength * std::max(kSharesOfTop[n], band.peak / band.high);
  return std::pow(kMostLag / (kLags[n] * wavenumber * path), 1.0 / scenario.order) / wavenumber;
}

std::optional<double> radius_of(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return sphere->radius;
  if (const auto* cylinder = std::get_if<Cylinder>(&shape)) return cylinder->radius;
  return std::nullopt;
}

/// How many of its shock distances the plane wave of the strongest transducer would go to cross the grid.
double shock_distances(const Scenario& scenario) {
  double pressure = 0;
  for (const Source& source : scenario.sources) {
    if (source.excitation == Excitation::transducer)
      pressure = std::max(pressure, std::abs(source.amplitude));
  }
  double steepening = 0;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      if (substance.nonlinearity > 0)
        steepening =
            std::max(steepening, substance.nonlinearity / (substance.density * std::pow(substance.vp, 3)));
    });
  }
  const Region all = scenario.grid.region();
  return steepening * pressure * 2 * kPi * scenario.band.peak * norm(all.max - all.min);
}

/// Three harmonics are good to 2% on 20 cells a wavelength at 0.3 of the shock distance, and on 60 from 0.9
/// on.
double spacing_for_shocks(const Scenario& scenario) {
  const double distances = shock_distances(scenario);
  if (distances < 0.3) return kInfinity;
  return make_physics(scenario)->shortest_wavelength(scenario.band.peak) /
         (60 * std::min(distances / 0.9, 1.0));
}

double mechanical_spacing(const Scenario& scenario, double path) {
  constexpr std::array kCellsWhenUniform{20.0, 7.0, 5.0, 4.5};
  // Interfaces and free surfaces are of the second order, whatever the differences are.
  constexpr double kCellsAtInterfaces = 12;
  constexpr double kCellsInRadius = 8;
  constexpr double kMostFinerForShapes = 4;
  const double wavelength = make_physics(scenario)->shortest_wavelength(scenario.band.high);
  const auto has_free_face = [](const Axis& axis) {
    return std::ranges::count(axis.boundary, Boundary::free) > 0;
  };
  const bool has_interfaces =
      scenario.materials.size() > 1 || scenario.has_models() ||
      (scenario.physics->bears_shear() && std::ranges::any_of(scenario.grid.axes, has_free_face));
  const double cells =
      std::max(kCellsWhenUniform[scenario.order / 2 - 1], has_interfaces ? kCellsAtInterfaces : 0);
  // Those counts suit the faint top of a pulse's band. A tone has all its power there.
  constexpr double kFinerForTones = 1.5;
  // Five harmonics hold nearly all of a wave until it shocks.
  const double finer =
      std::max((scenario.is_nonlinear ? 5 : kFinerForTones) * scenario.band.peak / scenario.band.high, 1.0);
  const double for_waves =
      std::min({wavelength / (finer * cells), spacing_for_path(scenario, wavelength, path),
                spacing_for_shocks(scenario)});
  double spacing = for_waves;
  for (const Solid& solid : scenario.geometry)
    spacing = std::min(spacing, radius_of(solid.shape).value_or(kInfinity) / kCellsInRadius);
  return std::max(spacing, for_waves / kMostFinerForShapes);
}

/// Finds the cells that each material and shape of a Maxwell job needs.
class ElectromagneticCells {
 public:
  ElectromagneticCells(const Scenario& scenario, double path)
      : scenario_(scenario), path_(path), widest_(in(scenario.materials.front())) {}

  double widest() const { return widest_; }

  RefinementEntry around(const Solid& solid) const {
    constexpr double kCellsAcross = 6;
    const Material& material = scenario_.materials[solid.material];
    const double usual = is_metal(material) ? widest_ : in(material);
    Region bounds = bounds_of(solid.shape);
    bounds = {bounds.min - solid.moved, bounds.max - solid.moved};
    if (const auto* wire = std::get_if<Wire>(&solid.shape))
      bounds = Region::between(wire->ends[0], wire->ends[1]);
    RefinementEntry wanted{scenario_.grid.region().clip(bounds), {usual, usual, usual}};
    const std::optional<double> radius = radius_of(solid.shape);
    if (is_metal(material) && !radius && !std::holds_alternative<Wire>(solid.shape) && fit_to_strip(wanted))
      return wanted;
    // Averaging makes up for much in a shape that is thin along only some axes.
    const double finest =
        is_metal(material)
            ? 0
            : std::min(usual / 2, std::ranges::max(wanted.max - wanted.min) / (2 * kCellsAcross));
    for (int a = 0; a < 3; ++a) {
      // What is far thinner than a cell is left to the rules for sheets and wires.
      const double extent = wanted.max[a] - wanted.min[a];
      if (extent > usual / (is_metal(material) ? 4 : 16)) {
        const bool is_round = radius && !is_extruded(solid.shape, a);
        wanted.spacing[a] = std::min(
            usual, is_round ? *radius / cells_in_radius(material) : std::max(extent / kCellsAcross, finest));
      } else if (radius && !is_metal(material)) {
        wanted.spacing[a] = std::min(usual, *radius / cells_in_radius(material));
      } else {
        wanted.min[a] = wanted.max[a] = radius ? wanted.center()[a] : wanted.min[a];
      }
    }
    return wanted;
  }

 private:
  static constexpr double kCellsInWavelength = 30;

  /// The field of a flat conductor varies over its width, on every side, however long the waves are.
  /// Returns false, and changes nothing, for one that is not flat.
  bool fit_to_strip(RefinementEntry& region) const {
    constexpr double kLeastAspect = 4;
    constexpr double kCellsAcross = 8;
    std::array<double, 3> extents{};
    for (int a = 0; a < 3; ++a)
      extents[a] = scenario_.grid[a].collapsed() ? kInfinity : region.max[a] - region.min[a];
    const auto normal = static_cast<int>(std::ranges::min_element(extents) - extents.begin());
    const double width = std::min(extents[(normal + 1) % 3], extents[(normal + 2) % 3]);
    if (extents[normal] * kLeastAspect >= std::min(width, widest_)) return false;
    for (int a = 0; a < 3; ++a)
      region.spacing[a] = std::min(widest_, (a == normal ? width : extents[a]) / kCellsAcross);
    region.max[normal] = region.min[normal];
    return true;
  }

  std::complex<double> permittivity_of(const Material& material) const {
    return maxwell::Dielectric::of(material, 0).at(scenario_.band.peak);
  }

  /// Whether the fields keep to so thin a skin that no grid would resolve it.
  bool is_metal(const Material& material) const {
    constexpr double kLeastPermittivity = 1e3;
    return material.impenetrable ||
           (!material.varies() && std::abs(permittivity_of(material)) > kLeastPermittivity &&
            permittivity_of(material).real() < permittivity_of(material).imag());
  }

  double cells_in_radius(const Material& material) const {
    return is_metal(material) ? 6 : permittivity_of(material).real() < 0 ? 20 : 16;
  }

  double in(const Material& material) const {
    const double frequency = scenario_.band.high;
    double wavelength = wavelength_in(scenario_, material, frequency);
    // A field that dies away needs the cells of a wave that is as steep.
    if (!is_metal(material) && !material.varies())
      wavelength =
          std::min(wavelength,
                   kSpeedOfLight /
                       (frequency * std::sqrt(std::abs(maxwell::Dielectric::of(material, 0).at(frequency)))));
    return std::min(wavelength / kCellsInWavelength, spacing_for_path(scenario_, wavelength, path_));
  }

  const Scenario& scenario_;
  double path_;
  double widest_;
};

void choose_for_maxwell(const Scenario& scenario, double path, GridEntry& grid) {
  constexpr std::size_t kMostShapes = 200;
  constexpr double kFewestCellsAcrossGrid = 16;
  const ElectromagneticCells cells(scenario, path);
  std::vector<RefinementEntry> regions;
  for (const Solid& solid : scenario.geometry) regions.push_back(cells.around(solid));
  for (const Load& load : scenario.loads) {
    RefinementEntry& gap = regions.emplace_back(
        RefinementEntry{scenario.grid.region_of(load.edges.with_range(load.axis, load.edges.low[load.axis],
                                                                      load.edges.high[load.axis] + 1)),
                        {}});
    gap.spacing.fill(cells.widest());
    if (!scenario.grid[load.axis].collapsed())
      gap.spacing[load.axis] = std::min(cells.widest(), gap.max[load.axis] - gap.min[load.axis]);
  }
  for (int a = 0; a < 3; ++a) {
    const double extent = grid.max[a] - grid.min[a];
    grid.spacing[a] = extent > 0 ? std::min(cells.widest(), extent / kFewestCellsAcrossGrid) : cells.widest();
    // An oblique plane wave leaks unless its cells are even, and so many shapes leave no room for wider ones.
    const auto crosses_it = [&](const Source& source) {
      return source.excitation == Excitation::wave && source.direction[a] != 0 &&
             std::abs(source.direction[a]) < 1 - 1e-12;
    };
    const bool is_even =
        regions.size() > kMostShapes || extent == 0 || std::ranges::any_of(scenario.sources, crosses_it);
    for (RefinementEntry& region : regions) {
      if (!is_even) continue;
      grid.spacing[a] = std::min(grid.spacing[a], region.spacing[a]);
      region.min[a] = grid.min[a];
      region.max[a] = grid.max[a];
    }
  }
  for (std::size_t n = 0; n < regions.size() && regions.size() <= kMostShapes; ++n)
    (grid.refine ? *grid.refine : grid.refine.emplace())
        .emplace_back("automatic " + std::to_string(n), regions[n]);
}

}  // namespace

void choose_spacing(const Scenario& rehearsed, double path, GridEntry& grid) {
  constexpr double kFewestCells = 8;
  if (rehearsed.physics->is_electromagnetic()) return choose_for_maxwell(rehearsed, path, grid);
  grid.spacing.fill(mechanical_spacing(rehearsed, path));
  for (int a = 0; a < 3; ++a) {
    if (grid.max[a] > grid.min[a])
      grid.spacing[a] = std::min(grid.spacing[a], (grid.max[a] - grid.min[a]) / kFewestCells);
  }
}

}  // namespace undula
