#include "solvers/geometry/models/node_models.hpp"

#include "solvers/core/share_out.hpp"

namespace undula {

NodeModels::NodeModels(const Medium& medium, const Box& nodes) : medium_(medium), nodes_(nodes) {
  for (std::size_t n = 0; n < material().gridded.size(); ++n) {
    PlacedModel& model = models_.emplace_back(PlacedModel{&medium.part_of(0, n)});
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = medium.scenario().grid[a];
      for (Index node = nodes.low[a]; node < nodes.high[a]; ++node)
        model.places[a].push_back(model.part->place_along(
            a, coordinate_of_node(axis, nodes_of_cell(axis, node, kOnNode).indices[0])));
    }
  }
}

std::vector<double> NodeModels::spread(std::size_t gridded, std::span<const double> values) const {
  struct Share {
    Index node = 0;
    Index sample = 0;
    double weight = 0;
  };
  const auto& [part, places] = models_[gridded];
  std::array<std::vector<Share>, 3> shares;
  for (int a = 0; a < 3; ++a) {
    for (Index node = 0; node < nodes_.extent(a); ++node) {
      const SamplePlace& place = places[a][node];
      const Index below = part->sample_below(a, place);
      shares[a].push_back({node, below, place.next != 0 ? 1 - place.along : 1});
      if (place.next != 0) shares[a].push_back({node, below + 1, place.along});
    }
  }
  const Box all{{}, material().gridded[gridded].second.samples->shape()};
  std::vector<double> by_sample = large_zeros(all.size());
  // Each thread has its own planes of samples.
  share_out(all.high[2], [&](Index plane) {
    for (const Share& z : shares[2]) {
      if (z.sample != plane) continue;
      for (const Share& y : shares[1]) {
        const double* row = &values[(z.node * nodes_.extent(1) + y.node) * nodes_.extent(0)];
        double* sums = &by_sample[place_in(all, {0, y.sample, plane})];
        for (const Share& x : shares[0]) sums[x.sample] += z.weight * y.weight * x.weight * row[x.node];
      }
    }
  });
  return by_sample;
}

}  // namespace undula
