#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace undula {

struct Ricker {
  double frequency = 0;
  std::optional<double> delay;
};

struct Gaussian {
  enum class Unit { peak, area };
  double sigma = 0;
  std::optional<double> delay;
  Unit normalize = Unit::peak;
};

struct Pulse {
  std::array<double, 2> band{};
  std::optional<double> delay;
};

struct Sine {
  double frequency = 0;
  double ramp = 3;  ///< In periods.
};

/// Samples joined by straight lines, and zero outside them.
struct Tabulated {
  std::string path;
  double delay = 0;
  std::vector<double> times;
  std::vector<double> values;
};

using Waveform = std::variant<Ricker, Gaussian, Pulse, Sine, Tabulated>;

/// The frequencies that matter in a signal, in Hz.
struct Band {
  double low = 0;
  double peak = 0;
  double high = 0;
};

}  // namespace undula
