#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "io/config/config_files.hpp"
#include "io/config/config_origin.hpp"
#include "solvers/setup/build_scenario.hpp"

namespace undula {

struct ConfigText {
  std::filesystem::path path;  ///< For messages, and for the paths in the config.
  std::string text;
  std::vector<std::string> overrides;
  HeldArrays arrays{};
  FirstRun first_run{};  ///< Of a run that is resumed.
  Purpose purpose = Purpose::run;
  /// If there are any, they replace its `gradient`, with no objective as yet; see take_objective_of().
  std::vector<std::string> varied_keys{};
};

/// A config that was read without errors. It remembers where everything was written, so that what
/// is only found out later, such as a lack of memory, can be located too.
class LoadedConfig {
 public:
  /// Throws InputError with all the config's errors, on every rank.
  explicit LoadedConfig(const ConfigText& source, const Communicator& communicator = Communicator::alone(),
                        Reuse* reuse = nullptr);
  LoadedConfig(const LoadedConfig&) = delete;
  LoadedConfig& operator=(const LoadedConfig&) = delete;

  const Scenario& scenario() const { return built_.scenario; }
  /// The config with every default filled in. It runs as it is, and gives the same bits.
  const std::string& resolved() const { return resolved_; }
  /// The same for a file in a folder, with the paths into that folder relative, so that it can be moved.
  std::string resolved_in(const std::filesystem::path& folder) const;
  /// For a gradient: a variation on the resolved config, with the same arrays and time step.
  ConfigText varied(std::string resolved) const;
  /// Of a config that differs from this one only in having an objective. That must outlive the gradient.
  void take_objective_of(const LoadedConfig& other);
  /// By path, of what was read from each file that it names.
  const std::map<std::string, std::uint32_t>& checksums() const { return built_.checksums; }
  const std::vector<ModeTable>& modes() const { return built_.modes; }

  const TimeEntry& time() const { return time_; }
  Index first_steps() const { return built_.first_steps; }
  const std::optional<CheckpointEntry>& checkpoint() const { return checkpoint_; }
  const std::optional<InSituEntry>& insitu() const { return insitu_; }
  int compression() const { return compression_; }

  Cursor root() { return Cursor(origin_); }
  /// Where one of the scenario's sources was written.
  Cursor source(int index) { return root()["sources"][built_.entry_of_source[index]]; }
  [[noreturn]] void refuse(const Cursor& at, const std::string& message);
  std::string errors() const { return diagnostics_.errors(); }
  void throw_errors() const { diagnostics_.throw_errors(); }
  std::vector<std::string> take_warnings() { return diagnostics_.take_warnings(); }

 private:
  Diagnostics diagnostics_;
  Node root_;
  ConfigOrigin origin_{root_, diagnostics_};
  BuiltScenario built_;
  std::string resolved_;
  ConfigText source_;  ///< Only if the job has a gradient.
  TimeEntry time_;
  std::optional<CheckpointEntry> checkpoint_;
  std::optional<InSituEntry> insitu_;
  int compression_ = 0;
};

}  // namespace undula
