#pragma once

#include <optional>
#include <variant>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/setup/description/circuits.hpp"
#include "solvers/setup/description/gradient.hpp"
#include "solvers/setup/description/materials.hpp"
#include "solvers/setup/description/monitors.hpp"
#include "solvers/setup/description/solids.hpp"
#include "solvers/setup/description/sources.hpp"

namespace undula {

struct RefinementEntry : Region {
  Vec3 spacing{};
};

/// A spacing that is left to the program.
inline constexpr Vec3 kAutomaticSpacing{kInfinity, kInfinity, kInfinity};

struct GridEntry : Region {
  static constexpr double kUsualGrowth = 1.25;

  Vec3 spacing{};
  std::optional<double> finer;
  std::optional<int> order;
  std::optional<Named<RefinementEntry>> refine;
  std::optional<double> growth;
};

struct TimeEntry {
  std::optional<double> duration;
  std::optional<Index> steps;
  std::optional<double> step;
  std::optional<double> until_decayed;
  std::optional<bool> accept_unconverged;
};

struct BoundariesEntry {
  Boundary all = Boundary::absorbing;
  std::optional<Boundary> x, y, z, x_min, x_max, y_min, y_max, z_min, z_max;
  std::optional<Index> absorbing_cells;
  std::optional<Vec3> bloch_phase;
};

struct SymmetryEntry {
  std::optional<Boundary> x, y, z;
};

struct SurveyEntry : PointsEntry {
  std::optional<std::string> segy;
};

struct InitialEntry {
  PropertyEntry p;
};

struct CheckpointEntry {
  Interval every{0, 1800};  ///< Here the time is that of the clock on the wall.
};

struct OutputEntry {
  Index compression = 0;
};

struct InSituEntry {
  std::optional<std::string> script;
  std::optional<std::string> pipeline;
  std::optional<std::string> live;
  std::optional<std::vector<std::string>> fields;
  std::optional<Interval> every;
  std::optional<Vec3> min;
  std::optional<Vec3> max;
  std::optional<Index3> stride;
  std::optional<Index> shot;
};

/// A job as its user gives it, in SI units, with a member for each key of a config. Each value is taken to
/// lie in the range of its key. build_scenario() checks them against each other.
struct Description {
  const PhysicsDescriptor* physics = nullptr;
  Precision precision = Precision::float32;
  GridEntry grid;
  TimeEntry time;
  BoundariesEntry boundaries;
  std::optional<SymmetryEntry> symmetry;
  Named<MaterialEntry> materials;
  std::optional<std::string> background;
  std::vector<SolidEntry> geometry;
  std::optional<std::vector<LoadEntry>> loads;
  std::optional<Named<PortEntry>> ports;
  std::optional<InitialEntry> initial;
  std::vector<SourceEntry> sources;
  Named<MonitorEntry> monitors;
  std::optional<ModesEntry> modes;
  std::optional<SurveyEntry> survey;
  std::optional<GradientEntry> gradient;
  std::optional<CheckpointEntry> checkpoint;
  std::optional<OutputEntry> output;
  std::optional<InSituEntry> insitu;
};

}  // namespace undula
