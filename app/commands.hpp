#pragma once

#include <optional>
#include <string>
#include <vector>

#include "job/options.hpp"
#include "solvers/parallel/communicator.hpp"

namespace undula {

enum ExitStatus : int { kFinished = 0, kFailed = 1, kBadInput = 2, kStopped = 75 };

struct ConfigOptions {
  std::string path;
  std::vector<std::string> overrides;
};

struct InitOptions {
  std::string example;  ///< None lists them.
  std::string folder;
};

struct RunOptions {
  ConfigOptions config;
  ProcessorOptions processor;
  std::string output;
  bool overwrite = false;
  bool resume = false;
  std::optional<std::string> max_walltime;
  int ranks_per_shot = 0;  ///< None means as few as a shot fits in.
};

struct ConvertOptions {
  std::string in;
  std::string out;
  std::optional<int> inline_byte;
  std::optional<int> crossline_byte;
  Index runs = 0;  ///< Of a gprMax model; 0 if not given.
  bool overwrite = false;
};

struct TableOptions {
  std::string path;
  std::vector<std::string> headings;
};

struct CheckOptions {
  ConfigOptions config;
  int ranks = 0;  ///< None means those that run the check, or one for each part.
  std::vector<Index> parts;
  std::string output;
};

struct ModesOptions {
  ConfigOptions config;
  std::string output;
  // Each takes the place of a key of `modes`.
  std::vector<std::string> wavelengths;
  std::optional<int> count;
  std::optional<std::string> bend_radius;
};

struct ConvergeOptions {
  ConfigOptions config;
  ProcessorOptions processor;
  std::optional<std::string> tolerance;
  std::vector<std::string> datasets;  ///< That the tolerance is for; none means all.
  double finest = 16;                 ///< The most that the spacing is divided by.
  bool json = false;
};

struct BenchOptions {
  std::string name;
  std::vector<std::string> overrides;
  ProcessorOptions processor;
  std::optional<double> seconds;
  bool json = false;
  bool scaling = false;
  double link_gigabytes = 50;  ///< Each second.
  double link_microseconds = 10;
};

// Each returns the exit status, or throws.
int init_command(const InitOptions& options, const Communicator& world);
int run_command(const RunOptions& options, const Communicator& world);
int check_command(const CheckOptions& options, const Communicator& world);
int modes_command(const ModesOptions& options, const Communicator& world);
int converge_command(const ConvergeOptions& options, const Communicator& world);
int bench_command(const BenchOptions& options, const Communicator& world);
int report_command(const std::string& folder, const Communicator& world);
int convert_command(const ConvertOptions& options, const Communicator& world);
int table_command(const TableOptions& options);
int schema_command(bool markdown, const Communicator& world);
int info_command(const Communicator& world);

}  // namespace undula
