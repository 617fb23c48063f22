#pragma once

#include <deque>

#include "solvers/gradient/correlation.hpp"

namespace undula {

/// Keeps the adjoint's history too, and multiplies the transforms of both. A pole or a mechanism is then just
/// a factor, and none of their state need be kept.
template <class Real>
class CrossSpectra final : public Correlation<Real> {
 public:
  CrossSpectra(const CorrelationSetting& setting, const HistoryShape& shape);

  void add_track(Adjoinable<Real>& fields, History<Real>& forward) override;
  StepWatcher& begin_adjoint(int track, Index last_step, double scale) override;
  void end_adjoint(int track) override;
  void empty_into(CoefficientSlopes& slopes) override;

 private:
  struct Track {
    History<Real>& forward;
    History<Real> adjoint;
    Index last_step = 0;
    double scale = 0;
  };

  CorrelationSetting setting_;
  const Context& context_ = setting_.context;
  const Sensitivity& sensitivity_ = setting_.sensitivity;
  HistoryShape shape_;
  std::deque<Track> tracks_;
  Buffer<Real> roots_;
  Buffer<Real> factors_;
  std::vector<Buffer<Real>> sums_;  ///< By product. Those of idle fields are empty.
  double unit_ = 0;                 ///< Of the sums; zero while there are none.
};

}  // namespace undula
