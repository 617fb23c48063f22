#include "solvers/gradient/device_chain.hpp"

#include "solvers/backends/tasks/sum_lists.hpp"

namespace undula {

template <class Real>
DeviceChain<Real>::DeviceChain(const Context& context, const Sensitivity& sensitivity,
                               const SymmetricForm& form, const Box& points, DeviceSlopesByProperty& slopes)
    : context_(context), sensitivity_(sensitivity), form_(form), slopes_(slopes) {
  if (!points.empty()) {
    nodes_ = dense_points(context.scenario.grid, points);
    models_.emplace(context.backend, context.scenario, context.physics, indices_in(nodes_));
  }
  for (const GradientRequest::Key& key : context.scenario.gradient.value().keys) {
    if (!key.is_model) continue;
    const Box samples = models_ ? models_->lattice_of(node_property_of(key)).box() : Box{};
    slopes[node_property_of(key)] = {samples, Buffer<double>::zeros(context.backend, samples.size())};
  }
}

template <class Real>
void DeviceChain<Real>::add(const Box& points, std::span<const Real* const> sums, double scale) {
  const Box nodes = dense_points(context_.scenario.grid, points);
  for (int property = 0; property < std::ssize(slopes_) && !points.empty(); ++property) {
    if (!slopes_[property]) continue;
    const DeviceSlopes& total = *slopes_[property];
    Buffer<double> values = slopes_at(points, sums, property);
    Index3 extents = nodes.extents();
    for (int a = 0; a < 3; ++a) {
      values = spread(values, nodes, extents, property, a);
      extents[a] = total.samples.extent(a);
    }
    context_.backend.run(AddScaled<double>{values.size(), scale, true, values.data(), total.values.data()});
  }
}

template <class Real>
Buffer<double> DeviceChain<Real>::slopes_at(const Box& points, std::span<const Real* const> sums,
                                            int property) const {
  const Grid& grid = context_.scenario.grid;
  const Box nodes = dense_points(grid, points);
  const Frame frame = choose_frame(grid);
  Buffer<double> slopes(context_.backend, nodes.size());
  SlopesAtNodes<Real> task{
      .count = nodes.size(),
      .extents = nodes.extents(),
      .reader = models_->reader(
          {nodes.low[0] - nodes_.low[0], nodes.low[1] - nodes_.low[1], nodes.low[2] - nodes_.low[2]}),
      .rule = context_.physics.node_rule().value(),
      .property = property,
      .strides = frame.to_grid(dense_strides(frame.to_storage(points.extents()))),
      .slopes = slopes.data()};
  for (std::size_t n = 0; n < sums.size(); ++n) {
    const int field = sensitivity_.channels()[sensitivity_.products()[n].front()[1]].field;
    const Stagger3& stagger = context_.physics.fields()[field].stagger;
    task.products[n] = {sums[n], {stagger[0], stagger[1], stagger[2]}};
  }
  std::vector<Buffer<double>> tables;
  for (int a = 0; a < 3; ++a) {
    for (const Stagger stagger : {kOnNode, kBetweenNodes}) {
      std::vector<double> widths;
      for (Index point = points.low[a]; point < points.high[a]; ++point)
        widths.push_back(form_.width(a, point, stagger));
      task.widths[a][stagger] = tables.emplace_back(context_.backend, widths).data();
    }
  }
  context_.backend.run(task);
  return slopes;
}

template <class Real>
Buffer<double> DeviceChain<Real>::spread(const Buffer<double>& values, const Box& nodes,
                                         const Index3& extents, int property, int axis) const {
  const SampleLattice& lattice = models_->lattice_of(property);
  Index3 strides = dense_strides(extents);
  std::vector<std::vector<std::pair<Index, double>>> shares(lattice.box().extent(axis));
  for (Index n = 0; n < extents[axis]; ++n) {
    const SamplePlace& place = models_->place_of(property, axis, nodes.low[axis] - nodes_.low[axis] + n);
    const Index below = lattice.sample_below(axis, place) - lattice.box().low[axis];
    shares[below].emplace_back(n * strides[axis], place.next != 0 ? 1 - place.along : 1);
    if (place.next != 0) shares[below + 1].emplace_back(n * strides[axis], place.along);
  }
  SumLists<double> lists;
  for (const auto& of_sample : shares) {
    for (const auto& [offset, weight] : of_sample) lists.add_term(offset, weight);
    lists.end_sum();
  }
  const Box block = Box{{}, extents}.with_range(axis, 0, std::ssize(shares));
  Buffer<double> result(context_.backend, block.size());
  strides[axis] = 0;
  context_.backend.run(MixAlongAxis{block.size(), block.extents(), axis, lists.upload(context_.backend),
                                    values.data(), strides, result.data()});
  return result;
}

template class DeviceChain<float>;
template class DeviceChain<double>;

}  // namespace undula
