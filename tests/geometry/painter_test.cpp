#include <random>

#include <gtest/gtest.h>

#include "solvers/geometry/scene_index.hpp"
#include "solvers/physics/physics.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

constexpr const char* kEmpty = R"(
physics: maxwell
grid: {min: [0, 0, 0], max: [37, 15, 13], spacing: 1}
time: {steps: 1}
boundaries: {y: periodic, z_min: pmc, absorbing_cells: 3}
)";

TEST(Painter, GivesEachPointWhatItWouldGetAloneWithAnyNumberOfMaterials) {
  Scenario scenario = test::scenario_of(kEmpty);
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int n = 1; n <= 300; ++n) {
    Substance& substance = scenario.materials.emplace_back();
    substance.permittivity = between(1, 9);
    substance.permeability = between(1, 2);
    substance.conductivity = between(0, 1e-3);
    substance.impenetrable = n % 50 == 0;
    if (substance.impenetrable) substance.conductivity = 0;
    const Vec3 center{between(0, 37), between(0, 15), between(0, 13)};
    const double size = n < 4 ? 7 : between(0.1, 1);
    const Region cube = Region{center, center}.grown({size, size, size});
    scenario.geometry.push_back({n % 2 == 0 ? Shape(Sphere{center, size}) : Shape(Cuboid{cube}), n});
  }
  scenario.metal_cuts_cells = true;
  scenario.time_step *= 0.8;
  const auto physics = make_physics(scenario);
  const CoefficientRule rule = physics->coefficient_rule();
  const Layout layout(scenario.grid, {{-3, -1, 0}, {40, 16, 16}}, 1);
  const auto painted = paint<double>(scenario, layout, rule);

  const Scene whole(scenario);
  const Medium medium(scenario, layout.box());
  std::vector<double> alone(rule.count);
  Index differing = 0;
  for_each_point(layout.box(), [&](const Index3& point) {
    rule.evaluate(medium, whole, point, alone);
    for (int n = 0; n < rule.count; ++n) differing += painted.at(layout, point, n) != alone[n] ? 1 : 0;
  });
  EXPECT_EQ(differing, 0);
}

TEST(Painter, StoresALayeredMediumInAFewPacks) {
  const Scenario scenario = test::scenario_of(
      kEmpty, {"materials.a.index=2",
               "geometry=[{shape: box, min: [-.inf, -.inf, 0], max: [.inf, .inf, 4.3], material: a}]"});
  const auto physics = make_physics(scenario);
  const auto painted =
      paint<float>(scenario, {scenario.grid, scenario.grid.points(), 1}, physics->coefficient_rule());
  EXPECT_EQ(painted.packs.size(), 3 * painted.count * kPackWidth);
}

TEST(SceneIndex, FindsWhatTheSceneDoesEvenOnSurfaces) {
  Scenario scenario = test::scenario_of(kEmpty);
  std::mt19937 random(2);
  const auto on_half_nodes = [&] {
    Vec3 position{};
    for (int a = 0; a < 3; ++a)
      position[a] = 0.5 * static_cast<double>(random() % (2 * scenario.grid[a].cells + 1));
    return position;
  };
  for (int n = 1; n <= 500; ++n) {
    const Vec3 center = on_half_nodes();
    const Region slab = Region{center, center}.grown({1, 0.5 * (n % 3), 2});
    scenario.geometry.push_back(
        {n % 2 == 0 ? Shape(Sphere{center, n < 9 ? 6 : 1.5}) : Shape(Cuboid{slab}), n});
  }
  const Scene scene(scenario);
  const SceneIndex index(scene);
  for (int n = 0; n < 3000; ++n) {
    const Vec3 position = on_half_nodes();
    ASSERT_EQ(index.material_at(position), scene.material_at(position));
    const Box cell = Box::of(
        {static_cast<Index>(position[0]), static_cast<Index>(position[1]), static_cast<Index>(position[2])});
    const auto contents = [](const Scene& part) {
      std::vector<int> materials{part.backdrop()};
      for (const Scene::Item& item : part.items()) materials.push_back(item.solid->material);
      return materials;
    };
    ASSERT_EQ(contents(index.around(cell)), contents(scene.around(cell)));
  }
}

}  // namespace
}  // namespace undula
