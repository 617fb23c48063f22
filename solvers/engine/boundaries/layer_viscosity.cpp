#include "solvers/engine/boundaries/layer_viscosity.hpp"

#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {
namespace {

/// See SmoothLines::tables.
template <class Real>
std::vector<Real> table_of(const Axis& axis, Side side, const Supergrid& layer, Stagger stagger, Index first,
                           Index end) {
  const auto depth_of = [&](Index point) {
    const double index = static_cast<double>(point) + 0.5 * static_cast<int>(stagger);
    return side == kLow ? -index : index - static_cast<double>(axis.cells);
  };
  std::vector<Real> table;
  for (Index point = first - 1; point <= end; ++point)
    table.push_back(static_cast<Real>(layer.viscosity(depth_of(point))));
  for (Index point = first; point < end; ++point)
    table.push_back(static_cast<Real>(1 / layer.stretch(depth_of(point))));
  return table;
}

/// The stored points outside which the fields that a fluid has apart are zero.
Box points_near_cuts(const Context& context, const Box& stored) {
  const SiteTiles& tiles = context.cuts->tiles();
  Box near{stored.high, stored.low};
  for (Index tile = 0; tile < tiles.tile_count(); ++tile) {
    const Box points = tiles.points_for(tile);
    for (int a = 0; a < 3; ++a)
      near = near.with_range(a, std::min(near.low[a], points.low[a]), std::max(near.high[a], points.high[a]));
  }
  for (int a = 0; a < 3; ++a) {
    if (context.scenario.grid[a].periodic()) near = near.with_range(a, stored.low[a], stored.high[a]);
  }
  return intersection(near, stored);
}

}  // namespace

template <class Real>
LayerViscosity<Real>::LayerViscosity(const Context& context, const StateLayout& layout, Real* state)
    : backend_(context.backend) {
  if (std::ranges::none_of(context.scenario.grid.axes, std::mem_fn(&Axis::has_supergrid))) return;
  std::vector<const FieldInfo*> smoothed;
  for (const FieldInfo& field : context.physics.fields()) {
    if (field.at_half_steps == (context.physics.stepping().viscous_phase == 0)) smoothed.push_back(&field);
  }
  for (std::size_t first = 0; first < smoothed.size(); first += 3) {
    const std::span fields(&smoothed[first], std::min<std::size_t>(smoothed.size() - first, 3));
    // The halo across the lines is smoothed too, since the lines of the next axis read it.
    const Box points = first == 0 ? layout.field.box() : points_near_cuts(context, layout.field.box());
    for (int axis = 0; axis < 3; ++axis) {
      for (const Side side : {kLow, kHigh}) add(context, layout, state, fields, points, axis, side);
    }
  }
}

template <class Real>
void LayerViscosity<Real>::add(const Context& context, const StateLayout& layout, Real* state,
                               std::span<const FieldInfo* const> fields, const Box& points, int a,
                               Side side) {
  const Axis& axis = context.scenario.grid[a];
  const std::optional<Supergrid>& layer = axis.supergrid[side];
  if (!layer) return;
  const Box owned = context.decomposition.owned(context.communicator.rank());
  // The bend just inside a layer reaches the last point before it, which must take its part for the sake of
  // symmetry.
  const Index first = std::max(owned.low[a], side == kLow ? axis.first_node() : axis.cells - 1);
  const Index end = std::min(owned.high[a], side == kLow ? 1 : axis.end_point());
  const Box box = points.with_range(a, first, end);
  if (box.empty()) return;
  const Frame& frame = layout.field.frame;
  const int faster = frame.grid_axis(frame.storage_axis(a) == 0 ? 1 : 0);
  const int slower = 3 - a - faster;
  const Index3& stride = layout.field.view.stride;
  SmoothLines<Real> task{std::ssize(fields) * box.extent(faster) * box.extent(slower),
                         end - first,
                         stride[a],
                         {box.extent(faster), box.extent(slower)},
                         {stride[faster], stride[slower]}};
  for (std::size_t n = 0; n < fields.size(); ++n) {
    task.first_point[n] = state + layout.arrays[fields[n]->slot].offset(box.low);
    task.tables[n] =
        tables_.emplace_back(backend_, table_of<Real>(axis, side, *layer, fields[n]->stagger[a], first, end))
            .data();
  }
  layers_.push_back(task);
}

template class LayerViscosity<float>;
template class LayerViscosity<double>;

}  // namespace undula
