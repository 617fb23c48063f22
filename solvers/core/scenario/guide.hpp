#pragma once

#include <complex>
#include <vector>

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/scenario/waveform.hpp"

namespace undula {

/// A wave that keeps its shape along a guide, and carries one watt towards + of its axis. With b and c the
/// two axes after that one, it holds the pairs (Eb, Hc) and (Ec, -Hb), each of which shares its points.
/// With losses, the watt is that of the product of E and H without a conjugate, in which modes are
/// orthogonal.
struct Mode {
  using Values = std::vector<std::complex<double>>;  ///< They are real unless the guide has losses.

  double index = 0;      ///< Its real part.
  double impedance = 0;  ///< Twice its power over the square of its current, if the guide has metal.
  std::complex<double> half_cell_phase;  ///< In radians, between the planes of E and H.
  std::array<Values, 2> electric;
  std::array<Values, 2> magnetic;

  void add_figures(double weight, const Mode& other) {
    index += weight * other.index;
    impedance += weight * other.impedance;
    half_cell_phase += weight * other.half_cell_phase;
  }

  template <class Weight>
  void add_fields(Weight weight, const Mode& other) {
    for (const auto field : {&Mode::electric, &Mode::magnetic}) {
      for (const int pair : {0, 1}) {
        const Values& values = (other.*field)[pair];
        Values& totals = (this->*field)[pair];
        totals.resize(values.size());
        for (std::size_t n = 0; n < values.size(); ++n) totals[n] += weight * values[n];
      }
    }
  }

  bool operator==(const Mode&) const = default;
};

/// A cross-section of a waveguide, and its modes over a band.
struct Guide {
  int axis = 0;
  Box nodes;  ///< Of the whole grid, the rim included.
  BandSamples band;
  /// The first so many modes are quasi-TEM: one less than its separate conductors.
  int lines = 0;
  std::vector<std::vector<Mode>> modes;  ///< By frequency, then number.

  /// In a job that is only checked, its modes are blank.
  bool is_solved() const { return !modes.front().front().electric[0].empty(); }

  /// Of a point among a mode's values, whatever its place along the axis.
  Index place_of(const Index3& point) const {
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    return point[b] - nodes.low[b] + nodes.extent(b) * (point[c] - nodes.low[c]);
  }

  bool operator==(const Guide&) const = default;
};

}  // namespace undula
