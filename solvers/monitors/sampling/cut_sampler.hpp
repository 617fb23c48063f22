#pragma once

#include "solvers/backends/tasks/sum_lists.hpp"
#include "solvers/monitors/sampling/interpolator.hpp"

namespace undula {

/// Reads a field at those of a monitor's points that lie near a surface, from their own side of it.
template <class Real>
class CutSampler {
 public:
  CutSampler(const Context& context, const Layout& layout, const FieldTerm& term, const SamplePoints& points);

  /// Among all the points.
  const std::vector<Index>& places() const { return places_; }
  /// `fields` is the array of slot 0.
  SampleSums<Real> task(typename Sample<Real>::Part part, const Real* fields, Real* values) const {
    using Part = typename Sample<Real>::Part;
    return {std::ssize(places_),       sums_,  part == Part::whole ? Real{1} : Real{0.5},
            part == Part::second_half, fields, values};
  }

 private:
  std::vector<Index> places_;
  SumLists<Real> lists_;
  WeightedSums<Real> sums_;
};

}  // namespace undula
