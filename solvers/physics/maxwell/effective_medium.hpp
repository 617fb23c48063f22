#pragma once

#include <complex>
#include <optional>

#include "solvers/geometry/medium.hpp"

// What one field component sees of a mixed cell: the harmonic mean of the materials as far as it
// points along the interface's normal, and their arithmetic mean as far as it lies across it.
namespace undula::maxwell {

struct Dielectric {
  double permittivity = 1;
  double conductivity = 0;
};

/// The cell around one component of a field.
struct Cell {
  const Medium& medium;
  const Scene& scene;
  const Index3& point;
  const Stagger3& stagger;
  int component;
};

/// Lossy materials are mixed as complex permittivities at `frequency`, at which the result is exact.
/// Perfect conductors are left out; a cell of nothing else has no value.
std::optional<Dielectric> effective_dielectric(const Cell& cell, double frequency);

std::optional<double> effective_permeability(const Cell& cell);

/// The complex relative permittivity, for time dependence exp(-i omega t).
std::complex<double> permittivity_at(const Substance& substance, double frequency);

}  // namespace undula::maxwell
