#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "solvers/physics/mechanical/mechanical.hpp"

namespace undula {

/// The derivatives by a modulus that relaxes. With the coefficients that write_modulus() gives, it is
///     M(z) = c[0] - sum over the mechanisms l of c[1 + l] / (z - kept[l]),
/// and a stress has the impedance (z - 1) / M(z).
class ModulusSlopes {
 public:
  using Complex = Sensitivity::Complex;
  using BySet = std::array<double, 1 + kMostMechanisms>;

  ModulusSlopes(const Weights<double>& weights, std::span<const Complex> advances)
      : mechanisms_(weights.mechanisms), lines_(advances.size()) {
    for (const Complex& z : advances) {
      for (int l = 0; l < mechanisms_; ++l) lags_.push_back(1.0 / (z - weights.relaxation[l]));
    }
  }

  /// `spectrum_at(line)` is the adjoint stress times what the forward one gains in a step.
  template <class SpectrumAt>
  BySet operator()(const BySet& modulus, const SpectrumAt& spectrum_at) const {
    BySet slopes{};
    if (modulus[0] == 0) return slopes;
    if (mechanisms_ == 0) {
      for (std::size_t n = 0; n < lines_; ++n) slopes[0] += spectrum_at(n).real();
      return {slopes[0] / square(modulus[0])};
    }
    for (std::size_t n = 0; n < lines_; ++n) {
      const Complex* lags = &lags_[n * mechanisms_];
      Complex whole = modulus[0];
      for (int l = 0; l < mechanisms_; ++l) whole -= modulus[1 + l] * lags[l];
      const Complex slope = spectrum_at(n) * std::conj(whole * whole) / square(std::norm(whole));
      slopes[0] += slope.real();
      for (int l = 0; l < mechanisms_; ++l) slopes[1 + l] -= (slope * lags[l]).real();
    }
    return slopes;
  }

 private:
  int mechanisms_;
  std::size_t lines_;
  std::vector<Complex> lags_;  ///< By line, then mechanism.
};

/// By the coefficient of a velocity, whose equation has a negative sign. The spectrum is that of the adjoint
/// times what the forward velocity gains in a step.
inline double buoyancy_slope(double buoyancy, std::span<const Sensitivity::Complex> spectrum) {
  double sum = 0;
  for (const Sensitivity::Complex& value : spectrum) sum += value.real();
  return buoyancy != 0 ? -sum / square(buoyancy) : 0;
}

/// What the state gains when a derivative is 1 more, times a sign.
inline std::vector<SlotGain> gains_of(DerivativeUse use, double sign) {
  use.fields.insert(use.fields.end(), use.mechanisms.begin(), use.mechanisms.end());
  for (SlotGain& each : use.fields) each.gain *= sign;
  return use.fields;
}

/// Sensitivity::rule() of a medium that may be held as dense arrays.
inline CoefficientRule rule_by_way_of(const std::optional<NodeArrays>& arrays, const Mechanical& physics) {
  return arrays ? arrays->averaged_rule(physics.scenario().grid) : physics.coefficient_rule();
}

/// Shows a scheme the dense arrays around one point, as a site of a kernel would.
class DenseSite {
 public:
  struct Pack {
    double value = 0;

    static Pack all(double value) { return {value}; }
    Pack operator+(Pack other) const { return {value + other.value}; }
    Pack operator-(Pack other) const { return {value - other.value}; }
    Pack operator*(Pack other) const { return {value * other.value}; }
    Pack operator/(Pack other) const { return {value / other.value}; }
  };

  /// Both must outlive it.
  DenseSite(const Mechanical& physics, const NodeArrays::Corners& values)
      : weights_(physics.stepping().weights), values_(values) {}

  Pack dense(int array, const std::array<int, 3>& shift) const {
    return {values_[shift[0] + 2 * shift[1] + 4 * shift[2]][array]};
  }

  Pack share_of_loss(int mechanism, Pack loss) const {
    return {loss.value * (weights_.share[mechanism] + weights_.share_slope[mechanism] * loss.value)};
  }

 private:
  const Weights<double>& weights_;
  const NodeArrays::Corners& values_;
};

}  // namespace undula
