#include "solvers/engine/stopping/decay_gauge.hpp"

#include "solvers/numerics/signals/signal.hpp"

namespace undula {

bool cares_for_decay(const Scenario& scenario) {
  const auto transforms = [](const MonitorRequest& monitor) { return !monitor.frequencies.empty(); };
  // A run that began without a history of its transforms kept a gauge only for Maxwell's.
  const bool gauged =
      scenario.follows_convergence() || (scenario.physics->is_electromagnetic() && !scenario.has_a_sine());
  return scenario.until_decayed > 0 || (gauged && std::ranges::any_of(scenario.monitors, transforms));
}

template <class Real>
DecayGauge<Real>::DecayGauge(const Context& context, const Observable<Real>& observable,
                             std::span<const Source> sources)
    : finders_{{{context, observable, false}, {context, observable, true}}},
      inside_(context.scenario.grid.nodes_in(context.scenario.grid.region())),
      wanted_(context.scenario.until_decayed),
      earliest_end_(end_of(sources) / context.scenario.time_step),
      starts_loud_(context.scenario.initial.has_value()),
      static_half_(static_field_is_magnetic(context.scenario)) {
  for (const MonitorRequest& monitor : context.scenario.monitors) {
    if (monitor.first_step > 0)
      earliest_end_ = std::max(earliest_end_, static_cast<double>(monitor.first_step + monitor.every));
  }
}

template <class Real>
bool DecayGauge<Real>::looks_at(Index step) const {
  // Whole passes of most lengths. A short pulse could cross a small grid between two of the later looks.
  constexpr Index kWhileDriven = 48;
  constexpr Index kAfterwards = 192;
  // An initial pressure is at its peak at once, and its flow soon after.
  if (starts_loud_ && (step == 1 || step == 8)) return true;
  return step % (static_cast<double>(step) < earliest_end_ + kWhileDriven ? kWhileDriven : kAfterwards) == 0;
}

template <class Real>
double DecayGauge<Real>::measure(std::array<double, 2>& peaks) const {
  double share = 0;
  for (const bool half : {false, true}) {
    const double now = finders_[half ? 1 : 0].peak_in(inside_);
    double& peak = peaks[half ? 1 : 0];
    peak = std::max(peak, now);
    if (now > 0 && static_half_ != half) share = std::max(share, now / peak);
  }
  return share;
}

template <class Real>
double DecayGauge<Real>::decay_now() const {
  std::array peaks = state_.peaks;
  return std::max(measure(peaks), share_before_);
}

template <class Real>
void DecayGauge<Real>::keep_state(Archive& archive) {
  archive.common("decay", &state_);
  if (static_half_) archive.common("decay/before", &share_before_);
}

template <class Real>
void DecayGauge<Real>::look(Index step) {
  const double share = measure(state_.peaks);
  state_.decay = std::max(share, share_before_);
  if (static_half_) share_before_ = share;
  state_.decayed =
      wanted_ > 0 && static_cast<double>(step) >= earliest_end_ && state_.decay <= wanted_ ? 1 : 0;
}

template class DecayGauge<float>;
template class DecayGauge<double>;

}  // namespace undula
