#include <concepts>

#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/setup/drive/transducers.hpp"
#include "solvers/setup/drive/waveforms.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// In 2D or 1D the unit may be written with its "per metre", or without.
void check_amplitude(const Cursor& at, const Quantity& amplitude, const QuantityKind& kind, int per_metres) {
  Dimension per_length = kind.dimension;
  per_length[0] -= per_metres;
  if (!amplitude.dimension || amplitude.dimension == kind.dimension || amplitude.dimension == per_length)
    return;
  at.error(fmt::format("amplitude: it has the unit of {}, but {} is needed, such as {}",
                       noun_for(*amplitude.dimension), kind.noun, kind.example));
}

Region sheet_region(const Draft& draft, const Cursor& at, const Region& given) {
  const Region region = region_in_grid(draft, at, given);
  if (!draft.extent_known || !at["min"].given() || !at["max"].given()) return region;
  int flat = 0;
  int flat_once_clipped = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (draft.scenario.grid[axis].collapsed()) continue;
    flat += given.min[axis] == given.max[axis] ? 1 : 0;
    flat_once_clipped += region.min[axis] == region.max[axis] ? 1 : 0;
  }
  if (flat != 1) {
    at["max"].error("a sheet needs max to equal min along exactly one of the axes that the grid extends in");
  } else if (flat_once_clipped != 1) {
    at["max"].error("all but an edge of the sheet is outside the grid; move it inside");
  }
  return region;
}

/// Makes the sources of one entry in the config.
class SourceResolver {
 public:
  SourceResolver(const Draft& draft, const Cursor& at, Source pattern, const Waveforms& waveforms)
      : draft_(draft), at_(at), source_(std::move(pattern)), waveforms_(waveforms) {}

  std::vector<Source> operator()(PointSourceEntry& given) {
    source_.excitation = draft_.scenario.physics->point_source;
    if (source_.excitation == Excitation::pressure) return at_points(given, kPressureAtDistance);
    if (at_.given() && !given.direction && !given.table)
      at_.error("'direction' is missing; add it, as in [0, 0, 1]");
    if (source_.excitation == Excitation::force) return at_points(given, kForce);
    return at_points(given, set_current(given) ? kMagneticMoment : kCurrentMoment);
  }

  std::vector<Source> operator()(SheetSourceEntry& given) {
    check_unit(given, set_current(given) ? kElectricField : kSheetCurrent, 0);
    source_.region = sheet_region(draft_, at_, given);
    return {source_};
  }

  std::vector<Source> operator()(MomentSourceEntry& given) {
    source_.excitation = Excitation::moment;
    const bool any_angle = given.strike || given.dip || given.rake;
    if (const auto& t = given.tensor) source_.tensor = {t->xx, t->yy, t->zz, t->yz, t->xz, t->xy};
    if (given.tensor && at_["tensor"].given() && !given.table && source_.tensor == std::array<double, 6>{})
      at_["tensor"].error("tensor: every entry is zero; give one a value");
    if (given.strike && given.dip && given.rake && !given.tensor) {
      source_.tensor = tensor_of_fault(*given.strike, *given.dip, *given.rake);
    } else if (at_.given() && (any_angle || (!given.tensor && !given.table))) {
      at_.error("give either a 'tensor', or all of 'strike', 'dip' and 'rake'");
    }
    return at_points(given, given.tensor ? kPlainNumber : kMoment);
  }

  /// The rest of a wave waits for the time step; see resolve_waves().
  template <std::derived_from<WaveEntry> Launched>
  std::vector<Source> operator()(Launched& given) {
    check_unit(given, std::is_same_v<Launched, ModeSourceEntry> ? kPlainNumber : kElectricField, 0);
    source_.excitation = Excitation::wave;
    source_.region = region_in_grid(draft_, at_, given);
    return {source_};
  }

  std::vector<Source> operator()(PortSourceEntry& given) {
    const std::vector<Port>& ports = draft_.scenario.ports;
    if (ports.empty() && draft_.ports_known) at_.error("there is no port to drive; add one under 'ports'");
    if (ports.empty() || !draft_.ports_known || !at_["port"].usable()) return {};
    if (source_.amplitude == 0)
      at_["amplitude"].error("amplitude: a port that is not driven needs no source; remove this one");
    std::vector<std::string> names;
    std::vector<Source> sources;
    for (const Port& port : ports) {
      names.push_back(port.name);
      if (given.port.value_or(port.name) != port.name) continue;
      if (sources.empty() || port.resistor.has_value() != (sources.front().excitation == Excitation::voltage))
        check_unit(given, port.resistor ? kVoltage : kPlainNumber, 0);
      source_.excitation = port.resistor ? Excitation::voltage : Excitation::wave;
      source_.region = port.region;
      source_.port = static_cast<int>(names.size()) - 1;
      sources.push_back(source_);
    }
    if (sources.empty())
      at_["port"].error(
          fmt::format("'{}' is not under 'ports'; {}", *given.port, suggestion(*given.port, names)));
    if (sources.size() > 1) take_turns(sources);
    return sources;
  }

  template <std::derived_from<TransducerEntry> Transducer>
  std::vector<Source> operator()(Transducer& given) {
    source_.excitation = Excitation::transducer;
    check_unit(given, kPressure, 0);
    return elements_of(draft_, at_, given, source_);
  }

 private:
  void take_turns(const std::vector<Source>& sources) const {
    if (draft_.description.sources.size() > 1)
      return at_.error(
          "a source that drives the ports in turn must be the only one; name its 'port', or remove the "
          "others");
    for (int n = 0; n < std::ssize(sources); ++n)
      draft_.scenario.shots.push_back({sources[n].region.center(), {}, n});
  }

  /// Returns whether it is magnetic.
  bool set_current(DriveEntry& given) {
    given.current = given.current.value_or(Current::electric);
    source_.excitation =
        given.current == Current::magnetic ? Excitation::magnetic_current : Excitation::electric_current;
    return given.current == Current::magnetic;
  }

  void check_unit(const DriveEntry& given, const QuantityKind& kind, int per_metres) const {
    if (at_["current"].usable() && draft_.extent_known)
      check_amplitude(at_["amplitude"], given.amplitude, kind, per_metres);
  }

  std::vector<Source> at_receivers() const {
    std::vector<Source> sources;
    for (std::size_t n = 0; n < waveforms_.receivers.size() && at_["waveform"]["file"].given(); ++n) {
      Region& region = sources.emplace_back(source_).region;
      region.min = region.max = position_in_grid(draft_, at_["waveform"]["file"], waveforms_.receivers[n],
                                                 fmt::format("the receiver of trace {}, at", n));
    }
    return at_["waveform"]["file"].given() ? sources : std::vector<Source>{};
  }

  std::vector<Source> at_points(DriveEntry& given, const QuantityKind& amplitude) {
    check_unit(given, amplitude, 3 - draft_.scenario.grid.dimensions());
    if (!given.position && !given.table && std::holds_alternative<Tabulated>(given.waveform) &&
        !given.under_terrain.value_or(false)) {
      if (waveforms_.traces.empty() || !waveforms_.receivers.empty()) return at_receivers();
    }
    if (given.position.has_value() == given.table.has_value() && at_.given())
      at_.error("give the source either a 'position' or a 'table'");
    const std::shared_ptr<const Terrain> ground = ground_of(draft_, at_, given.under_terrain);
    if (given.under_terrain.value_or(false) && !ground) return {};
    std::vector<Source> sources;
    if (given.position) {
      source_.region.min = source_.region.max =
          position_in_grid(draft_, at_["position"],
                           ground ? ground->point_under(*given.position) : *given.position, "position");
      if (at_["position"].given()) sources.push_back(source_);
    } else if (given.table && draft_.extent_known) {
      read_file(draft_, at_["table"], *given.table, [&] {
        sources = draft_.files.read_sources(*given.table, grid_for_positions(draft_, ground.get()), source_,
                                            amplitude);
      });
      for (Source& source : sources) {
        if (ground)
          source.region.min = source.region.max =
              position_in_grid(draft_, at_["table"], ground->point_under(source.region.min),
                               "under the terrain, the position");
      }
    }
    return sources;
  }

  const Draft& draft_;
  Cursor at_;
  Source source_;
  const Waveforms& waveforms_;
};

/// Gives each source its trace of a gather. Returns false if that cannot be done.
bool deal_out(const Cursor& at, const Waveforms& gather, std::vector<Source>& sources) {
  if (gather.traces.size() != sources.size() || sources.front().port) {
    at.error(fmt::format(
        "it holds {}; choose one with 'trace', counting from 0, or give each a point or an element of its "
        "own, where there {} {}",
        counted(std::ssize(gather.traces), "trace"), sources.size() == 1 ? "is" : "are", sources.size()));
    return false;
  }
  for (std::size_t n = 0; n < sources.size(); ++n) sources[n].waveform = gather.traces[n];
  return true;
}

}  // namespace

void resolve_sources(Draft& draft) {
  Scenario& scenario = draft.scenario;
  draft.sources_known = draft.root["sources"].usable();
  for (std::size_t n = 0; n < draft.description.sources.size(); ++n) {
    const Cursor at = draft.root["sources"][n];
    if (!at["type"].given()) continue;
    auto& given =
        std::visit([](DriveEntry& drive) -> DriveEntry& { return drive; }, draft.description.sources[n]);
    const Waveforms waveforms = resolve_waveforms(draft, at["waveform"], given.waveform);
    bool has_waveform = !waveforms.traces.empty();
    Source pattern;
    if (given.direction && at["direction"].given()) pattern.direction = normalized(*given.direction);
    pattern.amplitude = given.amplitude.value;
    pattern.waveform = has_waveform ? waveforms.traces.front()
                                    : Shared<Waveform>(std::make_shared<const Waveform>(given.waveform));
    std::vector<Source> made =
        std::visit(SourceResolver(draft, at, pattern, waveforms), draft.description.sources[n]);
    if (waveforms.traces.size() > 1 && !made.empty())
      has_waveform = deal_out(at["waveform"]["file"], waveforms, made);
    draft.sources_known = draft.sources_known && has_waveform && !made.empty();
    if (has_waveform) scenario.sources.insert(scenario.sources.end(), made.begin(), made.end());
    draft.entry_of_source.resize(scenario.sources.size(), n);
  }
  scenario.band = band_of(scenario.sources);
}

}  // namespace undula
