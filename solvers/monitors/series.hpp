#pragma once

#include "solvers/monitors/sink.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

Series series_of(const Scenario& scenario, const Physics& physics, const MonitorRequest& request);

/// Whether a monitor's traces are freed of time dispersion; see TimeWarp.
inline bool is_warped(const Scenario& scenario, const MonitorRequest& request) {
  return (request.kind == MonitorKind::probe || request.gauges) && scenario.warps_time();
}

/// The steps between a monitor's looks at the fields. The warp may need more samples than are recorded.
Index steps_between_looks(const Scenario& scenario, const MonitorRequest& request);

/// The steps between the samples that go into the warp. Resampling comes first.
double steps_between_warped_samples(const Scenario& scenario, const MonitorRequest& request);

/// Where a lattice samples an axis: every stride-th node in its region, or the middle of a region
/// that holds no node.
std::vector<double> lattice_coordinates(const Scenario& scenario, const Lattice& lattice, int axis);

inline std::array<std::vector<double>, 3> lattice_coordinates(const Scenario& scenario,
                                                              const Lattice& lattice) {
  return {lattice_coordinates(scenario, lattice, 0), lattice_coordinates(scenario, lattice, 1),
          lattice_coordinates(scenario, lattice, 2)};
}

/// The points of a lattice, by their places in it, that the owner of some cells samples. There is a box for
/// each side of the mirrors that the lattice has points on, whoever owns them.
std::vector<Box> lattice_shares(const Grid& grid, const std::array<std::vector<double>, 3>& coordinates,
                                const Box& owned);

/// The doubles that a map or a transform keeps for each point and field.
inline Index totals_per_point(const MonitorRequest& request) {
  return std::max<Index>(2 * std::ssize(request.frequencies), 1);
}

/// How many records a monitor keeps on the device before it writes them.
Index records_to_buffer(const Series& series, Index values_per_record);

/// How many steps' samples a probe keeps there before it resamples them.
Index steps_to_buffer(const Series& series, Index points, double time_step);

}  // namespace undula
