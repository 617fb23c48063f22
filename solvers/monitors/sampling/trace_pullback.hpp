#pragma once

#include <span>

#include "solvers/monitors/pullback.hpp"

namespace undula {

/// Adds the terms of a probe's field to a pullback. The cotangent is by record, then position.
void pull_back_traces(const TracePath& path, const MonitoredField& field, std::span<const Vec3> positions,
                      std::shared_ptr<const Buffer<double>> cotangent, Pullback& pullback);

}  // namespace undula
