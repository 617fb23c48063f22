#include "solvers/numerics/signals/harmonic_inversion.hpp"

#include <algorithm>
#include <utility>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/matrix_pencil.hpp"

namespace undula {
namespace {

using Traces = std::span<const std::span<const double>>;
using Phasor = std::complex<double>;

/// Filter diagonalization (Wall and Neuhauser 1995; Mandelshtam and Taylor 1997). The matrices c[n + m] and
/// c[n + m + 1] of a sum of tones u^n make a pencil whose eigenvalues are the u. Transforming their rows and
/// columns at a few frequencies leaves a small pencil, which has the tones near those. Each trace adds rows.
class TracePencil {
 public:
  TracePencil(Traces traces, Index first, Index end)
      : traces_(traces), first_(first), size_((end - first) / 2) {}

  /// Their amplitudes are those at its first sample.
  std::vector<Harmonic> between(double low, double high) const {
    constexpr Index kInWindow = 24;
    const double gap = 2 * kPi / static_cast<double>(size_);
    const auto windows = static_cast<Index>(std::ceil((high - low) / gap / kInWindow));
    std::vector<std::vector<Harmonic>> found(windows);
    const auto edge = [&](Index n) {
      return std::lerp(low, high, static_cast<double>(n) / static_cast<double>(windows));
    };
#pragma omp parallel for schedule(dynamic) if (windows > 1)
    for (Index n = 0; n < windows; ++n) {
      const Index lines = std::min(2 * kInWindow, size_);
      found[n] = near(std::llround((edge(n) + edge(n + 1)) / 2 / gap) - lines / 2, lines);
      // Neighbours overlap a little, so that no tone is lost between them.
      std::erase_if(found[n], [&](const Harmonic& tone) {
        return !(tone.turn.real() >= edge(n) - gap && tone.turn.real() <= edge(n + 1) + gap);
      });
    }
    std::vector<Harmonic> all;
    for (const std::vector<Harmonic>& some : found) all.insert(all.end(), some.begin(), some.end());
    return all;
  }

 private:
  /// With a the phasor of a line: the sums of c[s] a^s over the first half of the samples, and over the
  /// second.
  struct Halves {
    Phasor phasor;
    std::array<Phasor, 2> early;  ///< Of the samples as they are, and of those one later.
    std::array<Phasor, 2> late;
  };

  Halves halves_of(std::span<const double> trace, double line) const {
    Halves sums{std::polar(1.0, 2 * kPi * line / static_cast<double>(size_)), {}, {}};
    const Phasor a = sums.phasor;
    const auto series = [&](Index from, Index count) {
      double real = 0;
      double imaginary = 0;
      for (Index n = first_ + from + count - 1; n >= first_ + from; --n)
        imaginary = std::exchange(real, real * a.real() - imaginary * a.imag() + trace[n]) * a.imag() +
                    imaginary * a.real();
      return Phasor(real, imaginary);
    };
    for (const int shift : {0, 1}) {
      sums.early[shift] = series(shift, size_);
      sums.late[shift] = a * series(shift + size_, size_ - 1);
    }
    return sums;
  }

  std::vector<Harmonic> near(Index first_line, Index lines) const {
    std::vector<std::vector<Halves>> columns(traces_.size());
    std::array<std::vector<Phasor>, 2> pencil;
    for (std::size_t n = 0; n < traces_.size(); ++n) {
      for (Index k = 0; k < lines; ++k)
        columns[n].push_back(halves_of(traces_[n], static_cast<double>(first_line + k)));
      // The rows lie between the columns, so that the double sum has a closed form everywhere.
      for (Index k = 0; k < lines; ++k) {
        const Halves a = halves_of(traces_[n], static_cast<double>(first_line + k) + 0.5);
        for (const Halves& b : columns[n]) {
          for (const int shift : {0, 1})
            pencil[shift].push_back(
                (a.phasor * a.early[shift] - b.phasor * b.early[shift] - b.late[shift] - a.late[shift]) /
                (a.phasor - b.phasor));
        }
      }
    }
    std::vector<Harmonic> tones;
    for (const auto& [value, vector] : eigenpairs_of_pencil(pencil[0], pencil[1], lines)) {
      Harmonic& tone = tones.emplace_back(Harmonic{Phasor(0, 1) * std::log(value), 0, {}});
      // The vector filters out every other tone.
      Phasor gain = 0;
      for (Index k = 0; k < lines; ++k)
        gain += vector[k] * (1.0 - std::pow(value, static_cast<double>(size_))) /
                (1.0 - columns[0][k].phasor * value);
      for (const std::vector<Halves>& of_trace : columns) {
        Phasor& amplitude = tone.amplitudes.emplace_back();
        for (Index k = 0; k < lines; ++k) amplitude += 2.0 * vector[k] * of_trace[k].early[0] / gain;
      }
    }
    return tones;
  }

  Traces traces_;
  Index first_;
  Index size_;
};

/// Those of the first samples that a fit to a later and shorter stretch finds too.
std::vector<Harmonic> confirmed_harmonics(Traces traces, Index samples, const std::array<double, 2>& turns) {
  constexpr double kMostShareOfWidth = 0.05;
  constexpr double kMostError = 2e-3;
  const Index skipped = samples / 16;
  const std::vector<Harmonic> others =
      TracePencil(traces, skipped, samples - samples / 8).between(turns[0], turns[1]);
  std::vector<Harmonic> confirmed;
  for (Harmonic& tone : TracePencil(traces, 0, samples).between(turns[0], turns[1])) {
    tone.error = kInfinity;
    for (const Harmonic& other : others) tone.error = std::min(tone.error, std::abs(other.turn - tone.turn));
    const double width = std::abs(tone.turn.imag()) + 1 / static_cast<double>(samples);
    if (tone.error <= std::min(kMostShareOfWidth * width, kMostError * tone.turn.real()) &&
        tone.turn.real() >= turns[0] && tone.turn.real() <= turns[1])
      confirmed.push_back(std::move(tone));
  }
  return confirmed;
}

}  // namespace

std::vector<Harmonic> harmonics_of(Traces traces, const std::array<double, 2>& turns) {
  constexpr Index kFewestSamples = 64;
  constexpr double kNepersToHaveGone = 4;
  const Index all = std::ssize(traces.front());
  if (all < kFewestSamples / 4 || !(turns[1] > turns[0])) return {};
  // A long fit has its lines too close together to see a broad resonance, so shorter ones follow.
  std::vector<Harmonic> candidates = confirmed_harmonics(traces, all, turns);
  for (Index samples = all / 3; samples >= kFewestSamples; samples /= 3) {
    for (Harmonic& tone : confirmed_harmonics(traces, samples, turns)) {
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
