#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "solvers/core/scenario/material.hpp"
#include "solvers/core/scenario/scenario.hpp"
#include "solvers/setup/description/model_file.hpp"
#include "solvers/setup/description/named.hpp"
#include "solvers/setup/description/poles.hpp"
#include "solvers/setup/description/range.hpp"

namespace undula {

/// Below this a wave dies within a period, and a few mechanisms cannot imitate the loss.
inline constexpr double kLeastQuality = 2;

/// Slower than any sound, and faster than any that was meant in km/s.
inline constexpr double kSlowestSpeed = 15;
inline constexpr double kFastestSpeed = 100e3;

/// No rock lies outside these. A value in per cent would.
inline constexpr Range kThomsenRange{-0.45, 2};
inline constexpr Range kAngleRange{-360, 360};
inline constexpr Range kBOverARange{0, 1e4};

struct ModelEntry : ModelFile {
  std::optional<Vec3> min;
  std::optional<Vec3> max;
};

/// One value, unless it names a file.
struct PropertyEntry : ModelEntry {
  double value = 0;
  std::optional<std::string> unit;
  std::optional<Vec3> by_axis;  ///< The value is then the largest of these.
};

struct LabelsEntry : ModelEntry {
  Named<std::string> materials;
};

struct MaterialEntry {
  std::optional<PropertyEntry> permittivity, index, permeability, conductivity;
  std::optional<PropertyEntry> vp, vs, density, qp, qs, absorption_db_per_cm;
  std::optional<PropertyEntry> epsilon, delta, gamma, tilt, azimuth, b_over_a;
  std::optional<Stiffness> stiffness;
  std::optional<double> loss_tangent, thickness, sheet_resistance;
  std::optional<double> absorption_power;
  std::optional<double> reference_frequency;
  std::optional<LabelsEntry> labels;
  std::optional<std::vector<PoleEntry>> poles;
  std::optional<std::string> library;
};

struct LibraryEntry {
  std::string source;
  std::array<double, 2> band{};
  std::optional<double> radio_conductivity;
  MaterialEntry material;
};

}  // namespace undula
