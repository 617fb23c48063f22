#pragma once

#include <optional>
#include <vector>

#include "solvers/monitors/sampling/cut_sampler.hpp"
#include "solvers/monitors/sampling/interpolator.hpp"

namespace undula {

/// Reads one stepped field, or a slope of it, at this rank's share of a monitor's points.
template <class Real>
class TermReader {
 public:
  /// The term's weight is left out.
  TermReader(const Context& context, const Observable<Real>& observable, const FieldTerm& term,
             const SamplePoints& points);

  /// Adds the runs that it reads; see run_of(). Some may come more than once.
  void list_runs(std::vector<Index>& runs) const;
  void read(typename Sample<Real>::Part part, Real* values) const;

 private:
  Backend& backend_;
  const Observable<Real>& observable_;
  int slot_;
  std::optional<Interpolator<Real>> all_;
  std::optional<Interpolator<Real>> near_faces_;  ///< Of a lattice; these take the place of its own values.
  std::optional<CutSampler<Real>> near_cuts_;     ///< Likewise, of any points.
  Buffer<Index> places_near_faces_;
  Buffer<Real> values_near_faces_;
};

}  // namespace undula
