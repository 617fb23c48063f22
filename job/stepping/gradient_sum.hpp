#pragma once

#include <memory>

#include "io/config/loaded_config.hpp"
#include "solvers/core/gradient.hpp"
#include "solvers/gradient/adjoint_runs.hpp"

namespace undula {

/// The gradient of the shots that a job has taken so far, over all its ranks. They make the same calls.
class GradientSum {
 public:
  /// All of them must outlive it.
  GradientSum(const LoadedConfig& config, const Context& context, const Communicator& world,
              std::unique_ptr<AdjointRuns> runs, bool is_written);

  AdjointRuns& runs() const { return *runs_; }
  /// Returns zeros, to which the gradient of the shots before this run can be added.
  Gradient& make_room_for_earlier();
  Gradient total();

 private:
  std::vector<double> by_numbers(const GradientRequest::Key& key, const MediumSlopes& slopes);
  /// The job's scenario with the medium of a varied config; none if that config is refused.
  std::optional<Scenario> scenario_with(const std::string& resolved, std::string& why_not);

  const LoadedConfig& config_;
  const Context& context_;
  const Communicator& world_;
  std::unique_ptr<AdjointRuns> runs_;
  bool may_stay_on_device_;
  Gradient earlier_;  ///< Its datasets have no values until room is made.
  Reuse reuse_;       ///< So that the varied configs solve for their modes only once.
};

}  // namespace undula
