#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solvers/core/numbers.hpp"
#include "solvers/core/scenario/material.hpp"
#include "solvers/core/scenario/waveform.hpp"

namespace undula {

class Backend;

/// Values that stand beside one of a job's datasets, and are read a shot at a time.
class ShotData {
 public:
  virtual ~ShotData() = default;

  /// Those of a shot, laid out as its records are, with the parts of a complex value side by side. They are
  /// NaN where there are none. Throws InputError if they cannot be read.
  virtual std::vector<double> read(Index shot) const = 0;
  /// The same where they lie, if the tasks of a back end can read them so.
  virtual std::optional<Numbers> in_memory_of(const Backend& /*backend*/, Index /*shot*/) const { return {}; }
};

/// Leaves out what a trace holds before the time delay + offset / speed, and fades the rest in.
struct Mute {
  double speed = 0;
  double delay = 0;
  double taper = 0;
};

/// An objective, and the keys of the config by which it is to be differentiated.
struct GradientRequest {
  /// One dataset's term of the objective: half the sum of |weights (values - observed)|^2. With a cotangent
  /// it is instead the sum of the real parts of conj(cotangent) values.
  struct Term {
    std::string name;  ///< As in "cable/p".
    std::size_t monitor = 0;
    std::size_t variable = 0;
    std::shared_ptr<const ShotData> observed{};  ///< Any of the three may be null.
    std::shared_ptr<const ShotData> weights{};
    std::shared_ptr<const ShotData> cotangent{};
  };

  struct Key {
    std::string name;
    std::string path;  ///< In the resolved config.
    int material = 0;
    Property property = nullptr;  ///< Null for a size or a position.
    bool is_model = false;        ///< Otherwise it is a number, or a list of them.
    Box points{};                 ///< Those of the grid whose coefficients it can change.
    std::vector<Shared<Waveform>>
        waveforms{};  ///< Instead of all that: a source's table, or each trace of its gather.
  };

  std::vector<Term> terms;  ///< There are none while the objective waits for the results.
  std::vector<Key> keys;
  std::optional<Mute> mute;
  bool has_illumination = false;

  bool varies(const Waveform& waveform) const {
    return std::ranges::any_of(keys, [&](const Key& key) {
      return std::ranges::count(key.waveforms, &waveform, [](const auto& each) { return each.get(); }) > 0;
    });
  }
};

}  // namespace undula
