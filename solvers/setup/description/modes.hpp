#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solvers/core/vector.hpp"

namespace undula {

inline constexpr Index kMostModes = 32;

/// One mode of a guide. Modes count from 0 by falling index: all of them, or those of one polarization.
struct ModeChoice {
  enum class Polarization { te, tm };

  Index number = 0;
  std::optional<Polarization> polarization{};
};

/// As in "2" or "TE0".
inline std::string name_of(const ModeChoice& choice) {
  const char* letters = !choice.polarization                                  ? ""
                        : choice.polarization == ModeChoice::Polarization::te ? "TE"
                                                                              : "TM";
  return letters + std::to_string(choice.number);
}

/// What `undula modes` is to find.
struct ModesEntry {
  std::optional<Vec3> min;
  std::optional<Vec3> max;
  std::optional<std::vector<double>> frequencies;
  std::optional<std::vector<double>> wavelengths;
  Index count = 4;
  std::optional<double> bend_radius;
  std::optional<int> bend_axis;
};

}  // namespace undula
