#include "solvers/engine/subdomain.hpp"

#include "solvers/numerics/absorbing_layer.hpp"

namespace undula {

template <class Real>
Subdomain<Real>::Subdomain(const Job& job, const StateLayout& layout, const PackedCoefficients<Real>& medium,
                           bool in_place)
    : pack_of_run_(job.backend, medium.pack_of_run), packs_(job.backend, medium.packs) {
  for (int copy = 0; copy < (in_place ? 1 : 2); ++copy) {
    Real* state = copies_.emplace_back(job.backend, layout.size).data();
    // A field at a time, so that each thread is the first to touch the planes that it will sweep.
    for (Index first = 0; first < layout.size; first += layout.field.size) {
      job.backend.zero(state + first, std::min(layout.field.size, layout.size - first) * sizeof(Real));
    }
  }
  sweep_.origin = layout.field.view.start;
  sweep_.field_size = layout.field.size;
  sweep_.pack_of_run = pack_of_run_.data();
  sweep_.packs = packs_.data();
  for (int storage_axis = 0; storage_axis < 3; ++storage_axis) describe_axis(job, layout, storage_axis);
}

template <class Real>
void Subdomain<Real>::describe_axis(const Job& job, const StateLayout& layout, int storage_axis) {
  const int axis = layout.field.frame.grid_axis(storage_axis);
  const Axis& along = job.scenario.grid[axis];
  const Box& stored = layout.field.box();
  const Box owned = job.decomposition.owned(job.communicator.rank());
  const LayerTuning tuning{job.scenario.time_step, job.physics.fastest_speed(), job.scenario.band};

  SweepAxis<Real>& described = sweep_.axis[storage_axis];
  const LayerStorage& layers = layout.layers[storage_axis];
  described.count = static_cast<int>(layout.field.padded_extents()[storage_axis]);
  described.stride = layout.field.view.stride[axis];
  described.low_end = layers.low_end;
  described.high_begin = layers.high_begin;
  described.memory_start = layers.start;
  described.memory_size = layers.size;
  described.memory_stride = layers.stride;

  for (const Stagger stagger : {kOnNode, kBetweenNodes}) {
    // The padding keeps a scale of zero, so no wave ever enters it.
    std::vector<Real> scale(described.count);
    std::vector<Real> decay(described.count);
    std::vector<Real> gain(described.count);
    std::vector<double> share(described.count);
    for (Index n = 0; n < stored.extent(axis); ++n) {
      const Index point = stored.low[axis] + n;
      const LayerPoint layer = layer_at(along, point, stagger, tuning);
      scale[n] = static_cast<Real>(job.physics.difference_scale(axis, point, stagger));
      decay[n] = static_cast<Real>(layer.decay);
      gain[n] = static_cast<Real>(layer.gain);
      if (point >= owned.low[axis] && point < owned.high[axis]) share[n] = along.share_inside(point, stagger);
    }
    described.scale[stagger] = tables_.emplace_back(job.backend, scale).data();
    described.decay[stagger] = tables_.emplace_back(job.backend, decay).data();
    described.gain[stagger] = tables_.emplace_back(job.backend, gain).data();
    shares_[storage_axis][stagger] = share_tables_.emplace_back(job.backend, share).data();
  }
}

template <class Real>
Sweep<Real> Subdomain<Real>::sweep_to(Real* next) const {
  Sweep<Real> sweep = sweep_;
  sweep.state = state();
  sweep.next = next;
  return sweep;
}

template class Subdomain<float>;
template class Subdomain<double>;

}  // namespace undula
