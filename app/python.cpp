#include "app/python.hpp"

#include <cstdlib>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/commands.hpp"
#include "app/installation.hpp"

namespace undula {
namespace {

constexpr const char* kPackages = "numpy h5py xarray matplotlib";
/// The user's own undula.py or numpy.py would be run instead.
constexpr const char* kLeaveOutWorkingFolder = "import sys; sys.path[:] = filter(None, sys.path); ";

int run_program(std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) return kFailed;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : kFailed;
}

std::vector<std::string> interpreters(const Installation& installation) {
  if (const char* chosen = std::getenv("UNDULA_PYTHON")) return {chosen};
  return {installation.interpreter.string(), "python3", "/usr/bin/python3"};
}

}  // namespace

int run_python(const std::string& command, const std::filesystem::path& folder) {
  const Installation installation;
  const char* known = std::getenv("PYTHONPATH");
  setenv("PYTHONPATH",
         fmt::format("{}{}{}", installation.python_package().string(), known != nullptr ? ":" : "",
                     known != nullptr ? known : "")
             .c_str(),
         1);
  const std::string has_packages = fmt::format(
      "{}import importlib.util; sys.exit(not all(map(importlib.util.find_spec, 'undula {}'.split())))",
      kLeaveOutWorkingFolder, kPackages);
  const std::string start =
      fmt::format("{}import runpy; runpy.run_module('undula', run_name='__main__')", kLeaveOutWorkingFolder);
  for (const std::string& python : interpreters(installation)) {
    if (run_program({python, "-c", has_packages}) != 0) continue;
    return run_program({python, "-c", start, command, "--", folder.string()});
  }
  throw std::runtime_error(
      fmt::format("drawing needs a Python with the undula package and {}; tried {}. Install them with pip, "
                  "or name an interpreter in UNDULA_PYTHON",
                  kPackages, fmt::join(interpreters(installation), ", ")));
}

}  // namespace undula
