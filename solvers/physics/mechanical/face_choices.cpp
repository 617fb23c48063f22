#include "solvers/physics/mechanical/face_choices.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"
#include "solvers/numerics/space/stretched_layer.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/mechanical/face_survey.hpp"

namespace undula {
namespace {

class GridFace {
 public:
  GridFace(const Scenario& scenario, int axis, Side side)
      : scenario_(scenario), grid_(scenario.grid), axis_(axis), side_(side) {}

  /// The worst echo of the sources' waves anywhere on the face, if it had some layer. It comes from an image
  /// at a complex depth. The lowest frequencies count for less.
  double grazing_echo(const Axis& layered, const LayerTuning& tuning) const {
    const Band& band = scenario_.band;
    const auto [along, clearance] = place_of_sources();
    double worst = 0;
    for (const double frequency : {std::max(band.low, 0.4 * band.peak), band.peak, band.high}) {
      const double omega = 2 * kPi * frequency;
      std::complex<double> depth = 0;
      for (Index cell = 0; cell < layered.layer_cells[side_]; ++cell) {
        const LayerPoint layer =
            layer_at(layered, side_ == kLow ? -1 - cell : layered.cells + cell, kBetweenNodes, tuning);
        depth += layered.spacing() /
                 (1.0 + layer.gain / (1.0 - std::polar(layer.decay, omega * tuning.time_step)));
      }
      const std::complex<double> path =
          std::sqrt(square(along) + (clearance + 2.0 * depth) * (clearance + 2.0 * depth));
      const double share = frequency < band.peak ? 0.2 : frequency > band.peak ? 0.3 : 1;
      worst = std::max(worst, share * std::exp(-omega / tuning.fastest_speed * std::abs(path.imag())));
    }
    return worst;
  }

 private:
  /// How far along the face a wave may go from any source, and how near to it one comes.
  std::array<double, 2> place_of_sources() const {
    Region sources = scenario_.initial ? scenario_.initial->strong : scenario_.sources.front().region;
    for (const Source& source : scenario_.sources) sources = sources.joined(source.region);
    Region all = sources;
    for (Index shot = 0; shot < scenario_.runs(); ++shot)
      all = all.joined({sources.min + scenario_.shift_of(shot), sources.max + scenario_.shift_of(shot)});
    Vec3 along{};
    for (int a = 0; a < 3; ++a)
      along[a] = a == axis_ ? 0 : std::max(all.max[a] - grid_[a].min, grid_[a].max - all.min[a]);
    const Axis& axis = grid_[axis_];
    return {norm(along),
            std::max(side_ == kLow ? all.min[axis_] - axis.min : axis.max - all.max[axis_], 0.0)};
  }

  const Scenario& scenario_;
  const Grid& grid_;
  int axis_;
  Side side_;
};

constexpr Index kUsualCells = 16;

void thicken(Axis& axis, Side side, double factor) {
  axis.layer_cells[side] = std::llround(static_cast<double>(axis.layer_cells[side]) * factor);
}

/// Carries the usual profile on for more cells, with a shift that also stretches it, until grazing waves
/// leave too.
void deepen_pml(const GridFace& face, Axis& axis, Side side, const LayerTuning& tuning) {
  constexpr double kMostEcho = 0.004;
  constexpr double kShiftOverPeak = 0.25;
  constexpr double kGrading = 3.5;
  Axis trial = axis;
  trial.layer_cells[side] = kUsualCells;
  double factor = 1;
  while (trial.layer_cells[side] < 2 * kUsualCells && face.grazing_echo(trial, tuning) > kMostEcho) {
    factor = static_cast<double>(++trial.layer_cells[side]) / kUsualCells;
    trial.profile[side] = {std::pow(factor, kGrading),
                           2 * kPi * tuning.band.peak * kShiftOverPeak * std::min(4 * (factor - 1), 1.0)};
  }
  axis.profile[side] = trial.profile[side];
  thicken(axis, side, factor);
}

void lay_stretched_layer(const Scenario& scenario, const Physics& physics, Axis& axis, Side side) {
  constexpr double kLeastCosine = 0.0175;  // 89 degrees
  const StretchedLayer layer =
      design_layer({scenario.band, physics.fastest_speed(), axis.spacing(), kLeastCosine})
          .at_least(axis.layer_cells[side]);
  axis.stretch[side] = layer.stretch;
  axis.layer_cells[side] = layer.cells;
}

/// A PML feeds any guided wave whose phase and energy travel opposite ways. Plates, soft layers and slots
/// have them, and fluids alone do not.
bool guides_backward_waves(const Scenario& scenario, int axis, Side side) {
  constexpr double kMostContrast = 3;
  if (!scenario.physics->bears_shear()) return false;
  const FaceSurvey survey(scenario, axis, side);
  return survey.has_plate || survey.contrast > kMostContrast || (survey.has_solid && survey.has_other);
}

/// So it does a plane wave, and anisotropy has such waves (Bécache, Fauqueux and Joly, Journal of
/// Computational Physics 188, 2003). A solid is safe if its axis lies along the grid's, and delta is no more
/// than epsilon.
bool has_backward_plane_waves(const Scenario& scenario) {
  if (!is_anisotropic(scenario)) return false;
  bool found = !scenario.physics->bears_shear() || is_tilted(scenario);
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      found =
          found || substance.stiffness ||
          (material.gridded.empty() ? substance.delta > substance.epsilon : material.delta_exceeds_epsilon);
    });
  }
  return found;
}

void lay_supergrid(const Scenario& scenario, const Physics& physics, Axis& axis, Side side) {
  constexpr double kLeastUsualCells = 26;
  // A stretch that grew faster would outrun the viscosity's bound on the time step.
  constexpr Index kFewestCells = 12;
  // The weights at a surface take that long to settle.
  const Index idle = physics.stepping().has_cuts ? 4 : 0;
  const double cells_in_wave = physics.fastest_speed() / (scenario.band.peak * axis.spacing());
  // The longest waves must shrink to a few cells too.
  const double stretch = std::clamp(3 * cells_in_wave, 100.0, 1e4);
  const double axis_share = 1 / square(axis.spacing() * inverse_diagonal(scenario.grid));
  // A wave is damped for as many steps as it takes to shrink. This fit leaves 0.6% of the fastest, head on.
  const double cells = 11.7 * std::sqrt(axis_share) * std::log(std::min(1.35 * cells_in_wave, 1e4));
  thicken(axis, side, std::max(cells, kLeastUsualCells) / kUsualCells);
  axis.layer_cells[side] = std::max(axis.layer_cells[side], kFewestCells);
  axis.supergrid[side] = {static_cast<double>(idle), std::log(stretch),
                          static_cast<double>(axis.layer_cells[side]), axis_share,
                          scenario.time_step / physics.stability_limit()};
  axis.layer_cells[side] += idle;
}

}  // namespace

bool ends_a_channel(const Scenario& scenario, int axis) {
  const Grid& grid = scenario.grid;
  const auto is_closed = [&](int a) {
    return !grid[a].collapsed() && std::ranges::count(grid[a].boundary, Boundary::absorbing) == 0;
  };
  return scenario.numerics_version > 1 && grid[axis].layer_cells[kLow] + grid[axis].layer_cells[kHigh] > 0 &&
         (is_closed((axis + 1) % 3) || is_closed((axis + 2) % 3));
}

void find_solid_on_free_walls(Scenario& scenario) {
  if (scenario.order == 2 || scenario.numerics_version == 1) return;
  for (int a = 0; a < 3; ++a) {
    Axis& axis = scenario.grid.axes[a];
    for (const Side side : {kLow, kHigh})
      axis.solid_on_free_wall[side] = scenario.grid.dimensions() > 1 && !axis.collapsed() &&
                                      axis.boundary[side] == Boundary::free &&
                                      FaceSurvey(scenario, a, side).has_solid;
  }
}

void choose_mechanical_layers(Scenario& scenario) {
  const bool has_backward_waves = has_backward_plane_waves(scenario);
  if (scenario.band.high == 0 || (scenario.grid.dimensions() == 1 && !has_backward_waves)) return;
  const auto physics = make_physics(scenario);
  Grid grid = scenario.grid;
  for (int a = 0; a < 3; ++a) {
    Axis& axis = grid.axes[a];
    for (const Side side : {kLow, kHigh}) {
      if (axis.layer_cells[side] == 0) continue;
      if (has_backward_waves || guides_backward_waves(scenario, a, side)) {
        lay_supergrid(scenario, *physics, axis, side);
      } else if (ends_a_channel(scenario, a)) {
        lay_stretched_layer(scenario, *physics, axis, side);
      } else {
        deepen_pml(GridFace(scenario, a, side), axis, side,
                   {scenario.time_step, physics->fastest_speed(), scenario.band});
      }
    }
  }
  scenario.grid = grid;
}

}  // namespace undula
