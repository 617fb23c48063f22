#pragma once

#include <span>
#include <string>
#include <vector>

#include "solvers/core/layout.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/numerics/interpolation.hpp"

namespace undula {

/// A quantity that is stepped, as users and monitors see it.
struct FieldInfo {
  std::string name;
  std::string unit;
  int slot = 0;  ///< Its place among the fields in memory.
  Stagger3 stagger{};
  /// It is advanced in the first half of a step, and so is known half a step before the others.
  bool at_half_steps = false;
};

/// How a source of unit density drives one field: by strength * coefficient * waveform each step.
struct Drive {
  int field = 0;
  double strength = 0;
  int coefficient = 0;
};

/// What the engine must know of a kind of wave to set a job up. The point update, which kernels
/// inline, is the physics' "scheme" and lives beside this.
class Physics {
 public:
  virtual ~Physics() = default;

  virtual const std::vector<FieldInfo>& fields() const = 0;
  /// The sign of a field's mirror image in a wall across an axis.
  virtual double parity(int field, int axis, Boundary wall) const = 0;

  /// How many points a step reaches in each direction.
  virtual int halo_depth() const = 0;
  /// The derivatives along each axis that a step takes.
  virtual int layer_memories() const = 0;
  /// What a difference along an axis is multiplied by, absorbing layers aside.
  virtual double difference_scale(int axis, Index point, Stagger stagger) const = 0;

  virtual double fastest_speed() const = 0;
  /// The longest time step that is sure to be stable.
  virtual double stability_limit() const = 0;
  virtual double shortest_wavelength(double frequency) const = 0;

  virtual CoefficientRule coefficient_rule() const = 0;
  virtual std::vector<Drive> drives(const Source& source) const = 0;
  /// Joules in a unit of the scheme's energy.
  virtual double energy_unit() const = 0;
};

inline AxisSampling sampling_of(const Physics& physics, const Grid& grid, int field, int axis) {
  const auto& walls = grid[axis].boundary;
  return {&grid[axis],
          physics.fields()[field].stagger[axis],
          {physics.parity(field, axis, walls[kLow]), physics.parity(field, axis, walls[kHigh])}};
}

}  // namespace undula
