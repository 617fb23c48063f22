#pragma once

#include <complex>
#include <optional>

#include "solvers/geometry/medium.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"

// What one field component sees of a mixed cell: the harmonic mean of the materials as far as it
// points along the interface's normal, and their arithmetic mean as far as it lies across it:
//     1 / eps = n^2 mean(1 / eps) + (1 - n^2) / mean(eps).
// This is the diagonal of the tensor of Farjadpour and others (Optics Letters 31, 2006). SlantedFaces makes
// up for the rest of it.
namespace undula::maxwell {

/// The cell around one component of a field.
struct Cell {
  const Medium& medium;
  Mixture mixture;  ///< Where its shares sum to over 1, so many times the mean is taken.
  const Scene& scene;
  const Index3& point;
  const Stagger3& stagger;
  int component;
};

/// What a layer adds to the losses of poles; see LayerStretch::pole_damping.
struct PoleDamping {
  /// Guided waves run backwards only where a permittivity is above minus so many times that of its host.
  static constexpr double kBackwardBelow = 3;

  double rate = 0;
  double densest_host = 1;

  /// A metal that is far from that at the frequency gets a conductivity instead, which is as much loss where
  /// it is needed, and disturbs the band far less.
  void apply(Dielectric& dielectric, double frequency) const;
};

struct Mixing {
  double frequency = 0;  ///< In a cell without poles, losses are mixed here, where the result is exact.
  double least_permittivity = 1;
  int most_poles = 0;
  bool finds_new_poles =
      true;             ///< Otherwise the host of a dispersive material counts as it is at the frequency.
  bool screens = true;  ///< Otherwise a cell with poles gets the arithmetic mean, and can take more poles.
  PoleDamping damping{};
};

/// Perfect conductors are left out; a cell of nothing else has no value.
std::optional<Dielectric> effective_dielectric(const Cell& cell, const Mixing& mixing);

/// A multiple of a metal in parallel with a multiple of the mean of all else in the cell; see CurvedMetal.
Dielectric blended_dielectric(const Cell& cell, const Mixing& mixing, const Substance& metal, double of_metal,
                              double of_host);

std::optional<double> effective_permeability(const Cell& cell);

}  // namespace undula::maxwell
