#pragma once

#include <functional>
#include <memory>

#include "solvers/engine/round.hpp"
#include "solvers/gradient/chain_rule.hpp"

namespace undula {

struct Misfits {
  std::vector<double> by_shot;                 ///< The objective of each.
  std::vector<std::vector<double>> residuals;  ///< See ShotObjective.
};

/// Follows each round of shots with its adjoint, and adds up what they give. All ranks of a group make the
/// same calls.
///
/// The forward fields are kept while a shot is first stepped, if its length is known or there is room for a
/// generous guess at it. StorePlan says how they are made to fit.
class AdjointRuns {
 public:
  virtual ~AdjointRuns() = default;

  /// After a round has begun.
  virtual void before_stepping() = 0;
  /// After it has finished, and handed its records over. Returns false if it gave up, after which the slopes
  /// are of no use.
  virtual bool differentiate(const std::function<bool()>& should_stop) = 0;

  virtual Index steps_taken() const = 0;
  /// Of all rounds so far. Only the group's first rank has any.
  virtual const Misfits& misfits() const = 0;
  /// Likewise of all rounds, at the points of the slopes, with x fastest.
  virtual std::vector<double> illumination() const = 0;
  virtual const MediumSlopes& slopes() = 0;
  virtual const PointCoefficients& coefficients() const = 0;
};

/// It must be made before the round begins, and both must outlive it. `sharers` is how many ranks use the
/// back end's memory.
std::unique_ptr<AdjointRuns> make_adjoint_runs(const Context& context, Round& round, int sharers);

}  // namespace undula
