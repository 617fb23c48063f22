#include "solvers/setup/medium/anisotropy.hpp"

#include <atomic>
#include <numeric>

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/setup/medium/models.hpp"

namespace undula {
namespace {

/// Outside these bounds a P wave's front folds over, and it has no one speed in a direction.
bool has_one_front(const Substance& fluid) {
  const double across = 1 + 2 * fluid.epsilon;
  const double near_axis = 1 + 2 * fluid.delta;
  return near_axis < 1.8 * across && across < 4 * near_axis;
}

bool is_a_solid(Substance solid) {
  solid.tilt = solid.azimuth = 0;
  return square(solid.vp) * (1 + 2 * solid.delta) >= square(solid.vs) &&
         is_positive(upright_stiffness(solid));
}

}  // namespace

bool check_anisotropy_keys(const Cursor& at, const MaterialEntry& given, const PhysicsDescriptor& physics) {
  bool good = true;
  const auto refuse_if = [&](bool wrong, const char* key, const std::string& message) {
    if (wrong) at[key].error(fmt::format("{}: {}", key, message));
    good = good && !wrong;
  };
  const auto is_set = [](const std::optional<PropertyEntry>& property) {
    return property && (!property->path.empty() || property->value != 0);
  };
  const bool has_thomsen = given.epsilon || given.delta || given.gamma;
  refuse_if(given.stiffness && (has_thomsen || given.vp || given.vs), "stiffness",
            "it holds the speeds and their anisotropy; remove 'vp', 'vs', 'epsilon', 'delta' and 'gamma'");
  refuse_if(given.stiffness && given.density && !given.density->path.empty(), "stiffness",
            "it needs a density that is one number; for a model, give 'labels' or Thomsen's parameters");
  refuse_if((given.tilt || given.azimuth) && !has_thomsen && !given.stiffness,
            given.tilt ? "tilt" : "azimuth",
            "it has no effect in an isotropic material; add 'epsilon' or 'delta', or remove it");
  refuse_if(is_set(given.azimuth) && !given.tilt && has_thomsen, "azimuth",
            "it has no effect on an upright axis; add 'tilt'");
  refuse_if(physics.bears_shear() && given.vs && !is_set(given.vs) &&
                (is_set(given.epsilon) || is_set(given.delta) || is_set(given.gamma)),
            "vs", "a fluid has no anisotropy; give it a speed, or use 'physics: acoustic' for P waves alone");
  return good;
}

bool add_stiffness(const Cursor& at, const MaterialEntry& given, Material& material) {
  constexpr double kRounding = 1e-6;
  if (!given.stiffness || !given.density) return false;
  const Stiffness& written = *given.stiffness;
  Stiffness c{};
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 6; ++column) {
      c[row][column] = std::midpoint(written[row][column], written[column][row]) / given.density->value;
      if (std::abs(written[row][column] - written[column][row]) <= kRounding * std::abs(written[0][0]))
        continue;
      at["stiffness"].error(fmt::format(
          "stiffness: c{0}{1} and c{1}{0} differ; write both halves of the matrix, and make them equal",
          row + 1, column + 1));
      return false;
    }
  }
  // Voigt's means.
  const double along = c[0][0] + c[1][1] + c[2][2];
  const double across = c[0][1] + c[0][2] + c[1][2];
  const double shear = c[3][3] + c[4][4] + c[5][5];
  material.vp = std::sqrt((3 * along + 2 * across + 4 * shear) / 15);
  material.vs = std::sqrt((along - across + 3 * shear) / 15);
  material.stiffness = std::make_shared<const Stiffness>(c);
  if (!is_positive(c)) {
    at["stiffness"].error(
        "stiffness: some strain would take no work, so no solid has it; check its entries and their order");
  } else if (material.vp < kSlowestSpeed || material.vp > kFastestSpeed) {
    at["stiffness"].error(fmt::format(
        "stiffness: it gives P waves of {:.4g} m/s; a bare number is in Pa, so write the unit, as in 25 GPa",
        material.vp));
  }
  return at["stiffness"].given();
}

bool check_anisotropy(const Draft& draft, const Cursor& at, Material& material) {
  if (!is_anisotropic(material) || material.stiffness) return true;
  const bool is_elastic = draft.scenario.physics->bears_shear();
  std::atomic<bool> exceeds = false;
  const auto check = [&](const Substance& substance, const std::function<std::string()>& where) {
    if (is_elastic && substance.vs == 0) return;
    if (!exceeds && substance.delta > substance.epsilon) exceeds = true;
    if (is_elastic && !is_a_solid(substance))
      throw InputError(fmt::format(
          "no solid has epsilon {:.3g}, delta {:.3g} and gamma {:.3g} with a vs / vp of {:.3g}{}; check "
          "them, or bring delta nearer to epsilon",
          substance.epsilon, substance.delta, substance.gamma, substance.vs / substance.vp, where()));
    if (!is_elastic && !has_one_front(substance))
      throw InputError(
          fmt::format("with epsilon {:.3g} and delta {:.3g}{} a P wave has no single front; bring them "
                      "nearer to each other",
                      substance.epsilon, substance.delta, where()));
  };
  const char* key = at["delta"].present() ? "delta" : at["epsilon"].present() ? "epsilon" : "gamma";
  const bool good = check_samples(
      draft, at[key], material,
      {&Substance::vp, &Substance::vs, &Substance::epsilon, &Substance::delta, &Substance::gamma}, check);
  material.delta_exceeds_epsilon = draft.communicator.max(exceeds ? 1.0 : 0.0) > 0;
  return good;
}

}  // namespace undula
