#include "solvers/monitors/sampling/resampler.hpp"

#include <gtest/gtest.h>

#include "solvers/backends/cpu/cpu_backend.hpp"
#include "solvers/numerics/signals/kaiser.hpp"
#include "tests/support/simulate.hpp"

namespace undula::test {
namespace {

constexpr Index kResampledPoints = 19;
constexpr Index kResampledSteps = 700;

float sample_at(Index step, Index point) {
  return static_cast<float>(std::sin(0.01 * static_cast<double>(step * (point + 1))));
}

std::vector<float> resampled_in_batches(Backend& backend, double steps_per_record, Index records,
                                        Index batch) {
  Resampler<float> resampler(backend, ResamplingFilter(steps_per_record), records, kResampledPoints, batch);
  std::vector<float> all;
  for (Index first = 0; first < kResampledSteps; first += batch) {
    const Index steps = std::min(batch, kResampledSteps - first);
    std::vector<float> samples;
    for (Index n = 0; n < steps * kResampledPoints; ++n)
      samples.push_back(sample_at(first + n / kResampledPoints, n % kResampledPoints));
    const Buffer<float> held(backend, samples);
    const auto made = resampler.add(held.data(), steps, first + steps == kResampledSteps).download(backend);
    all.insert(all.end(), made.begin(), made.end());
  }
  return all;
}

void expect_the_whole_convolution(Backend& backend) {
  for (const double steps_per_record : {0.37, 1.0, 4.0, 7.3, 100.0}) {
    const ResamplingFilter filter(steps_per_record);
    const auto records = static_cast<Index>((kResampledSteps - 1) / steps_per_record) + 1;
    std::vector<float> wanted;
    for (Index record = 0; record < records; ++record) {
      std::vector<double> sums(kResampledPoints);
      for (Index step = 0; step < kResampledSteps; ++step) {
        const double weight = filter.weight(record, step);
        for (Index point = 0; point < kResampledPoints && weight != 0; ++point)
          sums[point] += weight * sample_at(step, point);
      }
      for (const double sum : sums) wanted.push_back(static_cast<float>(sum));
    }
    for (const Index batch : {Index{1}, Index{17}, kResampledSteps})
      EXPECT_EQ(resampled_in_batches(backend, steps_per_record, records, batch), wanted)
          << steps_per_record << " steps a record, in batches of " << batch;
  }
}

TEST(Resampler, GivesTheWholeConvolutionHoweverItIsBatched) {
  CpuBackend cpu(usable_instruction_sets().back());
  expect_the_whole_convolution(cpu);
}

TEST(Resampler, GivesTheSameBitsOnAGpu) {
  const auto gpu = first_gpu();
  if (!gpu) GTEST_SKIP() << "there is no GPU";
  expect_the_whole_convolution(*gpu);
}

TEST(KaiserWindow, IsARatioOfBesselFunctions) {
  for (const double x : {0.0, 0.3, -0.8, 1.0})
    EXPECT_NEAR(KaiserWindow(7.9)(x),
                std::cyl_bessel_i(0, 7.9 * std::sqrt(1 - x * x)) / std::cyl_bessel_i(0, 7.9), 1e-14);
  EXPECT_EQ(KaiserWindow(7.9)(1.01), 0);
}

}  // namespace
}  // namespace undula::test
