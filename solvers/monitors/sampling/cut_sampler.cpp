#include "solvers/monitors/sampling/cut_sampler.hpp"

#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {

template <class Real>
CutSampler<Real>::CutSampler(const Context& context, const Layout& layout, const FieldTerm& term,
                             const SamplePoints& points) {
  constexpr Index kAtOnce = 1 << 14;
  const auto& along = points.coordinates;
  const Box lattice{{}, {std::ssize(along[0]), std::ssize(along[1]), std::ssize(along[2])}};
  for (Index first = 0; first < points.count(); first += kAtOnce) {
    std::vector<std::optional<std::vector<CutTap>>> found(std::min(kAtOnce, points.count() - first));
#pragma omp parallel for schedule(dynamic, 64)
    for (Index n = 0; n < std::ssize(found); ++n) {
      const Index3 at =
          points.lattice ? point_in(lattice, first + n) : Index3{first + n, first + n, first + n};
      found[n] = context.cuts->taps_at(term.field, {along[0][at[0]], along[1][at[1]], along[2][at[2]]}, false,
                                       term.slope_axis);
    }
    for (Index n = 0; n < std::ssize(found); ++n) {
      const std::optional<std::vector<CutTap>>& taps = found[n];
      if (!taps) continue;
      places_.push_back(first + n);
      for (const CutTap& tap : *taps)
        lists_.add_term(
            context.physics.fields()[tap.field].slot * layout.size + layout.view.offset(tap.point),
            tap.weight);
      lists_.end_sum();
    }
  }
  sums_ = lists_.upload(context.backend);
}

template class CutSampler<float>;
template class CutSampler<double>;

}  // namespace undula
