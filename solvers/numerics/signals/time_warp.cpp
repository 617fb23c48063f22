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

TimeWarp::Block TimeWarp::block_from(Index first) const {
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

TimeWarp::Block TimeWarp::block_holding(Index sample) const {
  Block block = block_from(0);
  while (block.end <= sample) block = block_from(block.end);
  return block;
}

TimeWarp::Transform::Transform(const TimeWarp& warp, const Block& block)
    : block_(block),
      image_(warp.timing_.image),
      mirrored_(image_ != 0 && block.from == 0 ? warp.margin_at(block.first) : 0),
      size_(warp.accuracy().padding *
            static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(block.to - block.from + mirrored_)))),
      middle_((block.from - mirrored_ + block.to) / 2),
      keeps_sum_(warp.direction_ == Direction::into_steps && block.first == 0),
      fft_(size_) {
  const Accuracy accuracy = warp.accuracy();
  const KaiserWindow window(accuracy.window_shape);
  const Timing& timing = warp.timing_;
  const double spacing = 2 * kPi / (static_cast<double>(size_) * timing.interval);
  const double middle_step = static_cast<double>(middle_) * timing.interval + timing.lag;
  for (double wanted = 0; wanted < warp.none_; wanted = spacing * static_cast<double>(lines_.size())) {
    const bool into_steps = warp.direction_ == Direction::into_steps;
    const double read = into_steps ? 2 * std::sin(wanted / 2) : 2 * std::asin(wanted / 2);
    const double cosine = std::cos((into_steps ? wanted : read) / 2);
    // The slope of the map keeps the amplitude of a tone.
    const double gain = (into_steps ? cosine : 1 / cosine) / (timing.of_half_step_means ? cosine : 1);
    Line& line = lines_.emplace_back();
    line.share =
        std::erfc(accuracy.steepness * (2 * wanted - warp.whole_ - warp.none_) / (warp.none_ - warp.whole_)) /
        2;
    line.gain = std::polar(gain, (wanted - read) * middle_step);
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

template <class Value>
std::vector<double> TimeWarp::Transform::warp(std::span<const double> signals) const {
  using Pair = RealFft::Line<Value>;
  constexpr Index kSignals = sizeof(Value) / sizeof(double);
  std::vector<Pair> warped(size_ / 2 + 1);
  const auto sample_at = [&](Index sample) -> Value& { return sample_in(warped, sample); };
  for (Index n = 0; n < std::ssize(signals) / kSignals; ++n)
    std::memcpy(&sample_at(block_.from + n), &signals[n * kSignals], sizeof(Value));
  for (Index n = 1; n <= mirrored_; ++n) sample_at(-n) = sample_at(n) * image_;
  fft_.forward<Value>(warped);
  // The taps reach round both ends of the lines.
  const Index first_tap = lines_.front().first_tap;
  std::vector<Pair> spectrum(lines_.back().first_tap + kTaps - first_tap);
  for (Index n = 0; n < std::ssize(spectrum); ++n) {
    const Index line = (first_tap + n) & (size_ - 1);
    spectrum[n] = line <= size_ / 2 ? warped[line] : warped[size_ - line].conjugate();
  }
  for (std::size_t n = 0; n < lines_.size(); ++n) {
    const Line& line = lines_[n];
    const Pair* taps = &spectrum[line.first_tap - first_tap];
    Pair read{};
    for (int tap = 0; tap < kTaps; ++tap) read = read + taps[tap].scaled(line.weights[tap]);
    warped[n] = warped[n] + (read.times(line.gain) - warped[n]).scaled(line.share);
  }
  warped.front().imaginary = warped.back().imaginary = Value{};
  fft_.inverse<Value>(warped);
  // A source cannot drive before the run starts, but it must keep its sum.
  for (Index sample = middle_ - size_ / 2; keeps_sum_ && sample < 0; ++sample)
    sample_at(0) = sample_at(0) + sample_at(sample);
  std::vector<double> result((block_.end - block_.first) * kSignals);
  for (Index n = 0; n < block_.end - block_.first; ++n)
    std::memcpy(&result[n * kSignals], &sample_at(block_.first + n), sizeof(Value));
  return result;
}

std::vector<double> TimeWarp::Transform::operator()(std::span<const double> signal) const {
  return warp<double>(signal);
}

std::vector<double> TimeWarp::Transform::together(std::span<const double> bundle) const {
  return warp<BundleSample>(bundle);
}

std::vector<double> TimeWarp::Transform::transposed(std::span<const double> bundle) const {
  using Pair = RealFft::Line<BundleSample>;
  std::vector<Pair> warped(size_ / 2 + 1);
  for (Index n = 0; n < std::ssize(bundle) / kInBundle; ++n)
    std::memcpy(&sample_in(warped, block_.first + n), &bundle[n * kInBundle], sizeof(BundleSample));
  for (Index sample = middle_ - size_ / 2; keeps_sum_ && sample < 0; ++sample)
    sample_in(warped, sample) = sample_in(warped, 0);
  fft_.forward<BundleSample>(warped);
  std::vector<Pair> spectrum = warped;
  // Each line but the first and the last stands for its negative frequency too.
  const auto count_of = [&](Index line) { return line == 0 || line == size_ / 2 ? 1.0 : 2.0; };
  for (Index n = 0; n < std::ssize(lines_); ++n) {
    const Line& line = lines_[n];
    spectrum[n] = spectrum[n] - warped[n].scaled(line.share);
    const Pair read = warped[n].times(count_of(n) * line.share * std::conj(line.gain));
    for (int tap = 0; tap < kTaps; ++tap) {
      const Index whole = (line.first_tap + tap) & (size_ - 1);
      const Index place = std::min(whole, size_ - whole);
      spectrum[place] =
          spectrum[place] +
          (whole == place ? read : read.conjugate()).scaled(line.weights[tap] / count_of(place));
    }
  }
  spectrum.front().imaginary = spectrum.back().imaginary = BundleSample{};
  fft_.inverse<BundleSample>(spectrum);
  for (Index n = 1; n <= mirrored_; ++n)
    sample_in(spectrum, n) = sample_in(spectrum, n) + sample_in(spectrum, -n) * image_;
  std::vector<double> signals((block_.to - block_.from) * kInBundle);
  for (Index n = 0; n < block_.to - block_.from; ++n)
    std::memcpy(&signals[n * kInBundle], &sample_in(spectrum, block_.from + n), sizeof(BundleSample));
  return signals;
}

}  // namespace undula
