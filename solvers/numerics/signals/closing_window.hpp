#pragma once

#include <complex>
#include <span>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

/// Ends running transforms within some records, with the sums that they would have after an endless
/// ring-down. It needs only the resonances, and not how strong each is at each point.
///
/// A smooth taper does that for any tone that lies far from a transform's frequency. To it is added the least
/// sum of windowed tones that makes it exact for the resonances too.
class ClosingWindow {
 public:
  /// Both are in radians a record; see Harmonic.
  ClosingWindow(std::vector<std::complex<double>> resonances, std::vector<double> frequencies, Index records);

  Index records() const { return records_; }

  /// What one of its records is multiplied by besides the phasor, by frequency.
  std::vector<std::complex<double>> factors_at(Index record) const;

  /// How much it would change each transform of a trace that starts with its records, and may go on. The
  /// phasors are 1 at the first.
  std::vector<std::complex<double>> change_of(std::span<const double> trace) const;

 private:
  double taper_at(Index record) const;
  std::vector<std::complex<double>> tones_at(Index record) const;

  std::vector<std::complex<double>> resonances_;
  std::vector<double> frequencies_;
  Index records_;
  std::vector<std::vector<std::complex<double>>> strengths_;  ///< Of the tones, by frequency.
};

}  // namespace undula
