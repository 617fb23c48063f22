#include "solvers/gradient/node_medium.hpp"

#include <algorithm>

#include "solvers/core/share_out.hpp"

namespace undula {

NodeMedium::NodeMedium(NodeArrays arrays, const Medium& medium, const Box& points)
    : arrays_(std::move(arrays)),
      shifts_(NodeArrays::shifts_in(medium.scenario().grid)),
      nodes_(dense_points(medium.scenario().grid, points)),
      models_(medium, nodes_),
      values_(nodes_.size() * arrays_.rule.count) {
  const auto count = static_cast<std::size_t>(arrays_.rule.count);
  share_out_parts(nodes_, [&](const Box& part) {
    Substance substance = models_.material();
    for_each_point(part, [&](const Index3& node) {
      models_.read(node, substance);
      arrays_.rule.of_one_substance(substance, node, {&values_[place_in(nodes_, node) * count], count});
    });
  });
}

NodeArrays::Corners NodeMedium::corners_of(const Index3& point) const {
  NodeArrays::Corners corners;
  const int count = arrays_.rule.count;
  for (const int corner : std::span(NodeArrays::kCorners).first(arrays_.corners)) {
    const double* values = &values_[place_in(nodes_, corner_of(point, corner)) * count];
    for (int array = 0; array < count; ++array) corners[corner][array] = values[array];
  }
  return corners;
}

void NodeMedium::add_slopes_of(const Index3& point, std::span<const double> slopes,
                               CoefficientSlopes& at_nodes) const {
  constexpr double kShare = 1e-7;
  NodeArrays::Corners corners = corners_of(point);
  thread_local std::vector<double> before;
  thread_local std::vector<double> after;
  before.resize(slopes.size());
  after.resize(slopes.size());
  arrays_.average(corners, before);
  for (const int corner : std::span(NodeArrays::kCorners).first(arrays_.corners)) {
    const std::span sums = at_nodes.at(corner_of(point, corner));
    for (int array = 0; array < arrays_.rule.count; ++array) {
      const double value = corners[corner][array];
      // Only a loss can be zero, and that is a pure number.
      const double nudge = kShare * (value != 0 ? value : 1);
      corners[corner][array] += nudge;
      arrays_.average(corners, after);
      corners[corner][array] = value;
      sums[array] += weighted_change(slopes, before, after) / nudge;
    }
  }
}

CoefficientSlopes NodeMedium::slopes_at_nodes(const CoefficientSlopes& slopes) const {
  CoefficientSlopes at_nodes(nodes_, arrays_.rule.count);
  const Box& points = slopes.points;
  const int across = points.extent(2) > 1 ? 2 : 1;
  // A plane of points adds to two of nodes, so every other one is taken at a time.
  for (const Index first : {0, 1}) {
    share_out(divide_up(points.extent(across) - first, 2), [&](Index n) {
      const Index plane = points.low[across] + first + 2 * n;
      for_each_point(points.with_range(across, plane, plane + 1), [&](const Index3& point) {
        if (slopes.has_any_at(point)) add_slopes_of(point, slopes.at(point), at_nodes);
      });
    });
  }
  return at_nodes;
}

std::vector<double> NodeMedium::slopes_by_samples(const CoefficientSlopes& at_nodes, std::size_t gridded,
                                                  const std::function<double(double)>& nudge_of) const {
  const Property property = models_.material().gridded[gridded].first;
  UnfilledVector<double> by_node(nodes_.size());
  share_out_parts(nodes_, [&](const Box& part) {
    Substance substance = models_.material();
    std::array<double, NodeArrays::kMostArrays> after{};
    for_each_point(part, [&](const Index3& node) {
      const Index place = place_in(nodes_, node);
      by_node[place] = 0;
      if (!at_nodes.has_any_at(node)) return;
      models_.read(node, substance);
      const double nudge = nudge_of(substance.*property);
      substance.*property += nudge;
      arrays_.rule.of_one_substance(substance, node, after);
      by_node[place] =
          weighted_change(at_nodes.at(node), std::span(values_).subspan(place * arrays_.rule.count), after) /
          nudge;
    });
  });
  return models_.spread(gridded, by_node);
}

}  // namespace undula
