#include "solvers/numerics/signal.hpp"

#include <gtest/gtest.h>

#include "solvers/core/constants.hpp"

namespace undula {
namespace {

TEST(Waveform, RickerPeaksAfterOneAndAHalfPeriods) {
  EXPECT_DOUBLE_EQ(value_at(Ricker{10, {}}, 0.15), 1);
  EXPECT_NEAR(value_at(Ricker{10, 1.0}, 1 + 1 / (10 * kPi * std::sqrt(2.0))), 0, 1e-12);
}

TEST(Waveform, GaussianHasUnitPeakOrUnitArea) {
  EXPECT_DOUBLE_EQ(value_at(Gaussian{0.5, {}}, 3.5), std::exp(-0.5));
  double area = 0;
  for (int n = 0; n < 600; ++n) area += 0.01 * value_at(Gaussian{0.5, {}, Gaussian::Unit::area}, 0.01 * n);
  EXPECT_NEAR(area, 1, 1e-8);
}

TEST(Waveform, PulseIsASineUnderABell) {
  const double width = 1.5 / (kPi * 4);
  EXPECT_NEAR(value_at(Pulse{{8, 12}, {}}, 5 * width + 0.025), std::exp(-square(0.025 / width) / 2), 1e-12);
}

TEST(Waveform, SineRampsUp) {
  EXPECT_NEAR(value_at(Sine{1, 2.5}, 1.25), 0.5, 1e-12);
  EXPECT_NEAR(value_at(Sine{1}, 3.25), 1, 1e-12);
  EXPECT_NEAR(value_at(Sine{1, 0}, 0.25), 1, 1e-12);
}

TEST(Waveform, TableIsJoinedByLinesAndZeroOutside) {
  const Tabulated table{"", 10, {0, 1, 3}, {2, 4, -4}};
  EXPECT_EQ(value_at(table, 9.9), 0);
  EXPECT_EQ(value_at(table, 10), 2);
  EXPECT_EQ(value_at(table, 12.5), -2);
  EXPECT_EQ(value_at(table, 13), -4);
  EXPECT_EQ(value_at(table, 13.1), 0);
}

TEST(Waveform, TheBandOfATableIsThatOfItsSignal) {
  Tabulated table;
  for (int n = 0; n < 400; ++n) {
    table.times.push_back(1e-3 * n);
    table.values.push_back(value_at(Ricker{10, {}}, 1e-3 * n));
  }
  EXPECT_NEAR(band_of(table).low, band_of(Ricker{10, {}}).low, 0.1);
  EXPECT_NEAR(band_of(table).high, band_of(Ricker{10, {}}).high, 0.5);
}

}  // namespace
}  // namespace undula
