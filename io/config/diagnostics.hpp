#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "io/config/node.hpp"

namespace undula {

/// Collects what is wrong with a config, so that all of it can be reported at once.
class Diagnostics {
 public:
  explicit Diagnostics(std::string file) : origins_{std::move(file)} {}

  /// Names another place that values come from, and returns its Location::origin.
  int add_origin(std::string name);

  void error(const Location& where, const std::string& message);
  /// An error that is already located, in some other file that the config names at `where`.
  void error_elsewhere(const Location& where, std::string message);
  void warn(const Location& where, const std::string& message);

  /// Marks a value as unusable, so that checks which rest on it keep quiet.
  void spoil(const Node& node) { spoiled_.insert(&node); }
  bool spoiled(const Node& node) const { return spoiled_.contains(&node); }

  /// One line for each, in the order of the file.
  std::string errors() const;
  /// Throws them as InputError, if there are any.
  void throw_errors() const;
  /// The warnings that have not been taken before.
  std::vector<std::string> take_warnings();

 private:
  using Entries = std::vector<std::pair<Location, std::string>>;

  std::string prefix(const Location& where) const;

  std::vector<std::string> origins_;
  Entries errors_;
  Entries warnings_;
  std::unordered_set<const Node*> spoiled_;
};

/// A place in a config that may or may not have been written. What is said of a missing one is
/// located at the nearest thing around it.
class Cursor {
 public:
  Cursor(const Node& root, Diagnostics& diagnostics) : node_(&root), diagnostics_(&diagnostics) {}

  Cursor operator[](std::string_view key) const { return to(present_ ? node_->find(key) : nullptr); }
  Cursor operator[](std::size_t index) const {
    return to(present_ && index < node_->items.size() ? &node_->items[index] : nullptr);
  }

  bool present() const { return present_; }
  /// Written, and read without a mistake.
  bool given() const { return present_ && !diagnostics_->spoiled(*node_); }
  /// Read without a mistake, or left to its default.
  bool usable() const { return !present_ || given(); }

  /// Brought in by --set.
  bool overridden() const { return location().origin > 0; }

  void error(const std::string& message) const;
  void error_elsewhere(const std::string& message) const;
  void warn(const std::string& message) const { diagnostics_->warn(location(), message); }

 private:
  Cursor to(const Node* child) const;
  const Location& location() const;

  const Node* node_;
  Diagnostics* diagnostics_;
  bool present_ = true;
};

/// "did you mean 'x'?" if one of the names is close to the word, or else a list of them.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// What to say of a word that is two names but for its letter case.
std::string ambiguous_case(std::string_view word, std::string_view one, std::string_view other);

/// The name that a word is most likely a slip for, or an empty one.
std::string nearest_name(std::string_view word, const std::vector<std::string>& names);

}  // namespace undula
