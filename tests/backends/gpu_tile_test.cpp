// Runs the stacked GPU kernel's threads one after another on the CPU, so that it is tested where there
// is no GPU.
#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/backends/cpu/flush_subnormals.hpp"
#include "solvers/backends/gpu/stacked_tile.hpp"
#include "solvers/engine/catalogue.hpp"
#include "solvers/engine/passes/marked_runs.hpp"
#include "solvers/engine/state/subdomain.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

template <int kStep, int kSteps, class Thread>
void take_steps(std::vector<Thread>& threads) {
  for (Thread& thread : threads) thread.template first_half<kStep>();
  for (Thread& thread : threads) thread.template second_half<kStep>();
  if constexpr (kStep + 1 < kSteps) take_steps<kStep + 1, kSteps>(threads);
}

template <class Scheme, class Real, int kSteps>
void run_blocks(const Sweep<Real>& sweep) {
  using Thread = gpu::StackedThread<Scheme, Real, kSteps>;
  const FlushSubnormals flush;
  using Block = typename Thread::Block;
  // Single steps take an awkward tile, and the others what a card with 64 lanes and 64 KB of LDS would.
  const gpu::Device amd{0, "", "", 0, 4, 64 << 10, 64};
  const auto shape = kSteps == 1
                         ? std::array{24, 5, 7}
                         : gpu::tiles_with_rim(sweep.used_points(), Block::needs_on(amd, 0), amd).front();
  Block block(gpu::Tiling({}, sweep.used_points(), shape).only(sweep.share));
  block.common_packs = *sweep.common_packs;
  block.packs_in_thread = kSteps == 2 ? 0 : Thread::Carried::kSharedPacks;
  for (unsigned tile = 0; tile < block.tiling.blocks(); ++tile) {
    if (block.tiling.leaves_out(block.tiling.corner_of(tile))) continue;
    // Whatever is read before it is written turns up as NaN.
    std::vector<typename Thread::Pack> shared(block.shared_bytes() / sizeof(typename Thread::Pack));
    std::vector<typename Thread::Carried::Own> carried(block.threads);
    std::memset(shared.data(), 0xff, block.shared_bytes());
    std::memset(carried.data(), 0xff, carried.size() * sizeof carried[0]);
    std::vector<typename Thread::OwnPoles> poles(block.threads);
    std::memset(poles.data(), 0xff, poles.size() * sizeof poles[0]);
    std::vector<Thread> threads;
    threads.reserve(block.threads);
    for (int n = 0; n < block.threads; ++n)
      threads.emplace_back(sweep, block, tile, n, shared.data(), carried[n], poles[n]);
    while (!threads.front().finished()) {
      for (Thread& thread : threads) thread.move_on();
      take_steps<0, kSteps>(threads);
    }
  }
}

constexpr const char* kDispersive = R"(geometry=[
  {shape: sphere, center: [9, 2, 3], radius: 6, material: ringing},
  {shape: sphere, center: [40, 2, 9], radius: 4.3, material: metal},
  {shape: box, min: [2.5, -1, -1], max: [2.5, 5.5, 20], material: metal},
  {shape: box, min: [11, -1, 4], max: [60, 20, 4], material: metal}])";

class GpuTile : public testing::TestWithParam<std::tuple<const char*, bool>> {
 protected:
  GpuTile()
      : scenario_(
            test::scenario_of(R"(
physics: maxwell
grid: {min: [0, 0, 0], spacing: 1}
time: {steps: 4}
boundaries: {x_min: pmc, absorbing_cells: 3}
materials:
  a: {permittivity: 3, permeability: 2, conductivity: 1e-3}
  ringing: {poles: [{type: lorentz, strength: 2, frequency: 30 MHz, damping: 1 MHz}]}
  metal: {conductivity: 1e3}
geometry: [{shape: sphere, center: [9, 2, 3], radius: 6, material: a}]
sources:
  - {type: point, position: [7.3, 0, 0], direction: [1, 2, 3], waveform: {type: gaussian, sigma: 5 ns, delay: 0}}
  - {type: point, current: magnetic, position: [9, 0, 0], direction: [1, 1, 1], waveform: {type: gaussian, sigma: 5 ns, delay: 0}}
)",
                              {std::get<0>(GetParam()), is_dispersive() ? kDispersive : "time.steps=4"})),
        physics_(make_physics(scenario_)),
        whole_(scenario_.grid, {1, 1, 1}, 1),
        layout_(scenario_.grid, *physics_, whole_.stored(0), cpu_.granule()) {}

  static bool is_dispersive() { return std::get<1>(GetParam()); }

  /// Compares the taps after each step, and all the state after the last.
  template <class Scheme, class Real, int kSteps>
  void expect_the_bits_of_single_steps() {
    const Context context{scenario_, *physics_, whole_, alone_, cpu_};
    Subdomain<Real> subdomain(context, layout_, false, PaintedMedium<Real>::of(context, layout_));
    subdomain.clear();
    std::mt19937 random(1);
    for (const ArrayView& array : layout_.arrays) {
      for_each_point(array.box, [&](const Index3& point) {
        subdomain.state()[array.offset(point)] = std::uniform_real_distribution<Real>(-1, 1)(random);
      });
    }
    const auto kernels = make_kernels<Real>(*physics_, cpu_);
    // A first step gives the poles something to remember.
    kernels->advance(subdomain.current_sweep(), 0, {});
    SourceSet<Real> early(context, layout_, scenario_.sources, true);
    SourceSet<Real> late(context, layout_, scenario_.sources, false);
    const Index3 tapped{9, 0, 0};
    MarkedRuns<Real> marked(context, layout_.field, {&early, &late}, {run_of(layout_.field, tapped)}, {1, 5},
                            kSteps);
    Sweep<Real> stacked = subdomain.next_sweep();
    stacked.pass = marked.prepare(0, kSteps, ~0U);
    for (const Share::Part part : {Share::kBorders, Share::kInterior}) {
      stacked.share = {part, {6, 0, 6}, stacked.used_points()};
      run_blocks<Scheme, Real, kSteps>(stacked);
    }
    const std::vector<Real> result(stacked.next, stacked.next + layout_.size);

    marked.replay(stacked.next, stacked.field_size, [&](int step) {
      early.inject(step, subdomain.state());
      kernels->advance(subdomain.current_sweep(), 0, {});
      late.inject(step, subdomain.state());
      for (int field = 1; field < 5; ++field) {
        const Index offset = layout_.arrays[field].offset(tapped);
        EXPECT_EQ(stacked.next[offset], subdomain.state()[offset]) << "step " << step;
      }
    });
    EXPECT_TRUE(std::equal(result.begin(), result.end(), subdomain.state())) << kSteps << " steps";
    if (!is_dispersive()) return;
    const Index values = subdomain.in_part(stacked, 1).pole_state - stacked.pole_state;
    EXPECT_GT(std::count_if(stacked.pole_state, stacked.pole_state + values, [](Real x) { return x != 0; }),
              0);
    EXPECT_TRUE(std::equal(stacked.pole_state, stacked.pole_state + values, stacked.next_pole_state))
        << kSteps << " steps";
  }

 private:
  Scenario scenario_;
  std::unique_ptr<Physics> physics_;
  Decomposition whole_;
  Communicator alone_ = Communicator::alone();
  CpuBackend cpu_{usable_instruction_sets().back()};
  StateLayout layout_;
};

TEST_P(GpuTile, GivesTheBitsOfSingleStepsOnTheCpu) {
  if (is_dispersive()) {
    expect_the_bits_of_single_steps<maxwell::DispersiveYeeScheme, float, 1>();
    expect_the_bits_of_single_steps<maxwell::DispersiveYeeScheme, double, 2>();
    return;
  }
  expect_the_bits_of_single_steps<maxwell::YeeScheme, float, 1>();
  expect_the_bits_of_single_steps<maxwell::YeeScheme, float, 3>();
  expect_the_bits_of_single_steps<maxwell::YeeScheme, double, 2>();
}

INSTANTIATE_TEST_SUITE_P(Grids, GpuTile,
                         testing::Combine(testing::Values("grid.max=[141, 9, 37]", "grid.max=[13, 7, 5]",
                                                          "grid.max=[70, 0, 23]", "grid.max=[300, 0, 0]"),
                                          testing::Bool()),
                         [](const auto& test) { return std::to_string(test.index); });

}  // namespace
}  // namespace undula
