#include "solvers/numerics/signals/closing_window.hpp"

#include <array>
#include <numeric>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/linear_solve.hpp"

namespace undula {
namespace {

/// The factors of cos(k pi n / records). The first falls from 1 to 0, and the second is a fourth power of a
/// sine.
using CosineSeries = std::array<double, 5>;
constexpr CosineSeries kTaper{1.0 / 2, 9.0 / 16, 0, -1.0 / 16, 0};
constexpr CosineSeries kBell{3.0 / 8, 0, -1.0 / 2, 0, 1.0 / 8};

double value_of(const CosineSeries& series, Index record, Index records) {
  double sum = 0;
  for (std::size_t k = 0; k < series.size(); ++k)
    sum += series[k] * std::cos(kPi * static_cast<double>(k * record) / static_cast<double>(records));
  return sum;
}

/// Of the series times exp(i turn n), over all the records.
std::complex<double> sum_of(const CosineSeries& series, std::complex<double> turn, Index records) {
  const auto count = static_cast<double>(records);
  std::complex<double> sum = 0;
  for (int k = -4; k <= 4; ++k) {
    const std::complex<double> half = (turn + kPi * k / count) / 2.0;
    const std::complex<double> ratio = half == 0.0 ? count : std::sin(count * half) / std::sin(half);
    sum += series[std::abs(k)] * (k == 0 ? 1 : 0.5) * ratio * std::exp(std::complex(0.0, count - 1) * half);
  }
  return sum;
}

}  // namespace

ClosingWindow::ClosingWindow(std::vector<std::complex<double>> resonances, std::vector<double> frequencies,
                             Index records)
    : resonances_(std::move(resonances)), frequencies_(std::move(frequencies)), records_(records) {
  constexpr double kRegularization = 1e-13;
  const std::size_t count = resonances_.size();
  // The complex equations are written as twice as many real ones.
  Matrix overlaps(2 * count, std::vector<double>(2 * count));
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < count; ++column) {
      const std::complex<double> overlap =
          sum_of(kBell, std::conj(resonances_[column]) - resonances_[row], records) *
          (row == column ? 1 + kRegularization : 1);
      overlaps[row][column] = overlaps[count + row][count + column] = overlap.real();
      overlaps[count + row][column] = overlap.imag();
      overlaps[row][count + column] = -overlap.imag();
    }
  }
  Matrix missing(frequencies_.size(), std::vector<double>(2 * count));
  for (std::size_t n = 0; n < missing.size() * count; ++n) {
    const std::complex<double> turn = frequencies_[n / count] - resonances_[n % count];
    const std::complex<double> left =
        1.0 / (1.0 - std::exp(std::complex(0.0, 1.0) * turn)) - sum_of(kTaper, turn, records);
    missing[n / count][n % count] = left.real();
    missing[n / count][count + n % count] = left.imag();
  }
  solve_positive_for_each(overlaps, missing);
  for (const std::vector<double>& parts : missing) {
    strengths_.emplace_back();
    for (std::size_t n = 0; n < count; ++n) strengths_.back().emplace_back(parts[n], parts[count + n]);
  }
}

double ClosingWindow::taper_at(Index record) const { return value_of(kTaper, record, records_); }

std::vector<std::complex<double>> ClosingWindow::tones_at(Index record) const {
  const double bell = value_of(kBell, record, records_);
  std::vector<std::complex<double>> tones;
  for (const std::complex<double>& turn : resonances_)
    tones.push_back(bell * std::exp(std::complex(0.0, static_cast<double>(record)) * std::conj(turn)));
  return tones;
}

std::vector<std::complex<double>> ClosingWindow::factors_at(Index record) const {
  std::vector<std::complex<double>> factors(frequencies_.size());
  const std::vector<std::complex<double>> tones = tones_at(record);
  const double taper = taper_at(record);
  for (std::size_t f = 0; f < factors.size() && record < records_; ++f)
    factors[f] = taper + std::inner_product(tones.begin(), tones.end(), strengths_[f].begin(),
                                            std::complex<double>{}) *
                             std::polar(1.0, -frequencies_[f] * static_cast<double>(record));
  return factors;
}

std::vector<std::complex<double>> ClosingWindow::change_of(std::span<const double> trace) const {
  std::vector<std::complex<double>> heard(resonances_.size());
  std::vector<double> tapered_off;
  for (Index record = 0; record < records_; ++record) {
    const std::vector<std::complex<double>> tones = tones_at(record);
    for (std::size_t n = 0; n < heard.size(); ++n) heard[n] += tones[n] * trace[record];
    tapered_off.push_back((taper_at(record) - 1) * trace[record]);
  }
  for (const double value : trace.subspan(records_)) tapered_off.push_back(-value);
  std::vector<std::complex<double>> changes(frequencies_.size());
#pragma omp parallel for schedule(static) if (changes.size() > 32)
  for (std::size_t f = 0; f < changes.size(); ++f) {
    const std::complex<double> advance = std::polar(1.0, frequencies_[f]);
    std::complex<double> sum = 0;
    for (auto value = tapered_off.rbegin(); value != tapered_off.rend(); ++value)
      sum = sum * advance + *value;
    changes[f] = std::inner_product(heard.begin(), heard.end(), strengths_[f].begin(), sum);
  }
  return changes;
}

}  // namespace undula
