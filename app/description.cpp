#include "app/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/config/config_type.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/physics/wavelengths.hpp"

namespace undula {
namespace {

/// What kind a layer is, unless it is a plain PML.
std::string kind_of_layer(const Axis& axis, Side side) {
  if (axis.stretch[side]) return "stretched";
  if (axis.supergrid[side]) return "supergrid";
  return axis.profile[side].shift > 0 ? "deepened for grazing waves" : "";
}

std::string describe_layers(const Grid& grid) {
  std::map<std::string, std::vector<std::string>> faces_by_kind;
  for (int a = 0; a < 3; ++a) {
    for (const Side side : {kLow, kHigh}) {
      const std::optional<LayerStretch>& stretch = grid[a].stretch[side];
      faces_by_kind[kind_of_layer(grid[a], side)].push_back(
          fmt::format("{}_{} ({}{})", kAxisNames[a], side == kLow ? "min" : "max",
                      counted(grid[a].layer_cells[side], "cell"),
                      stretch && stretch->pole_damping > 0 ? ", poles damped" : ""));
    }
  }
  faces_by_kind.erase("");
  std::string text;
  for (const auto& [kind, faces] : faces_by_kind)
    text += fmt::format("layers      {} on {}\n", kind, fmt::join(faces, ", "));
  return text;
}

/// So that a port which has found another mode than was meant shows it.
std::string describe_mode_ports(const Scenario& scenario) {
  std::string text;
  for (const Port& port : scenario.ports) {
    if (!port.guide || !port.guide->is_solved()) continue;
    const std::size_t middle = port.guide->modes.size() / 2;
    const Mode& mode = port.guide->modes[middle][port.mode];
    text += fmt::format("port        '{}' has an effective index of {:.4g} at {}{}\n", port.name, mode.index,
                        with_prefix(port.guide->band.frequencies[middle], "Hz"),
                        port.is_on_a_line() ? fmt::format(", on a line of {:.4g} ohm", mode.impedance) : "");
  }
  return text;
}

}  // namespace

std::string describe_job(const Scenario& scenario, const Plan& plan, const Decomposition& decomposition) {
  const Grid& grid = scenario.grid;
  std::vector<Index> cells;
  std::vector<std::string> spacings;
  bool layers = false;
  for (const Axis& axis : grid.axes) {
    cells.push_back(axis.total_cells());
    const auto [finest, coarsest] = axis.extreme_widths();
    if (!axis.collapsed())
      spacings.push_back(with_prefix(finest, "m") +
                         (axis.graded() ? " to " + with_prefix(coarsest, "m") : ""));
    layers = layers || axis.total_cells() > std::max<Index>(axis.cells, 1);
  }
  if (std::equal(spacings.begin() + 1, spacings.end(), spacings.begin())) spacings.resize(1);

  const std::string scheme = plan.physics().description();
  std::string text =
      fmt::format("physics     {}, {}D, {} precision{}{}\n", scenario.physics->name, grid.dimensions(),
                  name_of(scenario.precision), scheme.empty() ? "" : ", ", scheme);
  text += fmt::format("cells       {} = {}{}, spacing {}\n", fmt::join(cells, " x "),
                      count_text(grid.total_cells()),
                      std::string(scenario.unfolded ? " above the mirrors" : "") +
                          (layers ? " with the absorbing layers" : ""),
                      fmt::join(spacings, " x "));
  const std::string length =
      scenario.guessed_steps
          ? "until the monitors have converged"
          : fmt::format("{}, {} in all", counted(scenario.steps, "step"),
                        with_prefix(scenario.time_step * static_cast<double>(scenario.steps), "s"));
  text += fmt::format("time step   {} ({:.3f} of the stability limit, set by {}), {}\n",
                      with_prefix(scenario.time_step, "s"),
                      scenario.time_step / plan.physics().stability_limit(), scenario.step_set_by, length);
  text += describe_layers(grid) + describe_mode_ports(scenario);
  if (!scenario.sources.empty()) {
    const auto [wavelength, cells_in_it] = worst_sampled_wavelength(scenario);
    text += fmt::format("resolution  {:.1f} cells per shortest wavelength ({} at {})\n", cells_in_it,
                        with_prefix(wavelength, "m"), with_prefix(scenario.band.high, "Hz"));
  }
  if (!scenario.shots.empty()) text += fmt::format("survey      {}\n", counted(scenario.runs(), "shot"));
  text +=
      fmt::format("ranks       {} ({}){}\n", decomposition.ranks(), fmt::join(decomposition.parts(), " x "),
                  scenario.shots.empty() ? "" : " for each shot");
  text += fmt::format("output      {} from {}\n", bytes_text(plan.output_bytes()),
                      counted(std::ranges::count_if(scenario.monitors,
                                                    [](const MonitorRequest& monitor) {
                                                      return monitor.kind != MonitorKind::insitu;
                                                    }),
                              "monitor"));
  return text;
}

std::string describe_passes(const Scenario& scenario, const Plan& plan, int steps,
                            const std::string& limited_by) {
  const std::string reason = limited_by.empty() ? "" : ", since " + limited_by;
  if (steps == 1) return "0% of the cells take several steps a pass" + reason;
  std::string text = fmt::format("100% of the cells take up to {} steps a pass{}", steps, reason);
  const PassPlan& passes = plan.passes();
  const double tapped =
      std::min(100 * passes.tapped_points / static_cast<double>(scenario.grid.total_cells()), 100.0);
  if (tapped > 0)
    text += fmt::format("; {} are also copied out for monitors",
                        tapped < 0.1 ? "under 0.1%" : fmt::format("up to {:.3g}%", tapped));
  std::vector<std::string> names;
  for (std::size_t n = 0; n < passes.tapped.size(); ++n) {
    const MonitorRequest& monitor = scenario.monitors[n];
    const std::string name = "'" + monitor.name + "'";
    if (passes.tapped[n] || limited_by.find(name) != std::string::npos) continue;
    names.push_back(
        monitor.first_step > 0 ? fmt::format("{} from step {}", name, count_text(monitor.first_step)) : name);
  }
  if (!names.empty()) text += fmt::format("; a pass ends at each record of {}", fmt::join(names, ", "));
  return text;
}

}  // namespace undula
