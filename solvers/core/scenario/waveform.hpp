#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace undula {

struct Ricker {
  double frequency = 0;
  std::optional<double> delay;

  bool operator==(const Ricker&) const = default;
};

struct Gaussian {
  enum class Unit { peak, area };
  double sigma = 0;
  std::optional<double> delay;
  Unit normalize = Unit::peak;

  bool operator==(const Gaussian&) const = default;
};

struct Pulse {
  std::array<double, 2> band{};
  std::optional<double> delay;

  bool operator==(const Pulse&) const = default;
};

struct Sine {
  double frequency = 0;
  double ramp = 3;  ///< In periods.

  bool operator==(const Sine&) const = default;
};

/// A few cycles of a sine.
struct Burst {
  enum class Window { hann, rectangular };
  double frequency = 0;
  double cycles = 0;
  Window window = Window::hann;
  double delay = 0;

  bool operator==(const Burst&) const = default;
};

/// The frequencies that matter in a signal, in Hz.
struct Band {
  double low = 0;
  double peak = 0;
  double high = 0;

  bool operator==(const Band&) const = default;
};

/// Samples joined by straight lines, and zero outside them.
struct Tabulated {
  std::string path;
  double delay = 0;
  std::vector<double> times;
  std::vector<double> values;
  // Of a file that is no table.
  std::optional<double> interval{};
  std::optional<std::int64_t> trace{};
  std::optional<std::string> dataset{};
  std::optional<bool> reversed{};

  std::int64_t refinement = 1;           ///< How many intervals have taken the place of each of the file's.
  std::optional<Band> band_of_gather{};  ///< A faint trace's own would be that of its noise.

  std::int64_t own_samples() const { return (std::ssize(values) - 1) / refinement + 1; }

  bool operator==(const Tabulated&) const = default;
};

using Waveform = std::variant<Ricker, Gaussian, Pulse, Sine, Burst, Tabulated>;

/// The frequencies at which something is known that varies smoothly over a band; see band_samples.hpp.
struct BandSamples {
  double middle = 0;
  double reach = 0;  ///< From the middle to either end.
  std::vector<double> frequencies;

  bool operator==(const BandSamples&) const = default;
};

}  // namespace undula
