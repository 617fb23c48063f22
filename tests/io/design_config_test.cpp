// What is refused in a design, and where the message points.
#include <gmock/gmock.h>

#include "io/config/loaded_config.hpp"
#include "solvers/numerics/space/grading.hpp"
#include "tests/support/simulate.hpp"

namespace undula::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kDesign = R"(physics: maxwell
grid: {min: [-10, -10, -10], max: [10, 10, 10], spacing: 1}
time: {steps: 500}
materials:
  glass: {permittivity: [4, 4, 5], poles: [{type: lorentz, strength: 1, frequency: 1 GHz, damping: 1 MHz}]}
geometry: [{shape: sphere, center: [0, 0, 0], radius: 3, material: glass}]
loads: [{min: [0, 0, 1], max: [0, 0, 2], axis: z, inductance: 1 nH, resistance: 1 kΩ}]
ports:
  feed: {type: lumped, min: [0, 0, -2], max: [0, 0, -1], axis: z}
sources:
  - {type: plane_wave, min: [-5, -5, -5], max: [5, 5, 5], direction: [0, 0, 1], polarization: [1, 0, 0], waveform: {type: ricker, frequency: 5 MHz}}
monitors:
  out: {type: flux, min: [-7, -7, -7], max: [7, 7, 7], wavelengths: {from: 40, to: 80, count: 3}}
)";

constexpr const char* kPulse = "waveform: {type: pulse, band: [4 MHz, 6 MHz]}";

TEST(Design, IsGoodAsItStandsAndOnceResolved) {
  LoadedConfig config({"case.yaml", kDesign, {"symmetry={x: pec, y: pmc}"}});
  EXPECT_THAT(config.take_warnings(), testing::IsEmpty());
  EXPECT_EQ(LoadedConfig({"case.yaml", config.resolved(), {}}).resolved(), config.resolved());
  EXPECT_DOUBLE_EQ(config.scenario().monitors[0].frequencies[1], 299'792'458.0 / 60);
}

TEST(Design, RefusesWhatCannotWork) {
  const std::string plane = "min: [-.inf, -.inf, -6], max: [.inf, .inf, -6], direction: [0, 0, 1], ";
  const std::vector<std::pair<Overrides, std::string>> cases{
      {{"materials.glass.poles.0.damping=-1"}, "is gain"},
      {{"materials.glass.poles.0.strength=-1"}, "is gain"},
      {{"materials.glass.conductivity=[0, -1, 0]"}, "conductivity"},
      {{"materials.glass.library=gold"}, "remove its other keys"},
      {{"materials.glass={library: golt}"}, "did you mean 'gold'"},
      {{"grid.growth=1.2"}, "no effect without 'refine'"},
      {{"grid.refine.a={min: [0, 0, 0], max: [1, 1, 1], spacing: 1 nm}"}, "check its units"},
      {{"grid.refine.a={min: [0, 0, 0], max: [1, 1, 1], spacing: 0.5}", "sources.0.direction=[0, 1, 1]"},
       "so it would leak"},
      {{"boundaries.bloch_phase=[10, 0, 0]"}, "x is not periodic"},
      {{"boundaries.x=periodic"}, "must fill the period"},
      {{"sources.0.polarization=[1, 0, 1]"}, "45 degrees from the direction"},
      {{"sources.0.min.2=-.inf"}, "through no face"},
      {{"sources.0.min.2=-2"}, "must lie in one material"},
      {{"sources.0.waveform.frequency=1 Hz"}, "check its units"},
      {{"boundaries.y=pec", "sources.0.min.1=-.inf"}, "only with E across it"},
      {{"boundaries.x=pmc", "sources.0.max.0=.inf"}, "only with E along it"},
      {{"materials.wet={conductivity: 0.002}", "background=wet",
        "sources.0.waveform={type: gaussian, sigma: 30 ns}"},
       "has a net area"},
      {{"survey.positions=[[0, 0, 0]]"}, "cannot move a plane wave"},
      {{"sources.0={type: mode, " + plane + kPulse + "}"}, "no guided mode"},
      {{"sources.0={type: gaussian_beam, polarization: [1, 0, 0], focus: [0, 0, 0], waist: 1, " + plane +
        kPulse + "}"},
       "narrower than its wavelength"},
      {{std::string("sources.0={type: port, port: fed, ") + kPulse + "}"}, "did you mean 'feed'"},
      {{"ports.feed.max.2=-1.8"}, "at least a cell long"},
      {{"loads.0.inductance=null", "loads.0.resistance=null"}, "give this load"},
      {{"loads.0.inductance=1 pF"}, "an inductance is needed"},
      {{"loads.0.inductance=1e-300"}, "too small to compute with"},
      {{"loads.0.resistance=1e300"}, "too large to compute with"},
      {{"materials.glass.permittivity=1e300"}, "too large to compute with"},
      {{"sources.0.waveform.delay=-1e300"}, "too large to compute with"},
      {{"monitors.out.min.2=-5"}, "where a wave is launched"},
      {{"monitors.out.frequencies=[5 MHz]"}, "either 'frequencies' or 'wavelengths'"},
      {{"monitors.out.type=orders", "monitors.out.min.2=7"}, "a whole period"},
      {{"monitors.out.type=far_field", "boundaries.z=pec"}, "must be absorbing"},
      {{"monitors.out.type=far_field", "boundaries.z_max=pec"}, "would lack their reflection"},
      {{"monitors.out.type=far_field", "monitors.out.max.0=4"}, "must hold every source"},
      {{"monitors.out.type=far_field",
        "geometry.0={shape: wire, from: [0, 6, 0], to: [0, 9, 0], material: pec}"},
       "or on its faces"},
      {{std::string("sources.0={type: port, amplitude: 0, ") + kPulse + "}"}, "needs no source"},
      {{"time.steps=1"}, "too short for this monitor"},
      {{"time.until_decayed=0"}, "above 0"},
      {{"monitors.out={type: s_parameters, frequencies: [5 MHz]}"}, "one port to be driven"},
      {{"time.until_decayed=1e-3", "sources.0.waveform={type: sine, frequency: 5 MHz}"}, "never ends"},
      {{"symmetry.z=pmc"}, "the mirror"},
      {{"symmetry.x=pec", "geometry.0.center.0=0.5"}, "is not the mirror image"},
      {{"symmetry.x=pec", "loads.0.min.0=1", "loads.0.max.0=1"}, "is not the mirror image"},
      {{"symmetry.x=pec", "grid.spacing=0.96"}, "makes that even"},
      {{"symmetry.x=pec",
        std::string("sources.0={type: point, position: [1, 0, 0], direction: [1, 0, 0], ") + kPulse + "}"},
       "have its image beside it"}};
  for (const auto& [overrides, message] : cases)
    EXPECT_THAT(errors_of(kDesign, overrides), HasSubstr(message)) << overrides.front();
}

TEST(Design, PointsAtTheSourceThatBreaksTheSymmetryAndAtThePortWithoutAMode) {
  EXPECT_THAT(errors_of(kDesign, {"symmetry.x=pmc"}),
              AllOf(StartsWith("case.yaml:11:"), HasSubstr("try 'x: pec'")));
  std::string text = kDesign;
  text.replace(text.find("lumped"), text.find("}\nsources") - text.find("lumped"),
               "mode, min: [-6, -9, -9], max: [-6, 9, 9], direction: [1, 0, 0]");
  EXPECT_THAT(errors_of(text, {std::string("sources.0={type: port, ") + kPulse + "}"}),
              AllOf(StartsWith("case.yaml:9:"), HasSubstr("no guided mode")));
}

std::string dipoles_at(const std::vector<std::pair<int, int>>& places_and_megahertz) {
  std::string list;
  for (const auto& [x, megahertz] : places_and_megahertz)
    list +=
        "{type: point, position: [" + std::to_string(x) +
        ", 0, 0], direction: [0, 0, 1], waveform: {type: ricker, frequency: " + std::to_string(megahertz) +
        " MHz}},";
  return "sources=[" + list + "]";
}

TEST(Design, AMirrorKeepsTheWaveformThatSpectraAreDividedBy) {
  const std::string sources = dipoles_at({{-4, 5}, {0, 6}, {4, 5}});
  EXPECT_TRUE(*scenario_of(kDesign, {sources, "symmetry.x=pmc"}).sources.front().waveform ==
              *scenario_of(kDesign, {sources}).sources.front().waveform);
}

TEST(Design, AMirrorNeedsAsManySourcesOnEachSide) {
  EXPECT_THAT(errors_of(kDesign, {dipoles_at({{-4, 5}, {4, 5}, {4, 5}}), "symmetry.x=pmc"}),
              HasSubstr("breaks the symmetry"));
}

TEST(Design, RefusesAScattererOutsideAFarFieldsBox) {
  EXPECT_EQ(errors_of(kDesign, {"monitors.out.type=far_field", "geometry.0.radius=2"}), "");
  EXPECT_THAT(
      errors_of(kDesign, {"monitors.out.type=far_field",
                          "geometry.0={shape: box, min: [9, -3, -3], max: [10, 3, 3], material: pec}"}),
      HasSubstr("lies outside this box"));
}

TEST(Design, WarnsOfFrequenciesOutsideTheSourcesBandAndRefusesALibraryFarFromItsOwn) {
  EXPECT_THAT(LoadedConfig({"case.yaml", kDesign, {"monitors.out.wavelengths.from=20"}}).take_warnings(),
              Contains(HasSubstr("little power at 14.99 MHz")));
  EXPECT_THAT(errors_of(kDesign, {"materials.glass={library: silicon}"}),
              HasSubstr("the library's figures hold from"));
}

TEST(Design, RefusesAModeThatItsPlaneCutsOffAndAWaveThatDoesNotTravel) {
  EXPECT_THAT(
      errors_of(kDesign,
                {"materials.glass={index: 9}",
                 "monitors.out={type: mode, min: [-3, -3, -2], max: [3, 3, -2], frequencies: [9 MHz]}"}),
      HasSubstr("at the rim of this plane"));
  EXPECT_THAT(errors_of(kDesign, {"boundaries.x=periodic", "sources.0.min.0=-.inf", "sources.0.max.0=.inf",
                                  "sources.0.direction=[4, 0, 1]", "sources.0.polarization=[0, 1, 0]"}),
              HasSubstr("does not travel at 3.747 MHz"));
  EXPECT_THAT(errors_of(kDesign, {"sources.0.min.1=-.inf", "sources.0.direction=[0, 1, 1]", "monitors=null"}),
              HasSubstr("no face where the wave comes in along y"));
}

TEST(Grading, PutsNodesOnTheEndsOfRegionsAndGrowsGently) {
  const std::vector<double> nodes =
      graded_nodes({0, 100, 5}, {{30.3, 40.1, 0.2}, {60, 60, 1}, {40.11, 45, 2}}, 1.25);
  for (const double end : {0.0, 30.3, 40.1, 45.0, 60.0, 100.0}) EXPECT_THAT(nodes, Contains(end));
  for (std::size_t n = 2; n < nodes.size(); ++n) {
    const double width = nodes[n] - nodes[n - 1];
    EXPECT_LE(width, (nodes[n] > 30.3 && nodes[n] <= 40.1 ? 0.2 : 5) + 1e-9);
    EXPECT_GT(width, 0.19);
    EXPECT_LT(std::abs(std::log(width / (nodes[n - 1] - nodes[n - 2]))), std::log(1.4)) << nodes[n];
  }
}

}  // namespace
}  // namespace undula::test
