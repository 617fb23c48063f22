#include "solvers/core/scenario/scenario.hpp"

namespace undula {

bool Scenario::has_a_sine() const {
  return std::any_of(sources.begin(), sources.end(),
                     [](const Source& source) { return std::holds_alternative<Sine>(*source.waveform); });
}

bool Scenario::driven_by_one_port() const {
  return (sources.size() == 1 && sources.front().port) || (!shots.empty() && shots.front().source);
}

Vec3 Scenario::shift_of(Index shot) const {
  return shots.empty() || shots[shot].source ? Vec3{}
                                             : shots[shot].position - sources.front().region.center();
}

std::vector<Vec3> Scenario::positions_in(Index shot, const Probe& probe) const {
  if (probe.spread == Probe::Spread::of_each_shot) return shots[shot].receivers;
  std::vector<Vec3> positions = probe.positions;
  if (probe.spread == Probe::Spread::moving) {
    for (Vec3& position : positions) {
      Vec3 moved = position + shift_of(shot);
      if (probe.ground)
        moved[2] = probe.ground->height_at(moved) + (position[2] - probe.ground->height_at(position));
      position = moved;
    }
  }
  return positions;
}

Acquisition Scenario::acquisition_of(Index shot) const {
  Acquisition moved{sources, monitors};
  if (!shots.empty() && shots[shot].source) moved.sources = {sources[*shots[shot].source]};
  const Vec3 shift = shift_of(shot);
  for (Source& source : moved.sources) {
    source.region = grid.region().clip({source.region.min + shift, source.region.max + shift});
  }
  for (MonitorRequest& monitor : moved.monitors) {
    if (auto* probe = std::get_if<Probe>(&monitor.points)) probe->positions = positions_in(shot, *probe);
  }
  return moved;
}

}  // namespace undula
