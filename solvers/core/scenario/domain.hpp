#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/scenario/physics_descriptor.hpp"
#include "solvers/core/scenario/port.hpp"
#include "solvers/core/scenario/shape.hpp"
#include "solvers/core/scenario/wire_factors.hpp"

namespace undula {

enum class Precision { float32, float64 };

/// Rises when the state that a job steps changes its layout or its meaning. A resumed run keeps the one that
/// it began with. Version 1 has plain PMLs only, cuts shapes off at periodic walls, mixes poles by
/// screening alone, staircases metal, keeps transforms only above the mirrors, and no history of them. It
/// leaves the time dispersion in traces, and averages solids with fluids.
inline constexpr int kNumericsVersion = 2;

/// The grid and what fills it: all that the coefficients of a step depend on. Two runs with equal domains
/// share one painted medium.
struct Domain {
  const PhysicsDescriptor* physics = nullptr;
  Precision precision = Precision::float32;
  Grid grid;                     ///< That is stepped.
  std::optional<Grid> unfolded;  ///< The whole, if that is only the part above some mirrors.
  int order = 2;
  int numerics_version = kNumericsVersion;
  double time_step = 0;
  std::vector<Material> materials;  ///< Those in use; the first is the background.
  std::vector<Solid> geometry;
  bool metal_cuts_cells = false;    ///< It may; that takes a shorter time step.
  Shared<WireFactors> round_wires;  ///< Null if no wire has a radius.
  std::vector<Load> loads;          ///< The ports' resistors too.
  /// The point currents of all shots that have a slanted face near them; see maxwell::SlantedFaces.
  std::vector<Vec3> dipoles_at_faces;
  Band band;                     ///< Of all the sources.
  bool measures_energy = false;  ///< Known before the monitors are, since it can decide the scheme.
  bool varies_density = false;   ///< A gradient by a density can too.
  bool measures_flow = false;    ///< And so can a monitor of a fluid's velocity.
  bool is_nonlinear = false;     ///< Whether any material is.

  int bytes_per_value() const { return precision == Precision::float32 ? 4 : 8; }
  /// Whether its sources and traces are warped; see TimeWarp. At order 2 the errors in time and in space
  /// offset each other, so that is better left alone. Harmonics cannot be warped.
  bool warps_time() const { return order > 2 && numerics_version > 1 && band.high > 0 && !is_nonlinear; }
  bool has_models() const {
    return std::ranges::any_of(materials, [](const Material& material) { return material.varies(); });
  }
  const Grid& whole_grid() const { return unfolded ? *unfolded : grid; }

  bool operator==(const Domain&) const = default;
};

}  // namespace undula
