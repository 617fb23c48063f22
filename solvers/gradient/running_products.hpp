#pragma once

#include <deque>

#include "solvers/gradient/device_chain.hpp"
#include "solvers/gradient/layer_points.hpp"

namespace undula {

/// Multiplies the adjoint's fields with the forward history as they come, which a medium without poles or
/// mechanisms allows. So only a part of that history need be there at a time.
template <class Real>
class RunningProducts final : public Correlation<Real> {
 public:
  /// It empties its sums into that chain too, if there is one.
  RunningProducts(const CorrelationSetting& setting, const HistoryShape& shape, DeviceChain<Real>* chain)
      : setting_(setting), shape_(shape), chain_(chain), layer_points_(setting, shape.points) {}

  void add_track(Adjoinable<Real>& fields, History<Real>& forward) override {
    tracks_.emplace_back(*this, fields, forward);
  }
  StepWatcher& begin_adjoint(int track, Index last_step, double scale) override;
  void empty_into(CoefficientSlopes& slopes) override;

 private:
  /// In the absorbing layers the adjoint counts times their stretch, which takes a filter in every step.
  class Track final : public StepWatcher {
   public:
    Track(const RunningProducts& all, const Observable<Real>& fields, const History<Real>& forward);

    void begin(Index last_step, double factor);
    bool needs_fields_at(Index step) const override;
    void look(Index step, Moment moment) override;

    /// By product, and then by the steps that the adjoint is taken later. Those of idle fields are empty.
    std::vector<Buffer<Real>> sums;

   private:
    struct Stretched {
      Buffer<Real> memories;
      Buffer<Real> excess;
    };

    const Real* first_point_of(int channel) const;
    void stretch(bool is_read);
    void correlate(const Sensitivity::Product& product, Index sample, Real* sums_of_product) const;

    const RunningProducts& all_;
    const Observable<Real>& fields_;
    const History<Real>& forward_;
    std::vector<Stretched> stretched_;  ///< By channel.
    Index last_step_ = 0;
    Real factor_ = 0;
  };

  int lags() const { return setting_.sensitivity.degree() + 1; }
  void add_on_host(const std::vector<Buffer<Real>>& totals, double scale, CoefficientSlopes& slopes) const;

  CorrelationSetting setting_;
  HistoryShape shape_;
  DeviceChain<Real>* chain_;
  LayerPoints<Real> layer_points_;
  bool takes_single_steps_ = false;
  std::deque<Track> tracks_;
  double unit_ = 0;  ///< Of the sums; zero while there are none.
};

}  // namespace undula
