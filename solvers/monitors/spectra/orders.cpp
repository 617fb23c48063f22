// The plane waves that cross one period of a grating, in both directions and both polarizations.
#include "solvers/core/constants.hpp"
#include "solvers/monitors/spectra/analysis.hpp"
#include "solvers/monitors/spectra/port_waves.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"

namespace undula {
namespace {

using Values = Analysis::Values;

/// The axes in the plane that the grid extends in, x first.
std::vector<int> periodic_axes(const Grid& grid, const MonitoredSurface& surface) {
  std::vector<int> axes;
  for (int a = 0; a < 3; ++a) {
    if (a != surface.normal && !grid[a].collapsed()) axes.push_back(a);
  }
  return axes;
}

class Orders {
 public:
  Orders(const Scenario& scenario, const MonitorRequest& request, const Source& source)
      : scenario_(scenario),
        grid_(scenario.whole_grid()),
        request_(request),
        source_(source),
        surface_(std::get<MonitoredSurface>(request.points)),
        normal_(surface_.normal.value_or(0)),
        spacing_(maxwell::spacing_at(grid_, grid_.nodes_in(surface_.region).low)),
        wave_vectors_(1) {
    for (const int a : periodic_axes(grid_, surface_)) {
      const double period = grid_[a].max - grid_[a].min;
      area_ *= period;
      if (grid_[a].graded()) spacing_[a] = 0;
      std::vector<Vec3> more;
      for (const Vec3& known : wave_vectors_) {
        for (Index order = -surface_.highest_order[a]; order <= surface_.highest_order[a]; ++order)
          more.push_back(known + (grid_[a].bloch_phase + 2 * kPi * static_cast<double>(order)) / period *
                                     unit_vector(a));
      }
      wave_vectors_ = std::move(more);
    }
  }

  const PlaneWave* plane_wave() const {
    return source_.wave ? std::get_if<PlaneWave>(&source_.wave->shape) : nullptr;
  }

  std::vector<Values> operator()(const SurfaceFields& fields) const {
    std::vector<Values> amplitudes(4);
    for (Index f = 0; f < fields.frequencies; ++f) {
      const std::array of_pair{fields.integrals(0, f, wave_vectors_), fields.integrals(1, f, wave_vectors_)};
      for (std::size_t order = 0; order < wave_vectors_.size(); ++order) {
        const auto [te, tm] = waves_of({of_pair[0][order], of_pair[1][order]}, f, wave_vectors_[order]);
        const std::array found{te.forward, tm.forward, te.backward, tm.backward};
        for (std::size_t n = 0; n < found.size(); ++n) amplitudes[n].push_back(found[n]);
      }
    }
    for (Values& values : amplitudes) fields.add_up(values);
    std::vector<Values> results(2);
    for (std::size_t n = 0; n < amplitudes[0].size(); ++n) {
      for (const std::size_t way : {0, 1})
        results[way].emplace_back(std::norm(amplitudes[2 * way][n]) + std::norm(amplitudes[2 * way + 1][n]));
    }
    results.insert(results.end(), amplitudes.begin(), amplitudes.end());
    if (const PlaneWave* wave = plane_wave()) results.push_back(incident_power(*wave));
    return results;
  }

 private:
  maxwell::GridWaves waves_in(int material, Index frequency, const Vec3& spacing) const {
    return {scenario_.materials[material], request_.frequencies[frequency], scenario_.time_step, spacing};
  }

  /// Of an order's angle from the normal, and of the phase that it gains in half a cell; 0 if it does not
  /// travel.
  std::array<double, 2> cosines_of(const maxwell::GridWaves& waves, const Vec3& across,
                                   double depth_of_cell) const {
    const double whole = waves.seen_wavenumber().real();
    double left = square(whole);
    for (int a = 0; a < 3; ++a) left -= std::norm(waves.seen(a, across[a]));
    const double seen = std::sqrt(std::max(left, 0.0));
    return {seen / whole, std::sqrt(std::max(1 - square(seen * depth_of_cell / 2), 0.0))};
  }

  /// This rank's part of those whose E, and of those whose H, lies in the plane, from the integrals on both
  /// patches.
  std::array<WavePair, 2> waves_of(const std::array<FieldPair, 2>& of_pair, Index frequency,
                                   const Vec3& across) const {
    const maxwell::GridWaves waves = waves_in(surface_.material, frequency, spacing_);
    const auto [slant, averaging] = cosines_of(waves, across, spacing_[normal_]);
    if (slant * averaging == 0) return {};
    const std::array<int, 2> axes{(normal_ + 1) % 3, (normal_ + 2) % 3};
    const double turn =
        std::atan2(waves.seen(axes[1], across[axes[1]]).real(), waves.seen(axes[0], across[axes[0]]).real());
    const auto split = [&](double first, double second, double impedance) {
      const Complex electric = (first * of_pair[0][0] + second * of_pair[1][0]) / area_;
      const Complex magnetic = (first * of_pair[0][1] + second * of_pair[1][1]) / area_ * impedance;
      const double scale = std::sqrt(area_ / (2 * impedance)) / 2;
      return WavePair{scale * (electric + magnetic), scale * (electric - magnetic)};
    };
    const double impedance = waves.impedance().real() / averaging;
    return {split(-std::sin(turn), std::cos(turn), impedance / slant),
            split(std::cos(turn), std::sin(turn), impedance * slant)};
  }

  Values incident_power(const PlaneWave& wave) const {
    // A graded grid keeps the wave's power, and not its amplitude, so the cells where it starts count.
    Index3 start{};
    start[normal_] = grid_[normal_].nearest_node(wave.origin[normal_]);
    Vec3 spacing = spacing_;
    spacing[normal_] = maxwell::spacing_at(grid_, start)[normal_];
    Values power;
    for (Index f = 0; f < std::ssize(request_.frequencies); ++f) {
      const maxwell::GridWaves waves = waves_in(wave.material, f, spacing);
      const auto [slant, averaging] =
          cosines_of(waves, wave_vectors_[wave_vectors_.size() / 2], spacing[normal_]);
      power.emplace_back(square(source_.amplitude) * area_ * slant * averaging /
                         (2 * waves.impedance().real()));
    }
    return power;
  }

  const Scenario& scenario_;
  const Grid& grid_;
  const MonitorRequest& request_;
  const Source& source_;
  const MonitoredSurface& surface_;
  int normal_;
  Vec3 spacing_;
  std::vector<Vec3> wave_vectors_;  ///< In the plane.
  double area_ = 1;
};

}  // namespace

Analysis orders_analysis(const Scenario& scenario, const MonitorRequest& request, const Source& source) {
  const Grid& grid = scenario.whole_grid();
  const auto& surface = std::get<MonitoredSurface>(request.points);
  const Orders orders(scenario, request, source);
  Analysis analysis;
  analysis.patches = patches_of_plane(grid, surface.region, surface.normal.value_or(0), 1);
  analysis.evaluate = orders;

  Series& series = analysis.series;
  for (const int a : periodic_axes(grid, surface)) {
    std::vector<double> labels;
    for (Index order = -surface.highest_order[a]; order <= surface.highest_order[a]; ++order)
      labels.push_back(static_cast<double>(order));
    series.dimensions.push_back({std::string("order_") + kAxisNames[a], std::ssize(labels), "1", labels});
  }
  const std::string watts = per_collapsed_metre("W", grid);
  series.variables = {{"forward_power", watts, true}, {"backward_power", watts, true}};
  for (const char* name : {"forward_te", "forward_tm", "backward_te", "backward_tm"})
    series.variables.push_back({name, root_power_unit(grid)});
  if (orders.plane_wave() != nullptr)
    series.variables.push_back({"incident_power", watts, true, static_cast<int>(series.dimensions.size())});
  return analysis;
}

}  // namespace undula
