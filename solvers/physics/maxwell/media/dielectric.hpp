#pragma once

#include <complex>
#include <span>
#include <vector>

#include "solvers/core/scenario/material.hpp"

// Losses and poles are all stepped by the trapezoid rule. That keeps every passive medium passive, and asks
// for no shorter time step than the permittivity at infinite frequency does.
namespace undula::maxwell {

/// What one component of E sees. With X = contrast + the sum of the poles, its relative permittivity is
///     permittivity + conductivity / (eps0 s) + X / (1 + screening X).
struct Dielectric {
  double permittivity = 1;
  double conductivity = 0;
  std::vector<Pole> poles{};
  double contrast = 0;
  double screening = 0;  ///< By the charge on an interface in the cell.

  static Dielectric of(const Substance& substance, int component);

  /// Adds a share of another in parallel. Neither may be screened.
  void add(double share, const Dielectric& other);

  /// For time dependence exp(-i omega t), as steps of some length make it; they may be 0.
  std::complex<double> at(double frequency, double time_step = 0) const;

  bool operator==(const Dielectric&) const = default;
};

/// What a difference in time makes of omega.
double stepped_omega(double frequency, double time_step);

/// What one component of H sees: a relative permeability, and poles without inertia.
struct Permeability {
  double instant = 1;
  std::vector<Pole> poles{};

  std::complex<double> at(double frequency, double time_step) const {
    return Dielectric{instant, 0, poles}.at(frequency, time_step);
  }

  bool operator==(const Permeability&) const = default;
};

/// Writes the update of one component of E or H: its own coefficients, and its rows of PoleRows.
struct ComponentUpdate {
  double time_step = 0;
  double spacing = 0;  ///< That the curl is multiplied by.
  int slot = 0;
  int first_electric_pole = 0;

  void write(Dielectric dielectric, std::span<double> coefficients) const;
  void write(const Permeability& permeability, std::span<double> coefficients) const;
};

}  // namespace undula::maxwell
