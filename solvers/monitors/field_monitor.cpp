#include "solvers/monitors/field_monitor.hpp"

#include "solvers/monitors/series.hpp"

namespace undula {

template <class Real>
FieldMonitor<Real>::FieldMonitor(const Job& job, const Observable<Real>& observable, Series series,
                                 const Probe& probe)
    : communicator_(job.communicator), series_(std::move(series)) {
  for (std::size_t n = 0; n < probe.fields.size(); ++n) {
    SamplePoints mine;
    std::vector<int> owners;
    for (const Vec3& listed : probe.positions) {
      const Vec3 position = job.scenario.grid.region().clamp(listed + probe.offsets[n]);
      owners.push_back(job.decomposition.owner_of(position));
      if (owners.back() != communicator_.rank()) continue;
      for (int axis = 0; axis < 3; ++axis) mine.coordinates[axis].push_back(position[axis]);
    }
    const PointRouting routing(communicator_, owners);
    channels_.push_back({{job, observable, probe.fields[n], mine}, routing.slab(), routing});
  }
}

template <class Real>
FieldMonitor<Real>::FieldMonitor(const Job& job, const Observable<Real>& observable, Series series,
                                 const Snapshot& snapshot)
    : communicator_(job.communicator), series_(std::move(series)) {
  const Grid& grid = job.scenario.grid;
  const Box owned = job.decomposition.owned(communicator_.rank());
  SamplePoints mine{{}, true};
  Slab slab;
  for (const int axis : {2, 1, 0}) {
    const std::vector<double> all = snapshot_coordinates(grid, snapshot, axis);
    const auto first_from = [&](Index cell) {
      return std::partition_point(all.begin(), all.end(),
                                  [&](double at) { return grid[axis].cell_of(at) < cell; });
    };
    mine.coordinates[axis].assign(first_from(owned.low[axis]), first_from(owned.high[axis]));
    slab.start.push_back(first_from(owned.low[axis]) - all.begin());
    slab.count.push_back(std::ssize(mine.coordinates[axis]));
  }
  for (const int field : snapshot.fields)
    channels_.push_back({{job, observable, field, mine}, slab, std::nullopt});
}

template <class Real>
void FieldMonitor<Real>::connect(Sink& sink) {
  for (Channel& channel : channels_) {
    const auto most = static_cast<Index>(communicator_.max(static_cast<double>(channel.sampler.count())));
    communicator_.agree([&] { channel.sampler.reserve(records_to_buffer(series_, most)); });
  }
  sink_ = &sink;
  id_ = sink.declare(series_);
}

template <class Real>
void FieldMonitor<Real>::observe(Index step) {
  if (step % series_.every != 0) return;
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    channels_[n].sampler.begin_record();
    if (channels_[n].sampler.full()) write(n);
  }
}

template <class Real>
bool FieldMonitor<Real>::waiting() const {
  return std::any_of(channels_.begin(), channels_.end(),
                     [](const Channel& c) { return c.sampler.waiting(); });
}

template <class Real>
void FieldMonitor<Real>::complete() {
  for (std::size_t n = 0; n < channels_.size(); ++n) {
    channels_[n].sampler.complete_record();
    if (channels_[n].sampler.full()) write(n);
  }
}

template <class Real>
void FieldMonitor<Real>::flush() {
  for (std::size_t n = 0; n < channels_.size(); ++n) write(n);
}

template <class Real>
void FieldMonitor<Real>::write(std::size_t variable) {
  Channel& channel = channels_[variable];
  const Index records = channel.sampler.complete_records();
  if (records == 0) return;
  std::vector<Real> values = channel.sampler.take();
  if (channel.routing) values = channel.routing->route(values, records);
  sink_->append(id_, static_cast<int>(variable), records, channel.slab, values.data());
}

template class FieldMonitor<float>;
template class FieldMonitor<double>;

}  // namespace undula
