#include "solvers/numerics/signals/harmonic_inversion.hpp"

#include <algorithm>
#include <utility>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {

double most_error_of(const Harmonic& tone, Index samples) {
  constexpr double kMostShareOfWidth = 0.05;
  constexpr double kMostShareOfTurn = 2e-3;
  const double width = std::abs(tone.turn.imag()) + 1 / static_cast<double>(samples);
  return std::min(kMostShareOfWidth * width, kMostShareOfTurn * tone.turn.real());
}

/// Those of the first samples that a fit to a later and shorter stretch finds too.
std::vector<Harmonic> confirmed_harmonics(SampledTraces traces, Index samples,
                                          const std::array<double, 2>& turns, Index aspect) {
  const std::vector<Harmonic> others =
      TracePencil(traces, samples / 16, samples - samples / 8, aspect).between(turns[0], turns[1]);
  std::vector<Harmonic> confirmed;
  for (Harmonic& tone : TracePencil(traces, 0, samples, aspect).between(turns[0], turns[1])) {
    tone.error = kInfinity;
    for (const Harmonic& other : others) tone.error = std::min(tone.error, std::abs(other.turn - tone.turn));
    if (tone.error <= most_error_of(tone, samples) && tone.turn.real() >= turns[0] &&
        tone.turn.real() <= turns[1])
      confirmed.push_back(std::move(tone));
  }
  return confirmed;
}

/// It grows with the tones that are confirmed, and with the digits of each. Faint ones count for little.
double merit_of(std::span<const Harmonic> tones, Index samples, double peak) {
  constexpr double kFaintShareOfPeak = 1e-3;
  constexpr double kRounding = 1e-15;
  double merit = 0;
  for (const Harmonic& tone : tones) {
    double loudest = 0;
    for (const std::complex<double>& amplitude : tone.amplitudes)
      loudest = std::max(loudest, std::abs(amplitude));
    merit += std::min(loudest / (kFaintShareOfPeak * peak), 1.0) *
             (1 + std::log10(most_error_of(tone, samples) / (tone.error + kRounding)));
  }
  return merit;
}

/// A wide pencil of many traces resolves more, unless they are much alike or bring in more tones of their
/// own. Only a trial tells.
std::vector<Harmonic> surest_harmonics(SampledTraces traces, SampledTraces companions, Index samples,
                                       const std::array<double, 2>& turns) {
  constexpr std::size_t kFewestForWide = 8;
  constexpr Index kWideAspect = 3;
  // A longer stretch resolves enough by itself, and the work grows as its square.
  constexpr Index kMostSamplesForWide = 8192;
  std::vector<Harmonic> square = confirmed_harmonics(traces, samples, turns, 1);
  if (traces.size() + companions.size() < kFewestForWide || samples > kMostSamplesForWide) return square;
  std::vector<std::span<const double>> all(traces.begin(), traces.end());
  all.insert(all.end(), companions.begin(), companions.end());
  std::vector<Harmonic> wide = confirmed_harmonics(all, samples, turns, kWideAspect);
  for (Harmonic& tone : wide) tone.amplitudes.resize(traces.size());
  double peak = 0;
  for (const std::span<const double> trace : traces) {
    for (const double value : trace) peak = std::max(peak, std::abs(value));
  }
  return merit_of(wide, samples, peak) > merit_of(square, samples, peak) ? wide : square;
}

}  // namespace

std::vector<Harmonic> harmonics_of(SampledTraces traces, const std::array<double, 2>& turns,
                                   SampledTraces companions) {
  constexpr Index kFewestSamples = 64;
  constexpr double kNepersToHaveGone = 4;
  const Index all = std::ssize(traces.front());
  if (all < kFewestSamples / 4 || !(turns[1] > turns[0])) return {};
  // A long fit has its lines too close together to see a broad resonance, so shorter ones follow.
  std::vector<Harmonic> candidates = surest_harmonics(traces, companions, all, turns);
  for (Index samples = all / 3; samples >= kFewestSamples; samples /= 3) {
    for (Harmonic& tone : surest_harmonics(traces, companions, samples, turns)) {
      if (-tone.turn.imag() * static_cast<double>(samples) > kNepersToHaveGone)
        candidates.push_back(std::move(tone));
    }
  }
  std::ranges::stable_sort(candidates, {}, &Harmonic::error);
  std::vector<Harmonic> tones;
  for (Harmonic& tone : candidates) {
    const double near = 5 * tone.error + 0.02 * std::abs(tone.turn.imag()) + 1e-3 / static_cast<double>(all);
    if (std::ranges::none_of(tones,
                             [&](const Harmonic& known) { return std::abs(known.turn - tone.turn) < near; }))
      tones.push_back(std::move(tone));
  }
  std::ranges::sort(tones, {}, [](const Harmonic& tone) { return tone.turn.real(); });
  return tones;
}

}  // namespace undula
