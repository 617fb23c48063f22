#pragma once

#include <functional>

#include "solvers/core/text/units.hpp"
#include "solvers/setup/description/range.hpp"
#include "solvers/setup/draft.hpp"

// Opens the model files that a config names, and checks every value. The ranks each read a share.
namespace undula {

/// The kind of a model of angles, which set-up keeps in degrees.
inline constexpr QuantityKind kDegrees{"an angle", "", "30", {0, 0, 0, 0}};

struct CheckedModel {
  Model model;
  double least = 0;
  double most = 0;
  double least_above_threshold = 0;
};

/// The property is `convert` of an SI value within `range`, over `divisor`. Reports mistakes, and then gives
/// none.
std::optional<CheckedModel> open_property(const Draft& draft, const Cursor& at, PropertyEntry& given,
                                          const QuantityKind& kind, const Range& range,
                                          double (*convert)(double), double divisor, double threshold);

/// Every rank reads all of it.
std::optional<Terrain> open_terrain(const Draft& draft, const Cursor& at, PropertyEntry& given);

/// Drops from `known` the labels that the file does not hold, so that they do not set the time step.
std::optional<Model> open_labels(const Draft& draft, const Cursor& at, LabelsEntry& given,
                                 std::map<Index, Substance>& known);

/// Shows `check` the substance at each sample of the models of some properties; or just once, if they are all
/// numbers. The ranks and their threads share the samples. Reports the InputError that it throws, with its
/// place, and then returns false.
bool check_samples(
    const Draft& draft, const Cursor& at, const Material& material, const std::vector<Property>& properties,
    const std::function<void(const Substance&, const std::function<std::string()>& where)>& check);

/// Reports a place where vs is so near vp that the bulk modulus is not positive.
bool check_shear_speed(const Draft& draft, const Cursor& at, const Material& material);

}  // namespace undula
