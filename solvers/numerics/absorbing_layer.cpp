#include "solvers/numerics/absorbing_layer.hpp"

#include <cstdlib>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {
double knob(const char* name, double value) { const char* t = std::getenv(name); return t ? std::atof(t) : value; }
}  // namespace

LayerPoint layer_at(const Axis& axis, Index point, Stagger stagger, const LayerTuning& tuning) {
  const double index = static_cast<double>(point) + 0.5 * static_cast<int>(stagger);
  const Side side = index < 0 ? kLow : kHigh;
  const double beyond = side == kLow ? -index : index - static_cast<double>(axis.cells);
  const auto thickness = static_cast<double>(axis.layer_cells[side]);
  if (beyond <= 0 || beyond > thickness) return {};

  const double kGrading = knob("M", 3);
  const double depth = beyond / thickness;
  const double profile = std::pow(depth, kGrading);
  const double damping = profile * knob("S", 0.6) * (kGrading + 1) * tuning.fastest_speed / axis.spacing();
  const double stretch = 1 + profile * (knob("K", 1) - 1);
  const double shift = (1 - depth) * 2 * kPi * knob("A", 1) * std::max(tuning.band.low, 0.02 * tuning.band.peak);

  const double rate = damping / stretch + shift;
  const double decay = std::exp(-rate * tuning.time_step);
  return {stretch, decay, damping / stretch / rate * (decay - 1)};
}

}  // namespace undula
