#include "solvers/engine/stopping/convergence.hpp"

#include <fmt/format.h>

#include "solvers/monitors/spectra/ringing.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/wavelengths.hpp"

namespace undula {
namespace {

constexpr double kUsualTolerance = 1e-3;

}  // namespace

Convergence::Convergence(const Scenario& scenario, double earliest_end)
    : scenario_(scenario),
      tolerance_(scenario.until_decayed > 0 ? scenario.until_decayed : kUsualTolerance),
      earliest_end_(earliest_end),
      crossing_steps_(crossing_time(scenario) / scenario.time_step),
      histories_(scenario.monitors.size()) {
  constexpr double kLooksWhileDriven = 32;
  while (kLooksWhileDriven * static_cast<double>(first_gap_) < std::min(earliest_end, 1e15)) first_gap_ *= 2;
  for (std::size_t n = 0; n < histories_.size(); ++n) {
    const std::size_t sums = scenario.monitors[n].frequencies.size() * TransformReading::kSums;
    if (sums > 0) histories_[n].push_back({0, 1, std::vector<std::complex<double>>(sums)});
  }
}

Index Convergence::gap_at(Index step) const {
  constexpr Index kMostReadings = 64;
  Index gap = first_gap_;
  while (step > kMostReadings * gap) gap *= 2;
  return gap;
}

std::pair<TransformReading, Yardstick> Convergence::read(const GridLevels& grid, Monitor& monitor) const {
  TransformReading reading{grid.step, grid.decay, {}};
  Yardstick yardstick;
  monitor.read_transforms(reading, yardstick);
  for (const int kind : {0, 1}) yardstick.by_kind[kind] = grid.peaks[kind] > 0 ? 1 / grid.peaks[kind] : 0;
  yardstick.crossing_steps = crossing_steps_;
  return {std::move(reading), std::move(yardstick)};
}

bool Convergence::has_all_arrived(const GridLevels& grid, double faintest) const {
  return grid.decay <= tolerance_ * faintest ||
         static_cast<double>(grid.step) >= earliest_end_ + crossing_steps_;
}

bool Convergence::traces_have_ended(const GridLevels& grid, Monitors monitors) const {
  const double now = static_cast<double>(grid.step) * scenario_.time_step;
  // The field of a charge never ends, so the traces then have only to have arrived.
  const double quiet = static_field_is_magnetic(scenario_) ? -kInfinity : 1 / scenario_.band.peak;
  return std::ranges::all_of(monitors, [&](const auto& monitor) {
    const std::optional<TraceLevels> levels = monitor->trace_levels(grid.peaks);
    return !levels || (has_all_arrived(grid, levels->faintest) && now - levels->last_loud >= quiet);
  });
}

void Convergence::look(const GridLevels& grid, Monitors monitors) {
  constexpr double kWeakestThatCounts = 0.01;
  const bool decayed = grid.decay <= tolerance_;
  const auto has_spectra = [](const MonitorRequest& request) { return !request.frequencies.empty(); };
  // A mode that no spectrum sees may ring for ever, but other monitors could be there for just that.
  const bool by_spectra_alone = scenario_.until_decayed == 0 ||
                                (!monitors.empty() && std::ranges::all_of(scenario_.monitors, has_spectra));
  bool done = scenario_.may_end_early() && static_cast<double>(grid.step) >= earliest_end_ &&
              (decayed || by_spectra_alone);
  double error = 0;
  std::vector<Yardstick> yardsticks(monitors.size());
  for (std::size_t n = 0; n < monitors.size(); ++n) {
    std::vector<TransformReading>& history = histories_[n];
    if (history.empty()) continue;
    auto [reading, yardstick] = read(grid, *monitors[n]);
    std::erase_if(history, [&](const TransformReading& old) { return old.step % gap_at(grid.step) != 0; });
    history.push_back(std::move(reading));
    yardstick.least_share = kWeakestThatCounts;
    yardstick.enough = std::max(tolerance_, kUsualTolerance);
    done = done && has_all_arrived(grid, faintest_in(history.back(), yardstick));
    if (done && error <= yardstick.enough)
      error = std::max(error, error_of(history.back(), history, yardstick));
    yardsticks[n] = std::move(yardstick);
  }
  const bool may_close = done && by_spectra_alone;
  // Rounding errors may keep a spectrum from settling as far as the fields can fall.
  done = done && error <= (decayed ? std::max(tolerance_, kUsualTolerance) : tolerance_);
  if (!done || settled_since_ == 0) settled_since_ = done ? grid.step : 0;
  // An absorption is a small difference of fluxes, so by default a run gains another digit if that is cheap.
  if (scenario_.until_decayed == 0)
    done = done && (error <= tolerance_ / 10 || 2 * grid.step >= 3 * settled_since_);
  converged_ = done && traces_have_ended(grid, monitors) ? 1 : 0;
  if (may_close && settled_since_ == 0 && close_by_resonances(grid, monitors, yardsticks)) converged_ = 1;
}

bool Convergence::close_by_resonances(const GridLevels& grid, Monitors monitors,
                                      std::span<const Yardstick> yardsticks) const {
  // A try takes long, so there are three while the run doubles.
  const Index in_gaps = grid.step / gap_at(grid.step);
  if (in_gaps != 40 && in_gaps != 51 && in_gaps != 64) return false;
  std::vector<Ringing*> to_close;
  for (std::size_t n = 0; n < monitors.size(); ++n) {
    const std::vector<TransformReading>& history = histories_[n];
    if (history.empty()) continue;
    const double as_it_is = error_of(history.back(), history, yardsticks[n]);
    const double if_closed =
        as_it_is > tolerance_ / 10 ? monitors[n]->try_closing(history.back(), yardsticks[n]) : kInfinity;
    if (!(std::min(as_it_is, if_closed) <= tolerance_)) return false;
    if (if_closed < as_it_is) to_close.push_back(monitors[n]->ringing());
  }
  for (Ringing* ringing : to_close) ringing->close_from(grid.step);
  return !to_close.empty();
}

std::optional<Shortfall> Convergence::shortfall(const GridLevels& grid, Monitors monitors) const {
  constexpr double kWeakestThatCounts = 0.3;
  constexpr double kAimedAt = 0.005;
  const auto steps = static_cast<double>(grid.step);
  std::optional<Shortfall> worst;
  for (std::size_t n = 0; n < monitors.size(); ++n) {
    const std::span history = histories_[n];
    if (history.empty()) continue;
    auto [reading, yardstick] = read(grid, *monitors[n]);
    yardstick.least_share = kWeakestThatCounts;
    const bool waits = !converged() && grid.decay > kUsualTolerance && has_seen_nothing(reading, yardstick) &&
                       !has_all_arrived(grid, 0);
    const std::optional<double> closed = monitors[n]->ringing()->error_if_closed_from(grid.step);
    const double error = closed ? *closed : waits ? 1 : error_of(reading, history, yardstick);

    // The error falls ever more slowly, so half the pace of the run's last quarter is assumed.
    const auto older = history.first(std::max<std::size_t>(3 * history.size() / 4, 1));
    const double fall = std::log(error_of(older.back(), older, yardstick) / error) / 2;
    const double more =
        fall > 0 ? static_cast<double>(grid.step - older.back().step) * std::log(error / kAimedAt) / fall
                 : 3 * steps;
    const double needed =
        std::max(steps + std::clamp(more, steps / 4, 10 * steps), earliest_end_ + crossing_steps_);
    if (!worst || error > worst->error) worst = {error, static_cast<Index>(std::min(needed, 1e15))};
  }
  return worst;
}

void Convergence::keep_state(Archive& archive) {
  archive.common("convergence/settled_since", &settled_since_);
  archive.common("convergence/converged", &converged_);
  for (std::size_t n = 0; n < histories_.size(); ++n) {
    std::vector<TransformReading>& history = histories_[n];
    if (history.empty()) continue;
    std::size_t readings = history.size();
    archive.common(fmt::format("convergence/{}/readings", n), &readings);
    history.resize(readings, history.front());
    // One array holds them all, since a checkpoint lists each of its arrays.
    std::vector<std::complex<double>> values;
    for (const TransformReading& reading : history) {
      values.emplace_back(static_cast<double>(reading.step), reading.decay);
      values.insert(values.end(), reading.sums.begin(), reading.sums.end());
    }
    archive.common(fmt::format("convergence/{}/values", n), values.data(), std::ssize(values));
    auto next = values.begin();
    for (TransformReading& reading : history) {
      reading.step = static_cast<Index>(next->real());
      reading.decay = next++->imag();
      for (std::complex<double>& sum : reading.sums) sum = *next++;
    }
  }
}

}  // namespace undula
