#pragma once

#include "solvers/core/gradient.hpp"
#include "solvers/gradient/adjoint_runs.hpp"

// What a job stores beside its derivatives, to judge and to scale them by.
namespace undula {

const Model& model_of(const Scenario& scenario, const GradientRequest::Key& key);

/// Takes a value for each of a model's samples, with x fastest, to the order of its user's array.
std::vector<double> in_own_order(const Model& model, std::vector<double> values);

/// The datasets that follow the derivatives, without their values: the illumination, the misfit of each shot,
/// and the residuals of one. `derivatives` has the shapes of the others.
std::vector<Gradient::Dataset> aids_of(const Context& context, const Gradient& derivatives);

/// This rank's part of each of them. Any that are missing at the end of one are zeros.
std::vector<std::vector<double>> values_of_aids(const Context& context, AdjointRuns& runs);

}  // namespace undula
