#pragma once

#include <optional>
#include <span>

#include "solvers/monitors/sampling/field_sampler.hpp"
#include "solvers/monitors/sampling/point_routing.hpp"
#include "solvers/monitors/series.hpp"

namespace undula {

/// Some records of a channel's points, one after another. They lie in the back end's memory, until whatever
/// made them is asked for more.
template <class Real>
struct Records {
  Index count = 0;
  std::span<const Real> values;

  std::vector<Real> download(Backend& backend) const {
    std::vector<Real> on_host(values.size());
    if (!values.empty()) backend.download(on_host.data(), values.data(), values.size_bytes());
    return on_host;
  }
};

/// One field of a monitor on one rank: the points that it samples, and those that it writes. A lattice that
/// reaches across mirrors has a channel for each side of them.
template <class Real>
struct Channel {
  FieldSampler<Real> sampler;
  Slab slab;
  std::optional<PointRouting> routing;
  int variable = 0;
  Box all_points{};  ///< Of the monitor.

  /// Of one of all the monitor's points, among those that this channel samples.
  std::optional<Index> place_here(Index number) const {
    if (routing) {
      const auto found = std::ranges::lower_bound(routing->owned(), number);
      if (found == routing->owned().end() || *found != number) return std::nullopt;
      return found - routing->owned().begin();
    }
    const Index3 point = point_in(all_points, number);
    return written_box().contains(point) ? std::optional(place_in(written_box(), point)) : std::nullopt;
  }

  /// Turns rows of the sampled points into rows of the written ones. All ranks call it together.
  template <class Value>
  std::vector<Value> for_writing(std::vector<Value> sampled, Index rows) const {
    return routing ? routing->route(std::move(sampled), rows) : std::move(sampled);
  }

  /// Saves or loads a value for each sampled point; a probe may have several rows of them. All ranks call it
  /// together.
  template <class Value>
  void keep(Archive& archive, const std::string& name, std::vector<Value>& values, Index rows = 1) const {
    const Box written = routing ? written_box().with_range(1, 0, rows) : written_box();
    if (!archive.loading()) return archive.dense(name, written, for_writing(values, rows).data());
    if (values.empty()) return;
    if (!routing) return archive.dense(name, written, values.data());
    const std::vector<Index>& points = routing->owned();
    const Box around{{points.front(), 0, 0}, {points.back() + 1, rows, 1}};
    std::vector<Value> all(around.size());
    archive.dense(name, around, all.data());
    for (Index n = 0; n < std::ssize(values); ++n)
      values[n] = all[place_in(around, {points[n % sampler.count()], n / sampler.count(), 0})];
  }

  /// The same for values in device memory.
  template <class Value>
  void keep(Archive& archive, const std::string& name, Backend& backend, Value* on_device,
            Index rows = 1) const {
    std::vector<Value> values(rows * sampler.count());
    const std::size_t bytes = values.size() * sizeof(Value);
    if (!archive.loading() && bytes > 0) backend.download(values.data(), on_device, bytes);
    keep(archive, name, values, rows);
    if (archive.loading() && bytes > 0) backend.upload(on_device, values.data(), bytes);
  }

  Box written_box() const {
    Box box = Box::of({});
    for (int axis = 0; axis < std::ssize(slab.start); ++axis)
      box = box.with_range(axis, slab.start.rbegin()[axis],
                           slab.start.rbegin()[axis] + slab.count.rbegin()[axis]);
    return box;
  }
};

template <class Real>
Channel<Real> probe_channel(const Context& context, const Observable<Real>& observable, int field,
                            const Probe& probe, const Vec3& offset) {
  SamplePoints mine;
  std::vector<int> owners;
  for (const Vec3& listed : probe.sampled()) {
    const Vec3 position = context.scenario.whole_grid().region().clamp(listed + offset);
    owners.push_back(context.decomposition.owner_of(position));
    if (owners.back() != context.communicator.rank()) continue;
    for (int axis = 0; axis < 3; ++axis) mine.coordinates[axis].push_back(position[axis]);
  }
  const PointRouting routing(context.communicator, owners);
  return {{context, observable, field, mine}, routing.slab(), routing, 0, {{}, {std::ssize(owners), 1, 1}}};
}

template <class Real>
Channel<Real> lattice_channel(const Context& context, const Observable<Real>& observable, int field,
                              const std::array<std::vector<double>, 3>& all, const Box& share) {
  SamplePoints mine{{}, true};
  Slab slab;
  for (const int axis : {2, 1, 0}) {
    mine.coordinates[axis].assign(all[axis].begin() + share.low[axis], all[axis].begin() + share.high[axis]);
    slab.start.push_back(share.low[axis]);
    slab.count.push_back(share.extent(axis));
  }
  return {{context, observable, field, mine},
          slab,
          std::nullopt,
          0,
          {{}, {std::ssize(all[0]), std::ssize(all[1]), std::ssize(all[2])}}};
}

template <class Real>
std::vector<Channel<Real>> channels_of(const Context& context, const Observable<Real>& observable,
                                       const MonitorRequest& request) {
  std::vector<Channel<Real>> channels;
  for (int n = 0; n < std::ssize(request.fields); ++n) {
    if (const auto* probe = std::get_if<Probe>(&request.points)) {
      channels.push_back(probe_channel(context, observable, request.fields[n], *probe, probe->offsets[n]));
      channels.back().variable = n;
      continue;
    }
    const auto all = lattice_coordinates(context.scenario, std::get<Lattice>(request.points));
    for (const Box& share : lattice_shares(context.scenario.grid, all,
                                           context.decomposition.owned(context.communicator.rank()))) {
      channels.push_back(lattice_channel(context, observable, request.fields[n], all, share));
      channels.back().variable = n;
      channels.back().slab.more_follow = true;
    }
    channels.back().slab.more_follow = false;
  }
  return channels;
}

template <class Real>
bool any_waiting(const std::vector<Channel<Real>>& channels) {
  return std::any_of(channels.begin(), channels.end(),
                     [](const Channel<Real>& channel) { return channel.sampler.waiting(); });
}

/// A field that is stepped at half times is also sampled one step after each record.
template <class Real>
bool any_sampled_at(const std::vector<Channel<Real>>& channels, Index step, Index every) {
  return step % every == 0 || (step % every == 1 && std::any_of(channels.begin(), channels.end(),
                                                                [](const Channel<Real>& channel) {
                                                                  return channel.sampler.at_half_steps();
                                                                }));
}

/// Such a channel reads the fields at every step.
template <class Real>
bool any_integrates(const std::vector<Channel<Real>>& channels) {
  return std::ranges::any_of(channels,
                             [](const Channel<Real>& channel) { return channel.sampler.integrates(); });
}

template <class Real>
void keep_integrals(const std::vector<Channel<Real>>& channels, Archive& archive, const std::string& name,
                    Backend& backend) {
  for (const Channel<Real>& channel : channels) {
    if (channel.sampler.integrates())
      channel.keep(archive, name + "integral" + std::to_string(channel.variable), backend,
                   channel.sampler.integral());
  }
}

template <class Real>
void list_runs_of(const std::vector<Channel<Real>>& channels, std::vector<Index>& runs) {
  for (const Channel<Real>& channel : channels) channel.sampler.list_runs(runs);
}

}  // namespace undula
