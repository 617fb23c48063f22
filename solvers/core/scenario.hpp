#pragma once

#include <string>
#include <variant>
#include <vector>

#include "solvers/core/grid.hpp"
#include "solvers/core/shape.hpp"
#include "solvers/core/waveform.hpp"

namespace undula {

enum class PhysicsKind { maxwell };
enum class Precision { float32, float64 };

struct Material {
  std::string name;
  double permittivity = 1;
  double permeability = 1;
  double conductivity = 0;
  bool perfect_conductor = false;
};

struct Solid {
  Shape shape;
  int material = 0;
};

enum class Current { electric, magnetic };

/// A drive spread evenly over a region, which is a single point unless the source is a sheet.
struct Source {
  Region region;
  Current current = Current::electric;
  Vec3 direction{};
  double amplitude = 1;
  Waveform waveform;
};

struct Probe {
  std::vector<int> fields;
  std::vector<Vec3> offsets;  ///< One for each field.
  std::vector<Vec3> positions;
};

struct Snapshot {
  std::vector<int> fields;
  Region region;
  Index3 stride{1, 1, 1};
};

struct TotalEnergy {};

struct MonitorRequest {
  std::string name;
  Index every = 1;
  std::variant<Probe, Snapshot, TotalEnergy> quantity;
};

/// A whole job, validated and in SI units. Every position and region lies inside the grid.
struct Scenario {
  PhysicsKind physics = PhysicsKind::maxwell;
  Precision precision = Precision::float32;
  Grid grid;
  double time_step = 0;
  Index steps = 0;
  std::vector<Material> materials;  ///< Those in use; the first is the background.
  std::vector<Solid> geometry;
  std::vector<Source> sources;
  Band band;  ///< Of all the sources.
  std::vector<MonitorRequest> monitors;

  int bytes_per_value() const { return precision == Precision::float32 ? 4 : 8; }
};

}  // namespace undula
