#include "solvers/monitors/field_monitor.hpp"

#include "solvers/monitors/sampling/trace_pullback.hpp"

namespace undula {

namespace {

MonitorRequest without_gauges(MonitorRequest request) {
  request.gauges = nullptr;
  return request;
}

}  // namespace

template <class Real>
FieldMonitor<Real>::FieldMonitor(const Context& context, const Observable<Real>& observable,
                                 const MonitorRequest& request)
    : context_(context),
      request_(request),
      series_(series_of(context.scenario, context.physics, without_gauges(request))),
      looks_every_(steps_between_looks(context.scenario, request)),
      steps_in_sample_(steps_between_warped_samples(context.scenario, request)),
      records_(series_.records),
      channels_(channels_of(context, observable, request)) {
  if (std::holds_alternative<Probe>(request.points) && context.scenario.until_decayed > 0 &&
      context.scenario.follows_convergence()) {
    for (const Channel<Real>& channel : channels_)
      watches_.emplace_back(channel, context.scenario.until_decayed);
  }
  if (request.interval > 0) filter_.emplace(steps_in_sample_);
  if (!is_warped(context.scenario, request)) return;
  for (const Channel<Real>& channel : channels_)
    warps_.emplace_back(context, warp_of(channel), channel.sampler.count(), series_.every / looks_every_);
}

template <class Real>
double FieldMonitor<Real>::image_of(const Channel<Real>& channel) const {
  return !context_.scenario.initial ? 0 : channel.sampler.at_half_steps() ? -1 : 1;
}

template <class Real>
std::optional<ResamplingFilter> FieldMonitor<Real>::filter_of(const Channel<Real>& channel) const {
  return filter_ ? std::optional(ResamplingFilter(steps_in_sample_, image_of(channel))) : std::nullopt;
}

template <class Real>
TimeWarp FieldMonitor<Real>::warp_of(const Channel<Real>& channel) const {
  return {context_.scenario,
          TimeWarp::Direction::out_of_steps,
          {steps_in_sample_, 0, channel.sampler.at_half_steps(), image_of(channel)}};
}

template <class Real>
Index FieldMonitor<Real>::margin_at(Index step) const {
  if (warps_.empty()) return 0;
  return warp_of(channels_.front())
      .margin_at(static_cast<Index>(static_cast<double>(step) / steps_in_sample_));
}

template <class Real>
Index FieldMonitor<Real>::steps_beyond(Index last_step) const {
  const double wanted =
      std::max(filter_ ? filter_->reach() : 0, static_cast<double>(margin_at(last_step)) * steps_in_sample_);
  // A very long interval must not multiply the run.
  const Index most = std::max<Index>(context_.scenario.steps / 2, 1000);
  return static_cast<Index>(std::min(std::ceil(wanted), static_cast<double>(most)));
}

template <class Real>
void FieldMonitor<Real>::connect(Sink& sink) {
  for (Channel<Real>& channel : channels_) {
    const auto most =
        static_cast<Index>(context_.communicator.max(static_cast<double>(channel.sampler.count())));
    const Index records = filter_ ? steps_to_buffer(series_, most, context_.scenario.time_step)
                                  : records_to_buffer(series_, most);
    context_.communicator.agree([&] {
      channel.sampler.reserve(records);
      if (filter_)
        resamplers_.emplace_back(context_.backend, *filter_of(channel),
                                 series_.records + margin_at(context_.scenario.steps),
                                 channel.sampler.count(), records);
    });
  }
  sink_ = &sink;
  if (request_.gauges)
    sink_ = &gauge_sink_.emplace(*request_.gauges, series_of(context_.scenario, context_.physics, request_),
                                 context_.communicator, sink);
  id_ = sink_->declare(series_);
}

template <class Real>
void FieldMonitor<Real>::observe(Index step) {
  for (Channel<Real>& channel : channels_) channel.sampler.follow();
  if (step % looks_every_ != 0) return;
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    channels_[n].sampler.begin_record();
    if (channels_[n].sampler.full()) write(n, false);
  }
}

template <class Real>
void FieldMonitor<Real>::observe_last(Index step) {
  records_ = series_.records_up_to(step, context_.scenario.time_step);
  observe(step);
}

template <class Real>
void FieldMonitor<Real>::complete() {
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    channels_[n].sampler.complete_record();
    if (channels_[n].sampler.full()) write(n, false);
  }
}

template <class Real>
std::optional<TraceLevels> FieldMonitor<Real>::trace_levels(const std::array<double, 2>& peaks) {
  if (watches_.empty()) return std::nullopt;
  flush();
  TraceLevels levels{1, 0};
  for (std::size_t n = 0; n < watches_.size(); ++n)
    watches_[n].add_to(levels, peaks[channels_[n].sampler.at_half_steps() ? 1 : 0]);
  return TraceLevels{context_.communicator.min(levels.faintest), context_.communicator.max(levels.last_loud)};
}

template <class Real>
void FieldMonitor<Real>::flush() {
  for (std::size_t n = 0; n < channels_.size(); ++n) write(n, false);
}

template <class Real>
void FieldMonitor<Real>::finish() {
  for (std::size_t n = 0; n < channels_.size(); ++n) write(n, true);
}

template <class Real>
void FieldMonitor<Real>::pull_back(const Cotangents& cotangents, Index last_step, Pullback& pullback) const {
  Cotangents of_points;
  if (request_.gauges) {
    for (const std::vector<double>& values : spread_over_points(
             *request_.gauges, series_.dimensions.front().size, cotangents.front()->download()))
      of_points.push_back(std::make_shared<const Buffer<double>>(context_.backend, values));
  }
  const Cotangents& by_field = request_.gauges ? of_points : cotangents;
  for (std::size_t n = 0; n < by_field.size(); ++n) {
    if (!by_field[n]) continue;
    const TracePath path{request_.name + "/" + series_.variables[n].name,
                         filter_of(channels_[n]),
                         warps_.empty() ? std::nullopt : std::optional(warp_of(channels_[n])),
                         looks_every_,
                         series_.every / looks_every_,
                         channels_[n].sampler.at_half_steps(),
                         last_step + steps_beyond(last_step),
                         channels_[n].sampler.integrates() ? context_.scenario.time_step : 0};
    pull_back_traces(path, monitored_fields(context_.physics)[request_.fields[n]],
                     positions_of(context_.scenario, request_, n), by_field[n], pullback);
  }
}

template <class Real>
void FieldMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index /*step*/) {
  keep_integrals(channels_, archive, name, context_.backend);
  for (std::size_t n = 0; n < resamplers_.size(); ++n)
    resamplers_[n].keep_state(archive, name + series_.variables[n].name, channels_[n]);
  for (std::size_t n = 0; n < watches_.size(); ++n)
    watches_[n].keep_state(archive, name + series_.variables[n].name + "/watch/", channels_[n]);
  for (std::size_t n = 0; n < warps_.size(); ++n)
    warps_[n].keep_state(archive, name + series_.variables[n].name + "/warp/", channels_[n]);
}

template <class Real>
void FieldMonitor<Real>::write(std::size_t variable, bool last) {
  Channel<Real>& channel = channels_[variable];
  Backend& backend = context_.backend;
  const Index taken = channel.sampler.complete_records();
  Records<Real> records{taken, std::span(channel.sampler.take_in_place(), taken * channel.sampler.count())};
  if (filter_) records = resamplers_[variable].add(records.values.data(), taken, last);
  if (!watches_.empty())
    watches_[variable].add(backend, records, steps_in_sample_ * context_.scenario.time_step);
  if (!warps_.empty()) records = warps_[variable].add(records, records_, last);
  if (records.count == 0) return;
  if (channel.routing && context_.communicator.size() > 1) {
    sink_->append(id_, static_cast<int>(variable), records.count, channel.slab,
                  channel.for_writing(records.download(backend), records.count).data());
  } else {
    sink_->append_from_device(id_, static_cast<int>(variable), records.count, channel.slab,
                              {backend, std::as_bytes(records.values)});
  }
}

template class FieldMonitor<float>;
template class FieldMonitor<double>;

}  // namespace undula
