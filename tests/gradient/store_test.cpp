// However little memory a gradient has, it is the same.
#include <gtest/gtest.h>

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/gradient/adjoint_runs.hpp"
#include "solvers/gradient/needs.hpp"
#include "solvers/monitors/memory_sink.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

struct StoredRun {
  std::vector<double> slopes;
  double runs = 0;  ///< Besides the first.
};

/// With about so much of the memory that the whole history would take.
StoredRun differentiate_within(const Scenario& scenario, Backend& backend, double share) {
  const std::unique_ptr<Physics> physics = make_physics(scenario);
  const Decomposition cuts(scenario.grid, {1, 1, 1}, physics->stepping().halo_depth);
  const Method method = choose_method({}, *physics, PassPlan(scenario, *physics), cuts, backend.on_host());
  const Decomposition whole = deepened(cuts, *physics, method);
  const Communicator alone = Communicator::alone();
  const Context context{scenario, *physics, whole, alone, backend};
  const HistoryNeed need = history_need(scenario, *physics, scenario.grid.points());
  const double sharers =
      0.7 * backend.free_bytes() / (share * (need.bytes_of_a_shot + need.bytes_of_products));
  Round round(context, method);
  const auto runs = make_adjoint_runs(context, round, std::max(static_cast<int>(sharers), 1));
  MemorySink sink;
  round.begin(0, 1, sink);
  runs->before_stepping();
  round.advance(scenario.steps, scenario.steps);
  round.finish();
  runs->differentiate([] { return false; });
  const auto& slopes = runs->slopes().coefficients.values;
  return {{slopes.begin(), slopes.end()},
          static_cast<double>(runs->steps_taken()) / static_cast<double>(round.longest())};
}

constexpr const char* kStoredEarth = R"(
physics: acoustic
grid: {min: [0, 0, 0], max: [180, 0, 120], spacing: 10}
time: {steps: 1500}
boundaries: {absorbing_cells: 8, z_min: free}
materials: {earth: {vp: 2500, density: 2000}}
sources: [{type: point, position: [63, 0, 17], waveform: {type: ricker, frequency: 25}}]
monitors: {rx: {type: probe, fields: [p], positions: [[171, 0, 97]]}}
gradient: {of: rx/p, by: [materials.earth.vp]}
)";

struct StoreCase {
  test::Overrides overrides;
  bool takes_stages = true;
};

class Store : public testing::TestWithParam<StoreCase> {
 protected:
  static void expect_the_same_in_little_memory(Backend& backend) {
    const Scenario scenario = test::scenario_of(kStoredEarth, GetParam().overrides);
    const StoredRun roomy = differentiate_within(scenario, backend, 100);
    const StoredRun cramped = differentiate_within(scenario, backend, 0.4);
    EXPECT_LT(test::misfit(cramped.slopes, roomy.slopes), 1e-12);
    EXPECT_GT(cramped.runs, roomy.runs + 0.3);
    EXPECT_EQ(cramped.runs < roomy.runs + 1, GetParam().takes_stages)
        << cramped.runs << " against " << roomy.runs;
  }
};

TEST_P(Store, GivesTheSameSlopesInLittleMemory) {
  CpuBackend cpu(usable_instruction_sets().back());
  expect_the_same_in_little_memory(cpu);
}

TEST_P(Store, GivesTheSameSlopesInLittleMemoryOnAGpu) {
  const std::unique_ptr<Backend> gpu = test::first_gpu();
  if (!gpu) GTEST_SKIP() << "there is no GPU";
  expect_the_same_in_little_memory(*gpu);
}

INSTANTIATE_TEST_SUITE_P(
    Jobs, Store,
    testing::Values(
        StoreCase{}, StoreCase{{"gradient.by=materials.earth.density"}},
        StoreCase{{"physics=elastic", "materials.earth.vs=1400", "sources.0.direction=[1, 0, 1]",
                   "sources.0.waveform.frequency=12", "monitors.rx.fields=[vz]", "gradient.of=rx/vz"}},
        StoreCase{{"physics=maxwell", "boundaries={absorbing_cells: 8}", "materials.earth={permittivity: 2}",
                   "background=earth", "sources.0.direction=[1, 1, 1]", "sources.0.waveform.frequency=2e6",
                   "monitors.rx.fields=[Ey]", "gradient={of: rx/Ey, by: materials.earth.permittivity}"}},
        StoreCase{{"materials.earth.epsilon=0.2", "materials.earth.tilt=30"}},
        StoreCase{{"materials.earth.qp=30"}, false}),
    [](const auto& test) { return std::to_string(test.index); });

}  // namespace
}  // namespace undula
