#pragma once

#include <algorithm>

#include "solvers/monitors/sampling/channel.hpp"

namespace undula {

/// Samples a few points, and shows every rank all their traces. So whatever is made of those has the same
/// bits on any split.
template <class Real>
class TraceMonitor : public Monitor {
 public:
  void connect(Sink& sink) override {
    sink_ = &sink;
    id_ = sink.declare(series_of(context_.scenario, context_.physics, request_));
  }

  bool looks_at(Index step) const override {
    return any_integrates(channels_) || any_sampled_at(channels_, step, request_.every);
  }
  void list_runs(std::vector<Index>& runs) const override { list_runs_of(channels_, runs); }
  bool waiting() const override { return any_waiting(channels_); }

  void observe(Index step) override {
    for (Channel<Real>& channel : channels_) channel.sampler.follow();
    for (std::size_t n = 0; n < channels_.size() && step % request_.every == 0; ++n) {
      channels_[n].sampler.begin_record();
      if (channels_[n].sampler.full()) share(n);
    }
  }

  void complete() override {
    for (std::size_t n = 0; n < channels_.size(); ++n) {
      channels_[n].sampler.complete_record();
      if (channels_[n].sampler.full()) share(n);
    }
  }

  void flush() override {
    for (std::size_t n = 0; n < channels_.size(); ++n) share(n);
  }

 protected:
  /// The request must outlive it.
  TraceMonitor(const Context& context, const Observable<Real>& observable, const MonitorRequest& request)
      : context_(context), request_(request), channels_(channels_of(context, observable, request)) {
    constexpr Index kValuesAtOnce = 1 << 16;
    for (Channel<Real>& channel : channels_)
      channel.sampler.reserve(std::clamp<Index>(kValuesAtOnce / points(), 1, 1024));
  }

  Index points() const { return channels_.front().all_points.size(); }

  void keep_sampling(Archive& archive, const std::string& name) const {
    keep_integrals(channels_, archive, name, context_.backend);
  }

  /// Takes the next record of one of the request's fields, at all the points.
  virtual void take_record(std::size_t variable, std::span<const double> values) = 0;

  /// The values are the same on all ranks.
  void write(int variable, Index records, const Slab& whole, const std::vector<double>& values) {
    sink_->append(id_, variable, records, whole, context_.communicator.is_root() ? values.data() : nullptr);
  }

  Context context_;
  const MonitorRequest& request_;

 private:
  void share(std::size_t variable) {
    Channel<Real>& channel = channels_[variable];
    const Index records = channel.sampler.complete_records();
    if (records == 0) return;
    const std::vector<Real> mine = channel.sampler.take();
    const std::vector<Index>& owned = channel.routing->owned();
    std::vector<double> all(records * points());
    for (std::size_t n = 0; n < mine.size(); ++n)
      all[n / owned.size() * points() + owned[n % owned.size()]] += mine[n];
    // All ranks but one add zero, so the sums are exact.
    context_.communicator.sum(all);
    for (Index record = 0; record < records; ++record)
      take_record(variable, std::span(all).subspan(record * points(), points()));
  }

  std::vector<Channel<Real>> channels_;
  Sink* sink_ = nullptr;
  int id_ = 0;
};

}  // namespace undula
