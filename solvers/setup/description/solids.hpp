#pragma once

#include <optional>
#include <string>
#include <variant>

#include "solvers/core/scenario/shape.hpp"
#include "solvers/setup/description/materials.hpp"

// The entries of `geometry`, as they were written.
namespace undula {

template <class Form>
struct Painted : Form {
  std::string material;
  std::optional<Fill> fill;
};

struct PolygonEntry {
  std::vector<std::array<double, 2>> vertices;
  int axis = Prism{}.axis;
  std::array<double, 2> span = Prism{}.span;
};

struct WireEntry {
  Vec3 from{};
  Vec3 to{};
  std::optional<double> radius;
};

struct MeshEntry {
  std::string path;
  std::string unit;
  Vec3 shift{};
};

struct TerrainEntry {
  enum class Side { below, above };
  PropertyEntry height;
  Side side = Side::below;
  std::optional<bool> ground;
};

using SolidEntry = std::variant<Painted<Cuboid>, Painted<Sphere>, Painted<Cylinder>, Painted<PolygonEntry>,
                                Painted<WireEntry>, Painted<MeshEntry>, Painted<TerrainEntry>>;

}  // namespace undula
