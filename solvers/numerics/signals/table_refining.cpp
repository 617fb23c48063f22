#include "solvers/numerics/signals/table_refining.hpp"

#include <algorithm>

#include "solvers/numerics/signals/kaiser.hpp"

namespace undula {
namespace {

/// Half the sinc's width, in samples. With this window it is right to 0.1% up to 0.85 of the Nyquist
/// frequency.
constexpr Index kSincReach = 16;
constexpr KaiserWindow kSincWindow(7);

bool is_evenly_spaced(const std::vector<double>& times, double interval) {
  constexpr double kRoundingOfTimes = 0.02;  // of an interval
  for (std::size_t n = 0; n < times.size(); ++n) {
    if (std::abs(times[n] - times.front() - static_cast<double>(n) * interval) > kRoundingOfTimes * interval)
      return false;
  }
  return true;
}

/// The largest magnitude after a filter whose gain is sin(pi f interval) to some power. Zeros lie on either
/// side.
double peak_of_differences(std::vector<double> values, int order) {
  for (int n = 0; n < order; ++n) {
    values.push_back(0);
    for (std::size_t k = values.size() - 1; k > 0; --k) values[k] = (values[k] - values[k - 1]) / 2;
    values.front() /= 2;
  }
  const auto [least, most] = std::ranges::minmax(values);
  return std::max(-least, most);
}

/// Visits each sample of a refined table with each of the first ones that it follows from, and the weight of
/// that.
template <class Visit>
void for_each_tap(Index samples, Index parts, const Visit& visit) {
  std::vector<double> weights;
  for (Index n = -kSincReach * parts; n <= kSincReach * parts; ++n) {
    const double away = static_cast<double>(n) / static_cast<double>(parts);
    weights.push_back(sinc(away) * kSincWindow(away / kSincReach));
  }
  for (Index n = 0; n <= (samples - 1) * parts; ++n) {
    for (Index k = std::max<Index>(n / parts - kSincReach + 1, 0);
         k < std::min(n / parts + kSincReach + 1, samples); ++k)
      visit(n, k, weights[n + (kSincReach - k) * parts]);
  }
}

}  // namespace

void refine_if_band_limited(Tabulated& table) {
  constexpr double kErrorOfLines = 3e-4;
  constexpr double kMostNearNyquist = 0.015;
  const Index samples = std::ssize(table.times);
  const double interval = (table.times.back() - table.times.front()) / static_cast<double>(samples - 1);
  const double peak = peak_of_differences(table.values, 0);
  if (peak == 0 || !is_evenly_spaced(table.times, interval)) return;
  // A line is off by an eighth of the second difference.
  const auto parts = static_cast<Index>(
      std::ceil(std::sqrt(peak_of_differences(table.values, 2) / 2 / (kErrorOfLines * peak))));
  if (parts < 2 || peak_of_differences(table.values, 32) > kMostNearNyquist * peak) return;

  std::vector<double> times;
  for (Index n = 0; n <= (samples - 1) * parts; ++n)
    times.push_back(table.times.front() + static_cast<double>(n) * interval / static_cast<double>(parts));
  std::vector<double> values(times.size());
  for_each_tap(samples, parts,
               [&](Index n, Index k, double weight) { values[n] += table.values[k] * weight; });
  table.times = std::move(times);
  table.values = std::move(values);
  table.refinement = parts;
}

std::vector<double> slopes_before_refining(const Tabulated& table, const std::vector<double>& slopes) {
  if (table.refinement == 1) return slopes;
  std::vector<double> by_sample(table.own_samples());
  for_each_tap(table.own_samples(), table.refinement,
               [&](Index n, Index k, double weight) { by_sample[k] += slopes[n] * weight; });
  return by_sample;
}

}  // namespace undula
