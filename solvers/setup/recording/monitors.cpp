#include <concepts>
#include <utility>

#include <fmt/format.h>

#include "solvers/backends/backend.hpp"
#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/physics.hpp"
#include "solvers/physics/wavelengths.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/recording/gauges.hpp"
#include "solvers/setup/recording/probes.hpp"
#include "solvers/setup/recording/surfaces.hpp"
#include "solvers/setup/recording/traces.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

constexpr double kPeriodsOfASine = 4;

class MonitorResolver {
 public:
  MonitorResolver(const Draft& draft, const Physics& physics, const Cursor& at, MonitorRequest& request,
                  Index first_steps)
      : draft_(draft),
        scenario_(draft.scenario),
        physics_(physics),
        at_(at),
        request_(request),
        first_steps_(first_steps) {}

  void operator()(ProbeEntry& given) const {
    resolve_fields(given.fields);
    resolve_probe(draft_, physics_, at_, given, request_);
  }

  void operator()(SnapshotEntry& given) const {
    constexpr Index kDefaultFrames = 10;
    resolve_lattice(MonitorKind::snapshot, given);
    schedule_frames(given.every, kDefaultFrames);
  }

  void operator()(InSituEntry& given) const {
    constexpr Index kDefaultFrames = 50;
    const std::vector<const char*>& usual = scenario_.physics->pictured_fields;
    if (!given.fields) given.fields.emplace(usual.begin(), usual.end());
    resolve_lattice(MonitorKind::insitu, {*given.fields, given.min, given.max, given.stride});
    std::get<Lattice>(request_.points).even = true;
    schedule_frames(given.every, kDefaultFrames);
    if (draft_.time_known && request_.every > scenario_.steps)
      at_["every"].warn(fmt::format("the run has only {}, so this shows nothing but the empty start",
                                    counted(scenario_.steps, "step")));
  }

  void operator()(EnergyEntry& given) const {
    request_.kind = MonitorKind::energy;
    if (scenario_.is_nonlinear || is_anisotropic(scenario_))
      at_.error(
          "there is no 'energy' in a job with anisotropy or 'b_over_a'; use an 'rms' map, or 'intensity'");
    schedule(given.every);
  }

  void operator()(PeakEntry& given) const { resolve_map(MonitorKind::peak, given); }
  void operator()(PeakNegativeEntry& given) const { resolve_map(MonitorKind::peak_negative, given); }
  void operator()(RmsEntry& given) const { resolve_map(MonitorKind::rms, given); }

  void operator()(IntensityEntry& given) const {
    resolve_lattice(MonitorKind::intensity, {{"p", "vx", "vy", "vz"}, given.min, given.max, given.stride});
    schedule_power(given);
  }

  void operator()(HeatingEntry& given) const {
    resolve_lattice(MonitorKind::heating, {{"p"}, given.min, given.max, given.stride});
    // A shock turns sound into heat too.
    if (scenario_.is_nonlinear)
      request_.fields.push_back(static_cast<int>(monitored_fields(physics_).size()) - 1);
    if (draft_.materials_known && physics_.stepping().weights.mechanisms == 0 && !scenario_.is_nonlinear)
      at_.error("no material absorbs, so nothing is heated; give one 'absorption_db_per_cm'");
    schedule_power(given);
  }

  template <class Gauged>
  requires std::same_as<Gauged, FibreEntry> || std::same_as<Gauged, ReceiverEntry>
  void operator()(Gauged& given) const {
    std::optional<ProbeEntry> points = resolve_gauges(draft_, at_, given, request_);
    if (points) (*this)(*points);
  }

  void operator()(DftEntry& given) const {
    resolve_lattice(MonitorKind::dft, given);
    std::get<Lattice>(request_.points).whole = scenario_.numerics_version > 1;
    if (given.ways() + (given.min || given.max || given.stride ? 1 : 0) > 1)
      at_.error("give this monitor a region, or points in one way, but not both");
    if (given.ways() > 0)
      request_.points = Probe{points_in_grid(draft_, at_, given), std::vector<Vec3>(given.fields.size())};
    resolve_spectrum(given);
  }

  void operator()(ResonancesEntry& given) const {
    constexpr Index kFewestRecords = 32;
    request_.kind = MonitorKind::resonances;
    resolve_fields(given.fields);
    const std::optional<double> start = resolve_resonances(draft_, at_, given, request_);
    if (!start) return;
    request_.every = steps_between_samples(std::max(scenario_.band.high, request_.band[1]));
    start_at(*start, kFewestRecords);
  }

  void operator()(EmissionEntry& given) const {
    request_.kind = MonitorKind::emission;
    resolve_spectrum(given);
    resolve_emission(draft_, at_, given, request_);
  }

  template <std::derived_from<SpectrumEntry> Spectral>
  void operator()(Spectral& given) const {
    request_.kind = MonitorKind::flux;
    resolve_spectrum(given);
    resolve_surface(draft_, at_, given, request_);
  }

 private:
  void resolve_spectrum(const SpectrumEntry& given) const {
    if (given.frequencies.has_value() == given.wavelengths.has_value() && at_.given())
      at_.error("give this monitor either 'frequencies' or 'wavelengths'");
    const Cursor listed = at_[given.frequencies ? "frequencies" : "wavelengths"];
    if (listed.given())
      request_.frequencies = given.frequencies.value_or(given.wavelengths.value_or(std::vector<double>{}));
    for (double& value : request_.frequencies) value = given.frequencies ? value : kSpeedOfLight / value;
    if (draft_.description.sources.empty())
      at_.error("a spectrum is relative to the first source, but there is none; add one");
    if (draft_.time_known && draft_.sources_known && !scenario_.sources.empty() && listed.given())
      schedule_transform(listed, given.start);
  }

  /// Images of the highest frequency then lie beyond the tail of the waveforms' spectra. A surface is sampled
  /// as seldom as that allows, and where a GPU's passes end.
  Index steps_between_samples(double highest) const {
    constexpr Index kStepsInPass = longest_pass(true, false);
    const bool sparse =
        is_spectral(request_.kind) && std::ranges::none_of(scenario_.sources, [](const Source& source) {
          return std::holds_alternative<Tabulated>(*source.waveform);
        });
    const double samples_in_period = sparse ? 3.5 : 6;
    const auto steps =
        static_cast<Index>(std::clamp(1 / (samples_in_period * highest * scenario_.time_step), 1.0, 1e15));
    return is_spectral(request_.kind) && steps > kStepsInPass ? steps - steps % kStepsInPass : steps;
  }

  void schedule(Interval& every) const {
    if (!draft_.time_known) return;
    if (every.seconds > 0)
      every = {static_cast<Index>(std::clamp(std::round(every.seconds / scenario_.time_step), 1.0, 1e15))};
    request_.every = every.steps;
  }

  void schedule_frames(std::optional<Interval>& every, Index frames_by_default) const {
    if (!every && draft_.time_known && first_steps_ == 0)
      at_.error("the run has no duration to share out among the frames; give this an 'every'");
    if (!every) every = {std::max<Index>(first_steps_ / frames_by_default, 1)};
    schedule(*every);
  }

  /// `records` is how many must still come after that time.
  void start_at(double time, Index records) const {
    const double first = std::ceil(time / scenario_.time_step / static_cast<double>(request_.every) - 1e-9);
    const Index last = scenario_.steps / request_.every;
    if (first + static_cast<double>(records) > static_cast<double>(last + 1)) {
      const std::string duration =
          with_prefix(static_cast<double>(scenario_.steps) * scenario_.time_step, "s");
      if (first == 0 || !at_["start"].present())
        return at_.error(fmt::format("a run of {} is too short for this monitor; run longer", duration));
      return at_["start"].error(fmt::format(
          "start: too little of the run's {} is left after it; start earlier, or run longer", duration));
    }
    request_.first_step = static_cast<Index>(first) * request_.every;
  }

  void resolve_lattice(MonitorKind kind, const LatticeEntry& given) const {
    request_.kind = kind;
    resolve_fields(given.fields);
    const Region region{given.min.value_or(Region{}.min), given.max.value_or(Region{}.max)};
    request_.points = Lattice{region_in_grid(draft_, at_, region), given.stride.value_or(Index3{1, 1, 1})};
  }

  void resolve_map(MonitorKind kind, MapEntry& given) const {
    resolve_lattice(kind, given);
    schedule(given.every);
    if (draft_.time_known) start_at(given.start, 1);
  }

  /// The frequency of the first sine, or of its slowest beat with another. A window must hold whole periods
  /// of it.
  double slowest_rhythm() const {
    double first = 0;
    double slowest = kInfinity;
    for (const Source& source : scenario_.sources) {
      const auto* sine = std::get_if<Sine>(source.waveform.get());
      if (sine == nullptr || sine->frequency == first) continue;
      slowest = std::min(slowest, std::abs(sine->frequency - first));
      if (first == 0) first = sine->frequency;
    }
    return slowest;
  }

  void schedule_power(const PowerEntry& given) const {
    if (!draft_.time_known || !draft_.sources_known) return;
    if (!scenario_.has_a_sine()) {
      if (given.periods) at_["periods"].error("periods: a pulse is summed over the whole run; remove this");
      // The heat needs every step, to follow the mechanisms.
      if (request_.kind == MonitorKind::intensity && !scenario_.is_nonlinear && scenario_.band.high > 0)
        request_.every = steps_between_samples(scenario_.band.high);
      return;
    }
    const double window = given.periods.value_or(kPeriodsOfASine) / slowest_rhythm();
    request_.first_step =
        scenario_.steps - static_cast<Index>(std::min(std::round(window / scenario_.time_step), 1e15));
    if (request_.first_step < 0)
      at_.error(
          fmt::format("the run is too short for a mean; make it at least {}, and the waves' travel time",
                      with_prefix(window, "s")));
  }

  void schedule_transform(const Cursor& listed, const std::optional<double>& start) const {
    constexpr double kLeastSpectrum = 1e-4;  // Below that, rounding errors are a percent of the result.
    const Waveform& waveform = *scenario_.sources.front().waveform;
    const Band band = band_of(waveform);
    const bool steady = std::holds_alternative<Sine>(waveform);
    if (scenario_.is_nonlinear && !steady)
      return at_.error(
          "a nonlinear job has no response at one frequency, but for the harmonics of a sine; use a probe");
    double highest = scenario_.is_nonlinear ? highest_harmonic(scenario_) : scenario_.band.high;
    bool warned = scenario_.is_nonlinear;
    for (std::size_t n = 0; n < request_.frequencies.size(); ++n) {
      const double frequency = request_.frequencies[n];
      const Cursor at = listed["count"].present() ? listed : listed[n];
      highest = std::max(highest, frequency);
      if (frequency * scenario_.time_step > 0.25) {
        return at.error(fmt::format("{} is too high for steps of {}; check its unit",
                                    with_prefix(frequency, "Hz"), with_prefix(scenario_.time_step, "s")));
      }
      if (frequency >= band.low * (1 - 1e-9) && frequency <= band.high * (1 + 1e-9)) continue;
      if (!steady && spectral_share_of(waveform, frequency) < kLeastSpectrum) {
        return at.error(fmt::format(
            "the first source has no power at {}; its band is {} to {}, so widen that",
            with_prefix(frequency, "Hz"), with_prefix(band.low, "Hz"), with_prefix(band.high, "Hz")));
      }
      if (std::exchange(warned, true)) continue;
      at.warn(fmt::format(
          "the first source has little power at {}, so this amplitude will be mostly noise; its band is {} "
          "to {}",
          with_prefix(frequency, "Hz"), with_prefix(band.low, "Hz"), with_prefix(band.high, "Hz")));
    }
    request_.every = steps_between_samples(highest);
    const double duration = static_cast<double>(scenario_.steps) * scenario_.time_step;
    const double needed = steady ? kPeriodsOfASine / slowest_rhythm() : span_of(waveform)[1];
    if (needed > duration) {
      at_.warn(fmt::format(
          "the run is too short for a true transform; make it at least {}, and the waves' travel time",
          with_prefix(needed, "s")));
    }
    if (const auto [begins, ends] = span_of(waveform);
        !steady && start > std::max(begins, 0.0) && start < ends) {
      return at_["start"].error(fmt::format(
          "start: it cuts into the first source's pulse, which the spectrum is divided by; start by {}, or "
          "from {} on",
          with_prefix(std::max(begins, 0.0), "s"), with_prefix(1.0005 * ends, "s")));
    }
    start_at(start.value_or(steady ? std::max(duration - needed, 0.0) : 0), 3);
  }

  void resolve_fields(const std::vector<std::string>& names) const {
    std::vector<std::string> known;
    for (const MonitoredField& field : monitored_fields(physics_)) {
      if (!field.name.empty()) known.push_back(field.name);
    }
    for (std::size_t n = 0; n < names.size(); ++n) {
      const Cursor at = at_["fields"][n];
      const auto field = static_cast<int>(std::find(known.begin(), known.end(), names[n]) - known.begin());
      if (field == std::ssize(known)) {
        if (at.given())
          at.error(fmt::format("'{}' is not a field of {}; {}", names[n], scenario_.physics->name,
                               suggestion(names[n], known)));
      } else if (std::find(request_.fields.begin(), request_.fields.end(), field) != request_.fields.end()) {
        at.error(fmt::format("'{}' is listed twice; remove one", names[n]));
      } else {
        request_.fields.push_back(field);
      }
    }
  }

  const Draft& draft_;
  const Scenario& scenario_;
  const Physics& physics_;
  Cursor at_;
  MonitorRequest& request_;
  Index first_steps_;
};

bool can_name_a_group(const std::string& name) {
  const auto forbidden = [](char c) { return c == '/' || static_cast<unsigned char>(c) < ' '; };
  return !name.empty() && name != "." && name != ".." && std::none_of(name.begin(), name.end(), forbidden);
}

}  // namespace

void resolve_monitors(Draft& draft, Index first_steps) {
  Scenario& scenario = draft.scenario;
  const auto physics = make_physics(scenario);
  for (std::size_t n = 0; n < draft.description.monitors.size(); ++n) {
    const Cursor at = draft.root["monitors"][n];
    auto& [name, given] = draft.description.monitors[n];
    if (!can_name_a_group(name))
      at.error(fmt::format(
          "'{}' cannot name a group in results.h5; choose a name without '/' that is more than dots", name));
    if (!at["type"].given()) continue;
    scenario.monitors.emplace_back().name = name;
    std::visit(MonitorResolver(draft, *physics, at, scenario.monitors.back(), first_steps), given);
  }
  if (!draft.description.insitu) return;
  resolve_pipeline(draft);
  scenario.monitors.emplace_back().name = "insitu";
  MonitorResolver(draft, *physics, draft.root["insitu"], scenario.monitors.back(),
                  first_steps)(*draft.description.insitu);
}

}  // namespace undula
