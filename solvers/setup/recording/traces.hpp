#pragma once

#include "solvers/setup/draft.hpp"

namespace undula {

// The monitors that work something out from the traces at a few points.

/// Gives it its points and its band. Returns the time from which it is to listen, if that can be known.
std::optional<double> resolve_resonances(const Draft& draft, const Cursor& at, ResonancesEntry& given,
                                         MonitorRequest& request);

/// Gives it, once its frequencies are known, the sources as its points.
void resolve_emission(const Draft& draft, const Cursor& at, const EmissionEntry& given,
                      MonitorRequest& request);

}  // namespace undula
