// The fields far away, from the currents that stand for those on a closed surface: J = n x H and
// M = -n x E (Taflove and Hagness, Computational Electrodynamics, third edition, chapter 8).
#include <omp.h>

#include "solvers/core/constants.hpp"
#include "solvers/monitors/spectra/analysis.hpp"
#include "solvers/monitors/spectra/layered_far_field.hpp"
#include "solvers/monitors/spectra/port_waves.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"

namespace undula {
namespace {

using Values = Analysis::Values;

/// In 2D, phi turns in the grid's plane from the first of its axes to the second.
std::vector<Direction> directions_of(const Grid& grid, const MonitoredSurface& surface) {
  std::vector<Vec3> axes;
  for (int a = 0; a < 3; ++a) {
    if (!grid[a].collapsed()) axes.push_back(unit_vector(a));
  }
  const bool flat = axes.size() == 2;
  const Vec3 pole = cross(axes[0], axes[1]);
  std::vector<Direction> directions;
  for (const double theta : flat ? std::vector{90.0} : surface.theta) {
    const double sine = std::sin(theta * kPi / 180);
    const double cosine = flat ? 0 : std::cos(theta * kPi / 180);
    for (const double phi : surface.phi) {
      const Vec3 level = std::cos(phi * kPi / 180) * axes[0] + std::sin(phi * kPi / 180) * axes[1];
      directions.push_back({sine * level + cosine * pole, cosine * level - sine * pole, cross(pole, level)});
    }
  }
  return directions;
}

class FarField {
 public:
  FarField(const Scenario& scenario, const MonitorRequest& request, const Source& source,
           std::vector<Patch>& patches)
      : scenario_(scenario),
        request_(request),
        source_(source),
        surface_(std::get<MonitoredSurface>(request.points)),
        directions_(directions_of(scenario.whole_grid(), surface_)),
        flat_(scenario.grid.dimensions() == 2) {
    if (surface_.stack) patches = layered_.emplace(scenario, surface_).patches(patches);
    faces_ = patches.size();
    if (scenario.driven_by_one_port()) port_.emplace(scenario, source.port.value_or(0), patches);
  }

  bool scatters() const { return source_.wave && std::holds_alternative<PlaneWave>(source_.wave->shape); }
  bool has_port() const { return port_.has_value(); }

  std::vector<Values> operator()(const SurfaceFields& fields) const {
    const Index count = std::ssize(directions_);
    Values along_theta(fields.frequencies * count);
    Values along_phi(along_theta.size());
    // With few frequencies the threads share the directions instead.
#pragma omp parallel for schedule(dynamic) if (2 * fields.frequencies > omp_get_max_threads())
    for (Index f = 0; f < fields.frequencies; ++f)
      radiate(fields, f, &along_theta[f * count], &along_phi[f * count]);
    fields.add_up(along_theta);
    fields.add_up(along_phi);

    // The power that would go out if every direction had as much as this one, over something else.
    const auto if_even_over = [&](const std::function<double(Index frequency)>& divisor) {
      Values ratios;
      for (Index n = 0; n < std::ssize(along_theta); ++n) {
        const double intensity = (std::norm(along_theta[n]) + std::norm(along_phi[n])) /
                                 (2 * impedance_towards(directions_[n % count], n / count));
        ratios.emplace_back((flat_ ? 2 : 4) * kPi * intensity / divisor(n / count));
      }
      return ratios;
    };
    std::vector<Values> results{along_theta, along_phi,
                                if_even_over([&](Index f) { return fields.power[f]; }),
                                Values(fields.power.begin(), fields.power.end())};
    if (scatters())
      results.push_back(if_even_over([&](Index f) {
        return square(source_.amplitude) /
               (2 * impedance_in(std::get<PlaneWave>(source_.wave->shape).material, f));
      }));
    if (!port_) return results;
    const std::vector<WavePair> waves = port_->read(fields, request_.frequencies, source_);
    const auto accepted = [&](Index f) { return std::norm(waves[f].forward) - std::norm(waves[f].backward); };
    results.push_back(if_even_over(accepted));
    results.push_back(if_even_over([&](Index f) { return std::norm(waves[f].forward); }));
    Values& efficiency = results.emplace_back();
    for (Index f = 0; f < fields.frequencies; ++f) efficiency.emplace_back(fields.power[f] / accepted(f));
    return results;
  }

 private:
  maxwell::GridWaves waves_at(Index frequency) const {
    const Grid& grid = scenario_.whole_grid();
    Vec3 spacing = maxwell::spacing_at(grid, {});
    for (int a = 0; a < 3; ++a) spacing[a] = grid[a].graded() ? 0 : spacing[a];
    return {scenario_.materials[surface_.material], request_.frequencies[frequency], scenario_.time_step,
            spacing};
  }
  double impedance_in(int material, Index frequency) const {
    return maxwell::GridWaves(scenario_.materials[material], request_.frequencies[frequency],
                              scenario_.time_step, {})
        .impedance()
        .real();
  }

  double impedance_towards(const Direction& direction, Index frequency) const {
    const std::optional<int> material =
        layered_ ? layered_->material_towards(direction, request_.frequencies[frequency]) : surface_.material;
    return material ? impedance_in(*material, frequency) : kInfinity;
  }

  /// Adds this rank's part of E along theta and phi in each direction, less exp(ikr) / r; or in 2D, less
  /// exp(ikr) / sqrt(r).
  void radiate(const SurfaceFields& fields, Index frequency, Complex* along_theta, Complex* along_phi) const {
    if (layered_)
      return layered_->radiate(fields, faces_, frequency, request_.frequencies[frequency], directions_,
                               along_theta, along_phi);
    const maxwell::GridWaves waves = waves_at(frequency);
    const double impedance = waves.impedance().real();
    const Complex scale = far_field_factor(fields.grid, waves.seen_wavenumber().real());
    std::vector<Vec3> wave_vectors;
    wave_vectors.reserve(directions_.size());
    for (const Direction& direction : directions_)
      wave_vectors.push_back(waves.wavenumber_along(direction.outward).real() * direction.outward);

    for (std::size_t face = 0; face < faces_; ++face) {
      const Patch& patch = fields.patches[face];
      const int normal = patch.normal.value_or(0);
      const double width = fields.grid[normal].width(patch.points.low[normal], kOnNode);
      const std::vector<FieldPair> integrals = fields.integrals(face, frequency, wave_vectors);
      for (std::size_t n = 0; n < directions_.size(); ++n) {
        // H was averaged across the surface, which weakens it; E must be weakened alike.
        const Complex magnetic_current = -patch.outward * patch.sign() *
                                         std::cos(wave_vectors[n][normal] * width / 2) * scale *
                                         integrals[n][0];
        const Complex current = -patch.outward * impedance * scale * integrals[n][1];
        const Direction& direction = directions_[n];
        along_theta[n] +=
            current * direction.theta[patch.electric] + magnetic_current * direction.phi[patch.magnetic()];
        along_phi[n] +=
            current * direction.phi[patch.electric] - magnetic_current * direction.theta[patch.magnetic()];
      }
    }
  }

  const Scenario& scenario_;
  const MonitorRequest& request_;
  const Source& source_;
  const MonitoredSurface& surface_;
  std::vector<Direction> directions_;
  std::size_t faces_ = 0;  ///< The patches of the box, which come first.
  bool flat_;
  std::optional<LayeredFarField> layered_;
  std::optional<PortReader> port_;
};

}  // namespace

Analysis far_field_analysis(const Scenario& scenario, const MonitorRequest& request, const Source& source) {
  const auto& surface = std::get<MonitoredSurface>(request.points);
  const bool flat = scenario.grid.dimensions() == 2;
  Analysis analysis;
  analysis.patches = patches_of_box(scenario.whole_grid(), surface.region);
  const FarField far_field(scenario, request, source, analysis.patches);
  analysis.evaluate = far_field;

  Series& series = analysis.series;
  if (!flat) series.dimensions.push_back({"theta", std::ssize(surface.theta), "deg", surface.theta});
  series.dimensions.push_back({"phi", std::ssize(surface.phi), "deg", surface.phi});
  const auto angles = static_cast<int>(series.dimensions.size());
  const char* unit = flat ? "V/m^0.5" : "V";
  series.variables = {{"E_theta", unit},
                      {"E_phi", unit},
                      {"directivity", "1", true},
                      {"power", per_collapsed_metre("W", scenario.grid), true, angles}};
  if (far_field.scatters()) series.variables.push_back({"cross_section", flat ? "m" : "m^2", true});
  if (far_field.has_port())
    series.variables.insert(
        series.variables.end(),
        {{"gain", "1", true}, {"realized_gain", "1", true}, {"efficiency", "1", true, angles}});
  return analysis;
}

}  // namespace undula
