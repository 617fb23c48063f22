#include "solvers/core/grid.hpp"

namespace undula {
namespace {

constexpr double kSamePosition = 1e-6;  // in cells

}  // namespace

Index Axis::end_point() const {
  if (collapsed()) return 1;
  return last_node() + (is_wall(boundary[kHigh]) && boundary[kHigh] != Boundary::pec ? 1 : 0);
}

double Axis::position(double index) const {
  if (collapsed()) return min;
  // Weighing both ends puts the last node exactly on max, and the middle of a symmetric grid on 0.
  const double along = index / static_cast<double>(cells);
  return (1 - along) * min + along * max;
}

double Axis::index_of(double coordinate) const {
  if (collapsed()) return 0;
  const double index = (coordinate - min) / spacing();
  const double nearest = std::round(2 * index) / 2;
  return std::abs(index - nearest) < kSamePosition ? nearest : index;
}

Index Axis::cell_of(double coordinate) const {
  return std::clamp<Index>(static_cast<Index>(std::floor(index_of(coordinate))), 0,
                           std::max<Index>(cells - 1, 0));
}

double Axis::share_inside(Index point, Stagger stagger) const {
  if (collapsed() || periodic()) return 1;
  if (stagger == kBetweenNodes) return point >= 0 && point < cells ? 1 : 0;
  if (point == 0 || point == cells) return 0.5;
  return point > 0 && point < cells ? 1 : 0;
}

bool Axis::lies_on(Boundary kind, double coordinate) const {
  const double index = index_of(coordinate);
  return !collapsed() && ((index == 0 && boundary[kLow] == kind) ||
                          (index == static_cast<double>(cells) && boundary[kHigh] == kind));
}

double Axis::tolerance() const { return collapsed() ? 1e-12 * std::abs(min) : kSamePosition * spacing(); }

Box Grid::points() const {
  return {{axes[0].first_node(), axes[1].first_node(), axes[2].first_node()},
          {axes[0].end_point(), axes[1].end_point(), axes[2].end_point()}};
}

int Grid::dimensions() const {
  return static_cast<int>(std::count_if(axes.begin(), axes.end(), [](const Axis& a) { return a.cells > 0; }));
}

Region Grid::region() const {
  return {{axes[0].min, axes[1].min, axes[2].min}, {axes[0].max, axes[1].max, axes[2].max}};
}

Region Grid::tolerant_region() const {
  return region().grown({axes[0].tolerance(), axes[1].tolerance(), axes[2].tolerance()});
}

double Grid::finest_spacing() const {
  double finest = kInfinity;
  for (const Axis& axis : axes) {
    if (!axis.collapsed()) finest = std::min(finest, axis.spacing());
  }
  return finest;
}

double Grid::coarsest_spacing() const {
  double coarsest = 0;
  for (const Axis& axis : axes) {
    if (!axis.collapsed()) coarsest = std::max(coarsest, axis.spacing());
  }
  return coarsest;
}

double cells_to_cover(double extent, double spacing) {
  const double cells = extent / spacing;
  const double nearest = std::round(cells);
  return std::abs(cells - nearest) <= 1e-6 * cells ? nearest : std::ceil(cells);
}

}  // namespace undula
