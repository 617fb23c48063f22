#include "solvers/numerics/signals/trace_pencil.hpp"

#include <algorithm>
#include <utility>

#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/matrix_pencil.hpp"

namespace undula {
namespace {

using Phasor = std::complex<double>;

/// Some adjacent lines of a Fourier transform of a given length.
class Lines {
 public:
  /// `between` moves them all by half a line.
  Lines(Index length, double middle_turn, Index count, bool between) : length_(length) {
    const double gap = 2 * kPi / static_cast<double>(length);
    const Index first = std::llround(middle_turn / gap) - count / 2;
    for (Index line = first; line < first + count; ++line) {
      const double turn = gap * (static_cast<double>(line) + (between ? 0.5 : 0));
      cosines_.push_back(std::cos(turn));
      sines_.push_back(std::sin(turn));
    }
  }

  Phasor phasor(Index line) const { return {cosines_[line], sines_[line]}; }

  /// For the phasor a of each line, the sum of c[s] a^s.
  std::vector<Phasor> transform(std::span<const double> samples) const {
    const std::size_t count = cosines_.size();
    std::vector<double> real(count);
    std::vector<double> imaginary(count);
    for (Index s = std::ssize(samples) - 1; s >= 0; --s) {
      const double sample = samples[s];
      for (std::size_t k = 0; k < count; ++k)
        imaginary[k] =
            std::exchange(real[k], real[k] * cosines_[k] - imaginary[k] * sines_[k] + sample) * sines_[k] +
            imaginary[k] * cosines_[k];
    }
    std::vector<Phasor> sums(count);
    for (std::size_t k = 0; k < count; ++k) sums[k] = {real[k], imaginary[k]};
    return sums;
  }

  /// The transforms of the two edges of the matrix c[n + m] that run along these lines' side. The far edge
  /// begins at the sample `across`, which is the length of the other side.
  std::array<std::vector<Phasor>, 2> edges(std::span<const double> samples, Index across) const {
    return {transform(samples.first(length_)), transform(samples.subspan(across, length_ - 1))};
  }

 private:
  Index length_;
  std::vector<double> cosines_;
  std::vector<double> sines_;
};

}  // namespace

std::vector<Harmonic> TracePencil::between(double low, double high) const {
  constexpr Index kInWindow = 24;
  const double gap = 2 * kPi / static_cast<double>(columns_);
  const auto windows = static_cast<Index>(std::ceil((high - low) / gap / kInWindow));
  std::vector<std::vector<Harmonic>> found(windows);
  const auto edge = [&](Index n) {
    return std::lerp(low, high, static_cast<double>(n) / static_cast<double>(windows));
  };
#pragma omp parallel for schedule(dynamic) if (windows > 1)
  for (Index n = 0; n < windows; ++n) {
    found[n] = near((edge(n) + edge(n + 1)) / 2, std::min(2 * kInWindow, columns_));
    // Neighbours overlap a little, so that no tone is lost between them.
    std::erase_if(found[n], [&](const Harmonic& tone) {
      return !(tone.turn.real() >= edge(n) - gap && tone.turn.real() <= edge(n + 1) + gap);
    });
  }
  std::vector<Harmonic> all;
  for (const std::vector<Harmonic>& some : found) all.insert(all.end(), some.begin(), some.end());
  return all;
}

std::vector<Harmonic> TracePencil::near(double turn, Index lines) const {
  // No row's line falls on a column's, so the double sum has a closed form everywhere.
  const Index row_lines = lines * rows_ / columns_;
  const Lines of_rows(rows_, turn, row_lines, true);
  const Lines of_columns(columns_, turn, lines, false);
  std::array<std::vector<Phasor>, 2> pencil;
  std::vector<std::vector<Phasor>> spectra;
  for (const std::span<const double> trace : traces_) {
    for (const int shift : {0, 1}) {
      const auto [left, right] = of_rows.edges(trace.subspan(first_ + shift), columns_);
      const auto [top, bottom] = of_columns.edges(trace.subspan(first_ + shift), rows_);
      if (shift == 0) spectra.push_back(top);
      for (Index row = 0; row < row_lines; ++row) {
        const Phasor a = of_rows.phasor(row);
        for (Index k = 0; k < lines; ++k) {
          const Phasor b = of_columns.phasor(k);
          pencil[shift].push_back((a * (left[row] - right[row]) - b * (top[k] + bottom[k])) / (a - b));
        }
      }
    }
  }
  std::vector<Harmonic> tones;
  for (const auto& [value, vector] : eigenpairs_of_pencil(pencil[0], pencil[1], lines)) {
    Harmonic& tone = tones.emplace_back(Harmonic{Phasor(0, 1) * std::log(value), 0, {}});
    // The vector filters out every other tone.
    const Phasor fall = 1.0 - std::pow(value, static_cast<double>(columns_));
    Phasor gain = 0;
    for (Index k = 0; k < lines; ++k) gain += vector[k] * fall / (1.0 - of_columns.phasor(k) * value);
    for (const std::vector<Phasor>& spectrum : spectra) {
      Phasor& amplitude = tone.amplitudes.emplace_back();
      for (Index k = 0; k < lines; ++k) amplitude += 2.0 * vector[k] * spectrum[k] / gain;
    }
  }
  return tones;
}

}  // namespace undula
