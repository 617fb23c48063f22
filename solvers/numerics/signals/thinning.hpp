#pragma once

#include <span>
#include <vector>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/numerics/signals/real_fft.hpp"

namespace undula {

/// The sources of a job have no tones above some frequency, and so neither have its fields. A sum over the
/// steps of their product with another signal can then be taken from every `stride`-th step alone, once that
/// signal has lost its own high tones.
class Thinning {
 public:
  /// Fields that are not linear have any tones, and keep every step.
  Thinning(const Scenario& scenario, bool is_linear);

  Index stride() const { return stride_; }
  /// How many steps that filter spreads a signal by.
  Index margin() const { return margin_; }

  /// The filter, for bundles of one length. Any thread may call it.
  class LowPass {
   public:
    LowPass(const Thinning& thinning, Index steps);

    /// The last margin() steps should be zeros. What spreads to before the first step is dropped.
    void operator()(std::span<double> bundle) const;

   private:
    RealFft fft_;
    std::vector<double> gains_;  ///< By line; none if nothing is filtered.
  };

 private:
  double top_ = 0;  ///< Of the fields' tones, in cycles a step.
  Index stride_ = 1;
  Index margin_ = 0;
};

}  // namespace undula
