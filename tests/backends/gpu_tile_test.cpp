// Runs the fused GPU kernel's threads one after another on the CPU, so that its indexing is tested
// where there is no GPU.
#include <random>

#include <gtest/gtest.h>

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/backends/gpu/fused_tile.hpp"
#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/subdomain.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

constexpr int kThreads = gpu::kTileThreads;

void run_blocks(const Sweep<float>& sweep) {
  const gpu::Tiling tiling =
      gpu::tile({sweep.axis[0].count / 4, sweep.axis[1].count, sweep.axis[2].count}, gpu::fused_tile(), 1);
  ASSERT_LE(tiling.threads_with_rim(), kThreads);
  for (unsigned block = 0; block < tiling.blocks(); ++block) {
    std::vector<gpu::FusedThread<maxwell::YeeScheme, float>> threads;
    threads.reserve(kThreads);
    for (int n = 0; n < tiling.threads_with_rim(); ++n) threads.emplace_back(sweep, tiling, block, n);
    gpu::SharedPlane<float, kThreads> shared{};
    while (!threads.front().finished()) {
      for (auto& thread : threads) thread.first_half(shared);
      for (auto& thread : threads) thread.second_half(shared);
    }
  }
}

class GpuTile : public testing::TestWithParam<const char*> {};

TEST_P(GpuTile, GivesTheBitsOfTheCpuKernel) {
  const Scenario scenario = test::scenario_of(R"(
physics: maxwell
grid: {min: [0, 0, 0], spacing: 1}
time: {steps: 1}
boundaries: {x_min: pmc, absorbing_cells: 3}
materials: {a: {permittivity: 3, permeability: 2, conductivity: 1e-3}}
geometry: [{shape: sphere, center: [9, 2, 3], radius: 6, material: a}]
)",
                                              {GetParam()});
  const auto physics = make_physics(scenario);
  const Decomposition whole(scenario.grid, {1, 1, 1}, 1);
  const Communicator alone = Communicator::alone();
  CpuBackend cpu(usable_instruction_sets().back());
  const Job job{scenario, *physics, whole, alone, cpu};
  const StateLayout layout(scenario.grid, *physics, whole.stored(0), cpu.granule());
  Subdomain<float> subdomain(job, layout, false);
  subdomain.clear();
  std::mt19937 random(1);
  for (const ArrayView& array : layout.arrays) {
    for_each_point(array.box, [&](const Index3& point) {
      subdomain.state()[array.offset(point)] = std::uniform_real_distribution<float>(-1, 1)(random);
    });
  }

  const Sweep<float> between_copies = subdomain.next_sweep();
  run_blocks(between_copies);
  make_kernels<float>(scenario.physics, *physics, cpu)->advance(subdomain.current_sweep(), 0);
  Index differing = 0;
  for (Index n = 0; n < layout.size; ++n) differing += between_copies.next[n] != subdomain.state()[n] ? 1 : 0;
  EXPECT_EQ(differing, 0);
}

INSTANTIATE_TEST_SUITE_P(Grids, GpuTile,
                         testing::Values("grid.max=[141, 9, 37]", "grid.max=[13, 7, 5]",
                                         "grid.max=[70, 0, 23]", "grid.max=[300, 0, 0]"),
                         [](const auto& test) { return std::to_string(test.index); });

}  // namespace
}  // namespace undula
