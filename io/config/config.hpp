#pragma once

#include <optional>
#include <variant>

#include "io/config/types.hpp"
#include "solvers/core/scenario.hpp"

// A config as it was written, in SI units. The files in keys/ declare its keys; those in resolve/
// check them against each other, fill in what follows from them, and build the Scenario.
namespace undula {

struct GridConfig : Region {
  Vec3 spacing{};
};

struct TimeConfig {
  std::optional<double> duration;
  std::optional<Index> steps;
  std::optional<double> step;
};

struct BoundariesConfig {
  Boundary all = Boundary::absorbing;
  std::optional<Boundary> x, y, z, x_min, x_max, y_min, y_max, z_min, z_max;
  Index absorbing_cells = 10;
};

struct MaterialConfig {
  std::optional<double> permittivity;
  std::optional<double> index;
  double permeability = 1;
  double conductivity = 0;
};

template <class Form>
struct Painted : Form {
  std::string material;
};
using SolidConfig = std::variant<Painted<Cuboid>, Painted<Sphere>, Painted<Cylinder>, Painted<Prism>>;

struct DriveConfig {
  Current current = Current::electric;
  Vec3 direction{};
  Quantity amplitude{1, std::nullopt};
  Waveform waveform;
};
struct PointSourceConfig : DriveConfig {
  Vec3 position{};
};
struct SheetSourceConfig : DriveConfig, Region {};
using SourceConfig = std::variant<PointSourceConfig, SheetSourceConfig>;

/// A number of steps, or a simulated time if that is above zero.
struct Interval {
  Index steps = 1;
  double seconds = 0;
};

inline constexpr Index kMostProbePoints = 10'000'000;

struct LineConfig {
  Vec3 from{};
  Vec3 to{};
  Index count = 0;
};
struct PointGridConfig : Region {
  Index3 count{};
};

struct ProbeConfig {
  std::vector<std::string> fields;
  std::optional<std::vector<Vec3>> positions;
  std::optional<LineConfig> line;
  std::optional<PointGridConfig> grid;
  std::optional<Named<Vec3>> offsets;
  Interval every;
};
struct SnapshotConfig : Region {
  std::vector<std::string> fields;
  Index3 stride{1, 1, 1};
  std::optional<Interval> every;
};
struct EnergyConfig {
  Interval every{10};
};
using MonitorConfig = std::variant<ProbeConfig, SnapshotConfig, EnergyConfig>;

struct Config {
  PhysicsKind physics = PhysicsKind::maxwell;
  Precision precision = Precision::float32;
  GridConfig grid;
  TimeConfig time;
  BoundariesConfig boundaries;
  Named<MaterialConfig> materials;
  std::string background = "vacuum";
  std::vector<SolidConfig> geometry;
  std::vector<SourceConfig> sources;
  Named<MonitorConfig> monitors;
};

const Type<Config>& config_type();

const char* name_of(PhysicsKind physics);
const char* name_of(Precision precision);

}  // namespace undula
