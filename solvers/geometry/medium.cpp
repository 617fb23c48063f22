#include "solvers/geometry/medium.hpp"

#include <atomic>
#include <bit>

#include "solvers/core/scenario/matter.hpp"
#include "solvers/core/scramble.hpp"

namespace undula {
namespace {

std::atomic<std::uint64_t> loaded_materials;

std::vector<const Model*> models_of(const Material& material) {
  std::vector<const Model*> models;
  if (material.labels) models.push_back(&*material.labels);
  for (const auto& entry : material.gridded) models.push_back(&entry.second);
  return models;
}

bool held_exactly(const Scenario& scenario, const Material& material) {
  constexpr Index kLargestExactFloat = 1 << 24;
  if (!material.labels) return scenario.precision == Precision::float64;
  return std::max(-material.kinds.begin()->first, material.kinds.rbegin()->first) > kLargestExactFloat;
}

std::vector<std::pair<std::size_t, double>> thresholds_of(const Scenario& scenario,
                                                          const Material& material) {
  std::vector<std::pair<std::size_t, double>> thresholds;
  for (std::size_t n = 0; n < material.gridded.size() && scenario.numerics_version > 1; ++n) {
    const Substance& least = material.kinds.at(0);
    const Substance& most = material.kinds.at(1);
    const Property property = material.gridded[n].first;
    if (property == &Substance::vs && least.vs == 0) thresholds.emplace_back(n, 0);
    if (property == &Substance::density && least.vs == 0 && least.density < kDensestGas &&
        most.density >= kLightestLiquid)
      thresholds.emplace_back(n, kDensestGas);
  }
  return thresholds;
}

bool has_samples_on_nodes(const Model& model, const Axis& axis, int a) {
  constexpr double kRounding = 1e-3;  // in cells
  const double first = axis.index_of(model.region.min[a]);
  const double drift =
      (samples_per_metre(model)[a] * axis.extreme_widths()[1] - 1) * static_cast<double>(axis.cells);
  return !axis.graded() && std::abs(drift) < kRounding && std::abs(first - std::round(first)) < kRounding;
}

/// The finest model that is finer than the grid. Or else one with a surface, which must stay halfway between
/// its own samples however the nodes lie.
Pixels pixels_along(const Axis& axis, int a, const std::vector<const Model*>& models,
                    const Model* with_surface) {
  if (axis.collapsed()) return {};
  Pixels pixels;
  double least = (1 + 1e-3) / axis.extreme_widths()[1];
  for (const Model* model : models) {
    if (samples_per_metre(*model)[a] <= least) continue;
    least = samples_per_metre(*model)[a];
    pixels.model = model;
  }
  if (pixels.model != nullptr || with_surface == nullptr || samples_per_metre(*with_surface)[a] == 0 ||
      has_samples_on_nodes(*with_surface, axis, a))
    return pixels;
  return {with_surface, true};
}

std::array<Pixels, 3> pixels_of(const Scenario& scenario, const Material& material) {
  const std::vector<const Model*> models = models_of(material);
  const Model* with_surface = material.labels && scenario.numerics_version > 1 ? models.front() : nullptr;
  if (const auto thresholds = thresholds_of(scenario, material); !thresholds.empty())
    with_surface = models[thresholds.front().first];
  std::array<Pixels, 3> pixels;
  for (int a = 0; a < 3; ++a) pixels[a] = pixels_along(scenario.grid[a], a, models, with_surface);
  return pixels;
}

}  // namespace

bool is_one_model(const Scenario& scenario) {
  const Material& material = scenario.materials.front();
  return scenario.geometry.empty() && !material.gridded.empty() &&
         thresholds_of(scenario, material).empty() &&
         pixels_of(scenario, material) == std::array<Pixels, 3>{};
}

std::vector<int> varying_materials(const Scenario& scenario) {
  std::vector<int> varying;
  for (int n = 0; n < std::ssize(scenario.materials); ++n) {
    if (scenario.materials[n].varies()) varying.push_back(n);
  }
  return varying;
}

Medium::Medium(const Scenario& scenario, const Box& points, const std::vector<int>& varying)
    : scenario_(scenario) {
  if (varying.empty()) return;
  loaded_ = std::make_shared<std::map<int, Loaded>>();
  const Region region = reach_of(scenario.grid, points.grown(1));
  for (const int place : varying) {
    const Material& material = scenario.materials[place];
    Loaded& loaded = (*loaded_)[place];
    loaded.serial = ++loaded_materials;
    loaded.thresholds = thresholds_of(scenario, material);
    loaded.pixels = pixels_of(scenario, material);
    for (const Model* model : models_of(material))
      loaded.parts.emplace_back(*model, region, held_exactly(scenario, material));
  }
}

Substance Medium::look_up(const Material& material, const Loaded& loaded, const Vec3& position) {
  if (material.labels) return material.kinds.at(static_cast<Index>(loaded.parts.front().nearest(position)));
  // Nothing lies between water and rock, so there the nearest sample holds.
  const bool jumps = std::ranges::any_of(loaded.thresholds, [&](const auto& threshold) {
    return loaded.parts[threshold.first].straddles(position, threshold.second);
  });
  Substance substance = material;
  std::array<SamplePlace, 3> places;
  for (std::size_t n = 0; n < material.gridded.size(); ++n) {
    const ModelPart& part = loaded.parts[n];
    if (n == 0 || !part.lies_as(loaded.parts[n - 1])) places = part.places_of(position);
    substance.*material.gridded[n].first = jumps ? part.nearest(position) : part.at(places);
  }
  return substance;
}

const Substance& Medium::recall(const Material& material, const Loaded& loaded, const Vec3& position) {
  constexpr int kBitsOfPlace = 10;
  struct Known {
    std::array<std::uint64_t, 4> key{};
    Substance substance;
  };
  thread_local std::vector<Known> known(1 << kBitsOfPlace);
  const std::array key{std::bit_cast<std::uint64_t>(position[0]), std::bit_cast<std::uint64_t>(position[1]),
                       std::bit_cast<std::uint64_t>(position[2]), loaded.serial};
  Known& entry = known[place_for(key, kBitsOfPlace)];
  std::uint64_t differs = 0;
  for (std::size_t n = 0; n < key.size(); ++n) differs |= entry.key[n] ^ key[n];
  if (differs != 0) entry = {key, look_up(material, loaded, position)};
  return entry.substance;
}

const Substance& Medium::recall_node(int material, const Loaded& loaded, const Index3& node) const {
  // It holds some rows of a run's length, whichever axis they lie along.
  constexpr Index kPlaces = 2048;
  struct Known {
    std::uint64_t serial = 0;
    Index3 node{};
    Substance substance;
  };
  thread_local std::vector<Known> known(kPlaces);
  Known& entry = known[(node[0] + 35 * node[1] + 323 * node[2]) & (kPlaces - 1)];
  if (entry.serial == loaded.serial && entry.node[0] == node[0] && entry.node[1] == node[1] &&
      entry.node[2] == node[2])
    return entry.substance;
  Vec3 position{};
  for (int a = 0; a < 3; ++a) position[a] = coordinate_of_node(scenario_.grid[a], node[a]);
  entry = {loaded.serial, node, look_up(scenario_.materials[material], loaded, position)};
  return entry.substance;
}

Substance Medium::substance_at(int material, const Vec3& position) const {
  const Material& whole = scenario_.materials[material];
  if (!whole.varies()) return whole;
  Substance substance = recall(whole, loaded_->at(material), position);
  if (reader_ && !whole.labels) reader_(material, position, substance);
  return substance;
}

double bytes_of_models(const Scenario& scenario, const Box& points) {
  double bytes = 0;
  for (const Material& material : scenario.materials) {
    for (const Model* model : models_of(material)) {
      const Box part = SampleLattice(*model, reach_of(scenario.grid, points.grown(1))).box();
      bytes += static_cast<double>(part.size()) * (held_exactly(scenario, material) ? 8 : 4);
    }
  }
  return bytes;
}

}  // namespace undula
