#pragma once

#include <map>

#include "solvers/backends/tasks/sum_lists.hpp"
#include "solvers/engine/adjoinable.hpp"
#include "solvers/gradient/chain_rule.hpp"
#include "solvers/gradient/correlation.hpp"

namespace undula {

/// Reads the derivatives by the sources' waveforms off an adjoint run. By reciprocity, that by what a source
/// adds in some step is the adjoint's field at the source.
template <class Real>
class WaveformSlopes final : public StepWatcher {
 public:
  /// For the adjoint run of a shot, which begins at a forward step. The simulation must outlive it.
  WaveformSlopes(const CorrelationSetting& setting, const Adjoinable<Real>& simulation, Index shot,
                 Index last_step);

  bool needs_fields_at(Index /*step*/) const override { return true; }
  void look(Index step, Moment moment) override;

  /// Once the run has ended, adds the derivatives by the values of each table, times a scale.
  void add_to(MediumSlopes::ByWaveform& slopes, double scale) const;

 private:
  /// Some points that one signal drives, and that lie equally deep in the absorbing layers.
  struct Patch {
    int signal = 0;
    SymmetricForm::Filters layers{};

    auto operator<=>(const Patch&) const = default;
  };

  /// The sources that come before the kernels, or those after.
  struct Half {
    std::vector<SourceSignal> signals;
    std::vector<Patch> patches;  ///< One for each sum.
    SumLists<Real> lists;
    WeightedSums<Real> sums;
    Buffer<Real> readings;  ///< By step, then sum.
  };

  void find_patches(Half& half, bool at_half_steps);
  /// By signal, and then by forward step.
  std::map<int, std::vector<double>> slopes_by_signals(const Half& half) const;

  CorrelationSetting setting_;
  const Adjoinable<Real>& simulation_;
  std::vector<Source> sources_;
  Index last_step_;
  std::array<Half, 2> halves_;
};

}  // namespace undula
