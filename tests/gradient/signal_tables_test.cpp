// Signals that are mixed from the responses to single records are those that are made one by one.
#include "solvers/gradient/signal_tables.hpp"

#include <random>

#include <gtest/gtest.h>

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/physics/physics.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

constexpr const char* kMixedEarth = R"(
physics: acoustic
grid: {min: [0, 0, 0], max: [180, 0, 120], spacing: 10}
time: {steps: 900, step: 0.7 ms}
materials: {earth: {vp: 2500, density: 2000}}
sources: [{type: point, position: [63, 0, 17], waveform: {type: ricker, frequency: 12}}]
)";

/// Of two fields of a probe, of which the second is an integral, and of one signal that is given as it is.
std::vector<test::Trace> table_on(Backend& backend, Index shots) {
  constexpr Index kRecords = 150;
  constexpr Index kTraces = 5;
  constexpr Index kLastStep = 1500;
  const Scenario scenario = test::scenario_of(kMixedEarth);
  const std::unique_ptr<Physics> physics = make_physics(scenario);
  const Decomposition cuts(scenario.grid, {1, 1, 1}, physics->stepping().halo_depth);
  const Communicator alone = Communicator::alone();
  const Context context{scenario, *physics, cuts, alone, backend};
  Pullback pullback(context, scenario.grid.points());
  std::vector<AdjointSignal> signals{{pullback.add_signals(1, kLastStep)}};
  pullback.value(0, 400) = 1;
  std::mt19937 random(1);
  for (const bool is_integral : {false, true}) {
    TraceCotangents traces{{is_integral ? "u" : "v", ResamplingFilter(5.7),
                            TimeWarp(scenario, TimeWarp::Direction::out_of_steps, {5.7}), 1, 1, !is_integral,
                            1100, is_integral ? scenario.time_step : 0},
                           kRecords,
                           {},
                           {0, 1, 2, 3, 4}};
    std::vector<double> values;
    // The first trace is empty, and the others differ by more than a float can hold.
    for (Index n = 0; n < kRecords * kTraces; ++n)
      values.push_back(std::normal_distribution{}(random)*std::pow(1e12, n % kTraces) * (n % kTraces > 0));
    traces.values = std::make_shared<const Buffer<double>>(backend, values);
    const Index first = pullback.add_signals(kTraces, 0);
    pullback.traces.emplace(first, traces);
    for (Index n = 0; n < kTraces; ++n) signals.push_back({first + n, is_integral});
    signals.push_back({first + 2, is_integral, {{{0.9, -0.08}, {}, {0.7, -0.2}}}});
  }
  const Thinning thinning(scenario, true);
  const auto table = SignalTables<float>(backend, thinning, shots).make(pullback, signals, kLastStep);
  std::vector<test::Trace> columns(signals.size());
  for (std::size_t n = 0; const float value : table.values->download(0, table.values->size())) {
    const std::size_t column = n++ % signals.size();
    columns[column].push_back(value * table.sizes[column]);
  }
  return columns;
}

void expect_mixing_to_change_nothing(Backend& backend) {
  const std::vector<test::Trace> mixed = table_on(backend, 1000);
  const std::vector<test::Trace> wanted = table_on(backend, 0);
  EXPECT_NE(mixed, wanted);
  for (std::size_t n = 0; n < wanted.size(); ++n) {
    // The layers leave a fifteenth of the last signal, which is slow, but all of its rounding errors.
    const double most = n + 1 < wanted.size() ? 1e-6 : 15e-6;
    EXPECT_TRUE(mixed[n] == wanted[n] || test::misfit(mixed[n], wanted[n]) < most) << "signal " << n;
  }
}

TEST(SignalTables, MixesWhatItWouldMakeOneByOne) {
  CpuBackend cpu(usable_instruction_sets().back());
  expect_mixing_to_change_nothing(cpu);
}

TEST(SignalTables, MixesThatOnAGpu) {
  const std::unique_ptr<Backend> gpu = test::first_gpu();
  if (!gpu) GTEST_SKIP() << "there is no GPU";
  expect_mixing_to_change_nothing(*gpu);
}

}  // namespace
}  // namespace undula
