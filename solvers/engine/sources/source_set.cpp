#include "solvers/engine/sources/source_set.hpp"

namespace undula {

template <class Real>
SourceSet<Real>::SourceSet(const Context& context, SourceTerms<Real> found)
    : context_(context), table_(std::move(found.table)), signals_in_table_(found.signals_in_table) {
  reached_ = std::move(found.reached);
  waveforms_ = std::move(found.signals);

  driven_ = std::move(found.points);
  offsets_ = {context.backend, found.offsets};
  first_terms_ = {context.backend, found.first_terms};
  terms_ = {context.backend, found.terms};
  energy_weights_ = {context.backend, found.energy_weights};

  constexpr Index kValuesAtOnce = 1 << 18;
  const Index most_steps = std::clamp<Index>(context.scenario.steps, 128, 1024);
  const Index signals = std::ssize(waveforms_);
  signals_ = {context.backend,
              signals * std::clamp<Index>(kValuesAtOnce / (signals + 1), kLongestPass, most_steps)};
}

template <class Real>
DrivenPoints<Real> SourceSet<Real>::points_in(Index first_step, int steps) {
  if (table_)
    return {offsets_.data(), first_terms_.data(), terms_.data(),
            table_->data() + first_step * signals_in_table_, signals_in_table_};
  const Index signals = std::ssize(waveforms_);
  if (signals > 0 && first_step + steps > signals_end_) {
    // A signal may be an integral, so none is worked out twice.
    std::vector<Real>& values = signals_on_host_;
    values.erase(values.begin(), values.begin() + (first_step - signals_begin_) * signals);
    signals_begin_ = first_step;
    const Index known = std::ssize(values) / signals;
    signals_end_ = first_step + signals_.size() / signals;
    values.resize(signals_.size());
    const auto work_out = [&](Index n, Index row) {
      values[row * signals + n] =
          static_cast<Real>(waveforms_[n].next(first_step + row, context_.scenario.time_step));
    };
    // A launched wave has thousands of tables. Any other signals may share their warp, and so go step by
    // step.
    constexpr Index kWorthThreads = 256;
    std::vector<Index> others;
    for (Index n = 0; n < signals; ++n) {
      if (!waveforms_[n].filtered) others.push_back(n);
    }
#pragma omp parallel for schedule(static) if (signals - std::ssize(others) > kWorthThreads)
    for (Index n = 0; n < signals; ++n) {
      for (Index row = known; row < signals_end_ - first_step && waveforms_[n].filtered; ++row)
        work_out(n, row);
    }
    for (Index row = known; row < signals_end_ - first_step; ++row) {
      for (const Index n : others) work_out(n, row);
    }
    context_.backend.upload(signals_.data(), values.data(), signals_.bytes());
  }
  return {offsets_.data(), first_terms_.data(), terms_.data(),
          signals_.data() + (first_step - signals_begin_) * signals, signals};
}

template <class Real>
void SourceSet<Real>::skip_to(Index step) {
  for (SourceSignal& signal : waveforms_) {
    // An integral remembers all the steps before, and a derivative the last.
    const Index first = signal.rule.order < 0 ? 0 : std::max<Index>(step - signal.rule.order, 0);
    for (Index n = first; n < step; ++n) signal.next(n, context_.scenario.time_step);
  }
  signals_begin_ = signals_end_ = step;
}

template <class Real>
void SourceSet<Real>::inject(Index step, Real* state) {
  context_.backend.run(Inject<Real>{offsets_.size(), points_in(step, 1), state});
}

template <class Real>
void SourceSet<Real>::measure_overlap(Index step, const Real* state, double* result) {
  context_.backend.reduce(
      SourceOverlap<Real>{{}, {offsets_.size(), 1, 1}, points_in(step, 1), energy_weights_.data(), state},
      result);
}

template class SourceSet<float>;
template class SourceSet<double>;

}  // namespace undula
