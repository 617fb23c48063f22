#include "solvers/parallel/decomposition.hpp"

#include <limits>
#include <vector>

#include "solvers/core/layout.hpp"

namespace undula {
namespace {

std::vector<Index> divisors_of(Index n) {
  std::vector<Index> divisors;
  for (Index d = 1; d * d <= n; ++d) {
    if (n % d != 0) continue;
    divisors.push_back(d);
    if (d * d < n) divisors.push_back(n / d);
  }
  return divisors;
}

/// The area, in cells, of all the faces between two ranks.
double halo_area(const Grid& grid, const Index3& parts) {
  double area = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Index cuts = grid[axis].periodic() && parts[axis] > 1 ? parts[axis] : parts[axis] - 1;
    area += static_cast<double>(cuts) * static_cast<double>(grid.total_cells()) /
            static_cast<double>(grid[axis].total_cells());
  }
  return area;
}

}  // namespace

Decomposition::Decomposition(const Grid& grid, const Index3& parts, int halo_depth)
    : grid_(grid), parts_(parts), halo_depth_(halo_depth) {}

std::optional<Decomposition> Decomposition::choose(const Grid& grid, int ranks, int halo_depth) {
  // With a wide stencil, a wall's own plane must not lie in the halo of the next rank.
  const Index thinnest = halo_depth > 1 ? halo_depth + 1 : 1;
  const auto holds = [&](const Index3& parts) {
    for (int axis = 0; axis < 3; ++axis) {
      if (parts[axis] > 1 && grid[axis].total_cells() / parts[axis] < thinnest) return false;
    }
    return true;
  };
  // Between equal areas, rows stay long: kernels and packing both like that.
  const Frame frame = choose_frame(grid);
  const auto cost = [&](const Index3& parts) {
    return std::pair(halo_area(grid, parts), frame.to_storage(parts));
  };

  std::optional<Index3> best;
  for (const Index x : divisors_of(ranks)) {
    for (const Index y : divisors_of(ranks / x)) {
      const Index3 parts{x, y, ranks / x / y};
      if (holds(parts) && (!best || cost(parts) < cost(*best))) best = parts;
    }
  }
  if (!best) return std::nullopt;
  return Decomposition(grid, *best, halo_depth);
}

Index Decomposition::thinnest_part() const {
  Index thinnest = std::numeric_limits<Index>::max();
  for (int axis = 0; axis < 3; ++axis) {
    if (grid_[axis].periodic() || parts_[axis] > 1)
      thinnest = std::min(thinnest, grid_[axis].total_cells() / parts_[axis]);
  }
  return thinnest;
}

Index3 Decomposition::place_of(int rank) const {
  return {rank % parts_[0], rank / parts_[0] % parts_[1], rank / parts_[0] / parts_[1]};
}

int Decomposition::rank_at(const Index3& place) const {
  return static_cast<int>(place[0] + parts_[0] * (place[1] + parts_[1] * place[2]));
}

Index Decomposition::cut(int axis, Index part) const {
  if (part == parts_[axis]) return grid_[axis].end_point();
  return grid_[axis].first_node() + grid_[axis].total_cells() * part / parts_[axis];
}

Box Decomposition::owned(int rank) const {
  const Index3 place = place_of(rank);
  return {{cut(0, place[0]), cut(1, place[1]), cut(2, place[2])},
          {cut(0, place[0] + 1), cut(1, place[1] + 1), cut(2, place[2] + 1)}};
}

Box Decomposition::stored(int rank) const {
  const Index3 place = place_of(rank);
  Box box = owned(rank);
  for (int axis = 0; axis < 3; ++axis) {
    if (grid_[axis].periodic() || place[axis] > 0) box.low[axis] -= halo_depth_;
    if (grid_[axis].periodic() || place[axis] + 1 < parts_[axis]) box.high[axis] += halo_depth_;
  }
  return box;
}

std::optional<int> Decomposition::neighbour(int rank, const Index3& direction) const {
  Index3 place = place_of(rank);
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] += direction[axis];
    if (grid_[axis].periodic()) place[axis] = modulo(place[axis], parts_[axis]);
    if (place[axis] < 0 || place[axis] >= parts_[axis]) return std::nullopt;
  }
  return rank_at(place);
}

int Decomposition::owner_of(const Vec3& position) const {
  Index3 place{};
  for (int axis = 0; axis < 3; ++axis) {
    const Index cell = grid_[axis].cell_of(position[axis]) - grid_[axis].first_node();
    place[axis] = ((cell + 1) * parts_[axis] - 1) / grid_[axis].total_cells();
  }
  return rank_at(place);
}

}  // namespace undula
