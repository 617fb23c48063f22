#pragma once

#include <deque>

#include "solvers/backends/tasks/box_copies.hpp"
#include "solvers/gradient/correlation.hpp"

namespace undula {

/// For an adjoint whose kernels sum the slopes themselves; see Sensitivity::SumsInKernels. They need the
/// forward fields at every step and every stored point, whatever the keys can change.
template <class Real>
class KernelSums final : public Correlation<Real> {
 public:
  /// The slopes are wanted at `points`.
  KernelSums(const CorrelationSetting& setting, const HistoryShape& shape, const Box& points)
      : setting_(setting), shape_(shape), slopes_{points, setting.coefficients.count()} {}

  void add_track(Adjoinable<Real>& fields, History<Real>& forward) override {
    tracks_.emplace_back(*this, fields, forward);
  }
  StepWatcher& begin_adjoint(int track, Index last_step, double scale) override;
  void end_adjoint(int track) override;
  void empty_into(CoefficientSlopes& slopes) override;

 private:
  /// Lends each step of the adjoint its forward fields.
  struct Track final : StepWatcher {
    Track(const KernelSums& all, Adjoinable<Real>& simulation, const History<Real>& history);

    bool needs_fields_at(Index /*step*/) const override { return true; }
    void look(Index step, Moment moment) override;

    Backend& backend;
    Adjoinable<Real>& fields;
    const History<Real>& forward;
    BoxCopies lending;
    Index last_step = 0;
    double scale = 0;
  };

  CorrelationSetting setting_;
  HistoryShape shape_;
  CoefficientSlopes slopes_;
  std::deque<Track> tracks_;
};

}  // namespace undula
