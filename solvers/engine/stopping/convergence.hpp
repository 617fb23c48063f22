#pragma once

#include "solvers/monitors/monitor.hpp"

namespace undula {

/// How far a shot's spectra are from those of an endless run.
struct Shortfall {
  double error = 0;        ///< An estimate, as a share of the values; see error_of().
  Index steps_needed = 0;  ///< A guess at the length of a run that would do.
};

/// What the grid as a whole has done up to a step; see DecayGauge.
struct GridLevels {
  Index step = 0;
  double decay = 1;
  std::array<double, 2> peaks{};
};

/// Keeps a history of each monitor's transforms, and judges by the monitors when a shot may end. That is once
/// every frequency of every spectrum has settled, every trace has fallen from its own peak, and nothing that
/// could change that is still on its way.
class Convergence {
 public:
  using Monitors = std::span<const std::unique_ptr<Monitor>>;

  /// Before `earliest_end`, in steps, no shot ends.
  Convergence(const Scenario& scenario, double earliest_end);

  /// It looks ever more seldom, so that its history stays short.
  bool looks_at(Index step) const { return step % gap_at(step) == 0; }
  void look(const GridLevels& grid, Monitors monitors);

  /// Whether the job ends by itself, and may end now.
  bool converged() const { return converged_ != 0 && scenario_.may_end_early(); }
  /// Nothing if there are no spectra.
  std::optional<Shortfall> shortfall(const GridLevels& grid, Monitors monitors) const;

  void keep_state(Archive& archive);

 private:
  Index gap_at(Index step) const;
  /// Its sums are empty if the monitor has no transforms.
  std::pair<TransformReading, Yardstick> read(const GridLevels& grid, Monitor& monitor) const;
  /// Whether a monitor whose weakest signal is some share of the grid's peak has nothing more to wait for.
  bool has_all_arrived(const GridLevels& grid, double faintest) const;
  /// Ends the spectra by their resonances, if that leaves all within the tolerance. They have just been read.
  bool close_by_resonances(const GridLevels& grid, Monitors monitors,
                           std::span<const Yardstick> yardsticks) const;
  bool traces_have_ended(const GridLevels& grid, Monitors monitors) const;

  const Scenario& scenario_;
  double tolerance_;
  double earliest_end_;
  double crossing_steps_;
  Index first_gap_ = 24;                                  ///< Whole passes of most lengths.
  std::vector<std::vector<TransformReading>> histories_;  ///< By monitor.
  Index settled_since_ = 0;  ///< The step from which the spectra have been within the tolerance, or 0.
  Index converged_ = 0;
};

}  // namespace undula
