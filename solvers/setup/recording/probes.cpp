#include "solvers/setup/recording/probes.hpp"

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/monitors/series.hpp"
#include "solvers/numerics/signals/resampling_filter.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

class ProbeResolver {
 public:
  ProbeResolver(const Draft& draft, const Physics& physics, const Cursor& at, MonitorRequest& request)
      : draft_(draft), scenario_(draft.scenario), physics_(physics), at_(at), request_(request) {}

  void resolve(ProbeEntry& given) const {
    const bool from_survey = given.spread == Probe::Spread::of_each_shot;
    if (given.ways() > (from_survey ? 0 : 1) || (given.ways() == 0 && !from_survey && at_.given())) {
      at_.error("a probe needs exactly one of 'positions', 'line', 'grid', 'table' and 'spread: segy'");
    }
    Probe probe{points_in_grid(draft_, at_, given), std::vector<Vec3>(given.fields.size()), given.spread,
                ground_of(draft_, at_, given.under_terrain)};
    if (from_survey && probe.ground)
      at_["under_terrain"].error("under_terrain: SEG-Y gives its receivers their elevations; remove this");
    resolve_spread(probe);
    resolve_offsets(given, probe);
    request_.points = std::move(probe);
    request_.segy = given.segy;
    if (!draft_.time_known) return;
    request_.interval = given.every.seconds;
    request_.every = given.every.seconds > 0 ? 1 : given.every.steps;
    if (given.every.seconds > 0) check_resampling();
    if (given.segy && at_.given() && at_["every"].usable()) check_segy();
  }

 private:
  void resolve_spread(Probe& probe) const {
    const std::optional<SurveyEntry>& survey = draft_.description.survey;
    if (probe.spread == Probe::Spread::moving && !survey)
      at_["spread"].error("spread: nothing moves without a 'survey'; add one, or remove this");
    if (probe.spread != Probe::Spread::of_each_shot) return;
    if (!survey || !survey->segy)
      return at_["spread"].error("spread: the survey has no 'segy' file to take the receivers from; add one");
    for (const Shot& shot : scenario_.shots) {
      if (probe.positions.empty()) probe.positions = shot.receivers;
      if (shot.receivers.size() == probe.positions.size()) continue;
      return at_["spread"].error(
          fmt::format("spread: one shot has {} receivers and another {}, but a gather has a fixed width; "
                      "split the file, or give the probe points of its own",
                      probe.positions.size(), shot.receivers.size()));
    }
  }

  void resolve_offsets(const ProbeEntry& given, Probe& probe) const {
    if (probe.positions.empty() || !at_["spread"].usable()) return;
    const bool varies = probe.spread != Probe::Spread::fixed && !scenario_.shots.empty();
    Region all{};
    for (Index shot = 0; shot < (varies ? scenario_.runs() : 1); ++shot) {
      const std::vector<Vec3> positions = varies ? scenario_.positions_in(shot, probe) : probe.positions;
      if (shot == 0) all = {positions.front(), positions.front()};
      for (const Vec3& position : positions) {
        all = all.joined({position, position});
        if (varies && !scenario_.grid.tolerant_region().contains({position, position})) {
          position_in_grid(draft_, at_["spread"], position, fmt::format("in shot {} the receiver at", shot));
        }
      }
    }
    for (std::size_t n = 0; given.offsets && n < given.offsets->size(); ++n) {
      const auto& [name, offset] = (*given.offsets)[n];
      const Cursor at = at_["offsets"][n];
      const auto listed = std::find(given.fields.begin(), given.fields.end(), name);
      if (listed == given.fields.end()) {
        if (at_["fields"].given())
          at.error(
              fmt::format("'{}' is not among this probe's fields; {}", name, suggestion(name, given.fields)));
        continue;
      }
      probe.offsets[listed - given.fields.begin()] = offset;
      for (const Vec3& corner : {all.min, all.max})
        position_in_grid(draft_, at, corner + offset, "the shifted position");
    }
  }

  void check_resampling() const {
    constexpr double kMostRecordsInAStep = 100;
    const double passed = ResamplingFilter::kPassband / (2 * request_.interval);
    if (request_.interval * kMostRecordsInAStep < scenario_.time_step) {
      at_["every"].error(fmt::format("every: that is far shorter than the time step of {}; check its unit",
                                     with_prefix(scenario_.time_step, "s")));
    } else if (passed < scenario_.band.high) {
      at_["every"].warn(
          fmt::format("this interval keeps only what is under {}, but the sources reach {}; shorten it to "
                      "record all of them",
                      with_prefix(passed, "Hz"), with_prefix(scenario_.band.high, "Hz")));
    }
  }

  void check_segy() const {
    constexpr std::size_t kLongestName = 240;  // with the field and the endings, a file name's 255 bytes
    if (request_.name.size() > kLongestName)
      at_["segy"].error("segy: this probe's name is too long for a file; shorten it");
    if (scenario_.may_end_early())
      return at_["segy"].error(
          "segy: its traces have a fixed length, so the run needs a 'duration' or 'steps', and no "
          "'until_decayed'");
    const Series series = series_of(scenario_, physics_, request_);
    try {
      draft_.files.check_gather(series.time_of(1), series.records);
    } catch (const InputError& error) {
      at_["segy"].error(
          fmt::format("segy: {} (set this probe's 'every' to a time, such as 2 ms)", error.what()));
    }
  }

  const Draft& draft_;
  const Scenario& scenario_;
  const Physics& physics_;
  Cursor at_;
  MonitorRequest& request_;
};

}  // namespace

void resolve_probe(const Draft& draft, const Physics& physics, const Cursor& at, ProbeEntry& given,
                   MonitorRequest& request) {
  ProbeResolver(draft, physics, at, request).resolve(given);
}

}  // namespace undula
