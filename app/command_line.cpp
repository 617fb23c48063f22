#include "app/command_line.hpp"

#include <regex>

#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "app/stop_request.hpp"
#include "io/config/diagnostics.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/text/suggestions.hpp"
#include "solvers/core/version.hpp"
#include "solvers/parallel/launcher.hpp"

namespace undula {
namespace {

CLI::App* add_command(CLI::App& app, const std::string& name, const std::string& help,
                      const std::string& examples) {
  return app.add_subcommand(name, help)->footer("Example:\n" + examples);
}

/// CLI11's own ranges let NaN through.
CLI::Validator finite() {
  return {[](const std::string& text) {
            return std::isfinite(std::strtod(text.c_str(), nullptr)) ? "" : "it must be finite";
          },
          ""};
}

void add_overrides(CLI::App& command, std::vector<std::string>& overrides) {
  command
      .add_option("--set", overrides,
                  "Change a key of the config, or with KEY=@FILE to a file's text; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_config(CLI::App& command, ConfigOptions& options) {
  command.add_option("CONFIG", options.path, "The job, in YAML")->required();
  add_overrides(command, options.overrides);
}

void add_parts(CLI::App& command, std::vector<Index>& parts) {
  const auto read = [&parts](const std::string& text) {
    std::smatch found;
    if (!std::regex_match(text, found, std::regex("([1-9]\\d{0,5})[xX]([1-9]\\d{0,5})[xX]([1-9]\\d{0,5})")))
      throw CLI::ValidationError("--parts " + text, "give the boxes along x, y and z, as in 2x1x4");
    parts = {std::stol(found[1]), std::stol(found[2]), std::stol(found[3])};
  };
  command
      .add_option_function<std::string>(
          "--parts", read, "Cut the grid into this many boxes along x, y and z, one for each rank")
      ->type_name("XxYxZ");
}

void add_processor(CLI::App& command, ProcessorOptions& options) {
  std::vector<std::string> backends{"auto"};
  backends.insert(backends.end(), kBackendNames.begin(), kBackendNames.end());
  command.add_option("--backend", options.backend, "Where to compute; auto takes a GPU if there is one")
      ->check(CLI::IsMember(backends));
  command.add_option("--instruction-set", options.instruction_set, "Compute on the CPU with these kernels")
      ->check(CLI::IsMember({"auto", "portable", "avx2", "avx512"}));
  command.add_option("--halos", options.halos, "Hand MPI a GPU's own buffers, or stage them in host memory")
      ->check(CLI::IsMember({"auto", "device", "staged"}));
  add_parts(command, options.parts);
  command.add_flag("--in-place", options.method.in_place,
                   "Hold one copy of the fields even where two would fit and be faster");
  command
      .add_option("--steps-per-pass", options.method.steps_in_pass,
                  "Take this many steps in each pass over memory, instead of as many as is fastest")
      ->check(CLI::Range(1, kLongestPass));
}

CLI::App* add_modes(CLI::App& app, ModesOptions& options) {
  CLI::App* command =
      add_command(app, "modes", "List and draw the modes of a config's waveguides",
                  "  undula modes strip.yaml --wavelength 1.55um --bend-radius 5um -o strip_modes");
  add_config(*command, options.config);
  command
      ->add_option("--wavelength", options.wavelengths,
                   "In vacuum; may be repeated. By default that of the sources' peak")
      ->type_name("LENGTH")
      ->allow_extra_args(false);
  command->add_option("--count", options.count, "The most modes to find; by default 4");
  command
      ->add_option("--bend-radius", options.bend_radius,
                   "Bend the guide, with this radius at the middle of the plane")
      ->type_name("LENGTH");
  command->add_option("-o,--output", options.output, "Also write modes.h5 and the pictures, into this folder")
      ->type_name("DIR");
  return command;
}

CLI::App* add_converge(CLI::App& app, ConvergeOptions& options) {
  CLI::App* command =
      add_command(app, "converge", "Run a job on finer and finer cells, and estimate each monitor's error",
                  "  undula converge sphere.yaml --tolerance 1%");
  add_config(*command, options.config);
  CLI::Option* tolerance = command
                               ->add_option("--tolerance", options.tolerance,
                                            "Go on until the errors are within this, as in 1% or 0.01")
                               ->type_name("SHARE");
  command
      ->add_option(
          "--of", options.datasets,
          "A monitor or a row of the table that the tolerance is for; may be repeated. By default all")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->needs(tolerance);
  command->add_option("--finest", options.finest, "The most that the spacing may be divided by for that")
      ->capture_default_str()
      ->check(finite() & CLI::Range(1.0, 1000.0))
      ->needs(tolerance);
  command->add_flag("--json", options.json, "Print the figures as JSON");
  add_processor(*command, options.processor);
  return command;
}

void refuse_unknown_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.push_back(command->get_name());
  if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
  throw InputError("undula: '" + word + "' is not a command; " + suggestion(word, names));
}

}  // namespace

int dispatch(int count, const char* const* arguments, Communicator& world) {
  CLI::App app("Undula simulates waves by finite differences in time.", "undula");
  app.set_version_flag("--version", std::string("undula ") + kVersion);
  app.require_subcommand(1);

  InitOptions init;
  CLI::App* init_app =
      add_command(app, "init", "Copy an example to work from", "  undula init microdisk my_disk");
  init_app->add_option("EXAMPLE", init.example, "Its name; without one, they are listed");
  init_app->add_option("DIR", init.folder, "Where to put it; by default a folder of that name");

  RunOptions run;
  CLI::App* run_app = add_command(app, "run", "Run a job, alone or under mpirun or srun",
                                  "  undula run radar.yaml\n"
                                  "  mpirun -n 4 undula run radar.yaml -o fine --set grid.spacing=1mm");
  add_config(*run_app, run.config);
  run_app
      ->add_option("-o,--output", run.output,
                   "The folder for results; by default the config's path with .out")
      ->type_name("DIR");
  CLI::Option* overwrite =
      run_app->add_flag("--overwrite", run.overwrite, "Replace earlier results in that folder");
  run_app
      ->add_flag("--resume", run.resume,
                 "Go on from its checkpoint, if it has one; a finished run is left alone")
      ->excludes(overwrite);
  run_app
      ->add_option("--max-walltime", run.max_walltime,
                   "Stop with a checkpoint before so long has passed: 11h, 90min")
      ->type_name("TIME");
  run_app
      ->add_option("--ranks-per-shot", run.ranks_per_shot, "In a survey; by default as few as a shot fits in")
      ->check(CLI::Range(1, 1 << 24));
  add_processor(*run_app, run.processor);

  CheckOptions check;
  CLI::App* check_app = add_command(app, "check", "Validate a config and print the plan, without running it",
                                    "  undula check radar.yaml --ranks 64 -o preview");
  add_config(*check_app, check.config);
  check_app->add_option("--ranks", check.ranks, "Plan for this many ranks")->check(CLI::Range(1, 1 << 24));
  add_parts(*check_app, check.parts);
  check_app->add_option("-o,--output", check.output, "Also draw the model, into this folder")
      ->type_name("DIR");

  ModesOptions modes;
  const CLI::App* modes_app = add_modes(app, modes);
  ConvergeOptions converge;
  const CLI::App* converge_app = add_converge(app, converge);

  BenchOptions bench;
  CLI::App* bench_app =
      add_command(app, "bench", "Time the benchmark jobs against this machine's memory bandwidth",
                  "  undula bench maxwell --backend cuda --json");
  bench_app->add_option("NAME", bench.name, "One of the jobs in configs/bench; by default all");
  bench_app
      ->add_option("--seconds", bench.seconds, "Stop stepping a job after this long; 10, or 2 with --scaling")
      ->check(finite() & CLI::PositiveNumber);
  bench_app->add_flag("--json", bench.json, "Print the figures as JSON");
  CLI::Option* scaling = bench_app->add_flag(
      "--scaling", bench.scaling, "Time one job on 1, 2, 4 ... of the ranks, and predict it on up to 4,096");
  bench_app
      ->add_option("--link-speed", bench.link_gigabytes, "For that prediction: GB/s each way, for each rank")
      ->capture_default_str()
      ->check(finite() & CLI::PositiveNumber)
      ->needs(scaling);
  bench_app
      ->add_option("--link-latency", bench.link_microseconds,
                   "And the microseconds that messages are delayed")
      ->capture_default_str()
      ->check(finite() & CLI::NonNegativeNumber)
      ->needs(scaling);
  add_overrides(*bench_app, bench.overrides);
  add_processor(*bench_app, bench.processor);

  std::string folder;
  CLI::App* report_app = add_command(app, "report", "Draw the results of a run", "  undula report radar.out");
  report_app->add_option("DIR", folder, "The folder of results")->required();

  ConvertOptions convert;
  CLI::App* convert_app =
      add_command(app, "convert", "Turn a SEG-Y file into HDF5, or a gprMax input into a config",
                  "  undula convert line.sgy line.h5\n  undula convert scan.in scan.yaml --runs 60");
  convert_app->add_option("IN", convert.in, "A SEG-Y or SU file, or a gprMax input (.in)")->required();
  convert_app->add_option("OUT", convert.out, "The HDF5 file or the config (.yaml) to write")->required();
  convert_app->add_option("--inline-byte", convert.inline_byte,
                          "Where trace headers hold the inline number; by default 189");
  convert_app->add_option("--crossline-byte", convert.crossline_byte,
                          "Where they hold the crossline number; by default 193");
  convert_app
      ->add_option("-n,--runs", convert.runs,
                   "How many times a gprMax model is stepped and run, as gprMax's -n")
      ->check(CLI::Range(1, 1'000'000));
  convert_app->add_flag("--overwrite", convert.overwrite, "Replace OUT if it exists");

  TableOptions table;
  CLI::App* table_app = add_command(app, "table", "Print the numbers that are read from a table, as JSON",
                                    "  undula table receivers.csv --heading x --heading z");
  table_app->add_option("FILE", table.path, "A table in a text file")->required();
  table_app
      ->add_option("--heading", table.headings,
                   "A name that tells the headings from a title; may be repeated. By default x, y, z, depth")
      ->type_name("NAME")
      ->allow_extra_args(false);

  bool markdown = false;
  CLI::App* schema_app =
      add_command(app, "schema", "Print the JSON Schema of a config", "  undula schema > undula.schema.json");
  schema_app->add_flag("--markdown", markdown, "Print the reference page instead");

  add_command(app, "info", "Print versions, back ends and devices", "  undula info");
  app.footer(
      "Example:\n  undula init ground_penetrating_radar .\n  undula run radar.yaml\n  undula report "
      "radar.out\n\n"
      "Exit status: 0 finished, 2 bad input, 75 stopped with a checkpoint, 1 anything else.");

  // A follower never fails here, since the launcher might then end the first rank before its message is out.
  const Launcher launcher = this_launcher();
  const bool follower = launcher.started_a_follower();
  try {
    if (count == 1) throw CLI::RequiredError("A command");
    if (!follower) refuse_unknown_command(app, arguments[1]);
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    return follower ? kFinished : app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (follower) return kFinished;
    const std::string command =
        app.get_subcommands().empty() ? "undula" : "undula " + app.get_subcommands().front()->get_name();
    throw InputError(command + ": " + error.what() + "; see '" + command + " --help'");
  }

  if (run_app->parsed() || bench_app->parsed() || converge_app->parsed()) {
    world = Communicator::world();
    if (converge_app->parsed()) return converge_command(converge, world);
    return run_app->parsed() ? run_command(run, world) : bench_command(bench, world);
  }
  // Python reads tables through this, on whichever rank it runs.
  if (table_app->parsed()) return table_command(table);
  if (follower) return kFinished;
  if (check.ranks == 0 && check.parts.empty()) check.ranks = launcher.tasks;
  if (init_app->parsed()) return init_command(init, world);
  if (check_app->parsed()) return check_command(check, world);
  if (modes_app->parsed()) return modes_command(modes, world);
  if (report_app->parsed()) return report_command(folder, world);
  if (convert_app->parsed()) return convert_command(convert, world);
  if (schema_app->parsed()) return schema_command(markdown, world);
  return info_command(world);
}

}  // namespace undula
