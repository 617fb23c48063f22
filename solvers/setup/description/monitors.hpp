#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/setup/description/named.hpp"
#include "solvers/setup/description/sources.hpp"

namespace undula {

/// A number of steps, or a time if that is above zero.
struct Interval {
  Index steps = 1;
  double seconds = 0;
};

inline constexpr Index kMostProbePoints = 10'000'000;

struct LineEntry {
  Vec3 from{};
  Vec3 to{};
  Index count = 0;
};
struct PointGridEntry : Region {
  Index3 count{};
};

/// Points, given in one of these ways.
struct PointsEntry {
  std::optional<std::vector<Vec3>> positions;
  std::optional<LineEntry> line;
  std::optional<PointGridEntry> grid;
  std::optional<std::string> table;
  std::optional<bool> under_terrain;

  int ways() const { return (positions ? 1 : 0) + (line ? 1 : 0) + (grid ? 1 : 0) + (table ? 1 : 0); }
};

struct ProbeEntry : PointsEntry {
  std::vector<std::string> fields;
  std::optional<Named<Vec3>> offsets;
  Interval every;
  Probe::Spread spread = Probe::Spread::fixed;
  bool segy = false;
};
struct LatticeEntry {
  std::vector<std::string> fields;
  std::optional<Vec3> min;
  std::optional<Vec3> max;
  std::optional<Index3> stride;
};
struct SnapshotEntry : LatticeEntry {
  std::optional<Interval> every;
};
struct MapEntry : LatticeEntry {
  double start = 0;
  Interval every;
};
struct PeakEntry : MapEntry {};
struct PeakNegativeEntry : MapEntry {};
struct RmsEntry : MapEntry {};

struct PowerEntry {
  std::optional<Vec3> min;
  std::optional<Vec3> max;
  std::optional<Index3> stride;
  std::optional<double> periods;
};

struct IntensityEntry : PowerEntry {};
struct HeatingEntry : PowerEntry {};

struct FibreEntry {
  std::vector<Vec3> path;
  double gauge_length = 0;
  std::optional<double> spacing;
  std::optional<bool> under_terrain;
  Interval every;
  bool segy = false;
};

struct ReceiverEntry : TransducerEntry {
  std::optional<double> curvature_radius;
  std::optional<std::array<Index, 2>> count;
  std::optional<std::array<double, 2>> pitch;
  Interval every;
};
struct SpectrumEntry {
  std::optional<std::vector<double>> frequencies;
  std::optional<std::vector<double>> wavelengths;
  std::optional<double> start;
};
struct DftEntry : LatticeEntry, PointsEntry, SpectrumEntry {};
struct SurfaceEntry : SpectrumEntry, Region {};
struct FluxEntry : SurfaceEntry {};
struct FarFieldEntry : SurfaceEntry {
  std::optional<std::vector<double>> theta;
  std::optional<std::vector<double>> phi;
};
struct OrdersEntry : SurfaceEntry {
  std::optional<Index> highest;
};
struct ModeMonitorEntry : SurfaceEntry {
  Index modes = 1;
};
struct NetworkEntry : SpectrumEntry {};
struct EmissionEntry : SpectrumEntry {};

struct ResonancesEntry : PointsEntry {
  std::vector<std::string> fields;
  std::optional<std::array<double, 2>> band;
  std::optional<double> start;
  Index modes = 100;
};

struct EnergyEntry {
  Interval every{10};
};
using MonitorEntry =
    std::variant<ProbeEntry, SnapshotEntry, EnergyEntry, PeakEntry, PeakNegativeEntry, RmsEntry,
                 IntensityEntry, HeatingEntry, FibreEntry, ReceiverEntry, DftEntry, FluxEntry, FarFieldEntry,
                 OrdersEntry, ModeMonitorEntry, NetworkEntry, EmissionEntry, ResonancesEntry>;

}  // namespace undula
