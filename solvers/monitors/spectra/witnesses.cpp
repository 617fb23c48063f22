#include "solvers/monitors/spectra/witnesses.hpp"

#include <algorithm>
#include <random>
#include <utility>

namespace undula {

template <class Real>
Witnesses<Real>::Witnesses(const Context& context, Index points, Index frequencies, Strides strides,
                           bool at_half_steps, std::size_t salt,
                           const std::function<std::optional<Index>(Index)>& place_here)
    : context_(context), frequencies_(frequencies), strides_(strides) {
  constexpr Index kMostValues = 1 << 14;
  const Index count = std::min(points, std::clamp<Index>(kMostValues / frequencies, 32, 256));
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every rank must choose the same
  std::vector<Index> places;
  for (Index n = 0; n < count; ++n) {
    const Index first = points * n / count;
    const Index among = points * (n + 1) / count - first;
    places.push_back(place_here(first + static_cast<Index>(random()) % among).value_or(-1));
  }
  places_ = {context.backend, places};
  picked_ = {context.backend, count * (2 * frequencies + 1)};
  latest_.resize(count);

  constexpr int kOfKind = TransformReading::kSumsOfKind;
  std::mt19937 signs(salt);
  std::vector<typename Gather<Real>::Pair> reads;
  for (Index n = 0; n < count; ++n) {
    sums_.emplace_back((at_half_steps ? kOfKind : 0) + (n + salt) % kOfKind,
                       (signs() % 2 == 0 ? 1 : -1) / std::sqrt(static_cast<double>(count)));
    reads.push_back({{std::max<Index>(places[n], 0), 0}, {places[n] < 0 ? Real{0} : Real{1}, 0}});
  }
  if (std::ranges::any_of(places, [](Index place) { return place >= 0; })) reads_ = {context.backend, reads};
}

template <class Real>
void Witnesses<Real>::pass_to(Ringing& ringing, Index step) {
  constexpr Index kMostWaiting = 128;
  if (!ringing.listens_at(step)) return;
  if (waiting_.size() == 0) waiting_ = Buffer<Real>::zeros(context_.backend, kMostWaiting * count());
  context_.backend.run(Gather<Real>{reads_.size(), reads_.data(), record_,
                                    waiting_.data() + std::ssize(waiting_steps_) * count()});
  waiting_steps_.push_back(step);
  if (std::ssize(waiting_steps_) == kMostWaiting) flush(ringing);
}

template <class Real>
void Witnesses<Real>::flush(Ringing& ringing) {
  if (waiting_steps_.empty()) return;
  const std::vector<Real> mine = waiting_.download(0, std::ssize(waiting_steps_) * count());
  std::vector<double> values(mine.begin(), mine.end());
  context_.communicator.sum(values);
  auto value = values.begin();
  for (const Index step : std::exchange(waiting_steps_, {})) {
    for (const auto& [sum, weight] : sums_) ringing.hear(sum, step, weight * *value++);
  }
}

template <class Real>
std::vector<double> Witnesses<Real>::collect(const double* totals) {
  context_.backend.run(PickTransforms<Real>{picked_.size(), frequencies_, places_.data(), strides_.value,
                                            strides_.frequency, totals, record_, picked_.data()});
  std::vector<double> values = picked_.download(0, picked_.size());
  // All ranks but one add zero, so the sums are exact.
  context_.communicator.sum(values);
  const bool recorded = context_.communicator.max(record_ != nullptr ? 1 : 0) > 0;
  for (Index n = 0; n < count() && recorded; ++n) latest_[n] = values[(n + 1) * (2 * frequencies_ + 1) - 1];
  return values;
}

template <class Real>
void Witnesses<Real>::add_to(TransformReading& reading, const double* totals,
                             std::span<const std::complex<double>> tail) {
  const std::vector<double> values = collect(totals);
  reading.sums.resize(frequencies_ * TransformReading::kSums);
  for (Index n = 0; n < count(); ++n) {
    const auto [sum, weight] = sums_[n];
    const double* transforms = &values[n * (2 * frequencies_ + 1)];
    for (Index f = 0; f < frequencies_; ++f) {
      reading.sums[f * TransformReading::kSums + sum] +=
          weight * (std::complex(transforms[2 * f], transforms[2 * f + 1]) + latest_[n] * tail[f]);
    }
  }
}

template <class Real>
void Witnesses<Real>::keep_state(Archive& archive, const std::string& name, const double* totals) {
  if (!archive.loading()) collect(totals);
  archive.common(name, latest_.data(), count());
}

void amend_sum(TransformReading& reading, std::size_t sum, std::span<const std::complex<double>> gains) {
  for (std::size_t f = 0; f < gains.size(); ++f) reading.sums[f * TransformReading::kSums + sum] += gains[f];
}

template class Witnesses<float>;
template class Witnesses<double>;

}  // namespace undula
