#include "solvers/numerics/relaxation.hpp"

#include <complex>
#include <numeric>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/linear_solve.hpp"

namespace undula {
namespace {

constexpr int kTableSteps = 32;
constexpr int kFrequencies = 24;
/// How far the fit reaches past each end of the band: its edges still carry energy, and a sine has to start.
constexpr double kMargin = 1.5;

double between(double low, double high, int n, int count) {
  return low * std::pow(high / low, n / (count - 1.0));
}

/// The x, with nothing negative, that brings every row times x nearest to 1, by some weights. A negative
/// strength would amplify. There are so few unknowns that every set of them can be tried.
std::vector<double> fit_to_ones(const Matrix& rows, const std::vector<double>& weights) {
  const std::size_t unknowns = rows.front().size();
  std::vector<double> best(unknowns);
  double best_gain = 0;
  for (unsigned used = 1; used < 1U << unknowns; ++used) {
    Matrix normal(unknowns, std::vector<double>(unknowns));
    std::vector<double> right(unknowns);
    const auto in_use = [&](std::size_t n) { return ((used >> n) & 1U) != 0; };
    for (std::size_t m = 0; m < unknowns; ++m) {
      if (!in_use(m)) normal[m][m] = 1;
      for (std::size_t row = 0; row < rows.size() && in_use(m); ++row) {
        right[m] += weights[row] * rows[row][m];
        for (std::size_t n = 0; n < unknowns; ++n)
          normal[m][n] += in_use(n) ? weights[row] * rows[row][m] * rows[row][n] : 0;
      }
    }
    const std::vector<double> x = solve_positive(normal, right);
    double gain = 0;
    for (std::size_t n = 0; n < unknowns; ++n) gain += x[n] >= 0 ? x[n] * right[n] : -kInfinity;
    if (gain > best_gain) {
      best_gain = gain;
      best = x;
    }
  }
  return best;
}

}  // namespace

Relaxation::Relaxation(const Band& band, const std::vector<Loss>& losses, Economy economy) {
  constexpr double kWidestBand = 30;
  constexpr double kUsualSpan = 0.25;
  constexpr double kRatioBetweenRates = 4.5;
  if (losses.empty()) return;
  low_ = 2 * kPi * std::max(band.low, band.high / kWidestBand) / kMargin;
  high_ = 2 * kPi * band.high * kMargin;
  // A loss that rises with frequency needs a mechanism above the band.
  double steepest = 0;
  for (const Loss& loss : losses) steepest = std::max(steepest, loss.exponent);
  const double fastest = high_ * std::pow(10.0, std::min(2 * steepest, 1.3));
  const int count =
      std::clamp(1 + static_cast<int>(std::ceil(std::log(fastest / low_) / std::log(kRatioBetweenRates))), 3,
                 kMostMechanisms);
  const bool has_constant_q = economy != Economy::none && std::ranges::all_of(losses, [](const Loss& loss) {
                                return loss.exponent == 0;
                              });
  if (economy != Economy::within_the_band || !choose_fewer_rates(band, losses, fastest)) {
    const bool takes_three = has_constant_q && count > 3;
    weighting_ = takes_three ? Weighting::by_frequency : Weighting::even;
    rates_.resize(takes_three ? 3 : count);
    for (int n = 0; n < mechanisms(); ++n)
      rates_[n] = between(takes_three ? kMargin * low_ : low_, fastest, n, mechanisms());
  }

  for (const Loss& loss : losses) {
    double& most = tables_[loss.exponent].most;
    // A table that followed the greatest loss would let one sample change all the others.
    most = std::max({most, loss_in_middle(loss), has_constant_q ? kUsualSpan : 0});
  }
  for (auto& [exponent, table] : tables_) {
    for (int step = 0; step <= kTableSteps; ++step)
      table.per_loss.push_back(fit(table.most * step / kTableSteps, exponent));
  }
}

double Relaxation::loss_in_middle(const Loss& loss) const {
  if (loss.exponent == 0) return loss.at_reference;
  return loss.at_reference * std::pow(std::sqrt(low_ * high_) / (2 * kPi * loss.reference), loss.exponent);
}

double Relaxation::tolerance_at(double omega) const {
  constexpr double kInBand = 0.003;
  constexpr double kAtMargin = 0.1;
  const double outside = std::max({kMargin * low_ / omega, kMargin * omega / high_, 1.0});
  return kInBand + kAtMargin * square(std::log(outside) / std::log(kMargin));
}

bool Relaxation::holds(const Band& band, const std::vector<Loss>& losses) const {
  for (const Loss& loss : losses) {
    // A loss's own reference moves a little with the time step, which in turn follows from this choice.
    const double most = loss_in_middle({loss.at_reference, loss.exponent, band.peak});
    for (const double in_middle : {most, 0.0}) {
      const Strengths strengths = fit(in_middle, loss.exponent);
      for (int n = 0; n < kFrequencies; ++n) {
        const double omega = between(low_, high_, n, kFrequencies);
        const std::vector<double> row = row_at(omega, in_middle, loss.exponent);
        if (!(std::abs(std::inner_product(row.begin(), row.end(), strengths.begin(), -1.0)) <=
              tolerance_at(omega)))
          return false;
      }
    }
  }
  return true;
}

bool Relaxation::choose_fewer_rates(const Band& band, const std::vector<Loss>& losses, double fastest) {
  constexpr int kCandidates = 24;
  std::map<double, Loss> by_exponent;
  for (const Loss& loss : losses) {
    if (loss.at_reference > by_exponent[loss.exponent].at_reference) by_exponent[loss.exponent] = loss;
  }
  std::vector<Loss> greatest;
  for (const auto& entry : by_exponent) greatest.push_back(entry.second);
  weighting_ = Weighting::by_tolerance;
  const auto candidate = [&](int n) { return between(low_, fastest, n, kCandidates); };
  for (int n = 0; n < kCandidates; ++n) {
    rates_ = {candidate(n)};
    if (holds(band, greatest)) return true;
  }
  for (int high = 0; high < kCandidates; high += 2) {
    for (int low = 0; low < high; low += 2) {
      rates_ = {candidate(low), candidate(high)};
      if (holds(band, greatest)) return true;
    }
  }
  return false;
}

std::vector<double> Relaxation::row_at(double omega, double in_middle, double exponent) const {
  const double shape = std::pow(omega / std::sqrt(low_ * high_), exponent);
  std::vector<double> row;
  // Im M = Re M / Q is linear in the strengths (Emmerich and Korn, Geophysics 52, 1987).
  for (const double rate : rates_)
    row.push_back(rate * (omega / shape + rate * in_middle) / (square(rate) + square(omega)));
  return row;
}

Relaxation::Strengths Relaxation::fit(double in_middle, double exponent) const {
  Matrix rows;
  std::vector<double> weights;
  for (int n = 0; n < kFrequencies; ++n) {
    const double omega = between(low_, high_, n, kFrequencies);
    rows.push_back(row_at(omega, in_middle, exponent));
    weights.push_back(weighting_ == Weighting::by_tolerance   ? 1 / square(tolerance_at(omega))
                      : weighting_ == Weighting::by_frequency ? omega / high_
                                                              : 1);
  }
  const std::vector<double> fitted = fit_to_ones(rows, weights);
  Strengths strengths{};
  std::copy(fitted.begin(), fitted.end(), strengths.begin());
  return strengths;
}

Modulus Relaxation::modulus(double lossless, const Loss& loss) const {
  // An absurd band gives NaNs here, before its job is refused.
  if (!(loss.at_reference > 0)) return {lossless, {}};
  const Table& table = tables_.at(loss.exponent);
  const double in_middle = loss_in_middle(loss);
  const double place = std::fmin(in_middle / table.most, 1.0) * kTableSteps;
  const int step = std::min(static_cast<int>(place), kTableSteps - 1);
  const double omega = 2 * kPi * loss.reference;
  Modulus result;
  std::complex<double> at_reference = 1;
  for (int l = 0; l < mechanisms(); ++l) {
    result.defect[l] =
        in_middle * std::lerp(table.per_loss[step][l], table.per_loss[step + 1][l], place - step);
    at_reference -=
        result.defect[l] * rates_[l] / (square(rates_[l]) + square(omega)) * std::complex(rates_[l], omega);
  }
  // The square of the real part of at_reference^(-1/2).
  const double size = std::sqrt(std::norm(at_reference));
  result.unrelaxed = lossless * (size + at_reference.real()) / (2 * size * size);
  for (double& defect : result.defect) defect *= result.unrelaxed;
  return result;
}

}  // namespace undula
