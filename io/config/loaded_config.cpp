#include "io/config/loaded_config.hpp"

#include <fmt/format.h>

#include "io/config/config_type.hpp"
#include "io/config/numbers_at.hpp"
#include "io/config/override.hpp"
#include "io/config/yaml.hpp"
#include "solvers/core/errors.hpp"

namespace undula {
namespace {

void replace_texts(Node& node, const std::map<std::string, std::string>& replacements) {
  if (const auto found = replacements.find(node.text); found != replacements.end()) node.text = found->second;
  for (Node& item : node.items) replace_texts(item, replacements);
}

}  // namespace

LoadedConfig::LoadedConfig(const ConfigText& source, const Communicator& communicator, Reuse* reuse)
    : diagnostics_(source.path.string()), root_(parse_config(source.text, source.overrides, diagnostics_)) {
  if (root_.kind != Node::Kind::map) {
    refuse(root(),
           "this is not a config; one starts with lines such as 'physics: maxwell' (see the examples)");
  }

  Description description;
  config_type().read({root_, "", diagnostics_, media_in(root_)}, description);
  // What the other keys mean depends on the physics.
  if (!root()["physics"].given()) diagnostics_.throw_errors();
  if (!source.varied_keys.empty()) description.gradient.emplace().by = source.varied_keys;
  Reuse for_this_run;
  built_ = build_scenario(description, origin_, ConfigFiles(source.path.parent_path(), source.arrays),
                          reuse != nullptr ? *reuse : for_this_run, communicator, source.first_run,
                          source.purpose);
  time_ = description.time;
  checkpoint_ = description.checkpoint;
  insitu_ = description.insitu;
  compression_ = static_cast<int>(description.output.value_or(OutputEntry{}).compression);
  if (!source.varied_keys.empty()) description.gradient.reset();
  resolved_ = to_yaml(config_type().write(description));
  if (!built_.scenario.gradient) return;
  source_ = source;
  const std::vector<GradientRequest::Key>& keys = built_.scenario.gradient->keys;
  for (std::size_t n = 0; n < keys.size(); ++n) {
    if (!is_written(resolved_, keys[n].path))
      root()["gradient"]["by"][n].error(
          fmt::format("by: {}: the config has no such key; write it out, with its value", keys[n].name));
  }
  throw_errors();
}

ConfigText LoadedConfig::varied(std::string resolved) const {
  return {source_.path,
          std::move(resolved),
          {},
          source_.arrays,
          {built_.first_steps, scenario().time_step, scenario().numerics_version}};
}

void LoadedConfig::take_objective_of(const LoadedConfig& other) {
  built_.scenario.gradient.value().terms = other.scenario().gradient.value().terms;
}

std::string LoadedConfig::resolved_in(const std::filesystem::path& folder) const {
  const std::string inside = std::filesystem::absolute(folder / "").lexically_normal();
  std::map<std::string, std::string> relative;
  for (const auto& [path, checksum] : built_.checksums) {
    if (path.starts_with(inside)) relative[path] = "./" + path.substr(inside.size());
  }
  if (relative.empty()) return resolved_;
  Diagnostics diagnostics("the resolved config");
  Node tree = parse_yaml(resolved_, 0, diagnostics);
  replace_texts(tree, relative);
  return to_yaml(tree);
}

void LoadedConfig::refuse(const Cursor& at, const std::string& message) {
  at.error(message);
  throw InputError(diagnostics_.errors());
}

}  // namespace undula
