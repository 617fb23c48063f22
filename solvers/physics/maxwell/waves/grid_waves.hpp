#pragma once

#include <complex>

#include "solvers/core/scenario/scenario.hpp"

namespace undula::maxwell {

using Complex = std::complex<double>;
using Complex3 = std::array<Complex, 3>;

/// The plane waves that the stepped equations have at one frequency, in one isotropic substance. They lag
/// behind true ones, and their fields are not quite across their direction. Their wave vectors k solve
///     sum over the axes of (sin(k h / 2) / h)^2 = eps mu (sin(omega dt / 2) / dt)^2
/// (Taflove and Hagness, Computational Electrodynamics, third edition, chapter 4).
class GridWaves {
 public:
  /// `spacing` is 0 along an axis on which differences are to count as exact.
  GridWaves(const Substance& substance, double frequency, double time_step, const Vec3& spacing);

  /// The length that every wave vector has, as differences see it.
  Complex seen_wavenumber() const { return seen_wavenumber_; }
  Complex impedance() const { return impedance_; }
  /// What a difference along an axis makes of a wavenumber.
  Complex seen(int axis, Complex wavenumber) const;

  /// How much of a unit direction makes a wave vector, together with a part that lies along other axes. It is
  /// imaginary for a wave that dies away.
  Complex wavenumber_along(const Vec3& direction, const Vec3& across = {}) const;
  /// The sine of half the phase that such a wave gains in a cell; at 1 the grid can no longer carry it.
  double coarseness(const Vec3& direction) const;

  /// E and H of a wave whose E is a polarization that has been turned along with its direction.
  std::array<Complex, 6> fields(const Complex3& wave_vector, const Vec3& direction,
                                const Vec3& polarization) const;

 private:
  Vec3 spacing_;
  Complex seen_wavenumber_;
  Complex impedance_;
};

/// Whether waves travel in it as good as for ever.
bool is_lossless(const Substance& substance, double frequency);

/// The spacing for that at a node; 0 along a collapsed axis.
Vec3 spacing_at(const Grid& grid, const Index3& node);

/// Where a point of a field lies; fields are numbered as Maxwell::fields() has them.
Vec3 position_of(const Grid& grid, int field, const Index3& point);

}  // namespace undula::maxwell
