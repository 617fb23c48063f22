#pragma once

#include "solvers/backends/device_array.hpp"
#include "solvers/gradient/adjoint_runs.hpp"

// One rank's part of the derivative by a model, as its user's array holds that.
namespace undula {

std::vector<double> by_model(const Context& context, AdjointRuns& runs, const GradientRequest::Key& key);

/// Beside a model that lies on the back end. It is null unless all of the way there is the back end's.
std::shared_ptr<DeviceArray> by_model_on_device(const Context& context, AdjointRuns& runs,
                                                const GradientRequest::Key& key);

}  // namespace undula
