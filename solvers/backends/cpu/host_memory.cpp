#include "solvers/backends/cpu/host_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include <sys/resource.h>

#include "solvers/core/vector.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

/// The number after a label in one of the kernel's files, or the first one if the label is empty.
std::optional<double> number_in(const fs::path& path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

struct ControlGroupFiles {
  const char* root;
  const char* limit;
  const char* usage;
  const char* stat_prefix;
};

double room_in_control_group(const ControlGroupFiles& files, fs::path group) {
  double room = kInfinity;
  for (;; group = group.parent_path()) {
    const fs::path folder = files.root / group.relative_path();
    if (const auto limit = number_in(folder / files.limit)) {
      const double reclaimable =
          number_in(folder / "memory.stat", std::string(files.stat_prefix) + "inactive_file").value_or(0) +
          number_in(folder / "memory.stat", std::string(files.stat_prefix) + "active_file").value_or(0);
      room = std::min(room, *limit - number_in(folder / files.usage).value_or(0) + reclaimable);
    }
    if (!group.has_relative_path()) return room;
  }
}

}  // namespace

double free_host_bytes() {
  constexpr ControlGroupFiles kVersion2{"/sys/fs/cgroup", "memory.max", "memory.current", ""};
  constexpr ControlGroupFiles kVersion1{"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                        "memory.usage_in_bytes", "total_"};
  double free = 1024 * number_in("/proc/meminfo", "MemAvailable:").value_or(kInfinity);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const fs::path group = line.substr(line.rfind(':') + 1);
    if (line.starts_with("0::")) free = std::min(free, room_in_control_group(kVersion2, group));
    if (line.find(":memory:") != std::string::npos)
      free = std::min(free, room_in_control_group(kVersion1, group));
  }
  return free;
}

double free_address_bytes() {
  const auto room = [](auto resource, const char* label) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kInfinity;
    return static_cast<double>(limit.rlim_cur) - 1024 * number_in("/proc/self/status", label).value_or(0);
  };
  return std::min(room(RLIMIT_AS, "VmSize:"), room(RLIMIT_DATA, "VmData:"));
}

double peak_host_bytes() { return 1024 * number_in("/proc/self/status", "VmHWM:").value_or(0); }

void reset_peak_host_bytes() { std::ofstream("/proc/self/clear_refs") << "5"; }

}  // namespace undula
