#pragma once

#include "solvers/backends/tasks/correlating.hpp"
#include "solvers/gradient/history.hpp"

namespace undula {

/// Integrates the square of the pressure, the velocity or E over the forward runs of one track.
template <class Real>
class Illumination final : public StepWatcher {
 public:
  /// The context and the fields must outlive it.
  Illumination(const Context& context, const Observable<Real>& fields, const Box& points, Index stride)
      : context_(context),
        fields_(fields),
        points_(points),
        stride_(stride),
        sums_(Buffer<double>::zeros(context.backend, points.size())) {}

  bool needs_fields_at(Index step) const override {
    return step % stride_ == 0 && step <= context_.scenario.steps;
  }

  void look(Index step, Moment moment) override {
    if (moment != Moment::start || !needs_fields_at(step) || points_.empty()) return;
    const Layout& layout = fields_.layout();
    for (int field = 0; field < (context_.scenario.physics->media == kFluids ? 1 : 3); ++field) {
      context_.backend.run(AddSquares<Real>{
          points_.size(), numbered(layout, points_),
          fields_.field(context_.physics.fields()[field].slot) + layout.view.offset(points_.low),
          sums_.data()});
    }
  }

  /// Adds the integrals to those of the points, with x fastest.
  void add_to(std::span<double> integrals) const {
    const std::vector<double> sums = sums_.download(0, sums_.size());
    const double interval = static_cast<double>(stride_) * context_.scenario.time_step;
    for (Index n = 0; n < points_.size(); ++n)
      integrals[place_in(points_, numbered_point(fields_.layout().frame, points_, n))] += interval * sums[n];
  }

 private:
  const Context& context_;
  const Observable<Real>& fields_;
  Box points_;
  Index stride_;
  Buffer<double> sums_;
};

}  // namespace undula
