#include "solvers/engine/plan.hpp"

#include "solvers/engine/state/state_layout.hpp"
#include "solvers/geometry/footprint.hpp"
#include "solvers/monitors/sampling/resampler.hpp"
#include "solvers/monitors/sampling/trace_warp.hpp"
#include "solvers/monitors/series.hpp"
#include "solvers/monitors/spectra/spectral_monitor.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

constexpr double kPackIndexBytes = 4.0 / kPackWidth;
constexpr double kPoleRunBytes = double{sizeof(PoleRun)} / kPackWidth;

}  // namespace

Plan::Plan(const Scenario& scenario)
    : scenario_(scenario),
      physics_(make_physics(scenario)),
      passes_(scenario, *physics_),
      interface_cells_(interface_cells(scenario)),
      dispersive_(dispersive_parts(scenario)) {
  for (const MonitorRequest& request : scenario.monitors)
    series_.push_back(series_of(scenario, *physics_, request));
}

double Plan::medium_bytes(double share_of_grid, double points) const {
  if (const auto dense = physics_->dense_rule()) return points * dense->count * scenario_.bytes_per_value();
  // Each cell of an interface may need a pack of its own, but no run needs more than one.
  const double packed_points =
      scenario_.has_models() ? points : std::min(kPackWidth * interface_cells_ * share_of_grid, points);
  return points * (kPackIndexBytes + (physics_->stepping().poles > 0 ? kPoleRunBytes : 0)) +
         packed_points * physics_->coefficient_rule().count * scenario_.bytes_per_value();
}

double Plan::surface_bytes(double share_of_grid) const {
  constexpr double kBytesForEachCell = 8000;
  if (!physics_->stepping().has_cuts) return 0;
  // A surface is taken to reach across the grid once, besides the faces of the shapes.
  const Index3 extents = scenario_.grid.points().extents();
  const double across = static_cast<double>(scenario_.grid.total_cells()) /
                        static_cast<double>(scenario_.grid.dimensions() == 3 ? std::ranges::min(extents)
                                                                             : std::ranges::max(extents));
  return kBytesForEachCell * (across + interface_cells_) * share_of_grid;
}

double Plan::dispersive_values(const Box& points) const {
  double values = 0;
  double most = 0;
  for (const DispersivePart& part : dispersive_) {
    values += part.values * static_cast<double>(intersection(part.points, points).size());
    most = std::max<double>(most, part.values + dispersive_.front().values);
  }
  // Solids may overlap.
  return std::min(values, most * static_cast<double>(points.size()));
}

std::vector<CostlyBox> Plan::costly_boxes() const {
  std::vector<CostlyBox> boxes;
  boxes.reserve(dispersive_.size());
  for (const DispersivePart& part : dispersive_)
    boxes.push_back({part.points, 2 * part.values / physics_->stepping().values_moved});
  return boxes;
}

double Plan::values_held(const MonitorRequest& request, const Series& series, const Box& owned) const {
  const auto* lattice = std::get_if<Lattice>(&request.points);
  if (lattice == nullptr)
    return series.dimensions.empty() ? 1 : static_cast<double>(series.dimensions.back().size);
  double values = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Index mine = divide_up(owned.extent(axis) + 1, lattice->stride[axis]) *
                       (lattice->whole && scenario_.grid[axis].mirrored ? 2 : 1);
    values *= static_cast<double>(std::min(mine, series.dimensions.rbegin()[axis].size));
  }
  return values;
}

MemoryNeed Plan::memory_of(const Decomposition& decomposition, int rank, int granule,
                           int steps_in_pass) const {
  const Box stored = decomposition.stored(rank);
  const Box owned = decomposition.owned(rank);
  const StateLayout layout(scenario_.grid, *physics_, stored, granule);
  const double value_bytes = scenario_.bytes_per_value();
  const auto points = static_cast<double>(layout.field.size);
  const double share_of_grid =
      static_cast<double>(owned.size()) / static_cast<double>(scenario_.grid.points().size());
  const double medium = medium_bytes(share_of_grid, points);
  const double messages =
      decomposition.ranks() == 1
          ? 0
          : 2 * value_bytes *
                static_cast<double>((stored.size() - owned.size()) * std::ssize(physics_->fields()));

  MemoryNeed need{value_bytes * layout.parts * (static_cast<double>(layout.size) + dispersive_values(stored)),
                  medium + layout.parts * messages, 0, medium + bytes_of_models(scenario_, stored)};
  need.other += surface_bytes(share_of_grid);
  need.painting += surface_bytes(share_of_grid);
  if (steps_in_pass > 1)
    need.other += passes_.values_marked(scenario_, *physics_, stored.extents()) * steps_in_pass * value_bytes;
  for (std::size_t n = 0; n < series_.size(); ++n) {
    if (is_spectral(scenario_.monitors[n].kind)) {
      const double transforms = bytes_of_transforms(scenario_, scenario_.monitors[n], owned);
      need.other += transforms;
      if (scenario_.monitors[n].kind != MonitorKind::flux) need.on_host = std::max(need.on_host, transforms);
      continue;
    }
    const double values = values_held(scenario_.monitors[n], series_[n], owned);
    need.other += bytes_of_warping(scenario_, scenario_.monitors[n], values) *
                  static_cast<double>(series_[n].variables.size());
    if (scenario_.monitors[n].interval > 0) {
      const double each = bytes_of_resampling(series_[n], static_cast<Index>(values), scenario_.time_step);
      need.other += each * static_cast<double>(series_[n].variables.size());
      need.on_host = std::max(need.on_host, each);
      continue;
    }
    const double buffer =
        series_[n].timed
            ? values * series_[n].bytes_per_value() *
                  static_cast<double>(records_to_buffer(series_[n], static_cast<Index>(values)))
            : values * (value_bytes +
                        sizeof(double) * static_cast<double>(totals_per_point(scenario_.monitors[n])));
    need.other += buffer * static_cast<double>(series_[n].variables.size());
    need.on_host = std::max(need.on_host, buffer);
  }
  return need;
}

double Plan::output_bytes() const {
  double bytes = 0;
  for (const Series& series : series_) {
    if (!series.stored) continue;
    const double record =
        series.values_per_record() * static_cast<double>(series.variables.size()) * series.bytes_per_value();
    const double reached =
        series.timed ? static_cast<double>(scenario_.likely_steps()) / static_cast<double>(scenario_.steps)
                     : 1;
    bytes += reached * static_cast<double>(series.records) * (record + sizeof(double));
  }
  return bytes * static_cast<double>(scenario_.runs());
}

double Plan::bytes_moved_per_cell(int steps_in_pass, bool half_steps_apart) const {
  const Stepping& stepping = physics_->stepping();
  double values = stepping.values_moved + (half_steps_apart ? stepping.slots : 0);
  values +=
      2 * dispersive_values(scenario_.grid.points()) / static_cast<double>(scenario_.grid.points().size());
  for (const Axis& axis : scenario_.grid.axes) {
    const auto in_layers = static_cast<double>(axis.layer_cells[kLow] + axis.layer_cells[kHigh]);
    values += 2 * stepping.layer_memories * in_layers / static_cast<double>(axis.total_cells());
  }
  if (scenario_.grid.has_bloch_walls()) values *= 2;
  return (values * scenario_.bytes_per_value() + (physics_->dense_rule() ? 0 : kPackIndexBytes)) /
         steps_in_pass;
}

}  // namespace undula
