#pragma once

#include <map>
#include <vector>

#include "solvers/core/grid/scheme.hpp"
#include "solvers/core/scenario/waveform.hpp"

namespace undula {

/// 1/Q = at_reference * (f / reference)^exponent. Constant Q has exponent 0.
struct Loss {
  double at_reference = 0;
  double exponent = 0;
  double reference = 1;
};

/// A modulus that relaxes: M(w) = unrelaxed - sum of defect[l] * rate[l] / (rate[l] - i w).
struct Modulus {
  double unrelaxed = 0;
  std::array<double, kMostMechanisms> defect{};
};

/// Relaxation mechanisms that imitate any loss over a band. All media of a job share their rates.
class Relaxation {
 public:
  /// How hard it tries to do with few mechanisms. Each includes the one before.
  enum class Economy {
    none,
    /// Three are enough for a constant Q, if their fit favours high frequencies, at which a wave loses the
    /// most.
    for_constant_q,
    /// One or two are enough for a narrow band, or for viscosity. They say nothing of the speed outside the
    /// band.
    within_the_band,
  };

  Relaxation() = default;
  /// `losses` holds the greatest loss of each exponent that will be asked for.
  Relaxation(const Band& band, const std::vector<Loss>& losses, Economy economy);

  int mechanisms() const { return static_cast<int>(rates_.size()); }
  double rate(int mechanism) const { return rates_[mechanism]; }

  /// The modulus with a loss, whose phase speed at the loss's reference is that of `lossless`.
  Modulus modulus(double lossless, const Loss& loss) const;

 private:
  using Strengths = std::array<double, kMostMechanisms>;

  /// Fits by the loss at the middle of the band, in even steps up to `most`, each divided by it.
  struct Table {
    double most = 0;
    std::vector<Strengths> per_loss;
  };

  double loss_in_middle(const Loss& loss) const;
  /// The strengths times a row are 1 where the loss is as wanted.
  std::vector<double> row_at(double omega, double in_middle, double exponent) const;
  Strengths fit(double in_middle, double exponent) const;
  /// The relative error of the loss that fewer mechanisms are allowed.
  double tolerance_at(double omega) const;
  bool holds(const Band& band, const std::vector<Loss>& losses) const;
  /// Returns false if none will do. The slowest are tried first, since a fast one shortens the time step.
  bool choose_fewer_rates(const Band& band, const std::vector<Loss>& losses, double fastest);

  enum class Weighting { even, by_frequency, by_tolerance };
  Weighting weighting_ = Weighting::even;
  double low_ = 0;
  double high_ = 0;
  std::vector<double> rates_;
  std::map<double, Table> tables_;
};

}  // namespace undula
