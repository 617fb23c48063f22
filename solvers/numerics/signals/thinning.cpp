#include "solvers/numerics/signals/thinning.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "solvers/numerics/signals/signal.hpp"

namespace undula {
namespace {

/// The filter falls between the top and this many times that, so that no alias comes below the top.
constexpr double kStopOverTop = 1.4;

Index fft_size_for(Index samples) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(std::max<Index>(samples, 4))));
}

/// The highest tone of a waveform that counts, in cycles a step.
double top_of(const Waveform& waveform, const Scenario& scenario) {
  constexpr double kFaintest = 1e-4;
  constexpr double kPeriodsOfASine = 24;
  const auto* sine = std::get_if<Sine>(&waveform);
  const double length =
      (sine != nullptr ? (sine->ramp + kPeriodsOfASine) / sine->frequency : 1.25 * span_of(waveform)[1]) /
      scenario.time_step;
  // What comes long after the run's end is of no account.
  const auto steps =
      static_cast<Index>(std::clamp(length, 16.0, 16 + 4 * static_cast<double>(scenario.steps)));
  const bool goes_on = sine != nullptr || length > static_cast<double>(steps + 1);
  const Index size = fft_size_for(2 * steps);
  std::vector<FftLine<double>> lines(size / 2 + 1);
  for (Index n = 0; n < steps; ++n) {
    const double fading =
        goes_on ? std::erfc(16 * static_cast<double>(n) / static_cast<double>(steps) - 12) / 2 : 1;
    (n % 2 == 0 ? lines[n / 2].real : lines[n / 2].imaginary) =
        fading * value_at(waveform, static_cast<double>(n) * scenario.time_step);
  }
  RealFft(size).forward(lines);
  std::vector<double> heights;
  for (const auto& [real, imaginary] : lines) {
    // What a change of the medium scatters goes as the square of the frequency.
    const double over_peak = static_cast<double>(heights.size()) /
                             (static_cast<double>(size) * scenario.time_step * scenario.band.peak);
    heights.push_back(std::hypot(real, imaginary) * square(std::clamp(over_peak, 1.0, 4.0)));
  }
  const double least = kFaintest * std::ranges::max(heights);
  while (!heights.empty() && heights.back() <= least) heights.pop_back();
  return static_cast<double>(heights.size()) / static_cast<double>(size);
}

}  // namespace

Thinning::Thinning(const Scenario& scenario, bool is_linear) {
  // An initial pressure may have any tone.
  if (scenario.initial || !is_linear) return;
  const Waveform* previous = nullptr;
  for (const Source& source : scenario.sources) {
    if (std::exchange(previous, source.waveform.get()) != source.waveform.get())
      top_ = std::max(top_, top_of(*previous, scenario));
  }
  for (const Source& source : scenario.sources) {
    // A change of a table may have any tone that its samples can hold.
    if (!scenario.gradient || !scenario.gradient->varies(*source.waveform)) continue;
    const auto& table = std::get<Tabulated>(*source.waveform);
    top_ = std::max(top_, scenario.time_step * static_cast<double>(table.own_samples() - 1) /
                              (2 * (table.times.back() - table.times.front())));
  }
  // The warp raises the tones a little.
  top_ = std::asin(std::min(kPi * top_, 1.0)) / kPi;
  if (top_ > 0) stride_ = std::max<Index>(static_cast<Index>(1 / ((1 + kStopOverTop) * top_)), 1);
  constexpr double kPeriodsOfRinging = 9;
  if (stride_ > 1) margin_ = static_cast<Index>(kPeriodsOfRinging / top_);
}

Thinning::LowPass::LowPass(const Thinning& thinning, Index steps)
    : fft_(fft_size_for(steps + thinning.margin_)) {
  constexpr double kSteepness = 2.65;
  const Index size = fft_size_for(steps + thinning.margin_);
  for (Index line = 0; line <= size / 2 && thinning.stride_ > 1; ++line) {
    const double over_top = static_cast<double>(line) / (static_cast<double>(size) * thinning.top_);
    gains_.push_back(std::erfc(kSteepness * (2 * over_top - 1 - kStopOverTop) / (kStopOverTop - 1)) / 2);
  }
}

void Thinning::LowPass::operator()(std::span<double> bundle) const {
  if (gains_.empty()) return;
  std::vector<FftLine<BundleSample>> lines(gains_.size());
  std::memcpy(lines.data(), bundle.data(), bundle.size_bytes());
  fft_.forward(lines);
  for (std::size_t n = 0; n < lines.size(); ++n) lines[n] = lines[n].scaled(gains_[n]);
  fft_.inverse(lines);
  std::memcpy(bundle.data(), lines.data(), bundle.size_bytes());
}

}  // namespace undula
