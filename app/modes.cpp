#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "app/picture_folder.hpp"
#include "app/python.hpp"
#include "io/hdf5/mode_file.hpp"
#include "job/config_file.hpp"
#include "job/observer.hpp"
#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"

namespace undula {
namespace {

void print_modes(const ModeTable& table) {
  fmt::print("'{}', along {}{}\n", table.name, kAxisNames[table.axis],
             table.bend_radius ? ", bent with a radius of " + with_prefix(*table.bend_radius, "m") : "");
  fmt::print("  {:<12}{:<12}{:<9}{:<11}{:<10}{:<14}{}\n", "frequency", "wavelength", "mode", "index", "group",
             "loss, dB/cm", "TE share");
  for (std::size_t f = 0; f < table.frequencies.size(); ++f) {
    for (std::size_t n = 0; n < table.mode_names.size(); ++n) {
      const ModeTable::Entry& mode = table.entries[f][n];
      fmt::print("  {:<12}{:<12}{:<2} {:<6}", with_prefix(table.frequencies[f], "Hz"),
                 with_prefix(kSpeedOfLight / table.frequencies[f], "m"), n, table.mode_names[n]);
      if (std::isnan(mode.effective_index)) {
        fmt::print("not guided\n");
        continue;
      }
      fmt::print("{:<11.6f}{:<10.5f}{:<14.4g}{:.1f}%{}\n", mode.effective_index, mode.group_index,
                 mode.loss / 100, 100 * mode.te_fraction,
                 std::isnan(mode.impedance) ? "" : fmt::format("  on a line of {:.4g} ohm", mode.impedance));
    }
  }
}

}  // namespace

int modes_command(const ModesOptions& options, const Communicator& world) {
  Changes changes = options.config.overrides;
  // Only a key that is there can be removed.
  if (!options.wavelengths.empty())
    changes.insert(changes.end(),
                   {"modes.frequencies=[1]", "modes.frequencies=null",
                    fmt::format("modes.wavelengths=[{}]", fmt::join(options.wavelengths, ", "))});
  if (options.count) changes.push_back(fmt::format("modes.count={}", *options.count));
  if (options.bend_radius) changes.push_back("modes.bend_radius=" + *options.bend_radius);
  ConfigText text = read_config(options.config.path, changes, world);
  text.purpose = Purpose::modes;
  LoadedConfig config(text, world);
  Observer().warn(world, config.take_warnings());
  for (const ModeTable& table : config.modes()) print_modes(table);
  if (options.output.empty()) return kFinished;
  constexpr const char* kFile = "modes.h5";
  WrittenFiles written = open_picture_folder(options.output);
  written.require_free(kFile);
  written.add(kFile);
  write_mode_file(std::filesystem::path(options.output) / kFile, config.modes());
  written.add_contents(kFile);
  return run_python("modes", options.output);
}

}  // namespace undula
