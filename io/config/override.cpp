#include "io/config/override.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "io/config/yaml.hpp"
#include "io/formats/text_file.hpp"

namespace undula {
namespace {

using Kind = Node::Kind;

/// "sources[0].amplitude" and "sources.0.amplitude" are the same path.
std::vector<std::string> steps_of(const std::string& path) {
  std::vector<std::string> steps(1);
  for (const char c : replaced(replaced(path, "]", ""), "[", ".")) {
    if (c == '.') {
      steps.emplace_back();
    } else {
      steps.back() += c;
    }
  }
  return steps;
}

/// The item that a step names, made if need be; or null, after an error.
Node* descend(Node& parent, const std::string& step, const Location& here, Diagnostics& diagnostics) {
  if (parent.kind == Kind::null) parent.kind = Kind::map;
  std::size_t index = parent.items.size();
  if (parent.kind == Kind::map) {
    index =
        std::find_if(parent.items.begin(), parent.items.end(), [&](const Node& n) { return n.key == step; }) -
        parent.items.begin();
  } else if (parent.kind == Kind::scalar) {
    diagnostics.error(here, fmt::format("'{}' is a single value, with no '{}' inside it", parent.key, step));
    return nullptr;
  } else if (const auto read = std::from_chars(step.data(), step.data() + step.size(), index);
             read.ec != std::errc() || read.ptr != step.data() + step.size() || index > parent.items.size()) {
    diagnostics.error(here,
                      fmt::format("'{}' is a list of {}; name an item by its number, from 0, instead of '{}'",
                                  parent.key, parent.items.size(), step));
    return nullptr;
  }
  if (index == parent.items.size()) {
    parent.add(parent.kind == Kind::map ? step : "", {});
    parent.items.back().location = parent.items.back().key_location = here;
  }
  return &parent.items[index];
}

}  // namespace

void apply_override(Node& root, const std::string& assignment, Diagnostics& diagnostics) {
  const Location here{diagnostics.add_origin("--set " + assignment)};
  const std::size_t equals = std::min(assignment.find('='), assignment.size());
  const std::vector<std::string> steps = steps_of(std::string(trimmed(assignment.substr(0, equals))));
  if (equals + 1 >= assignment.size() || std::find(steps.begin(), steps.end(), "") != steps.end()) {
    return diagnostics.error(here, "write KEY=VALUE, as in time.steps=500");
  }
  Node value = parse_yaml(assignment.substr(equals + 1), here.origin, diagnostics);
  Node* parent = nullptr;
  Node* target = &root;
  std::size_t siblings = 0;
  for (const std::string& step : steps) {
    parent = target;
    siblings = parent->items.size();
    target = descend(*parent, step, here, diagnostics);
    if (target == nullptr) return;
  }
  if (value.kind == Kind::null) {
    if (parent->items.size() > siblings)
      diagnostics.error(here, fmt::format("there is no '{}' to remove", steps.back()));
    parent->items.erase(parent->items.begin() + (target - parent->items.data()));
    return;
  }
  value.key = target->key;
  value.key_location = here;
  *target = std::move(value);
}

}  // namespace undula
