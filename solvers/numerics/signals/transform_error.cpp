#include "solvers/numerics/signals/transform_error.hpp"

#include <algorithm>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {

/// A monitor that sees less holds rounding errors, which never settle.
constexpr double kLeastShareOfGrid = 1e-4;

using Sums = std::array<std::complex<double>, TransformReading::kSums>;

Sums sums_at(const TransformReading& reading, std::size_t frequency, const Yardstick& yardstick) {
  Sums sums;
  for (std::size_t n = 0; n < sums.size(); ++n) {
    sums[n] = reading.sums[frequency * sums.size() + n] * yardstick.by_frequency[frequency] *
              yardstick.by_kind[n / TransformReading::kSumsOfKind];
  }
  return sums;
}

Sums plus_multiple(Sums sums, const std::complex<double>& factor, const Sums& other) {
  for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += factor * other[n];
  return sums;
}

std::complex<double> inner_product(const Sums& first, const Sums& second) {
  std::complex<double> product = 0;
  for (std::size_t n = 0; n < first.size(); ++n) product += std::conj(first[n]) * second[n];
  return product;
}

double length_of(const Sums& sums) { return std::sqrt(inner_product(sums, sums).real()); }

/// Fits one ratio to the changes between the last readings that lie `gap` apart, and sums its series.
Sums extrapolated(std::span<const Sums> readings, std::size_t gap) {
  constexpr std::size_t kRatios = 3;
  const auto change_before = [&](std::size_t back) {
    return plus_multiple(readings.rbegin()[static_cast<Index>(back * gap)], -1,
                         readings.rbegin()[static_cast<Index>((back + 1) * gap)]);
  };
  std::complex<double> product = 0;
  double older = 0;
  double newer = 0;
  for (std::size_t back = 0; back < kRatios; ++back) {
    product += inner_product(change_before(back + 1), change_before(back));
    older += square(length_of(change_before(back + 1)));
    newer += square(length_of(change_before(back)));
  }
  if (older == 0 || newer == 0) return readings.back();
  const std::complex<double> ratio = product / older;
  // A ratio that is near 1 only by chance must not count for a long series.
  constexpr double kLeastMisfit = 1e-5;
  const double misfit = std::sqrt(std::max(1 - std::norm(product) / (older * newer), 0.0)) + kLeastMisfit;
  return plus_multiple(readings.back(),
                       ratio / std::polar(std::hypot(std::abs(1.0 - ratio), misfit), std::arg(1.0 - ratio)),
                       change_before(0));
}

/// Running means under a Hann window. They tend to the same limit, but hardly ring at other frequencies.
std::vector<Sums> smoothed(std::span<const Sums> readings, std::size_t length) {
  std::vector<Sums> means(readings.size() + 1 - length);
  const auto span = static_cast<double>(length + 1);
  for (std::size_t k = 0; k < length; ++k) {
    const double weight = 2 * square(std::sin(kPi * static_cast<double>(k + 1) / span)) / span;
    for (std::size_t n = 0; n < means.size(); ++n)
      means[n] = plus_multiple(means[n], weight, readings[n + k]);
  }
  return means;
}

/// How many of the latest readings come after a pulse that left the grid all at once; all, if none did.
std::size_t readings_after_pulse(const TransformReading& last, std::span<const TransformReading> earlier) {
  constexpr double kLevel = 3;
  constexpr double kLeastFall = 100;
  constexpr std::size_t kDeparturesInRun = 6;
  std::size_t level = 0;
  while (level < earlier.size() && earlier[earlier.size() - 1 - level].decay <= kLevel * last.decay) ++level;
  const std::span before = earlier.first(earlier.size() - level);
  const bool has_left = std::ranges::any_of(
      before.last(std::min(before.size(), earlier.size() / kDeparturesInRun)),
      [&](const TransformReading& reading) { return reading.decay > kLeastFall * last.decay; });
  return has_left ? level : earlier.size();
}

/// How far the transforms at one frequency have yet to move.
double change_to_come(const TransformReading& last, std::span<const TransformReading> earlier,
                      std::size_t frequency, const Yardstick& yardstick) {
  const Sums now = sums_at(last, frequency, yardstick);
  std::vector<Sums> before;
  for (const TransformReading& reading : earlier) before.push_back(sums_at(reading, frequency, yardstick));

  const auto steps = static_cast<double>(last.step);
  const double lately = std::max(steps / 4, std::min(2 * steps / 3, 2 * yardstick.crossing_steps));
  double change = 0;
  double most_left = last.decay;
  for (Index n = std::ssize(earlier) - 1; n >= 0; --n) {
    most_left = std::max(most_left, earlier[n].decay);
    if (last.decay > 0)
      change = std::max(change, length_of(plus_multiple(now, -1, before[n])) * last.decay / most_left);
    if (static_cast<double>(last.step - earlier[n].step) >= lately) break;
  }
  // What a pulse added just before it left the grid is no series.
  const auto has_left_within = [&](std::size_t readings) {
    constexpr double kAsGoodAsGone = 1e-3;
    return last.decay <
           kAsGoodAsGone * std::ranges::max(earlier.last(readings), {}, &TransformReading::decay).decay;
  };
  const std::size_t usable = readings_after_pulse(last, earlier);
  // Each fit spans four gaps, and keeps to the later half of the run.
  for (std::size_t gap = 1; 8 * gap <= before.size() && 4 * gap < usable && !has_left_within(4 * gap);
       gap *= 2)
    change = std::max(change, length_of(plus_multiple(now, -1, extrapolated(before, gap))));
  // A sharp resonance at this very frequency builds up slowly, under the ringing of all the others.
  if (const std::size_t gap = std::min(before.size() / 16, usable / 9);
      gap > 0 && !has_left_within(9 * (before.size() / 16))) {
    const std::vector<Sums> means = smoothed(std::span(before).last(9 * gap), 5 * gap);
    change = std::max(change, length_of(plus_multiple(now, -1, extrapolated(means, gap))));
  }
  return change;
}

std::vector<double> lengths_in(const TransformReading& reading, const Yardstick& yardstick) {
  std::vector<double> lengths;
  for (std::size_t f = 0; f < yardstick.by_frequency.size(); ++f)
    lengths.push_back(length_of(sums_at(reading, f, yardstick)));
  return lengths;
}

/// Of the changes at each frequency, as shares of a reading.
template <class ChangeAt>
double worst_share_of(const TransformReading& reading, const Yardstick& yardstick,
                      const ChangeAt& change_at) {
  const std::vector<double> lengths = lengths_in(reading, yardstick);
  const double least = std::max(yardstick.least_share * std::ranges::max(lengths), kLeastShareOfGrid);
  double worst = 0;
#pragma omp parallel for schedule(static) reduction(max : worst) if (lengths.size() > 32)
  for (std::size_t f = 0; f < lengths.size(); ++f) {
    if (worst > yardstick.enough) continue;
    const double size = std::max(lengths[f], least);
    const double error = change_at(f) / size;
    worst = std::max(worst, yardstick.of_power ? error * (2 * lengths[f] / size + error) : error);
  }
  return worst;
}

}  // namespace

double faintest_in(const TransformReading& reading, const Yardstick& yardstick) {
  return std::ranges::min(lengths_in(reading, yardstick));
}

bool has_seen_nothing(const TransformReading& reading, const Yardstick& yardstick) {
  return std::ranges::max(lengths_in(reading, yardstick)) < kLeastShareOfGrid;
}

double error_between(const TransformReading& one, const TransformReading& other, const Yardstick& yardstick) {
  return worst_share_of(one, yardstick, [&](std::size_t f) {
    return length_of(plus_multiple(sums_at(one, f, yardstick), -1, sums_at(other, f, yardstick)));
  });
}

double error_of(const TransformReading& last, std::span<const TransformReading> earlier,
                const Yardstick& yardstick) {
  // Fields that have all but gone are rounding errors too.
  constexpr double kRounding = 3e-5;
  const double negligible = last.decay < kRounding / 10 ? kRounding : 0;
  return worst_share_of(last, yardstick, [&](std::size_t f) {
    return std::max(change_to_come(last, earlier, f, yardstick) - negligible, 0.0);
  });
}

}  // namespace undula
