#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/refinement/findings.hpp"
#include "job/config_file.hpp"
#include "job/job.hpp"
#include "job/stepping/placed_job.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/strings.hpp"
#include "solvers/core/text/suggestions.hpp"

namespace undula {
namespace {

double tolerance_in(const std::string& text) {
  const std::string_view number =
      trimmed(text.ends_with('%') ? std::string_view(text).substr(0, text.size() - 1) : text);
  double value = 0;
  const bool whole = std::from_chars(number.data(), number.data() + number.size(), value).ptr ==
                     number.data() + number.size();
  value /= text.ends_with('%') ? 100 : 1;
  if (whole && value > 0 && value < 1) return value;
  throw InputError(fmt::format(
      "undula converge: --tolerance {}: give a share under 1, as in 0.01, or a percentage, as in 1%", text));
}

std::string percent(double share) {
  if (share < 1e-6) return "0";
  return share < 0.1 ? fmt::format("{:.2g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string spacing_text(const RefinedRun& run) {
  std::vector<std::string> lengths;
  for (const double spacing : run.spacing) {
    if (spacing > 0) lengths.push_back(with_prefix(spacing, "m"));
  }
  if (std::equal(lengths.begin() + 1, lengths.end(), lengths.begin())) lengths.resize(1);
  return fmt::format("{}", fmt::join(lengths, " x "));
}

/// Runs a job again and again, in memory.
class Refiner final : private Observer {
 public:
  Refiner(const ConvergeOptions& options, const Communicator& world)
      : world_(world),
        talks_(world.is_root() && !options.json),
        job_(read_config(options.config.path, options.config.overrides, world),
             {.processor = options.processor, .runs_once = true}, this, world) {
    ConfigText text = job_.config();
    text.purpose = Purpose::check;
    LoadedConfig config(text, world);
    if (config.root()["grid"]["finer"].present())
      config.refuse(config.root()["grid"]["finer"], "finer: 'undula converge' sets this itself; remove it");
    keep_what_compares(config);
    const Scenario& scenario = config.scenario();
    order = scenario.order;
    rounding = scenario.precision == Precision::float32 ? 2e-5 : 1e-9;
    for (const Axis& axis : scenario.grid.axes) {
      for (const Side side : {kLow, kHigh}) {
        const bool is_plain = !axis.stretch[side] && !axis.supergrid[side] && axis.profile[side].shift == 0;
        thicker_layers_ = std::max(thicker_layers_, axis.layer_cells[side] * (is_plain ? 4 : 3) / 2);
      }
    }
    // Sheets, wires and ports move to the nearest nodes, so those must stay.
    const bool needs_its_nodes = !scenario.ports.empty() || !scenario.loads.empty() ||
                                 std::ranges::any_of(scenario.materials, &Material::impenetrable);
    factors_ = scenario.grid.dimensions() < 3 ? std::vector<double>{2, 4}
               : needs_its_nodes              ? std::vector<double>{2, 3, 4, 6}
                                              : std::vector{1.5, 2.0, 3.0, 4.0};
  }

  /// That of the next run that is finer.
  double next_factor() const {
    const auto later = std::ranges::upper_bound(factors_, runs.back().finer);
    return later != factors_.end() ? *later
           : factors_.size() == 2  ? 2 * runs.back().finer
                                   : 2 * runs.end()[-2].finer;
  }

  void run_the_least() {
    if (talks_)
      fmt::print("{:<8}{:<8}{:<14}{:<10}{:<10}{}\n", "finer", "layers", "cells", "steps", "time", "spacing");
    run(1, 0);
    if (thicker_layers_ > 0) run(1, thicker_layers_);
    run_finer();
    run_finer();
  }

  /// The layers never become thinner than those of the config.
  void run_finer() {
    run(next_factor(),
        static_cast<Index>(static_cast<double>(thicker_layers_) * std::max(next_factor() / 2, 1.0)));
  }

  std::vector<RefinedRun> runs;
  std::vector<std::string> left_out;
  int order = 2;
  double rounding = 0;

 private:
  /// Takes out what needs a folder, and has each probe record at the same times on every grid.
  void keep_what_compares(LoadedConfig& config) {
    constexpr double kRecordsInPeriod = 6;
    const Scenario& scenario = config.scenario();
    for (const char* key : {"checkpoint", "insitu", "output", "gradient"}) {
      if (config.root()[key].present()) changes_.push_back(fmt::format("{}=null", key));
    }
    std::size_t compared = 0;
    for (const MonitorRequest& monitor : scenario.monitors) {
      if (monitor.kind == MonitorKind::insitu) continue;
      const bool is_changed = monitor.kind == MonitorKind::snapshot || monitor.kind == MonitorKind::probe;
      if (is_changed && monitor.name.find_first_of(".=[]") != std::string::npos)
        config.refuse(
            config.root()["monitors"][monitor.name],
            "'undula converge' has to change this monitor; give it a name without dots, brackets or '='");
      if (monitor.kind == MonitorKind::snapshot) {
        changes_.push_back(fmt::format("monitors.{}=null", left_out.emplace_back(monitor.name)));
        continue;
      }
      ++compared;
      if (monitor.kind != MonitorKind::probe) continue;
      const double interval = monitor.interval > 0
                                  ? monitor.interval
                                  : std::max(1 / (kRecordsInPeriod * scenario.band.high), scenario.time_step);
      changes_.insert(changes_.end(), {fmt::format("monitors.{}.every={} s", monitor.name, interval),
                                       fmt::format("monitors.{}.segy=false", monitor.name)});
    }
    if (compared == 0 || (scenario.sources.empty() && !scenario.initial))
      config.refuse(config.root()["monitors"],
                    "there is nothing to compare; the job needs a source, and a monitor that is no snapshot");
  }

  void run(double finer, Index absorbing_cells) {
    Changes changes = changes_;
    if (finer != 1) changes.push_back(fmt::format("grid.finer={}", finer));
    if (absorbing_cells > 0) changes.push_back(fmt::format("boundaries.absorbing_cells={}", absorbing_cells));
    current_ = {finer, absorbing_cells};
    MemorySink sink;
    const Summary summary = job_.run(sink, changes);
    if (summary.status != "finished") throw AgreedError("the run was stopped");
    sink.share(world_);
    current_.cells = summary.cells;
    current_.steps = summary.steps;
    current_.seconds = summary.setup_seconds + summary.stepping_seconds;
    current_.unsettled = std::max(summary.endings.error, 0.0);
    current_.datasets = datasets_in(sink);
    if (!runs.empty()) align(current_.datasets, runs.front().datasets);
    const RefinedRun& done = runs.emplace_back(std::move(current_));
    if (talks_)
      fmt::print("{:<8}{:<8}{:<14}{:<10}{:<10}{}\n", finer,
                 absorbing_cells > 0 ? std::to_string(absorbing_cells) : "given", count_text(done.cells),
                 count_text(done.steps), duration_text(done.seconds), spacing_text(done));
  }

  void placed(const PlacedJob& job) override {
    for (int a = 0; a < 3; ++a)
      current_.spacing[a] = job.scenario.grid[a].collapsed() ? 0 : job.scenario.grid[a].extreme_widths()[0];
  }

  void show_warning(const std::string& line) override {
    if (runs.empty()) Observer::show_warning(line);
  }

  Communicator world_;
  bool talks_;
  Job job_;
  Changes changes_;
  Index thicker_layers_ = 0;
  std::vector<double> factors_;
  RefinedRun current_;
};

/// The first run whose errors are all within a tolerance, of the datasets that it is for.
std::optional<std::size_t> first_run_within(double tolerance, const std::vector<Finding>& findings,
                                            const std::vector<std::string>& chosen) {
  std::vector<std::string> names;
  for (const Finding& finding : findings) names.insert(names.end(), {finding.monitor, finding.name});
  for (const std::string& name : chosen) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("undula converge: --of {}: the results have no such thing; {}", name,
                                   suggestion(name, names)));
  }
  for (std::size_t run = 0; run < findings.front().errors.size(); ++run) {
    const auto is_within = [&](const Finding& finding) {
      const bool counts =
          chosen.empty() ||
          std::ranges::count(chosen, finding.monitor) + std::ranges::count(chosen, finding.name) > 0;
      return !counts || finding.errors[run] <= tolerance;
    };
    if (std::ranges::all_of(findings, is_within)) return run;
  }
  return std::nullopt;
}

std::string options_of(const RefinedRun& run) {
  return (run.finer != 1 ? fmt::format(" --set grid.finer={}", run.finer) : "") +
         (run.absorbing_cells > 0 ? fmt::format(" --set boundaries.absorbing_cells={}", run.absorbing_cells)
                                  : "");
}

void print_findings(const Refiner& refiner, const std::vector<Finding>& findings) {
  std::size_t width = 8;
  for (const Finding& finding : findings) width = std::max(width, finding.name.size() + 2);
  fmt::print("\n{:<{}}{:<10}{:<13}{:<8}{:<16}{}\n", "dataset", width, "layers", "last change", "order",
             "error as given", "error of the finest");
  for (const Finding& finding : findings) {
    const GridError& finest = finding.finest;
    fmt::print("{:<{}}{:<10}{:<13}{:<8}{:<16}{}{}\n", finding.name, width, percent(finding.by_layers),
               percent(finding.change), std::isnan(finest.order) ? "-" : fmt::format("{:.1f}", finest.order),
               percent(finding.errors.front()), percent(finest.error),
               finest.converges ? "" : ", not converging");
  }
  if (!refiner.left_out.empty())
    fmt::print("Snapshots are not compared: {}.\n", fmt::join(refiner.left_out, ", "));
  if (std::ranges::any_of(findings, [](const Finding& finding) { return !finding.finest.converges; }))
    fmt::print(
        "What is not converging has only a rough estimate. The cells may still be too coarse, or a field may "
        "be recorded at a source, an edge or a surface.\n");
}

void print_json(const Refiner& refiner, const std::vector<Finding>& findings,
                std::optional<std::size_t> chosen) {
  nlohmann::ordered_json all{{"runs", nlohmann::ordered_json::array()},
                             {"datasets", nlohmann::ordered_json::object()}};
  for (const RefinedRun& run : refiner.runs) {
    all["runs"].push_back({{"finer", run.finer},
                           {"spacing", run.spacing},
                           {"cells", run.cells},
                           {"steps", run.steps},
                           {"seconds", run.seconds}});
    if (run.absorbing_cells > 0) all["runs"].back()["absorbing_cells"] = run.absorbing_cells;
  }
  for (const Finding& finding : findings)
    all["datasets"][finding.name] = {{"layers", finding.by_layers},
                                     {"change", finding.change},
                                     {"order", finding.finest.order},
                                     {"converges", finding.finest.converges},
                                     {"errors", finding.errors}};
  if (chosen) all["within_tolerance"] = *chosen;
  fmt::print("{}\n", all.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

}  // namespace

int converge_command(const ConvergeOptions& options, const Communicator& world) {
  const double tolerance = options.tolerance ? tolerance_in(*options.tolerance) : kInfinity;
  Refiner refiner(options, world);
  refiner.run_the_least();
  std::vector<Finding> findings;
  std::optional<std::size_t> chosen;
  std::string obstacle;
  while (!chosen && obstacle.empty()) {
    findings = findings_of(refiner.runs, refiner.order, refiner.rounding);
    if (findings.empty()) throw AgreedError("the monitors have recorded nothing but zeros; run longer");
    chosen = first_run_within(tolerance, findings, options.datasets);
    if (!chosen && refiner.next_factor() > options.finest)
      obstacle = fmt::format("--finest is {}", options.finest);
    try {
      if (!chosen && obstacle.empty()) refiner.run_finer();
    } catch (const InputError& error) {
      obstacle = fmt::format("the next run was refused: {}", error.what());
    }
  }
  if (world.is_root() && options.json)
    print_json(refiner, findings, options.tolerance ? chosen : std::nullopt);
  if (world.is_root() && !options.json) print_findings(refiner, findings);
  if (!chosen) throw AgreedError(fmt::format("no run is within {}, and {}", percent(tolerance), obstacle));
  if (world.is_root() && !options.json && options.tolerance) {
    const RefinedRun& run = refiner.runs[*chosen];
    fmt::print("A spacing of {} is within {}: undula run {}{}\n", spacing_text(run), percent(tolerance),
               options.config.path, options_of(run));
  }
  return kFinished;
}

}  // namespace undula
