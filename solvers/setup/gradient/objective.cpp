#include <algorithm>

#include <fmt/format.h>

#include "solvers/core/text/suggestions.hpp"
#include "solvers/monitors/series.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/physics.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

DataShape shape_of(const Scenario& scenario, const GradientRequest::Term& term, const Series& series) {
  DataShape shape{
      term.name, std::ssize(scenario.shots), {}, series.complex, series.timed && scenario.may_end_early()};
  if (series.timed) shape.extents.push_back(series.records);
  for (const Series::Dimension& dimension : series.dimensions) shape.extents.push_back(dimension.size);
  if (!series.timed) return shape;
  shape.interval = series.time_of(1);
  shape.positions_in = [&scenario, monitor = term.monitor](Index shot) {
    const MonitorRequest& request = scenario.monitors[monitor];
    std::vector<Vec3> positions = request.gauges
                                      ? request.gauges->centres
                                      : scenario.positions_in(shot, std::get<Probe>(request.points));
    positions.insert(positions.begin(), scenario.sources.empty() ? Vec3{}
                                                                 : scenario.sources.front().region.center() +
                                                                       scenario.shift_of(shot));
    return positions;
  };
  return shape;
}

class ObjectiveBuilder {
 public:
  explicit ObjectiveBuilder(Draft& draft)
      : draft_(draft),
        scenario_(draft.scenario),
        given_(*draft.description.gradient),
        at_(draft.root["gradient"]),
        physics_(make_physics(scenario_)) {}

  void check_job() const {
    if (scenario_.sources.empty() && !scenario_.initial) at_.error("gradient: the job has no source");
    if (physics_->stepping().has_cuts)
      at_.error(
          "gradient: there is none yet for a medium with surfaces between solid, liquid, gas and vacuum; a "
          "`free` face has one");
    if (scenario_.is_nonlinear) at_.error("gradient: there is none for a job with 'b_over_a'");
    if (scenario_.initial && is_directed_fluid())
      at_.error("gradient: there is none by an initial pressure in an anisotropic medium");
    if (scenario_.sources.empty() && given_.mute)
      at_["mute"].error("mute: it goes by the offset from a source, and there is none");
    if (scenario_.grid.has_bloch_walls())
      at_.error("gradient: there is none yet for Bloch walls, as an oblique wave on a periodic grid has");
    if (draft_.description.checkpoint)
      draft_.root["checkpoint"].error(
          "checkpoint: a gradient keeps its finished shots, but none that is under way; leave this out");
    if (std::ranges::count(scenario_.monitors, "gradient", &MonitorRequest::name) > 0)
      draft_.root["monitors"]["gradient"].error(
          "the results have the gradient under this name; give the monitor another");
    if (given_.cotangent && (given_.observed || given_.weights || given_.mute))
      at_["cotangent"].error(
          "cotangent: it takes the place of 'observed', 'weights' and 'mute'; leave those out");
  }

  GradientRequest build() {
    GradientRequest request{{}, {}, given_.mute};
    for (std::size_t n = 0; n < given_.of.size(); ++n) {
      std::optional<GradientRequest::Term> term = term_named(given_.of[n]);
      if (!term) continue;
      if (std::ranges::count(given_.of, term->name) > 1)
        at_["of"].error(fmt::format("of: '{}' is named twice", term->name));
      const DataShape shape =
          shape_of(scenario_, *term,
                   series_of(scenario_, *physics_, scenario_.monitors[term->monitor]).as_for(term->variable));
      term->observed = open("observed", given_.observed, n, shape);
      term->weights = open("weights", given_.weights, n, shape);
      term->cotangent = open("cotangent", given_.cotangent, n, shape);
      request.terms.push_back(*term);
    }
    const auto is_of_traces = [&](const GradientRequest::Term& term) {
      return scenario_.monitors[term.monitor].kind == MonitorKind::probe;
    };
    if (given_.mute && at_["of"].given() && std::ranges::none_of(request.terms, is_of_traces))
      at_["mute"].error("mute: it is for the traces of a probe, and 'of' names none");
    return request;
  }

 private:
  bool is_directed_fluid() const { return is_anisotropic(scenario_) && !scenario_.physics->bears_shear(); }

  /// Of a field that a monitor records; nothing if it has one.
  std::string why_without_gradient(const MonitorRequest& monitor, std::size_t variable) const {
    if (!has_a_gradient(monitor.kind) || variable >= monitor.fields.size()) return "";
    const MonitoredField field = monitored_fields(*physics_)[monitor.fields[variable]];
    if (monitor.kind == MonitorKind::dft && !field.is_stepped())
      return "it is worked out from other fields; use a probe";
    if (scenario_.initial && (field.name != "p" || monitor.kind == MonitorKind::dft))
      return "with an initial pressure only traces of p have one";
    if (is_directed_fluid()) return field.name == "p" ? "" : "in an anisotropic acoustic job only p has one";
    if (!physics_->fields()[field.terms.front().field].at_half_steps && is_tilted(scenario_))
      return "the rock is tilted; take a velocity, a displacement or a strain";
    return "";
  }

  std::optional<GradientRequest::Term> term_named(const std::string& name) const {
    std::vector<std::string> names;
    for (std::size_t monitor = 0; monitor < scenario_.monitors.size(); ++monitor) {
      const Series series = series_of(scenario_, *physics_, scenario_.monitors[monitor]);
      for (std::size_t variable = 0; variable < series.variables.size(); ++variable) {
        if (names.emplace_back(series.name + "/" + series.variables[variable].name) != name) continue;
        if (const std::string why = why_without_gradient(scenario_.monitors[monitor], variable);
            !why.empty()) {
          at_["of"].error(fmt::format("of: '{}' has no gradient, since {}", name, why));
          return std::nullopt;
        }
        if (has_a_gradient(scenario_.monitors[monitor].kind))
          return GradientRequest::Term{name, monitor, variable};
        at_["of"].error(fmt::format(
            "of: '{}' is of a monitor of the type {}, which has no gradient; those that have one are "
            "probe, fibre, transducer, dft, flux, orders, mode, s_parameters and far_field",
            name, series.type));
        return std::nullopt;
      }
    }
    at_["of"].error(fmt::format("of: '{}' is no dataset of the results; {}", name,
                                names.empty() ? "add a monitor" : suggestion(name, names)));
    return std::nullopt;
  }

  std::shared_ptr<const ShotData> open(const std::string& key, std::optional<std::vector<DataEntry>>& entries,
                                       std::size_t n, const DataShape& shape) {
    if (!entries || !at_[key].given()) return nullptr;
    if (entries->size() != given_.of.size()) {
      at_[key].error(fmt::format("{}: give a list with one entry for each of the {} datasets in 'of'", key,
                                 given_.of.size()));
      return nullptr;
    }
    DataEntry& entry = (*entries)[n];
    const Cursor at = at_[key]["file"].present() ? at_[key]["file"] : at_[key][n]["file"];
    std::shared_ptr<const ShotData> data;
    read_file(draft_, at, entry.path,
              [&] { data = draft_.files.open_data(entry, shape, scenario_.grid, key == "weights"); });
    return data;
  }

  Draft& draft_;
  const Scenario& scenario_;
  GradientEntry& given_;
  Cursor at_;
  std::unique_ptr<Physics> physics_;
};

}  // namespace

void resolve_objective(Draft& draft) {
  if (!draft.description.gradient) return;
  ObjectiveBuilder builder(draft);
  builder.check_job();
  if (!draft.scenario.sources.empty() || draft.scenario.initial) draft.scenario.gradient = builder.build();
}

}  // namespace undula
