#pragma once

#include "solvers/setup/draft.hpp"

namespace undula {

// Each gives a request its kind and its Gauges, and returns the probe whose traces those sum up; or nothing,
// after an error.
std::optional<ProbeEntry> resolve_gauges(const Draft& draft, const Cursor& at, const FibreEntry& given,
                                         MonitorRequest& request);
std::optional<ProbeEntry> resolve_gauges(const Draft& draft, const Cursor& at, const ReceiverEntry& given,
                                         MonitorRequest& request);

}  // namespace undula
