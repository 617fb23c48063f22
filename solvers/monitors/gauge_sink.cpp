#include "solvers/monitors/gauge_sink.hpp"

#include <utility>

namespace undula {

template <class Real>
GaugeSink<Real>::GaugeSink(const Gauges& gauges, Series of_channels, Communicator communicator, Sink& sink)
    : gauges_(gauges),
      of_channels_(std::move(of_channels)),
      communicator_(std::move(communicator)),
      sink_(sink) {}

template <class Real>
int GaugeSink<Real>::declare(Series of_points) {
  points_ = of_points.dimensions.front().size;
  return sink_.declare(of_channels_);
}

template <class Real>
void GaugeSink<Real>::append(int series, int variable, Index records, const Slab& slab, const void* values) {
  // All ranks but one add zero to each value, so the terms can be summed in one order on any split.
  std::vector<double> traces(records * points_);
  for (Index n = 0; n < records * slab.count.front(); ++n)
    traces[n / slab.count.front() * points_ + slab.start.front() + n % slab.count.front()] +=
        static_cast<const Real*>(values)[n];
  communicator_.sum(traces);
  const Index channels = communicator_.is_root() ? std::ssize(gauges_.centres) : 0;
  sums_.resize(records * channels);
  for (Index record = 0; record < records && channels > 0; ++record) {
    for (const Gauges::Term& term : gauges_.terms[variable])
      sums_[record * channels + term.channel] += term.weight * traces[record * points_ + term.point];
  }
  if (variable + 1 < std::ssize(gauges_.terms)) return;
  const std::vector<Real> rounded(sums_.begin(), sums_.end());
  sums_.clear();
  sink_.append(series, 0, records, {{0}, {channels}}, rounded.data());
}

template class GaugeSink<float>;
template class GaugeSink<double>;

std::vector<std::vector<double>> spread_over_points(const Gauges& gauges, Index points,
                                                    const std::vector<double>& of_channels) {
  const Index channels = std::ssize(gauges.centres);
  const Index records = std::ssize(of_channels) / channels;
  std::vector<std::vector<double>> by_field;
  for (const std::vector<Gauges::Term>& terms : gauges.terms) {
    std::vector<double>& values = by_field.emplace_back(records * points);
    for (Index record = 0; record < records; ++record) {
      for (const Gauges::Term& term : terms)
        values[record * points + term.point] += term.weight * of_channels[record * channels + term.channel];
    }
  }
  return by_field;
}

}  // namespace undula
