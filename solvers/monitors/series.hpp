#pragma once

#include "solvers/monitors/sink.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

Series series_of(const Scenario& scenario, const Physics& physics, const MonitorRequest& request);

/// Where a snapshot samples an axis: every stride-th node in its region, or the middle of a region
/// that holds no node.
std::vector<double> snapshot_coordinates(const Grid& grid, const Snapshot& snapshot, int axis);

/// How many records a monitor keeps on the device before it writes them.
Index records_to_buffer(const Series& series, Index values_per_record);

}  // namespace undula
