#include "solvers/gradient/kernel_sums.hpp"

#include <algorithm>

namespace undula {

template <class Real>
KernelSums<Real>::Track::Track(const KernelSums& all, Adjoinable<Real>& simulation,
                               const History<Real>& history)
    : backend(all.setting_.context.backend), fields(simulation), forward(history) {
  const Frame& frame = fields.layout().frame;
  const Index3 extents = frame.to_storage(all.shape_.points.extents());
  std::vector<BoxCopy> copies;
  for (const int slot : all.setting_.sensitivity.sums_in_kernels().lent_slots) {
    const ArrayView& array = fields.state_layout().arrays[slot];
    copies.push_back({extents,
                      forward.of(static_cast<int>(copies.size())) - forward.of(0),
                      {1, extents[0], extents[0] * extents[1]},
                      array.offset(all.shape_.points.low),
                      frame.to_storage(array.stride)});
  }
  lending = {backend, copies};
}

template <class Real>
void KernelSums<Real>::Track::look(Index step, Moment moment) {
  if (moment == Moment::start)
    backend.run(lending.between(forward.sample_of(0, last_step - step), fields.state()));
}

template <class Real>
StepWatcher& KernelSums<Real>::begin_adjoint(int track, Index last_step, double scale) {
  tracks_[track].last_step = last_step;
  tracks_[track].scale = scale;
  return tracks_[track];
}

template <class Real>
void KernelSums<Real>::end_adjoint(int track) {
  const Sensitivity::SumsInKernels& in_kernels = setting_.sensitivity.sums_in_kernels();
  const Track& own = tracks_[track];
  const Layout& layout = own.fields.layout();
  std::vector<Real> sums(layout.size);
  for (int n = 0; n < slopes_.count; ++n) {
    own.backend.download(sums.data(), own.fields.field(in_kernels.first_sum + n), sums.size() * sizeof(Real));
    for_each_point(slopes_.points, [&](const Index3& point) {
      slopes_.at(point)[n] +=
          own.scale * setting_.form.volume(in_kernels.fields[n], point) * sums[layout.view.offset(point)];
    });
  }
}

template <class Real>
void KernelSums<Real>::empty_into(CoefficientSlopes& slopes) {
  std::ranges::transform(slopes_.values, slopes.values, slopes.values.begin(), std::plus{});
  std::ranges::fill(slopes_.values, 0);
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace undula
