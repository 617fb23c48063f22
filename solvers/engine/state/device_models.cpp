#include "solvers/engine/state/device_models.hpp"

#include "solvers/backends/device_array.hpp"

namespace undula {
namespace {

/// The property at a box of samples, with x fastest. Those of a NodeRule only have their unit converted.
template <class Real>
Buffer<Real> samples_on(Backend& backend, const Model& model, const Box& box) {
  Buffer<Real> samples(backend, box.size());
  const auto convert = [&](const Box& block, const Numbers& stored, const Index3& strides) {
    const Index first = place_in(box, block.low);
    backend.run(CopyNumbers{block.size(), block.extents(), stored, strides,
                            samples.numbers().part(first, box.size() - first), dense_strides(box.extents()),
                            model.scale});
  };
  if (const DeviceArray* array = model.samples->on_device(); array != nullptr && array->lies_with(backend)) {
    const Index3 strides = model.samples->own_strides();
    const Index first = offset_at(box.low, strides);
    convert(box, array->numbers().part(first, array->numbers().size - first), strides);
    return samples;
  }
  const std::vector<Box> blocks = blocks_of(box);
  const Index most = std::ranges::max(blocks, {}, &Box::size).size();
  const Buffer<double> on_host(backend, most, Memory::staging);
  const Buffer<double> on_device(backend, backend.on_host() ? 0 : most);
  for (const Box& block : blocks) {
    model.samples->read(block, std::span(on_host.data(), block.size()));
    if (!backend.on_host()) backend.upload(on_device.data(), on_host.data(), block.size() * sizeof(double));
    convert(block, (backend.on_host() ? on_host : on_device).numbers(), dense_strides(block.extents()));
  }
  return samples;
}

}  // namespace

template <class Real>
DeviceModels<Real>::DeviceModels(Backend& backend, const Scenario& scenario, const Physics& physics,
                                 const std::array<std::vector<Index>, 3>& nodes) {
  const Material& material = scenario.materials.front();
  const Box all{{nodes[0].front(), nodes[1].front(), nodes[2].front()},
                {nodes[0].back() + 1, nodes[1].back() + 1, nodes[2].back() + 1}};
  for (std::size_t p = 0; p < kNodeProperties.size(); ++p) {
    constants_[p] = material.*kNodeProperties[p];
    const Model* model = material.model_of(kNodeProperties[p]);
    if (model == nullptr) continue;
    samples_[p] = samples_on<Real>(backend, *model,
                                   lattices_[p].emplace(*model, reach_of(scenario.grid, all.grown(1))).box());
  }
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario.grid[a];
    for (const Index node : nodes[a]) {
      Slice& slice = slices_on_host_[a].emplace_back(Slice{{}, physics.wall_weights(a, node)});
      const double coordinate = coordinate_of_node(axis, nodes_of_cell(axis, node, kOnNode).indices[0]);
      for (std::size_t p = 0; p < lattices_.size(); ++p) {
        if (lattices_[p]) slice.places[p] = lattices_[p]->place_along(a, coordinate);
      }
    }
    slices_[a] = {backend, slices_on_host_[a]};
  }
}

template <class Real>
NodeReader<Real> DeviceModels<Real>::reader(const Index3& first) const {
  return {{slices_[0].data() + first[0], slices_[1].data() + first[1], slices_[2].data() + first[2]},
          {samples_[0].data(), samples_[1].data(), samples_[2].data()},
          constants_};
}

std::array<std::vector<Index>, 3> indices_in(const Box& nodes) {
  std::array<std::vector<Index>, 3> indices;
  for (int a = 0; a < 3; ++a) {
    for (Index node = nodes.low[a]; node < nodes.high[a]; ++node) indices[a].push_back(node);
  }
  return indices;
}

template class DeviceModels<float>;
template class DeviceModels<double>;

}  // namespace undula
