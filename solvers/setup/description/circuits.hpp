#pragma once

#include <optional>
#include <variant>

#include "solvers/core/grid/region.hpp"
#include "solvers/setup/description/modes.hpp"

namespace undula {

/// The edges along an axis in a box.
struct GapEntry : Region {
  int axis = 0;
};

struct LoadEntry : GapEntry {
  enum class Circuit { series, parallel };
  std::optional<double> resistance, inductance, capacitance;
  Circuit circuit = Circuit::series;
};

struct LumpedPortEntry : GapEntry {
  double resistance = 50;
};

struct ModePortEntry : Region {
  Vec3 direction{};
  ModeChoice mode;
  std::optional<double> shift;
  std::optional<double> resistance;
};

using PortEntry = std::variant<LumpedPortEntry, ModePortEntry>;

}  // namespace undula
