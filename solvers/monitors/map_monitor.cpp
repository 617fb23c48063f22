#include "solvers/monitors/map_monitor.hpp"

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/monitors/pullback.hpp"

namespace undula {

template <class Real>
MapMonitor<Real>::MapMonitor(const Context& context, const Observable<Real>& observable,
                             MonitorRequest request, const Source& first_source)
    : context_(context),
      request_(std::move(request)),
      reference_(first_source),
      channels_(channels_of(context, observable, request_)),
      spectrum_(context.scenario, request_, first_source.waveform) {
  for (Channel<Real>& channel : channels_) {
    channel.sampler.reserve(1);
    totals_.push_back(
        Buffer<double>::zeros(context.backend, channel.sampler.count() * totals_per_point(request_)));
    if (request_.kind != MonitorKind::dft || !context.scenario.follows_convergence()) continue;
    // The sides of a mirror share their signs, and so count as one lattice.
    witnesses_.emplace_back(context, channel.all_points.size(), std::ssize(request_.frequencies),
                            typename Witnesses<Real>::Strides{1, channel.sampler.count()},
                            channel.sampler.at_half_steps(), channel.variable,
                            [&](Index number) { return channel.place_here(number); });
  }
}

template <class Real>
void MapMonitor<Real>::connect(Sink& sink) {
  sink_ = &sink;
  id_ = sink.declare(series_of(context_.scenario, context_.physics, request_));
}

template <class Real>
void MapMonitor<Real>::observe(Index step) {
  for (Channel<Real>& channel : channels_) channel.sampler.follow();
  if (step % request_.every != 0) return;
  spectrum_.observe(step);
  record(step);
}

template <class Real>
void MapMonitor<Real>::observe_last(Index step) {
  for (Channel<Real>& channel : channels_) channel.sampler.follow();
  if (spectrum_.observe_last(step)) record(step);
}

template <class Real>
void MapMonitor<Real>::read_transforms(TransformReading& reading, Yardstick& yardstick) {
  flush();
  for (std::size_t n = 0; n < witnesses_.size(); ++n)
    witnesses_[n].add_to(reading, totals_[n].data(), spectrum_.tail_from(reading.step));
  if (!witnesses_.empty()) yardstick.by_frequency = spectrum_.scales();
}

template <class Real>
void MapMonitor<Real>::record(Index step) {
  if (step < request_.first_step) return;
  ++records_;
  recorded_step_ = step;
  for (Channel<Real>& channel : channels_) channel.sampler.begin_record();
  accumulate_complete_records();
}

template <class Real>
void MapMonitor<Real>::complete() {
  for (Channel<Real>& channel : channels_) channel.sampler.complete_record();
  accumulate_complete_records();
}

template <class Real>
void MapMonitor<Real>::accumulate_complete_records() {
  using Addition = Accumulate<Real>;
  const std::vector<std::complex<double>>& phasors = spectrum_.phasors();
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    FieldSampler<Real>& sampler = channels_[n].sampler;
    if (!sampler.full()) continue;
    Addition task{sampler.count(), Addition::Statistic::transform, sampler.take_in_place(),
                  totals_[n].data()};
    if (!witnesses_.empty()) {
      witnesses_[n].note_record(task.record);
      witnesses_[n].pass_to(spectrum_.ringing(), recorded_step_);
    }
    if (request_.kind != MonitorKind::dft) {
      task.statistic = request_.kind == MonitorKind::peak  ? Addition::Statistic::peak
                       : request_.kind == MonitorKind::rms ? Addition::Statistic::squares
                                                           : Addition::Statistic::peak_negative;
      context_.backend.run(task);
    }
    for (std::size_t first = 0; first < phasors.size(); first += Addition::kMostFrequencies) {
      task.frequencies =
          static_cast<int>(std::min<std::size_t>(Addition::kMostFrequencies, phasors.size() - first));
      for (int f = 0; f < task.frequencies; ++f)
        task.phasors[f] = {phasors[first + f].real(), phasors[first + f].imag()};
      task.totals = totals_[n].data() + 2 * first * task.count;
      context_.backend.run(task);
    }
  }
}

template <class Real>
void MapMonitor<Real>::flush() {
  for (Witnesses<Real>& witnesses : witnesses_) witnesses.flush(spectrum_.ringing());
}

template <class Real>
void MapMonitor<Real>::finish() {
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    if (request_.kind == MonitorKind::dft) {
      write_transform(n);
    } else {
      write_statistic(n);
    }
  }
}

template <class Real>
void MapMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index step) {
  keep_integrals(channels_, archive, name, context_.backend);
  if (!spectrum_.keep_state(archive, name, step)) return;
  archive.common(name + "records", &records_);
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    const Channel<Real>& channel = channels_[n];
    const std::string field =
        name + monitored_fields(context_.physics)[request_.fields[channel.variable]].name;
    if (!witnesses_.empty())
      witnesses_[n].keep_state(archive, fmt::format("{}witnesses{}", name, n), totals_[n].data());
    if (request_.kind != MonitorKind::dft) channel.keep(archive, field, context_.backend, totals_[n].data());
    auto* transforms = reinterpret_cast<std::complex<double>*>(totals_[n].data());
    for (Index f = 0; f < std::ssize(request_.frequencies); ++f)
      channel.keep(archive, fmt::format("{}/{}", field, f), context_.backend,
                   transforms + f * channel.sampler.count());
  }
}

template <class Real>
void MapMonitor<Real>::write_statistic(std::size_t channel_number) {
  std::vector<Real> values;
  values.reserve(totals_[channel_number].size());
  for (const double total : totals_[channel_number].download(0, totals_[channel_number].size())) {
    values.push_back(static_cast<Real>(
        request_.kind == MonitorKind::rms ? std::sqrt(total / static_cast<double>(records_)) : total));
  }
  const Channel<Real>& channel = channels_[channel_number];
  sink_->append(id_, channel.variable, 1, channel.slab, channel.for_writing(std::move(values), 1).data());
}

template <class Real>
void MapMonitor<Real>::write_transform(std::size_t channel_number) {
  const Channel<Real>& channel = channels_[channel_number];
  const Index points = channel.sampler.count();
  const Index frequencies = std::ssize(request_.frequencies);

  std::vector<std::complex<Real>> values;
  values.reserve(frequencies * points);
  for (Index f = 0; f < frequencies; ++f) {
    const std::complex<double> scale = scale_at(f, channel.sampler.at_half_steps());
    const std::vector<double> totals = totals_[channel_number].download(2 * f * points, 2 * points);
    for (Index n = 0; n < points; ++n)
      values.emplace_back(scale * std::complex(totals[2 * n], totals[2 * n + 1]));
  }
  Slab slab = channel.slab;
  slab.start.insert(slab.start.begin(), 0);
  slab.count.insert(slab.count.begin(), frequencies);
  sink_->append(id_, channel.variable, 1, slab, channel.for_writing(std::move(values), frequencies).data());
}

template <class Real>
std::complex<double> MapMonitor<Real>::scale_at(Index frequency, bool of_means) const {
  // The mean of two half steps is smaller by a known factor.
  const double of_mean =
      of_means ? std::cos(kPi * spectrum_.stepped_frequency(frequency) * context_.scenario.time_step) : 1;
  return 1.0 / (of_mean * spectrum_.at(frequency));
}

template <class Real>
void MapMonitor<Real>::pull_back(const Cotangents& cotangents, Index last_step, Pullback& pullback) const {
  for (std::size_t variable = 0; variable < cotangents.size(); ++variable) {
    if (!cotangents[variable]) continue;
    const std::vector<double> cotangent = cotangents[variable]->download();
    const int field = request_.fields[variable];
    const bool of_means = context_.physics.fields()[field].at_half_steps;
    const Index first = pullback.add_phasors(request_, reference_, last_step, of_means);
    const std::vector<Vec3> positions = positions_of(context_.scenario, request_, variable);
    for (Index n = 0; n < std::ssize(positions); ++n) {
      const Pullback::Reads reads = pullback.reads_at(field, positions[n]);
      for (Index f = 0; f < std::ssize(request_.frequencies) && !reads.empty(); ++f) {
        const double* parts = &cotangent[2 * (f * std::ssize(positions) + n)];
        const std::complex<double> of_total =
            std::conj(scale_at(f, of_means)) * std::complex(parts[0], parts[1]);
        pullback.add_terms(field, reads, of_total.real(), first + 2 * f);
        pullback.add_terms(field, reads, of_total.imag(), first + 2 * f + 1);
      }
    }
  }
}

template class MapMonitor<float>;
template class MapMonitor<double>;

}  // namespace undula
