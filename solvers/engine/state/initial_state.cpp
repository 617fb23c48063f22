#include "solvers/engine/state/initial_state.hpp"

#include "solvers/geometry/models/model_part.hpp"
#include "solvers/parallel/halo_exchange.hpp"
#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {
namespace {

/// At the nodes that a rank owns, laid out as a field is.
template <class Real>
std::vector<Real> initial_pressure(const Context& context, const Layout& layout) {
  const Grid& grid = context.scenario.grid;
  const Model& model = context.scenario.initial->model;
  const Box nodes =
      intersection(context.decomposition.owned(context.communicator.rank()), initial_nodes(context.scenario));
  std::vector<Real> values(layout.size);
  if (nodes.empty()) return values;
  const ModelPart part(model, grid.region_of(nodes), sizeof(Real) > sizeof(float));
#pragma omp parallel for schedule(static)
  for (Index n = 0; n < nodes.size(); ++n) {
    const Index3 node = point_in(nodes, n);
    if (context.cuts != nullptr && !context.cuts->has_pressure(node)) continue;
    values[layout.view.offset(node)] = static_cast<Real>(part.at(grid.region_of(Box::of(node)).min));
  }
  return values;
}

}  // namespace

Box initial_nodes(const Scenario& scenario) {
  const Grid& grid = scenario.grid;
  const Model& model = scenario.initial.value().model;
  Box nodes = grid.nodes_in(grid.region());
  for (int a = 0; a < 3; ++a) {
    if (model.samples->shape()[a] == 1 || grid[a].collapsed()) continue;
    nodes.low[a] =
        static_cast<Index>(std::ceil(grid[a].index_of(std::max(model.region.min[a], grid[a].min))));
    nodes.high[a] =
        static_cast<Index>(std::floor(grid[a].index_of(std::min(model.region.max[a], grid[a].max)))) + 1;
  }
  return nodes;
}

template <class Real>
void start_at_rest(const Context& context, const StateLayout& layout, Subdomain<Real>& subdomain,
                   const std::function<void(int phase)>& advance,
                   const std::function<void()>& refresh_images) {
  Backend& backend = context.backend;
  const Stepping& stepping = context.physics.stepping();
  Buffer<Real> pressure;
  context.communicator.agree([&] { pressure = {backend, initial_pressure<Real>(context, layout.field)}; });
  HaloExchange<Real> exchange(
      {backend, context.communicator, context.decomposition, layout.field.frame, layout.changed_by_pass()},
      [](const Index3&) { return true; });
  const auto set_pressure = [&](Real factor) {
    backend.run(AddScaled<Real>{pressure.size(), factor, false, pressure.data(), subdomain.field(0)});
    exchange.refresh(subdomain.state());
    refresh_images();
  };
  // From half the pressure, a whole step of second differences gives p + (c dt)^2 laplacian(p) / 2.
  set_pressure(stepping.has_second_differences ? 0.5 : -0.5);
  advance(stepping.has_second_differences ? 1 : 0);
  const Index in_fields = stepping.slots * layout.field.size;
  if (layout.size > in_fields)
    backend.zero(subdomain.state() + in_fields, (layout.size - in_fields) * sizeof(Real));
  set_pressure(1);
  backend.synchronize();
}

template void start_at_rest(const Context&, const StateLayout&, Subdomain<float>&,
                            const std::function<void(int)>&, const std::function<void()>&);
template void start_at_rest(const Context&, const StateLayout&, Subdomain<double>&,
                            const std::function<void(int)>&, const std::function<void()>&);

}  // namespace undula
