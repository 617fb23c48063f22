#include "solvers/engine/state/subdomain.hpp"

#include "solvers/numerics/space/absorbing_layer.hpp"

namespace undula {

template <class Real>
Subdomain<Real>::Subdomain(const Context& context, const StateLayout& layout, bool in_place,
                           std::shared_ptr<const PaintedMedium<Real>> medium)
    : backend_(context.backend),
      medium_(std::move(medium)),
      first_point_(layout.field.view.start),
      part_size_(layout.size),
      swaps_fields_(context.physics.stepping().swaps_fields) {
  const int copies = in_place ? 1 : 2;
  medium_->describe(sweep_);
  if (medium_->poles()) poles_.emplace(context, layout, *medium_->poles(), copies);
  for (int copy = 0; copy < copies; ++copy) copies_.emplace_back(context.backend, layout.parts * layout.size);
  sweep_.origin = first_point_;
  sweep_.field_size = layout.field.size;
  sweep_.whole_rows = context.decomposition.parts()[layout.field.frame.row_axis] == 1;
  for (int storage_axis = 0; storage_axis < 3; ++storage_axis) describe_axis(context, layout, storage_axis);

  const Weights<double>& weights = context.physics.stepping().weights;
  const auto round = [](const auto& from, auto& to) {
    std::transform(from.begin(), from.end(), to.begin(),
                   [](double value) { return static_cast<Real>(value); });
  };
  round(weights.slope, sweep_.weights.slope);
  round(weights.curvature, sweep_.weights.curvature);
  round(weights.relaxation, sweep_.weights.relaxation);
  round(weights.share, sweep_.weights.share);
  round(weights.share_slope, sweep_.weights.share_slope);
  sweep_.weights.mechanisms = weights.mechanisms;
  sweep_.weights.keeps_strains = weights.keeps_strains;
  sweep_.weights.is_amended = context.physics.stepping().has_cuts;
}

template <class Real>
void Subdomain<Real>::clear() {
  if (poles_) poles_->clear();
  // A field at a time, so that each thread is the first to touch the planes that it will sweep.
  const Index field_size = std::abs(sweep_.field_size);
  for (const Buffer<Real>& copy : copies_) {
    for (Index first = 0; first < copy.size(); first += field_size) {
      backend_.zero(copy.data() + first, std::min(field_size, copy.size() - first) * sizeof(Real));
    }
  }
}

template <class Real>
void Subdomain<Real>::save(Bookmark<Real>& bookmark) const {
  backend_.copy(bookmark.state.data(), state(), bookmark.state.bytes());
  bookmark.fields_swapped = sweep_.field_size < 0;
}

template <class Real>
void Subdomain<Real>::restore(const Bookmark<Real>& bookmark) {
  backend_.copy(state(), bookmark.state.data(), bookmark.state.bytes());
  if (bookmark.fields_swapped != (sweep_.field_size < 0)) sweep_.swap_fields();
}

template <class Real>
void Subdomain<Real>::stepped(int steps) {
  current_ = (current_ + 1) % copies_.size();
  if (swaps_fields_ && steps % 2 == 1) sweep_.swap_fields();
}

template <class Real>
void Subdomain<Real>::describe_axis(const Context& context, const StateLayout& layout, int storage_axis) {
  const int axis = layout.field.frame.grid_axis(storage_axis);
  const Axis& along = context.scenario.grid[axis];
  const Box& stored = layout.field.box();
  const Box owned = context.decomposition.owned(context.communicator.rank());
  const LayerTuning tuning{context.scenario.time_step, context.physics.fastest_speed(),
                           context.scenario.band};

  SweepAxis<Real>& described = sweep_.axis[storage_axis];
  const LayerStorage& layers = layout.layers[storage_axis];
  described.count = static_cast<int>(layout.field.padded_extents()[storage_axis]);
  described.used = static_cast<int>(stored.extent(axis));
  for (const Side side : {kLow, kHigh}) {
    if (along.collapsed() || along.boundary[side] != Boundary::free) continue;
    shares_[storage_axis].free_faces[side] =
        static_cast<int>((side == kLow ? 0 : along.cells) - stored.low[axis]);
  }
  shares_[storage_axis].first = static_cast<int>(owned.low[axis] - stored.low[axis]);
  shares_[storage_axis].count = static_cast<int>(owned.extent(axis));
  described.owned_begin = shares_[storage_axis].first;
  described.owned_end = described.owned_begin + shares_[storage_axis].count;
  described.stride = layout.field.view.stride[axis];
  described.low_end = layers.low_end;
  described.high_begin = layers.high_begin;
  described.memory_start = layers.start;
  described.memory_size = layers.size;
  described.memory_stride = layers.stride;

  const auto unscaled = [&](Index n) {
    const Index point = stored.low[axis] + n;
    return context.physics.difference_scale(axis, point, kOnNode) == 1 &&
           context.physics.difference_scale(axis, point, kBetweenNodes) == 1;
  };
  const Index unit = storage_axis == 0 ? context.backend.granule() : 1;
  const auto stored_index = [&](Index point) {
    return std::clamp<Index>(point - stored.low[axis], 0, described.count);
  };
  described.damped_low_end = std::min(layers.low_end, static_cast<int>(round_up(stored_index(0), unit)));
  described.damped_high_begin =
      std::max(layers.high_begin, static_cast<int>(stored_index(along.cells) / unit * unit));
  if (layers.low_end == layers.high_begin)
    described.damped_low_end = described.damped_high_begin = layers.low_end;
  const Index limit = std::min(layers.high_begin, described.used);
  Index begin = layers.low_end;
  while (begin < limit && !unscaled(begin)) ++begin;
  Index end = begin;
  while (end < limit && unscaled(end)) ++end;
  described.plain_begin = static_cast<int>(round_up(begin, unit));
  described.plain_end = static_cast<int>(end / unit * unit);

  for (const Stagger stagger : {kOnNode, kBetweenNodes}) {
    // The padding keeps a scale of zero, so no wave ever enters it.
    std::vector<Real> scale(described.count);
    std::vector<Real> decay(described.count);
    std::vector<Real> gain(described.count);
    std::vector<double> share(described.count);
    for (Index n = 0; n < stored.extent(axis); ++n) {
      const Index point = stored.low[axis] + n;
      const LayerPoint layer = layer_at(along, point, stagger, tuning);
      scale[n] = static_cast<Real>(context.physics.difference_scale(axis, point, stagger));
      decay[n] = static_cast<Real>(layer.decay);
      gain[n] = static_cast<Real>(layer.gain);
      share[n] = along.weight_inside(point, stagger);
    }
    described.scale[stagger] = tables_.emplace_back(context.backend, scale).data();
    described.decay[stagger] = tables_.emplace_back(context.backend, decay).data();
    described.gain[stagger] = tables_.emplace_back(context.backend, gain).data();
    shares_[storage_axis].share[stagger] = share_tables_.emplace_back(context.backend, share).data();
  }
}

template <class Real>
Sweep<Real> Subdomain<Real>::sweep_to(std::size_t next_copy) const {
  Sweep<Real> sweep = sweep_;
  sweep.state = state();
  sweep.next = copies_[next_copy].data();
  if (!poles_) return sweep;
  sweep.pole_state = poles_->values(current_);
  sweep.next_pole_state = poles_->values(next_copy);
  return sweep;
}

template <class Real>
Sweep<Real> Subdomain<Real>::in_part(Sweep<Real> sweep, int part) const {
  sweep.state += part * part_size_;
  sweep.next += part * part_size_;
  if (!poles_) return sweep;
  sweep.pole_state += part * poles_->values_in_part();
  sweep.next_pole_state += part * poles_->values_in_part();
  return sweep;
}

template class Subdomain<float>;
template class Subdomain<double>;

}  // namespace undula
