#include "solvers/numerics/fewer_poles.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "solvers/physics/maxwell/media/dielectric.hpp"
#include "tests/support/simulate.hpp"

namespace undula {
namespace {

Substance from_the_library(const std::string& name, const std::string& waveform) {
  return test::scenario_of(fmt::format(R"(
physics: maxwell
grid: {{min: [0, 0, 0], max: [100 nm, 0, 0], spacing: 5 nm}}
time: {{steps: 1}}
materials: {{it: {{library: {}}}}}
background: it
sources: [{{type: point, position: [50 nm, 0, 0], direction: [0, 0, 1], waveform: {}}}]
)",
                                       name, waveform))
      .materials.front();
}

TEST(FewerPoles, LeaveSiliconNoFasterThanItsCladding) {
  const std::string pulse = "{type: pulse, band: [180e12, 207e12]}";
  EXPECT_GT(from_the_library("silicon", pulse).permittivity, from_the_library("silica", pulse).permittivity);
}

TEST(FewerPoles, KeepThePermittivityOverTheBandAndBeyond) {
  struct Case {
    const char* name;
    double low;
    double high;
    std::size_t most_poles;
  };
  for (const auto& [name, low, high, most_poles] : {Case{"silica", 180e12, 207e12, 1},
                                                    {"silicon", 180e12, 207e12, 1},
                                                    {"silicon_nitride", 180e12, 207e12, 2},
                                                    {"silica", 400e12, 700e12, 3},
                                                    {"gold", 400e12, 700e12, 4},
                                                    {"silver", 400e12, 700e12, 4}}) {
    // A Ricker wavelet is too broad for any fit.
    const Substance whole = from_the_library(name, fmt::format("{{type: ricker, frequency: {}}}", low));
    const Substance fitted =
        from_the_library(name, fmt::format("{{type: pulse, band: [{}, {}]}}", low, high));
    EXPECT_LE(fitted.poles->size(), most_poles) << name;
    EXPECT_LE(fitted.poles->size(), whole.poles->size()) << name;
    EXPECT_GE(fitted.permittivity, 1) << name;
    for (int n = -5; n <= 25; ++n) {
      const double frequency = std::lerp(low, high, n / 20.0);
      const std::complex<double> wanted = maxwell::Dielectric::of(whole, 0).at(frequency);
      EXPECT_LT(std::abs(maxwell::Dielectric::of(fitted, 0).at(frequency) - wanted),
                1.05 * std::max(1e-4 * std::abs(wanted), 3e-3 * wanted.imag()))
          << name << " at " << frequency;
    }
  }
}

}  // namespace
}  // namespace undula
