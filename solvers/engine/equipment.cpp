#include "solvers/engine/equipment.hpp"

#include "solvers/monitors/energy_monitor.hpp"
#include "solvers/monitors/field_monitor.hpp"
#include "solvers/monitors/map_monitor.hpp"
#include "solvers/monitors/power_monitor.hpp"
#include "solvers/monitors/spectra/spectral_monitor.hpp"
#include "solvers/monitors/traces/emission_monitor.hpp"
#include "solvers/monitors/traces/resonance_monitor.hpp"

namespace undula {
namespace {

/// Spectra are relative to the `reference`, which must outlive the monitor.
template <class Real>
std::unique_ptr<Monitor> make_monitor(const Context& context, Observable<Real>& observable,
                                      const MonitorRequest& request, const Source& reference) {
  switch (type_of(request.kind).family) {
    case MonitorFamily::samples: return std::make_unique<FieldMonitor<Real>>(context, observable, request);
    case MonitorFamily::energy:
      return std::make_unique<EnergyMonitor<Real>>(context, observable,
                                                   series_of(context.scenario, context.physics, request));
    case MonitorFamily::map:
      return std::make_unique<MapMonitor<Real>>(context, observable, request, reference);
    case MonitorFamily::power: return std::make_unique<PowerMonitor<Real>>(context, observable, request);
    case MonitorFamily::spectral:
      return std::make_unique<SpectralMonitor<Real>>(context, observable, request, reference);
    case MonitorFamily::resonances:
      return std::make_unique<ResonanceMonitor<Real>>(context, observable, request);
    case MonitorFamily::emission:
      return std::make_unique<EmissionMonitor<Real>>(context, observable, request);
  }
  return nullptr;
}

}  // namespace

template <class Real>
Equipment<Real>::Equipment(const Context& context, const StateLayout& layout, Observable<Real>& observable,
                           Index shot, int longest_pass, bool with_monitors)
    : acquisition(context.scenario.acquisition_of(shot)),
      early_sources(context, layout, acquisition.sources, true),
      late_sources(context, layout, acquisition.sources, false),
      watchdog(context, observable, acquisition.sources),
      passes_(context.scenario, context.physics) {
  if (!with_monitors) acquisition.monitors.clear();
  if (with_monitors && cares_for_decay(context.scenario))
    decay.emplace(context, observable, acquisition.sources);
  if (decay && context.scenario.follows_convergence())
    convergence.emplace(context.scenario, decay->earliest_end());
  static const Source no_source;
  const Source& reference = acquisition.sources.empty() ? no_source : acquisition.sources.front();
  for (const MonitorRequest& request : acquisition.monitors)
    monitors.push_back(make_monitor(context, observable, request, reference));
  mark_runs(context, layout, longest_pass);
}

template <class Real>
Equipment<Real>::Equipment(const Context& context, const StateLayout& layout, Observable<Real>& observable,
                           std::array<SourceTerms<Real>, 2> sources, int longest_pass)
    : early_sources(context, std::move(sources[0])),
      late_sources(context, std::move(sources[1])),
      watchdog(context, observable, {}),
      passes_(context.scenario, context.physics) {
  mark_runs(context, layout, longest_pass);
}

template <class Real>
void Equipment<Real>::mark_runs(const Context& context, const StateLayout& layout, int longest_pass) {
  if (longest_pass == 1) return;
  std::vector<Index> runs;
  for (std::size_t n = 0; n < monitors.size(); ++n) {
    if (passes_.tapped[n]) monitors[n]->list_runs(runs);
  }
  marked_runs.emplace(context, layout.field, std::array{&early_sources, &late_sources}, std::move(runs),
                      passes_.tapped_fields, longest_pass);
}

template <class Real>
void Equipment<Real>::add_watchers(ActionList& actions) {
  for (std::size_t n = 0; n < monitors.size(); ++n) {
    Monitor* monitor = monitors[n].get();
    actions.add({acquisition.monitors[n].name, Action::kObserving,
                 [monitor, tapped = bool{passes_.tapped[n]}](Index step) {
                   return !tapped && monitor->looks_at(step);
                 },
                 [monitor](const Steps& steps) { monitor->observe(steps.first); }});
  }
  const auto add_judge = [&](const char* name, auto looks_at, auto look) {
    actions.add({name, Action::kJudging, looks_at, [=](const Steps& steps) {
                   if (looks_at(steps.end())) look(steps.end());
                 }});
  };
  add_judge(
      "watchdog", [this](Index step) { return watchdog.looks_at(step); },
      [this](Index step) { watchdog.look(step); });
  if (!decay) return;
  const auto judges_spectra = [this](Index step) { return convergence && convergence->looks_at(step); };
  add_judge(
      "decay", [=, this](Index step) { return decay->looks_at(step) || judges_spectra(step); },
      [this](Index step) { decay->look(step); });
  add_judge("convergence", judges_spectra, [this](Index step) {
    convergence->look({step, decay->decay(), decay->peaks()}, monitors);
  });
}

template <class Real>
void Equipment<Real>::complete_records(const Steps& steps, Real* fields, Index field_size) {
  const auto show = [&](int n) {
    for (auto& monitor : monitors) {
      monitor->complete();
      if (n + 1 < steps.count) monitor->observe(steps.first + n + 1);
    }
  };
  steps.is_a_pass() ? marked_runs->replay(fields, field_size, show) : show(0);
}

template <class Real>
unsigned Equipment<Real>::steps_observed(const Steps& steps) const {
  unsigned observed = 0;
  for (int n = 0; n + 1 < steps.count; ++n) {
    for (const auto& monitor : monitors) observed |= monitor->looks_at(steps.first + n + 1) ? 1U << n : 0;
  }
  return observed;
}

template <class Real>
std::optional<Shortfall> Equipment<Real>::shortfall(Index step) const {
  if (!convergence || !decay) return std::nullopt;
  return convergence->shortfall({step, decay->decay_now(), decay->peaks()}, monitors);
}

template <class Real>
void Equipment<Real>::keep_state(Archive& archive, Index step) {
  watchdog.keep_state(archive);
  if (decay) decay->keep_state(archive);
  if (convergence) convergence->keep_state(archive);
  for (std::size_t n = 0; n < monitors.size(); ++n)
    monitors[n]->keep_state(archive, "monitor" + std::to_string(n) + "/", step);
  if (!archive.loading()) return;
  early_sources.skip_to(step);
  late_sources.skip_to(step);
}

template class Equipment<float>;
template class Equipment<double>;

}  // namespace undula
