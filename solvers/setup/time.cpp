#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"
#include "solvers/physics/physics.hpp"
#include "solvers/physics/wavelengths.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

constexpr double kShareOfLimit = 0.99;

/// Why a few relaxation mechanisms cannot stand for a substance's loss, or nothing if they can.
std::string why_too_lossy(const Substance& substance, const Band& band, bool speeds_belong_together) {
  // A modulus stiffens by about this over Q between the band and infinite frequency.
  constexpr double kStiffening = 3;
  for (const double frequency : {std::max(band.low, band.high / 30), band.high}) {
    const double nepers_per_metre =
        substance.absorption * std::pow(frequency / 1e6, substance.absorption_power);
    if (nepers_per_metre * substance.vp * kLeastQuality > kPi * frequency) {
      return fmt::format("its absorption at {} is a Q under {}; check that it is in dB/cm/MHz^y",
                         with_prefix(frequency, "Hz"), kLeastQuality);
    }
  }
  const double shear =
      square(substance.vs) * (1 + kStiffening * std::max(substance.inverse_qs - substance.inverse_qp, 0.0));
  if (speeds_belong_together && substance.vs > 0 && 4 * shear >= 3 * square(substance.vp))
    return "qs is so far under qp that it would amplify compression; raise qs or lower qp";
  return "";
}

bool loses_energy(const Scenario& scenario) {
  bool loses = std::ranges::any_of(scenario.loads,
                                   [](const Load& load) { return load.conductivity > 0 || load.pole; });
  for (const Axis& axis : scenario.grid.axes)
    loses = loses || axis.layer_cells[kLow] + axis.layer_cells[kHigh] > 0;
  const auto has_friction = [](const Pole& pole) { return pole.friction > 0; };
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      for (int axis = 0; axis < 3; ++axis) loses = loses || substance.conductivity_along(axis) > 0;
      loses = loses || substance.absorption > 0 || substance.inverse_qp > 0 ||
              (substance.poles && std::ranges::any_of(*substance.poles, has_friction));
    });
  }
  return loses;
}

/// Why a job that has no duration would not end by itself, or nothing if it would.
std::string why_endless(const Scenario& scenario) {
  if (scenario.has_a_sine()) return "a sine never ends";
  if (scenario.sources.empty())
    return scenario.initial ? "an initial pressure alone has no end that can be foreseen"
                            : "there is no source";
  if (!loses_energy(scenario)) return "nothing absorbs this job's waves, so they never die away";
  return scenario.follows_convergence() ? "" : "this run began in a release that did not follow its spectra";
}

/// The time that a job without a duration is likely to take.
double likely_duration(const Scenario& scenario) {
  return end_of(scenario.sources) + 5 * crossing_time(scenario);
}

/// Whether any monitor asks for the velocity of a fluid.
bool measures_flow(const Description& config) {
  const auto names_one = [](const std::vector<std::string>& fields) {
    return std::ranges::any_of(fields, [](const std::string& name) { return name.starts_with('v'); });
  };
  const auto asks = [&]<class Kind>(const Kind& monitor) {
    if constexpr (requires { names_one(monitor.fields); }) return names_one(monitor.fields);
    return std::is_same_v<Kind, IntensityEntry>;
  };
  return config.physics->media == kFluids &&
         ((config.insitu && config.insitu->fields && names_one(*config.insitu->fields)) ||
          std::ranges::any_of(config.monitors,
                              [&](const auto& monitor) { return std::visit(asks, monitor.second); }));
}

/// The first monitor that shows the time dispersion, since the warp cannot take it out.
std::optional<std::string> monitor_beyond_the_warp(const Description& config, const Scenario& scenario) {
  const bool steady = !scenario.initial && std::ranges::all_of(scenario.sources, [](const Source& source) {
    return std::holds_alternative<Sine>(*source.waveform);
  });
  for (const auto& [name, monitor] : config.monitors) {
    const bool map = std::visit(
        []<class Kind>(const Kind&) {
          return std::derived_from<Kind, MapEntry> || std::derived_from<Kind, PowerEntry>;
        },
        monitor);
    if (scenario.warps_time() && (std::holds_alternative<SnapshotEntry>(monitor) || (map && !steady)))
      return name;
  }
  return std::nullopt;
}

/// The longest step that keeps the peak frequency within a twentieth of a period by the end of a run. The
/// steps run fast by (omega step)^2 / 24.
double step_that_keeps_phase(const Scenario& scenario, const TimeEntry& given) {
  const double frequency = scenario.band.peak;
  const double step_squared_times_duration = 24.0 / 20 / (square(2 * kPi * frequency) * frequency);
  if (given.steps) return std::cbrt(step_squared_times_duration / static_cast<double>(*given.steps));
  return std::sqrt(step_squared_times_duration / given.duration.value_or(likely_duration(scenario)));
}

/// Harmonics grow only while they keep in step with each other, and no warp can put them back. The third gets
/// ahead of the first by (omega step)^2 omega time radians. Fine cells carry a shock, whose ripples need
/// less.
double step_for_harmonics(const Scenario& scenario, const TimeEntry& given) {
  constexpr double kMostLead = 0.6;
  const double omega = 2 * kPi * scenario.band.peak;
  const double phase_in_cell = 2 * kPi * scenario.grid.finest_spacing() /
                               make_physics(scenario)->shortest_wavelength(scenario.band.peak);
  const double lead = std::min(kMostLead, square(2 * phase_in_cell));
  // In an open grid a wave is soon gone, however long its source goes on.
  const auto has_layer = [](const Axis& axis) {
    return axis.layer_cells[kLow] + axis.layer_cells[kHigh] > 0;
  };
  if (std::ranges::any_of(scenario.grid.axes, has_layer))
    return std::sqrt(lead / (omega * std::min(given.duration.value_or(kInfinity), crossing_time(scenario)))) /
           omega;
  if (given.steps) return std::cbrt(lead / static_cast<double>(*given.steps)) / omega;
  return std::sqrt(lead / (omega * given.duration.value_or(likely_duration(scenario)))) / omega;
}

/// Shortens the step for what shows the time dispersion. A resumed run keeps the step that it began with.
void keep_phase(const Draft& draft, double first_time_step) {
  Scenario& scenario = draft.scenario;
  const TimeEntry& given = draft.description.time;
  const std::optional<std::string> monitor = monitor_beyond_the_warp(draft.description, scenario);
  if (!monitor && !(scenario.is_nonlinear && scenario.band.high > 0)) return;
  const std::string what = monitor ? fmt::format("monitor '{}'", *monitor) : "a harmonic";
  const double wanted =
      monitor ? step_that_keeps_phase(scenario, given) : step_for_harmonics(scenario, given);
  const double step = first_time_step > 0 ? first_time_step : wanted;
  if (step > 0 && step < scenario.time_step) {
    scenario.time_step = step;
    scenario.step_set_by = "the time dispersion in " + what;
  }
  if (wanted > 0 && wanted < kShareOfLimit * scenario.time_step) {
    draft.root["time"].warn(
        fmt::format("the run keeps the time step that it began with, so by its new end {} runs ahead by over "
                    "a twentieth of a period",
                    what));
  }
}

/// A resonance with a Q of ten thousand converges within the limit.
void leave_the_end_open(Scenario& scenario) {
  constexpr double kMostPeriods = 25'000;
  constexpr double kMostCrossings = 200;
  const auto steps_in = [&](double time) {
    return static_cast<Index>(std::min(time / scenario.time_step + 1, 1e15));
  };
  scenario.guessed_steps = steps_in(likely_duration(scenario));
  scenario.steps = steps_in(end_of(scenario.sources) +
                            (kMostPeriods / scenario.band.peak + kMostCrossings * crossing_time(scenario)));
}

}  // namespace

void resolve_time(Draft& draft, double first_time_step) {
  Scenario& scenario = draft.scenario;

  constexpr double kRounding = 1e-9;
  constexpr double kMostSteps = 1e15;
  const Cursor at = draft.root["time"];
  TimeEntry& given = draft.description.time;
  const auto has_spectra = [](const auto& monitor) {
    return std::visit([]<class Kind>(const Kind&) { return std::derived_from<Kind, SpectrumEntry>; },
                      monitor.second);
  };
  const bool open_ended = at.usable() && !given.duration && !given.steps;
  const bool ends_by_itself =
      given.until_decayed || std::ranges::any_of(draft.description.monitors, has_spectra);
  if (given.duration && given.steps) {
    at["steps"].error("give 'duration' or 'steps', not both; --set time.duration=null removes one");
  } else if (open_ended && !ends_by_itself && draft.root["monitors"].usable()) {
    at.error(
        "time: say how long to run, as in 'time: {duration: 1 ns}'; only a job with spectra ends by itself");
  }
  if (given.until_decayed && at["until_decayed"].given()) {
    scenario.until_decayed = *given.until_decayed;
    if (scenario.has_a_sine())
      at["until_decayed"].error("until_decayed: a sine never ends; use a pulse, or remove this");
  }
  scenario.measures_energy =
      std::any_of(draft.description.monitors.begin(), draft.description.monitors.end(),
                  [](const auto& monitor) { return std::holds_alternative<EnergyEntry>(monitor.second); });
  scenario.measures_flow = measures_flow(draft.description);
  if (!draft.grid_known || !draft.materials_known || !at["step"].usable()) return;

  for (const Material& material : scenario.materials) {
    std::string why;
    material.for_each_extreme([&](const Substance& substance) {
      if (why.empty()) why = why_too_lossy(substance, scenario.band, material.gridded.empty());
    });
    if (!why.empty())
      return draft.root["materials"][material.name].error(fmt::format("{}: {}", material.name, why));
  }

  const double limit = make_physics(scenario)->stability_limit();
  if (!std::isnormal(limit))
    return draft.root["grid"]["spacing"].error(
        "this spacing and these materials give no usable time step; check their units");
  if (given.step && *given.step > limit * (1 + kRounding)) {
    return at["step"].error(fmt::format("step: {} is unstable on this grid; use {} or less, or leave it out",
                                        with_prefix(*given.step, "s"), with_prefix(0.9995 * limit, "s")));
  }
  const double usual =
      limit *
      (scenario.metal_cuts_cells ? maxwell::share_of_step_for_cut_metal(scenario.grid) : kShareOfLimit);
  scenario.time_step = given.step.value_or(usual);
  scenario.step_set_by = given.step                  ? "the config"
                         : scenario.metal_cuts_cells ? "conformal metal"
                                                     : "stability";
  if (!given.step) keep_phase(draft, first_time_step);
  if (scenario.metal_cuts_cells && !maxwell::YeeMedium(scenario).conformal_metal().follows_surfaces()) {
    const std::string remedy =
        fmt::format("use {} or less, or leave it out", with_prefix(0.9995 * usual, "s"));
    if (scenario.round_wires)
      return at["step"].error("step: it is too long for a wire with a radius; " + remedy);
    at["step"].warn("with so long a step, metal ends on the last nodes that it holds; " + remedy);
  }
  given.step = scenario.time_step;

  if (given.steps && at["steps"].given()) scenario.steps = *given.steps;
  if (given.duration && at["duration"].given()) {
    const double steps = std::ceil(*given.duration / scenario.time_step * (1 - kRounding));
    if (steps > kMostSteps) {
      return at["duration"].error(
          fmt::format("duration: it needs {:.3g} steps of {}, too many to take; check its unit", steps,
                      with_prefix(scenario.time_step, "s")));
    }
    scenario.steps = std::max<Index>(static_cast<Index>(steps), 1);
  }
  if (open_ended && ends_by_itself && draft.sources_known) {
    const std::string why = why_endless(scenario);
    if (!why.empty()) return at.error(fmt::format("time: {}; say how long to run, with 'duration'", why));
    leave_the_end_open(scenario);
  }
  draft.time_known = scenario.steps > 0;
}

}  // namespace undula
