#pragma once

#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {

/// What the points in a plane across a guide see, just as the simulation has it. Components are numbered from
/// the plane: 0 and 1 lie in it, and 2 along the guide.
struct CrossSection {
  /// One of the plane's two axes.
  struct Line {
    Index nodes = 1;                              ///< The rim included. With one, nothing varies along it.
    bool periodic = false;                        ///< The last node is then the first.
    std::array<bool, 2> magnetic_wall{};          ///< Otherwise its ends are metal.
    std::array<bool, 2> open{};                   ///< That metal is not really there.
    std::array<std::vector<double>, 2> widths{};  ///< By stagger; of the part of each cell that lies inside.

    bool operator==(const Line&) const = default;
  };
  struct Point {
    std::array<std::optional<Dielectric>, 3> dielectric;  ///< None on metal.
    std::array<std::optional<Dielectric>, 3> surface;     ///< Of metal that has an impedance.
    Vec3 permeability{};
    std::array<std::vector<Pole>, 3> skin;  ///< What the permeability has besides, next to a lossy sheet.
    std::array<double, 2> cut{1,
                              1};  ///< What metal that cuts the cell multiplies the square of the index by.

    bool operator==(const Point&) const = default;
  };

  /// `nodes` is flat across the axis.
  CrossSection(const Scenario& scenario, int axis, const Box& nodes);

  /// What lies on one side of the rim, as though it went on for ever. None if that is all metal.
  std::optional<CrossSection> beyond(int line, Side side) const;

  /// Whether waves could go on past any side of the rim.
  bool is_open() const;

  /// With more cells beyond one side of the rim, which are like the last.
  CrossSection widened(int line, Side side, Index cells) const;

  Index place_of(Index i, Index j) const { return i + lines[0].nodes * j; }

  std::array<Line, 2> lines;
  std::vector<Point> points;
  double spacing = 0;  ///< Along the guide.
  double time_step = 0;

  bool operator==(const CrossSection&) const = default;
};

}  // namespace undula::maxwell
