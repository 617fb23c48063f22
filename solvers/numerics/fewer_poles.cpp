#include "solvers/numerics/fewer_poles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/linear_solve.hpp"

namespace undula {
namespace {

constexpr int kFitFrequencies = 25;

struct Poles {
  double permittivity = 1;
  std::vector<Pole> poles;
  bool holds_permittivity = false;

  std::complex<double> at(double omega) const {
    std::complex<double> sum = permittivity;
    for (const Pole& pole : poles) sum += pole.at({0, -omega});
    return sum;
  }

  /// Those that are zero stay so, and the others stay positive.
  std::vector<double*> free_figures() {
    std::vector<double*> figures;
    if (!holds_permittivity) figures.push_back(&permittivity);
    for (Pole& pole : poles) {
      for (double* figure : {&pole.strength, &pole.friction, &pole.stiffness}) {
        if (*figure > 0) figures.push_back(figure);
      }
    }
    return figures;
  }

  /// With each of them times exp(its change).
  Poles changed(const std::vector<double>& changes) const {
    Poles other = *this;
    const std::vector<double*> figures = other.free_figures();
    for (std::size_t n = 0; n < figures.size(); ++n)
      *figures[n] *= std::exp(std::clamp(changes[n], -1.0, 1.0));
    return other;
  }
};

class PoleFit {
 public:
  PoleFit(Poles wanted, double low, double high) : wanted_(std::move(wanted)) {
    // The samples crowd towards the ends, where the error is largest.
    for (int n = 0; n < kFitFrequencies; ++n)
      omegas_[n] = 2 * kPi * std::lerp(low, high, square(std::sin(kPi * n / (2 * kFitFrequencies - 2))));
  }

  /// In order of the state that they need.
  std::optional<Poles> fewest() const {
    const bool clear =
        std::ranges::all_of(wanted_.poles, [](const Pole& pole) { return pole.friction == 0; });
    if (clear) {
      const double level = wanted_.at(omegas_.back()).real();
      const double rise = std::max(level - wanted_.at(omegas_.front()).real(), 0.0);
      const double top = square(omegas_.back());
      // A pole at 0 Hz has half the state of another.
      if (auto fit = refined({level, {{rise * top, 1, 0, 0}}})) return fit;
      if (auto fit = refined({level, {{rise * top, 1, 0, 4 * top}}})) return fit;
    }
    std::vector<Pole> by_effect = wanted_.poles;
    std::ranges::stable_sort(by_effect, std::greater{}, [&](const Pole& pole) {
      return std::abs(pole.at({0, -omegas_.back()}) - pole.at({0, -omegas_.front()}));
    });
    for (auto end = by_effect.begin() + 1; end < by_effect.end(); ++end) {
      const double left_out =
          Poles{wanted_.permittivity, {end, by_effect.end()}}.at(omegas_[kFitFrequencies / 2]).real();
      if (auto fit = refined({std::max(left_out, 1.0), {by_effect.begin(), end}})) return fit;
    }
    return std::nullopt;
  }

  /// Moves what it can from the pole of the highest frequency into the permittivity, since the time step goes
  /// with the root of that.
  Poles quickened(Poles poles) const {
    constexpr double kGrowth = 1.25;
    constexpr int kMostTries = 6;
    for (int tries = 0; tries < kMostTries; ++tries) {
      Poles trial = poles;
      Pole& highest = *std::ranges::max_element(
          trial.poles, {}, [](const Pole& pole) { return pole.stiffness / pole.inertia; });
      const double left = 1 - (kGrowth - 1) * poles.permittivity * highest.stiffness / highest.strength;
      if (left <= 0 || highest.stiffness < highest.inertia * square(omegas_.back())) break;
      // This keeps the value and the slope at low frequencies.
      highest.strength *= square(left);
      highest.stiffness *= left;
      trial.permittivity *= kGrowth;
      trial.holds_permittivity = true;
      const std::optional<Poles> fit = refined(trial);
      if (!fit) break;
      poles = *fit;
    }
    return poles;
  }

 private:
  /// Real and imaginary parts, in units of what is allowed.
  std::vector<double> errors_of(const Poles& poles) const {
    std::vector<double> errors;
    for (const double omega : omegas_) {
      const std::complex<double> wanted = wanted_.at(omega);
      const std::complex<double> error =
          (poles.at(omega) - wanted) / std::max(1e-4 * std::abs(wanted), 3e-3 * wanted.imag());
      errors.insert(errors.end(), {error.real(), error.imag()});
    }
    return errors;
  }

  /// By the method of Levenberg and Marquardt, in the logarithms of the figures.
  std::optional<Poles> refined(Poles poles) const {
    constexpr double kNudge = 1e-6;
    const auto product = [](const std::vector<double>& a, const std::vector<double>& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    const std::size_t count = poles.free_figures().size();
    std::vector<double> errors = errors_of(poles);
    double damping = 1e-2;
    for (int round = 0; round < 150 && damping < 1e6; ++round) {
      Matrix slopes;
      for (std::size_t n = 0; n < count; ++n) {
        std::vector<double> nudge(count);
        nudge[n] = kNudge;
        std::vector<double>& slope = slopes.emplace_back(errors_of(poles.changed(nudge)));
        for (std::size_t k = 0; k < slope.size(); ++k) slope[k] = (slope[k] - errors[k]) / kNudge;
      }
      Matrix normal(count);
      std::vector<double> downhill;
      for (std::size_t n = 0; n < count; ++n) {
        for (const std::vector<double>& slope : slopes) normal[n].push_back(product(slopes[n], slope));
        normal[n][n] *= 1 + damping;
        downhill.push_back(-product(slopes[n], errors));
      }
      const Poles trial = poles.changed(solve_positive(normal, downhill));
      const std::vector<double> trial_errors = errors_of(trial);
      const bool better =
          trial.permittivity >= 1 && product(trial_errors, trial_errors) < product(errors, errors);
      if (better) poles = trial;
      if (better) errors = trial_errors;
      damping *= better ? 0.3 : 4;
    }
    for (std::size_t n = 0; n < errors.size(); n += 2) {
      if (!(std::hypot(errors[n], errors[n + 1]) <= 1)) return std::nullopt;
    }
    return poles;
  }

  Poles wanted_;
  std::array<double, kFitFrequencies> omegas_{};
};

}  // namespace

void use_fewer_poles(Substance& substance, const Band& band) {
  const double margin = std::max((band.high - band.low) / 4, band.peak / 20);
  const auto has_inertia = [](const Pole& pole) { return pole.inertia > 0; };
  if (!substance.poles || !std::ranges::all_of(*substance.poles, has_inertia) || band.low <= 2 * margin)
    return;
  const Poles given{substance.permittivity, *substance.poles};
  const PoleFit fit(given, band.low - margin, band.high + margin);
  const Poles found = fit.quickened(fit.fewest().value_or(given));
  substance.permittivity = found.permittivity;
  substance.poles = std::make_shared<const std::vector<Pole>>(found.poles);
}

}  // namespace undula
