#include "solvers/monitors/pullback.hpp"

#include <algorithm>

#include "solvers/monitors/series.hpp"
#include "solvers/monitors/spectra/source_spectrum.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

Pullback::Pullback(const Context& context, const Box& stored)
    : context_(context),
      stored_(stored),
      guard_(context.scenario, stored),
      images_(context.scenario.grid.periodic_images()) {}

Pullback::Reads Pullback::reads_of(Index3 point, double weight) const {
  const Grid& grid = context_.scenario.grid;
  for (int a = 0; a < 3; ++a) point[a] = grid[a].periodic() ? modulo(point[a], grid[a].cells) : point[a];
  const auto is_stored = [&](const PeriodicImage& image) {
    return stored_.contains(Box::of(point).shifted(image.shift).low);
  };
  if (weight == 0 || !grid.points().contains(point) || std::ranges::none_of(images_, is_stored)) return {};
  return {{point, weight}};
}

Pullback::Reads Pullback::reads_at(int field, const Vec3& position, std::optional<int> slope_axis) const {
  const Grid& grid = context_.scenario.grid;
  Vec3 folded{};
  for (int a = 0; a < 3; ++a) {
    folded[a] = grid[a].folded(position[a]);
    const Index cell = grid[a].cell_of(folded[a]);
    if (!grid[a].periodic() &&
        (cell < stored_.low[a] - 2 * kWidestRadius || cell > stored_.high[a] + 2 * kWidestRadius))
      return {};
  }
  std::array<Taps, 3> taps;
  Box box;
  for (int a = 0; a < 3; ++a) {
    taps[a] = (slope_axis == a ? slope_taps_at : taps_at)(
        sampling_of(context_.physics, grid, field, a, false), position[a]);
    guard_.adjust(taps[a], folded, field, a);
    box = box.with_range(a, taps[a].first, taps[a].end());
  }
  Reads reads;
  for_each_point(box, [&](const Index3& point) {
    double weight = 1;
    for (int a = 0; a < 3; ++a) weight *= taps[a].weights[point[a] - box.low[a]];
    if (weight == 0) return;
    for (const auto& read : reads_of(point, weight)) reads.push_back(read);
  });
  return reads;
}

Index Pullback::add_signals(Index count, Index steps) {
  const Index first = std::ssize(bundles);
  bundles.resize(first + divide_up(count, kInBundle));
#pragma omp parallel for schedule(static) if (count > 16 * kInBundle && steps > 0)
  for (Index n = first; n < std::ssize(bundles); ++n) bundles[n].resize(steps * kInBundle);
  return first * kInBundle;
}

void Pullback::add_terms(int field, const Reads& reads, double weight, Index signal) {
  for (const auto& [point, share] : reads) {
    if (weight != 0) terms.push_back({field, point, weight * share, signal});
  }
}

Index Pullback::add_phasors(const MonitorRequest& request, const Source& reference, Index last_step,
                            bool of_means) {
  const Index first = add_signals(2 * std::ssize(request.frequencies), last_step + 2);
  SourceSpectrum spectrum(context_.scenario, request, reference.waveform);
  for (Index step = 0; step <= last_step; ++step) {
    if (step < last_step && step % request.every == 0) {
      spectrum.observe(step);
    } else if (step < last_step || !spectrum.observe_last(step)) {
      continue;
    }
    for (Index n = 0; n < 2 * std::ssize(request.frequencies) && step >= request.first_step; ++n) {
      const std::complex<double> phasor = spectrum.phasors()[n / 2];
      const double part = n % 2 == 0 ? phasor.real() : phasor.imag();
      value(first + n, step) += of_means ? part / 2 : part;
      if (of_means) value(first + n, step + 1) += part / 2;
    }
  }
  return first;
}

std::vector<Vec3> positions_of(const Scenario& scenario, const MonitorRequest& request,
                               std::size_t variable) {
  std::vector<Vec3> positions;
  if (const auto* probe = std::get_if<Probe>(&request.points)) {
    for (const Vec3& listed : probe->positions)
      positions.push_back(scenario.whole_grid().region().clamp(listed + probe->offsets[variable]));
    return positions;
  }
  const auto along = lattice_coordinates(scenario, std::get<Lattice>(request.points));
  for_each_point({{}, {std::ssize(along[0]), std::ssize(along[1]), std::ssize(along[2])}},
                 [&](const Index3& n) {
                   positions.push_back({along[0][n[0]], along[1][n[1]], along[2][n[2]]});
                 });
  return positions;
}

}  // namespace undula
