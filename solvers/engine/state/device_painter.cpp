#include "solvers/engine/state/device_painter.hpp"

#include "solvers/engine/state/device_models.hpp"

namespace undula {
namespace {

template <class Real>
void paint_nodes(Backend& backend, const Scenario& scenario, const Physics& physics,
                 const std::array<std::vector<Index>, 3>& nodes, Real* first, const Index3& strides,
                 Index between_arrays) {
  const DeviceModels<Real> models(backend, scenario, physics, nodes);
  const Index3 extents{std::ssize(nodes[0]), std::ssize(nodes[1]), std::ssize(nodes[2])};
  backend.run(PaintNodes<Real>{Box{{}, extents}.size(), extents, models.reader(), physics.node_rule().value(),
                               first, strides, between_arrays});
}

}  // namespace

template <class Real>
Buffer<Real> paint_dense_on(Backend& backend, const Scenario& scenario, const Physics& physics,
                            const Layout& layout) {
  Buffer<Real> arrays(backend, physics.node_rule().value().array_count() * layout.size);
  // Kernels divide by these, in the padding too.
  const Buffer<Real> one(backend, std::vector<Real>{1});
  backend.run(
      CopyNumbers{arrays.size(), {arrays.size(), 1, 1}, one.numbers(), {}, arrays.numbers(), {1, 0, 0}});
  const Box points = dense_points(scenario.grid, layout.box());
  std::array<std::vector<Index>, 3> nodes = indices_in(points);
  for (int a = 0; a < 3; ++a) {
    for (Index& node : nodes[a]) node = original_of(scenario.grid, points, a, node);
  }
  paint_nodes(backend, scenario, physics, nodes, arrays.data() + layout.view.start, layout.view.stride,
              layout.size);
  return arrays;
}

template <class Real>
Buffer<Real> paint_runs_on(Backend& backend, const Scenario& scenario, const Physics& physics,
                           const Layout& layout) {
  const Index3 extents = layout.padded_extents();
  Buffer<Real> packs(backend, Box{{}, extents}.size());
  std::array<std::vector<Index>, 3> nodes = indices_in(layout.box());
  // Padding repeats the last point.
  const int along = layout.frame.row_axis;
  nodes[along].resize(extents[0], layout.box().high[along] - 1);
  paint_nodes(backend, scenario, physics, nodes, packs.data(), layout.frame.to_grid(dense_strides(extents)),
              0);
  return packs;
}

template <class Real>
void share_repeated_packs(const Layout& layout, const Buffer<Real>& packs, Index pack_size,
                          Buffer<std::uint32_t>& pack_of_run) {
  Index3 runs = layout.padded_extents();
  runs[0] /= kPackWidth;
  for (const int axis : {1, 2}) {
    packs.backend().run(SharePacks<Real>{pack_of_run.size() / runs[axis], dense_strides(runs)[axis],
                                         runs[axis], pack_size, packs.data(), pack_of_run.data()});
  }
}

template Buffer<float> paint_dense_on(Backend&, const Scenario&, const Physics&, const Layout&);
template Buffer<double> paint_dense_on(Backend&, const Scenario&, const Physics&, const Layout&);
template Buffer<float> paint_runs_on(Backend&, const Scenario&, const Physics&, const Layout&);
template Buffer<double> paint_runs_on(Backend&, const Scenario&, const Physics&, const Layout&);
template void share_repeated_packs(const Layout&, const Buffer<float>&, Index, Buffer<std::uint32_t>&);
template void share_repeated_packs(const Layout&, const Buffer<double>&, Index, Buffer<std::uint32_t>&);

}  // namespace undula
