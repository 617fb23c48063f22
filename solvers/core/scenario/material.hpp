#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solvers/core/grid/region.hpp"
#include "solvers/core/scenario/pole.hpp"
#include "solvers/core/scenario/samples.hpp"
#include "solvers/core/shared.hpp"

namespace undula {

/// What a substance's properties are multiplied by for a field along each axis.
struct Anisotropy {
  Vec3 permittivity{1, 1, 1};
  Vec3 permeability{1, 1, 1};
  Vec3 conductivity{1, 1, 1};

  bool operator==(const Anisotropy&) const = default;
};

/// Hooke's law in Voigt's order: xx, yy, zz, yz, xz, xy.
using Stiffness = std::array<std::array<double, 6>, 6>;

/// What a medium is like at one place. Each physics reads its own members.
struct Substance {
  double permittivity = 1;
  double permeability = 1;
  double conductivity = 0;
  /// Metal that keeps the fields out. It is perfect, unless a conductivity gives its surface an impedance.
  bool impenetrable = false;
  double thickness = kInfinity;     ///< Of such metal, if it is a sheet or a wire.
  Shared<std::vector<Pole>> poles;  ///< Null for none.
  Shared<Anisotropy> anisotropy;    ///< Likewise.

  double vp = 0;
  double vs = 0;
  double density = 0;
  double inverse_qp = 0;
  double inverse_qs = 0;
  double absorption = 0;  ///< In nepers a metre, at 1 MHz.
  double absorption_power = 1;
  double reference_frequency = 0;  ///< Where the speeds hold; 0 for the sources' peak.
  double nonlinearity = 0;         ///< 1 + B / 2A; or 0, if sound in it is linear.

  // Thomsen's parameters, and the direction of their axis in degrees.
  double epsilon = 0;
  double delta = 0;
  double gamma = 0;
  double tilt = 0;
  double azimuth = 0;
  /// Over the density, and before the tilt; or null. The speeds are then its means over all directions.
  Shared<Stiffness> stiffness;

  bool has_directed_speeds() const { return epsilon != 0 || delta != 0 || gamma != 0 || stiffness; }

  double permittivity_along(int axis) const {
    return anisotropy ? permittivity * anisotropy->permittivity[axis] : permittivity;
  }
  double permeability_along(int axis) const {
    return anisotropy ? permeability * anisotropy->permeability[axis] : permeability;
  }
  double conductivity_along(int axis) const {
    return anisotropy ? conductivity * anisotropy->conductivity[axis] : conductivity;
  }

  bool operator==(const Substance&) const = default;
};

using Property = double Substance::*;

/// Such a property may be zero or negative, and still change.
inline bool is_of_anisotropy(Property property) {
  return property == &Substance::epsilon || property == &Substance::delta || property == &Substance::gamma ||
         property == &Substance::tilt || property == &Substance::azimuth;
}

/// An array laid over space: its first and last samples lie on the region's corners, and the
/// nearest one holds beyond them.
struct Model {
  std::shared_ptr<const Samples> samples;
  Region region;
  std::string identity{};  ///< Models that have the same one have the same samples.
  // What turns a sample into the property.
  double scale = 1;
  double (*convert)(double) = [](double value) { return value; };
  double divisor = 1;

  double to_property(double stored) const { return convert(scale * stored) / divisor; }

  bool operator==(const Model& other) const {
    return identity == other.identity && region == other.region && scale == other.scale &&
           convert == other.convert && divisor == other.divisor;
  }
};

/// A substance, some of whose properties may vary from place to place; or a label at each place.
struct Material : Substance {
  std::string name;
  std::vector<std::pair<Property, Model>> gridded;
  std::optional<Model> labels;
  /// By label; a material that is not labelled has its least and its greatest value of every property.
  std::map<Index, Substance> kinds;
  double slowest_shear = kInfinity;                ///< Of a model, leaving out its fluid parts.
  double lightest_beside_gas = kInfinity;          ///< The least density of a model, leaving out any gas.
  std::array<double, 2> valid_band{0, kInfinity};  ///< Where its figures are known to hold.
  bool delta_exceeds_epsilon = false;              ///< Anywhere in it.

  bool varies() const { return labels || !gridded.empty(); }
  /// Null unless that property is gridded.
  const Model* model_of(Property property) const {
    for (const auto& entry : gridded) {
      if (entry.first == property) return &entry.second;
    }
    return nullptr;
  }

  /// Visits substances that bound each property, wherever the material is.
  template <class Visit>
  void for_each_extreme(Visit&& visit) const {
    if (!varies()) visit(static_cast<const Substance&>(*this));
    for (const auto& entry : kinds) visit(entry.second);
  }

  bool operator==(const Material&) const = default;
};

}  // namespace undula
