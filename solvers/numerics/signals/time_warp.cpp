#include "solvers/numerics/signals/time_warp.hpp"

#include <bit>
#include <cstring>

#include "solvers/numerics/signals/kaiser.hpp"
#include "solvers/numerics/signals/resampling_filter.hpp"

namespace undula {
namespace {

// In radians a step. At 2 the steps carry no wave at all.
constexpr double kLeastWhole = 0.3;
constexpr double kMostWhole = 1.35;
constexpr double kTransition = 0.5;

/// A Ricker wavelet's spectrum has fallen to 1e-7 there, and a Gaussian's to 1e-4.
double top_of_band(const Scenario& scenario) { return 4 * kPi * scenario.band.high * scenario.time_step; }

constexpr int kTaps = WarpLine::kTaps;

/// All but the tables.
WarpStages shape_of(const WarpBlock& block, double image, Index mirrored) {
  return {block, image, mirrored, (block.from - mirrored + block.to) / 2, {}};
}

}  // namespace

double stepped_frequency(double frequency, double time_step) {
  return std::asin(kPi * frequency * time_step) / (kPi * time_step);
}

TimeWarp::TimeWarp(const Scenario& scenario, Direction direction, const Timing& timing)
    : direction_(direction), timing_(timing) {
  const double nyquist = kPi / timing.interval;
  whole_ = std::min({std::max(top_of_band(scenario), std::min(kLeastWhole, nyquist / 3)), kMostWhole,
                     ResamplingFilter::kPassband * nyquist});
  none_ = std::min(whole_ + kTransition, nyquist);
}

TimeWarp::Accuracy TimeWarp::accuracy() const {
  // A trace is good to 1e-5. A source is good to 1e-8, since an error in its sum would go on driving until
  // the waveform has ended.
  return direction_ == Direction::into_steps ? Accuracy{2.5, 4.2, 4, 18.5} : Accuracy{1, 2.8, 2, 12.5};
}

double TimeWarp::longest_interval(const Scenario& scenario) { return kPi / (2 * top_of_band(scenario)); }

Index TimeWarp::margin_at(Index sample) const {
  // The warp's own front is an Airy function, and the transition rings. Both have fallen to 1e-5 by then.
  const double front = 3 * std::cbrt(static_cast<double>(sample) * timing_.interval);
  const double ringing = 26 / (none_ - whole_);
  return static_cast<Index>(std::ceil(accuracy().margin * std::max(front, ringing) / timing_.interval));
}

WarpBlock TimeWarp::block_from(Index first) const {
  // The highest tone is this much earlier in the steps than in truth.
  const double earliest = std::sqrt(1 - square(none_ / 2));
  const bool into_steps = direction_ == Direction::into_steps;
  // A trace's first blocks are short, so that a running job soon shows it.
  const Index end = first + std::max<Index>(into_steps ? 256 : 32, first / 5);
  const auto scaled = [](Index sample, double factor) {
    return static_cast<Index>(static_cast<double>(sample) * factor);
  };
  if (into_steps)
    return {first, end, std::max<Index>(first - margin_at(end), 0),
            scaled(end + margin_at(end), 1 / earliest)};
  return {first, end, std::max<Index>(scaled(first, earliest) - margin_at(first), 0), end + margin_at(end)};
}

WarpBlock TimeWarp::block_holding(Index sample) const {
  WarpBlock block = block_from(0);
  while (block.end <= sample) block = block_from(block.end);
  return block;
}

TimeWarp::Transform::Transform(const TimeWarp& warp, const WarpBlock& block)
    : stages_(shape_of(block, warp.timing_.image,
                       warp.timing_.image != 0 && block.from == 0 ? warp.margin_at(block.first) : 0)),
      keeps_sum_(warp.direction_ == Direction::into_steps && block.first == 0),
      fft_(warp.accuracy().padding * static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(
                                         block.to - block.from + stages_.mirrored)))) {
  const Accuracy accuracy = warp.accuracy();
  const KaiserWindow window(accuracy.window_shape);
  const Timing& timing = warp.timing_;
  const double spacing = 2 * kPi / (static_cast<double>(2 * fft_.stages().half) * timing.interval);
  const double middle_step = static_cast<double>(stages_.middle) * timing.interval + timing.lag;
  for (double wanted = 0; wanted < warp.none_; wanted = spacing * static_cast<double>(lines_.size())) {
    const bool into_steps = warp.direction_ == Direction::into_steps;
    const double read = into_steps ? 2 * std::sin(wanted / 2) : 2 * std::asin(wanted / 2);
    const double cosine = std::cos((into_steps ? wanted : read) / 2);
    // The slope of the map keeps the amplitude of a tone.
    const double gain = (into_steps ? cosine : 1 / cosine) / (timing.of_half_step_means ? cosine : 1);
    WarpLine& line = lines_.emplace_back();
    line.share =
        std::erfc(accuracy.steepness * (2 * wanted - warp.whole_ - warp.none_) / (warp.none_ - warp.whole_)) /
        2;
    const std::complex<double> turned = std::polar(gain, (wanted - read) * middle_step);
    line.gain = {turned.real(), turned.imag()};
    line.first_tap = static_cast<Index>(read / spacing) + 1 - kTaps / 2;
    std::array<double, kTaps> places{};
    for (int tap = 0; tap < kTaps; ++tap)
      places[tap] = (static_cast<double>(line.first_tap + tap) - read / spacing) * 2 / kTaps;
    line.weights = window(places);
    // The taps lie whole lines apart, so their sincs share one sine.
    const auto nearest = static_cast<int>(std::llround(read / spacing) - line.first_tap);
    const double sine = std::sin(kPi * places[nearest] * kTaps / 2);
    for (int tap = 0; tap < kTaps; ++tap) {
      if (places[tap] != 0)
        line.weights[tap] *= ((tap + nearest) % 2 == 0 ? sine : -sine) / (kPi * places[tap] * kTaps / 2);
    }
  }
}

WarpStages TimeWarp::Transform::stages() const {
  WarpStages stages = stages_;
  stages.fft = fft_.stages();
  stages.lines = lines_.data();
  stages.line_count = std::ssize(lines_);
  stages.first_tap = lines_.front().first_tap;
  stages.tap_count = lines_.back().first_tap + kTaps - stages.first_tap;
  return stages;
}

std::vector<double> TimeWarp::Transform::operator()(std::span<const double> signal) const {
  const WarpStages all = stages();
  std::vector<FftLine<double>> pairs(all.room());
  all.warp(TeamOfOne{}, pairs.data(), std::ssize(signal), [&](Index n) { return signal[n]; });
  // A source cannot drive before the run starts, but it must keep its sum.
  for (Index sample = all.middle - all.fft.half; keeps_sum_ && sample < 0; ++sample)
    all.sample_in(pairs.data(), 0) += all.sample_in(pairs.data(), sample);
  std::vector<double> result;
  for (Index sample = block().first; sample < block().end; ++sample)
    result.push_back(all.sample_in(pairs.data(), sample));
  return result;
}

std::vector<double> TimeWarp::Transform::transposed(std::span<const double> bundle) const {
  using Pair = FftLine<BundleSample>;
  const WarpStages all = stages();
  const Index size = 2 * all.fft.half;
  const auto sample_in = [&](std::vector<Pair>& pairs, Index sample) -> BundleSample& {
    return all.sample_in(pairs.data(), sample);
  };
  std::vector<Pair> warped(size / 2 + 1);
  for (Index n = 0; n < std::ssize(bundle) / kInBundle; ++n)
    std::memcpy(&sample_in(warped, block().first + n), &bundle[n * kInBundle], sizeof(BundleSample));
  for (Index sample = all.middle - size / 2; keeps_sum_ && sample < 0; ++sample)
    sample_in(warped, sample) = sample_in(warped, 0);
  fft_.forward(warped);
  std::vector<Pair> spectrum = warped;
  // Each line but the first and the last stands for its negative frequency too.
  const auto count_of = [&](Index line) { return line == 0 || line == size / 2 ? 1.0 : 2.0; };
  for (Index n = 0; n < std::ssize(lines_); ++n) {
    const WarpLine& line = lines_[n];
    spectrum[n] = spectrum[n] - warped[n].scaled(line.share);
    const Pair read = warped[n].times(line.gain.conjugate().scaled(count_of(n) * line.share));
    for (int tap = 0; tap < kTaps; ++tap) {
      const Index whole = (line.first_tap + tap) & (size - 1);
      const Index place = std::min(whole, size - whole);
      spectrum[place] =
          spectrum[place] +
          (whole == place ? read : read.conjugate()).scaled(line.weights[tap] / count_of(place));
    }
  }
  spectrum.front().imaginary = spectrum.back().imaginary = BundleSample{};
  fft_.inverse(spectrum);
  for (Index n = 1; n <= all.mirrored; ++n)
    sample_in(spectrum, n) = sample_in(spectrum, n) + sample_in(spectrum, -n) * all.image;
  std::vector<double> signals((block().to - block().from) * kInBundle);
  for (Index n = 0; n < block().to - block().from; ++n)
    std::memcpy(&signals[n * kInBundle], &sample_in(spectrum, block().from + n), sizeof(BundleSample));
  return signals;
}

}  // namespace undula
