#include "solvers/physics/maxwell/asymmetry.hpp"

#include <algorithm>

#include "solvers/geometry/halves.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {
namespace {

class MirrorComparison {
 public:
  MirrorComparison(const Scenario& scenario, int axis)
      : scenario_(scenario),
        axis_(axis),
        cells_(scenario.grid[axis].cells),
        peak_(scenario.band.peak > 0 ? scenario.band.peak : 0.01 / scenario.time_step) {}

  std::optional<Index3> among_loads() const {
    for (const Load& load : scenario_.loads) {
      std::optional<Index3> found;
      for_each_point(load.edges, [&](const Index3& edge) {
        Index3 image = edge;
        image[axis_] = cells_ - edge[axis_] - (load.axis == axis_ ? 1 : 0);
        if (differ(loading_at(edge, load.axis), loading_at(image, load.axis), kRounding)) found = edge;
      });
      if (found) return found;
    }
    return std::nullopt;
  }

  std::optional<Index3> among_cells(const Scene& scene, const Box& nodes) const {
    const Medium here(scenario_, nodes);
    const Medium there(scenario_, image_of(nodes));
    return search({here, scene}, {there, scene}, nodes);
  }

 private:
  static constexpr double kRounding = 1e-6;
  /// The facets of a mesh or a polygon that stands for a round shape need not mirror each other exactly.
  static constexpr double kFacets = 0.02;

  struct View {
    const Medium& medium;
    Scene scene;
  };

  /// Along each axis: the permittivity at two frequencies, and the permeability.
  using Means = std::array<std::complex<double>, 9>;

  static bool differ(const std::complex<double>& a, const std::complex<double>& b, double tolerance) {
    return std::abs(a - b) > tolerance * (std::abs(a) + std::abs(b));
  }

  Box image_of(const Box& nodes) const {
    return nodes.with_range(axis_, cells_ + 1 - nodes.high[axis_], cells_ + 1 - nodes.low[axis_]);
  }

  std::complex<double> loading_at(const Index3& edge, int component) const {
    std::complex<double> sum = 0;
    for (const Load& load : scenario_.loads) {
      if (load.axis != component || !load.holds(edge, load.edges)) continue;
      sum += Dielectric{load.permittivity, load.conductivity,
                        load.pole ? std::vector{*load.pole} : std::vector<Pole>{}}
                 .at(peak_);
    }
    return sum;
  }

  Means means_at(const View& view, const Index3& node) const {
    Means means{};
    view.medium.for_each_in_cell(view.scene, node, {}, [&](const Substance& substance, double share) {
      for (int c = 0; c < 3; ++c) {
        const Dielectric dielectric = Dielectric::of(substance, c);
        means[c] += share * dielectric.at(peak_);
        means[3 + c] += share * dielectric.at(std::max(scenario_.band.high, 1.1 * peak_));
        means[6 + c] += share * substance.permeability_along(c);
      }
    });
    return means;
  }

  bool differ_at(const View& here, const View& there, const Index3& node) const {
    const Index3 image = image_of(Box::of(node)).low;
    for (int c = 0; c < 3; ++c) {
      Index3 edge = image;
      edge[axis_] -= c == axis_ ? 1 : 0;
      if (here.scene.touches_conductor(node, stagger_of(c, false), scenario_.materials) !=
          there.scene.touches_conductor(edge, stagger_of(c, false), scenario_.materials))
        return true;
    }
    const Means mine = means_at(here, node);
    const Means other = means_at(there, image);
    const auto exceed = [&](double tolerance) {
      return !std::ranges::equal(mine, other,
                                 [&](const auto& a, const auto& b) { return !differ(a, b, tolerance); });
    };
    const auto is_cut_by_a_curve = [](const View& view, const Index3& point) {
      return mixture_at(view.scene, point, {}).slanted_share > 0;
    };
    return exceed(kFacets) ||
           (exceed(kRounding) && !is_cut_by_a_curve(here, node) && !is_cut_by_a_curve(there, image));
  }

  /// Whether nothing changes along an axis within some nodes.
  bool is_even_along(int a, const Scene& scene, const Box& nodes) const {
    const Region region = reach_of(scenario_.grid, nodes.grown(1));
    return !scenario_.materials[scene.backdrop()].varies() &&
           std::ranges::all_of(scene.items(), [&](const auto& item) {
             return is_extruded(item.solid->shape, a) &&
                    !scenario_.materials[item.solid->material].varies() &&
                    item.bounds.min[a] <= region.min[a] && item.bounds.max[a] >= region.max[a];
           });
  }

  std::optional<Index3> search(const View& outer_here, const View& outer_there, Box nodes) const {
    const View here{outer_here.medium, outer_here.scene.around(nodes)};
    const View there{outer_there.medium, outer_there.scene.around(image_of(nodes).grown(1))};
    for (int a = 0; a < 3; ++a) {
      if (is_even_along(a, here.scene, nodes) && is_even_along(a, there.scene, image_of(nodes)))
        nodes.high[a] = nodes.low[a] + 1;
    }
    if (nodes.size() == 1) return differ_at(here, there, nodes.low) ? std::optional(nodes.low) : std::nullopt;
    const auto [lower, upper] = halves_of(nodes);
    const std::optional<Index3> found = search(here, there, lower);
    return found ? found : search(here, there, upper);
  }

  const Scenario& scenario_;
  int axis_;
  Index cells_;
  double peak_;
};

}  // namespace

std::optional<Index3> find_asymmetry(const Scenario& scenario, int axis, int share, int shares) {
  constexpr std::size_t kBlocksInShare = 64;
  const MirrorComparison comparison(scenario, axis);
  if (const auto found = comparison.among_loads()) return found;

  const Grid& grid = scenario.grid;
  const Box lower_half = grid.nodes_in(grid.region()).with_range(axis, 0, grid[axis].cells / 2);
  // A block's part of each model is held in memory.
  std::vector<Box> blocks = scenario.has_models() ? blocks_of(lower_half) : std::vector{lower_half};
  while (blocks.size() < kBlocksInShare * shares && blocks.front().size() > 1000) {
    std::vector<Box> halved;
    for (const Box& block : blocks) {
      for (const Box& half : halves_of(block)) halved.push_back(half);
    }
    blocks = std::move(halved);
  }

  const Scene scene(scenario);
  std::vector<std::optional<Index3>> found(blocks.size());
  // The readers of model files are for one thread, and may throw.
  const auto compare = [&](Index n) { found[n] = comparison.among_cells(scene, blocks[n]); };
  if (scenario.has_models()) {
    for (Index n = share; n < std::ssize(blocks); n += shares) compare(n);
  } else {
#pragma omp parallel for schedule(dynamic)
    for (Index n = share; n < std::ssize(blocks); n += shares) compare(n);
  }
  const auto first = std::ranges::find_if(found, [](const auto& node) { return node.has_value(); });
  return first == found.end() ? std::nullopt : *first;
}

}  // namespace undula::maxwell
