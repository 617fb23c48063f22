// A model that lies with the back end is painted and differentiated there.
#include <random>

#include <gtest/gtest.h>

#include "job/job.hpp"
#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/engine/state/device_painter.hpp"
#include "solvers/monitors/memory_sink.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

/// Counts what the host reads of the arrays that it keeps.
class CountingKeeper final : public Backend {
 public:
  BackendKind kind() const override { return cpu_.kind(); }
  std::string description() const override { return cpu_.description(); }
  int granule() const override { return cpu_.granule(); }
  std::unique_ptr<Backend> sibling() const override { return cpu_.sibling(); }
  void* allocate(std::size_t bytes, Memory memory) override { return cpu_.allocate(bytes, memory); }
  void release(void* data, std::size_t bytes, Memory memory) noexcept override {
    cpu_.release(data, bytes, memory);
  }
  double free_bytes() const override { return cpu_.free_bytes(); }
  double held_bytes() const override { return cpu_.held_bytes(); }
  double peak_bytes() const override { return cpu_.peak_bytes(); }
  void zero(void* data, std::size_t bytes) override { cpu_.zero(data, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override { cpu_.copy(to, from, bytes); }
  void upload(void* device, const void* host, std::size_t bytes) override {
    cpu_.upload(device, host, bytes);
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    bytes_read += bytes;
    cpu_.download(host, device, bytes);
  }
  void run(const Task& task) override { cpu_.run(task); }
  void reduce(const Reduction& reduction, double* result) override { cpu_.reduce(reduction, result); }
  void synchronize() override {}
  void use(Queue /*queue*/) override {}
  void follow(Queue /*follower*/, Queue /*leader*/) override {}
  std::unique_ptr<Moment> make_moment() override { return cpu_.make_moment(); }

  std::size_t bytes_read = 0;

 private:
  CpuBackend cpu_{InstructionSet::portable};
};

HeldArray rough_array(const std::shared_ptr<Backend>& keeper, std::vector<Index> shape, double level) {
  std::mt19937 random(static_cast<unsigned>(level));
  std::vector<double> values(std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies{}));
  for (double& value : values) value = level * std::uniform_real_distribution(0.7, 1.0)(random);
  const auto array = std::make_shared<DeviceArray>(keeper, std::ssize(values), true);
  array->copy_from(values.data());
  return {std::move(shape), array};
}

constexpr const char* kWideEarth = R"(
physics: acoustic
grid: {min: [0, 0, 0], max: [7000, 0, 5000], spacing: 10}
time: {steps: 60}
materials: {earth: {vp: {file: vp}}}
sources: [{type: point, position: [63, 0, 17], waveform: {type: ricker, frequency: 12}}]
monitors: {rx: {type: probe, fields: [p], positions: [[91, 0, 37]]}}
gradient: {of: rx/p, by: [materials.earth.vp]}
)";

TEST(DeviceArrays, TheHostReadsLittleOfAModelAndGetsNoTraceOrGradient) {
  const Changes fluid{"materials.earth.density={file: density}"};
  const Changes solid{"physics=elastic", "sources.0.direction=[0, 0, 1]", "materials.earth.density=2000",
                      "materials.earth.vs={file: vs}", "boundaries={z_min: free}"};
  for (const Changes& changes : {Changes{}, fluid, solid}) {
    const auto keeper = std::make_shared<CountingKeeper>();
    HeldArrays arrays{{"vp", rough_array(keeper, {501, 701}, 3000)},
                      {"density", rough_array(keeper, {501, 701}, 2000)}};
    // Only a look at each pair tells that no shear wave is too fast.
    const DeviceArray& vp = *arrays.at("vp").on_device();
    const auto vs = std::make_shared<DeviceArray>(keeper, vp.numbers().size, true);
    keeper->run(CopyNumbers{vp.numbers().size,
                            {vp.numbers().size, 1, 1},
                            vp.numbers(),
                            {1, 0, 0},
                            vs->numbers(),
                            {1, 0, 0},
                            0.7});
    arrays.emplace("vs", HeldArray{{501, 701}, vs});

    Job job({"earth.yaml", kWideEarth, {}, arrays}, {.processor = {"cpu"}});
    MemorySink sink(MemorySink::Place::device);
    const Gradient::Dataset gradient = job.run(sink, changes).gradient.value().datasets.front();
    EXPECT_LT(keeper->bytes_read, vp.numbers().bytes() / 10);
    ASSERT_NE(gradient.on_device, nullptr);
    EXPECT_GT(gradient.on_device->greatest(), 0);
    EXPECT_FALSE(sink.bytes_of("rx/p").on_device.empty());
  }
}

constexpr const char* kWalledEarth = R"(
physics: elastic
grid: {min: [0, 0, 0], max: [180, 700, 120], spacing: 10}
time: {steps: 1}
boundaries: {absorbing_cells: 8, z_min: free, y_max: free, x: periodic}
materials:
  earth:
    vp: {file: vp, axes: xzy}
    vs: {file: vs, unit: km/s}
    density: {file: density, min: [20, 100, -30], max: [150, 900, 80]}
sources: [{type: point, position: [63, 30, 17], direction: [0, 0, 1], waveform: {type: ricker, frequency: 5}}]
)";

template <class Real>
void expect_the_bits_of_the_painter(Backend& backend, Changes changes) {
  const std::shared_ptr<Backend> keeper = backend.sibling();
  const HeldArrays arrays{{"vp", rough_array(keeper, {19, 5, 9}, 3000)},
                          {"vs", rough_array(keeper, {4}, 1.5)},
                          {"density", rough_array(keeper, {3, 7, 5}, 2000)}};
  changes.emplace_back(sizeof(Real) == 4 ? "precision=single" : "precision=double");
  const LoadedConfig config({"earth.yaml", kWalledEarth, changes, arrays}, Communicator::alone());
  const Scenario& scenario = config.scenario();
  const std::unique_ptr<Physics> physics = make_physics(scenario);
  const Box points = scenario.grid.points();
  for (const Box& box : {points, points.with_range(2, 3, 9).with_range(0, -2, 11)}) {
    const Layout layout(scenario.grid, box, 4);
    if (const std::optional<CoefficientRule> dense = physics->dense_rule()) {
      EXPECT_TRUE(std::ranges::equal(paint_dense_on<Real>(backend, scenario, *physics, layout).download(),
                                     paint_dense<Real>(scenario, layout, *dense)));
    } else {
      EXPECT_TRUE(std::ranges::equal(paint_runs_on<Real>(backend, scenario, *physics, layout).download(),
                                     paint<Real>(scenario, layout, physics->coefficient_rule()).packs));
    }
  }
}

void expect_the_bits_of_the_painter(Backend& backend) {
  const auto fluid = [](const std::string& more) {
    return Changes{"physics=acoustic", "materials.earth={vp: {file: vp, axes: xzy}" + more + "}",
                   "sources.0={type: point, position: [63, 30, 17], waveform: {type: ricker, frequency: 5}}"};
  };
  for (const Changes& changes : {Changes{}, fluid(""), fluid(", density: {file: density}")}) {
    expect_the_bits_of_the_painter<float>(backend, changes);
    expect_the_bits_of_the_painter<double>(backend, changes);
  }
}

TEST(DeviceArrays, ArePaintedWithTheBitsOfThePainter) {
  CpuBackend cpu(usable_instruction_sets().back());
  expect_the_bits_of_the_painter(cpu);
}

TEST(DeviceArrays, ArePaintedSoOnAGpu) {
  const std::unique_ptr<Backend> gpu = test::first_gpu();
  if (!gpu) GTEST_SKIP() << "there is no GPU";
  expect_the_bits_of_the_painter(*gpu);
}

TEST(DeviceArrays, RunsShareThePacksThatRepeat) {
  CpuBackend cpu(usable_instruction_sets().back());
  const Layout layout(
      test::scenario_of(kWideEarth, {"materials.earth.vp=2000", "grid.max=[7000, 50, 50]"}).grid,
      {{}, {kPackWidth, 3, 2}}, 1);
  std::vector<float> values;
  for (const float value : {1.0F, 1.0F, 2.0F, 3.0F, 1.0F, 2.0F})
    values.insert(values.end(), kPackWidth, value);
  values.back() = 4;
  Buffer<std::uint32_t> pack_of_run(cpu, std::vector<std::uint32_t>{0, 1, 2, 3, 4, 5});
  share_repeated_packs(layout, Buffer<float>(cpu, values), kPackWidth, pack_of_run);
  EXPECT_EQ(pack_of_run.download(), (std::vector<std::uint32_t>{0, 0, 2, 3, 0, 5}));
}

}  // namespace
}  // namespace undula
