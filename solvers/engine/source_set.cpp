#include "solvers/engine/source_set.hpp"

#include "solvers/numerics/signal.hpp"

namespace undula {
namespace {

struct StoredTap {
  Index point = 0;
  double density = 0;
  double share = 0;  ///< Of its cell, as this rank counts it in the energy.
};

/// A source's density at the stored points of one axis, periodic images included.
std::vector<StoredTap> stored_taps(const Job& job, const Box& stored, const Source& source, int field,
                                   int axis) {
  const Axis& along = job.scenario.grid[axis];
  const AxisSampling sampling = sampling_of(job.physics, job.scenario.grid, field, axis);
  const Taps taps = density_between(sampling, source.region.min[axis], source.region.max[axis]);
  const Box owned = job.decomposition.owned(job.communicator.rank());
  std::vector<StoredTap> found;
  for (Index tap = taps.first; tap < taps.end(); ++tap) {
    const double density = taps.weights[tap - taps.first];
    if (density == 0) continue;
    const Index low = stored.low[axis];
    const Index first = along.periodic() ? low + modulo(tap - low, along.cells) : tap;
    for (Index point = first; point >= low && point < stored.high[axis]; point += along.cells) {
      const bool counted = point >= owned.low[axis] && point < owned.high[axis];
      found.push_back({point, density, counted ? along.share_inside(point, sampling.stagger) : 0});
      if (!along.periodic()) break;
    }
  }
  return found;
}

struct Entry {
  Index offset = 0;
  double weight = 0;
  double energy_weight = 0;
  int signal = 0;
};

template <class Real>
void append_entries(const Job& job, const StateLayout& layout, const PackedCoefficients<Real>& medium,
                    const Source& source, const Drive& drive, int signal, std::vector<Entry>& entries) {
  const Box& stored = layout.field.box();
  const ArrayView& array = layout.arrays[job.physics.fields()[drive.field].slot];
  const std::array taps{stored_taps(job, stored, source, drive.field, 0),
                        stored_taps(job, stored, source, drive.field, 1),
                        stored_taps(job, stored, source, drive.field, 2)};
  for (const StoredTap& z : taps[2]) {
    for (const StoredTap& y : taps[1]) {
      for (const StoredTap& x : taps[0]) {
        const Index3 point{x.point, y.point, z.point};
        const double gain = medium.at(layout.field, point, drive.coefficient);
        if (gain == 0) continue;
        entries.push_back({array.offset(point), drive.strength * gain * x.density * y.density * z.density,
                           x.share * y.share * z.share / std::abs(gain), signal});
      }
    }
  }
}

}  // namespace

template <class Real>
SourceSet<Real>::SourceSet(const Job& job, const StateLayout& layout, const PackedCoefficients<Real>& medium,
                           bool half_step_fields)
    : job_(job), time_offset_(half_step_fields ? 0 : 0.5) {
  std::vector<Entry> entries;
  for (const Source& source : job.scenario.sources) {
    const std::size_t before = entries.size();
    for (const Drive& drive : job.physics.drives(source)) {
      if (job.physics.fields()[drive.field].at_half_steps != half_step_fields) continue;
      append_entries(job, layout, medium, source, drive, static_cast<int>(waveforms_.size()), entries);
    }
    reached_.push_back(entries.size() > before);
    if (reached_.back()) waveforms_.push_back(&source.waveform);
  }
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.offset < b.offset; });

  std::vector<Index> offsets;
  std::vector<Index> first_terms;
  std::vector<SourceTerm<Real>> terms;
  std::vector<double> energy_weights;
  for (const Entry& entry : entries) {
    if (offsets.empty() || offsets.back() != entry.offset) {
      offsets.push_back(entry.offset);
      first_terms.push_back(std::ssize(terms));
      energy_weights.push_back(entry.energy_weight);
    }
    terms.push_back({static_cast<Real>(entry.weight), entry.signal});
  }
  first_terms.push_back(std::ssize(terms));
  offsets_ = {job.backend, offsets};
  first_terms_ = {job.backend, first_terms};
  terms_ = {job.backend, terms};
  energy_weights_ = {job.backend, energy_weights};

  constexpr Index kValuesAtOnce = 1 << 18;
  constexpr Index kMostStepsAtOnce = 1024;
  const Index signals = std::ssize(waveforms_);
  signals_ = {job.backend, signals * std::clamp<Index>(kValuesAtOnce / (signals + 1), 1, kMostStepsAtOnce)};
}

template <class Real>
DrivenPoints<Real> SourceSet<Real>::points_at(Index step) {
  const Index signals = std::ssize(waveforms_);
  if (signals > 0 && (step < signals_begin_ || step >= signals_end_)) {
    signals_begin_ = step;
    signals_end_ = step + signals_.size() / signals;
    std::vector<Real> values;
    values.reserve(signals_.size());
    for (Index n = signals_begin_; n < signals_end_; ++n) {
      const double time = (static_cast<double>(n) + time_offset_) * job_.scenario.time_step;
      for (const Waveform* waveform : waveforms_)
        values.push_back(static_cast<Real>(value_at(*waveform, time)));
    }
    job_.backend.upload(signals_.data(), values.data(), signals_.bytes());
  }
  return {offsets_.data(), first_terms_.data(), terms_.data(),
          signals_.data() + (step - signals_begin_) * signals};
}

template <class Real>
void SourceSet<Real>::inject(Index step, Real* state) {
  job_.backend.run(Inject<Real>{offsets_.size(), points_at(step), state});
}

template <class Real>
void SourceSet<Real>::measure_overlap(Index step, const Real* state, double* result) {
  job_.backend.reduce(
      SourceOverlap<Real>{{}, {offsets_.size(), 1, 1}, points_at(step), energy_weights_.data(), state},
      result);
}

template class SourceSet<float>;
template class SourceSet<double>;

}  // namespace undula
