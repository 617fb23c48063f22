#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "solvers/core/scenario/scenario.hpp"
#include "solvers/core/text/units.hpp"
#include "solvers/setup/description/modes.hpp"
#include "solvers/setup/description/named.hpp"

namespace undula {

enum class Current { electric, magnetic };

struct DriveEntry {
  Quantity amplitude{1, std::nullopt};
  Waveform waveform;
  std::optional<Vec3> direction;
  std::optional<Current> current;
  std::optional<Vec3> position;
  std::optional<std::string> table;
  std::optional<bool> under_terrain;
};
struct PointSourceEntry : DriveEntry {};
struct SheetSourceEntry : DriveEntry, Region {};

struct TensorEntry {
  double xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
};
struct MomentSourceEntry : DriveEntry {
  std::optional<TensorEntry> tensor;
  std::optional<double> strike, dip, rake;
};

struct TransducerEntry : DriveEntry {
  std::optional<double> diameter;
  std::optional<std::array<double, 2>> size;
  std::optional<Vec3> across;
};
struct PistonEntry : TransducerEntry {};
struct BowlEntry : TransducerEntry {
  double curvature_radius = 0;
};
/// A named taper, unless it has weights.
struct Apodization {
  enum class Taper { none, hann, hamming };
  Taper taper = Taper::none;
  std::vector<double> weights;
};
struct ArrayEntry : TransducerEntry {
  std::array<Index, 2> count{};
  std::array<double, 2> pitch{};
  std::optional<std::vector<double>> delays;
  std::optional<Vec3> focus;
  std::optional<double> focus_speed;
  Apodization apodization;
};
struct WaveEntry : DriveEntry, Region {
  Vec3 polarization{};
};
struct PlaneWaveEntry : WaveEntry {};
struct BeamEntry : WaveEntry {
  Vec3 focus{};
  double waist = 0;
};
struct ModeSourceEntry : WaveEntry {
  ModeChoice mode;
};
struct PortSourceEntry : DriveEntry {
  std::optional<std::string> port;
};
using SourceEntry =
    std::variant<PointSourceEntry, SheetSourceEntry, MomentSourceEntry, PistonEntry, BowlEntry, ArrayEntry,
                 PlaneWaveEntry, BeamEntry, ModeSourceEntry, PortSourceEntry>;

}  // namespace undula
