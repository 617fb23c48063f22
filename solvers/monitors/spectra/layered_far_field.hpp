#pragma once

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/monitors/spectra/surface_fields.hpp"

namespace undula {

/// A way out, and the two polarizations of what goes that way.
struct Direction {
  Vec3 outward;
  Vec3 theta;
  Vec3 phi;
};

/// The far field of a box in a stack. By reciprocity, that in one direction is what the currents on the box
/// would receive of a plane wave that came from there, with all that the layers make of it.
class LayeredFarField {
 public:
  LayeredFarField(const Scenario& scenario, const MonitoredSurface& box)
      : scenario_(scenario), stack_(*box.stack), nodes_(scenario.whole_grid().nodes_in(box.region)) {}

  /// Those of the box. Each lies at one height, and none on a wall, which nothing crosses.
  std::vector<Patch> patches(const std::vector<Patch>& faces) const;

  /// The material in which waves go a way for ever. There is none behind metal, or if it absorbs them.
  std::optional<int> material_towards(const Direction& direction, double frequency) const;

  /// Adds this rank's part of E along theta and phi, from the first so many patches; see FarField.
  void radiate(const SurfaceFields& fields, std::size_t patches, Index number, double frequency,
               std::span<const Direction> directions, Complex* along_theta, Complex* along_phi) const;

 private:
  struct Incoming;

  Side side_of(const Direction& direction) const;
  std::optional<Incoming> wave_from(const Direction& direction, double frequency) const;

  const Scenario& scenario_;
  const Stack& stack_;
  Box nodes_;
};

/// What a far field is multiplied by, besides the phase and the spreading of its wave.
Complex far_field_factor(const Grid& grid, double wavenumber);

}  // namespace undula
