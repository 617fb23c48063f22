#include <cmath>

#include "solvers/core/constants.hpp"
#include "solvers/core/text/units.hpp"
#include "solvers/geometry/models/model_part.hpp"
#include "solvers/setup/medium/models.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// What one block of an initial pressure's samples holds.
struct BlockSurvey {
  /// The sums of the squares of the values, of their slopes and of their curvatures.
  std::array<double, 3> squares{};
  /// The ends of where it is strong, the lower ones negated. So the ranks can share all by one maximum.
  std::array<double, 6> ends{-kInfinity, -kInfinity, -kInfinity, -kInfinity, -kInfinity, -kInfinity};
};

BlockSurvey survey_block(const Model& model, const Box& block, double least_strong) {
  std::vector<double> values(block.size());
  model.samples->read(block, values);
  const Vec3 per_metre = samples_per_metre(model);
  const Index3 stride{1, block.extent(0), block.extent(0) * block.extent(1)};
  BlockSurvey survey;
  const double* here = values.data();
  for_each_point(block, [&](const Index3& sample) {
    survey.squares[0] += square(*here);
    for (int a = 0; a < 3; ++a) {
      if (sample[a] == block.low[a]) continue;
      survey.squares[1] += square((*here - here[-stride[a]]) * per_metre[a]);
      if (sample[a] + 1 < block.high[a])
        survey.squares[2] += square((here[stride[a]] - 2 * *here + here[-stride[a]]) * square(per_metre[a]));
    }
    for (int a = 0; a < 6 && std::abs(model.scale * *here) >= least_strong; ++a)
      survey.ends[a] =
          std::max(survey.ends[a], (a < 3 ? -1 : 1) * ModelPart::position_of(model, sample)[a % 3]);
    ++here;
  });
  return survey;
}

/// The blocks are added in their order, so that any number of ranks gets the same bits.
BlockSurvey survey_samples(const Draft& draft, const CheckedModel& checked) {
  constexpr double kStrongShare = 0.05;
  const std::vector<Box> blocks = blocks_of({{}, checked.model.samples->shape()});
  std::vector<double> squares(3 * blocks.size());
  BlockSurvey all;
  draft.communicator.agree([&] {
    for (std::size_t n = draft.communicator.rank(); n < blocks.size(); n += draft.communicator.size()) {
      const BlockSurvey some =
          survey_block(checked.model, blocks[n], kStrongShare * std::max(checked.most, -checked.least));
      std::ranges::copy(some.squares, &squares[3 * n]);
      for (int a = 0; a < 6; ++a) all.ends[a] = std::max(all.ends[a], some.ends[a]);
    }
  });
  draft.communicator.max(squares);
  draft.communicator.max(all.ends);
  for (std::size_t n = 0; n < squares.size(); ++n) all.squares[n % 3] += squares[n];
  return all;
}

/// That of the sound which it makes in the background.
Band band_of_start(const Scenario& scenario, const std::array<double, 3>& squares) {
  // A Gaussian's sound has a tenth of its peak there.
  constexpr double kTopOverRms = 2.25;
  double speed = kInfinity;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      speed = substance.vp > 0 ? std::min(speed, substance.vp) : speed;
    });
    if (std::isfinite(speed)) break;
  }
  const Region region = scenario.grid.region();
  const auto frequency_of = [&](double slopes, double values, double factor) {
    const double wavenumber = values > 0 ? std::sqrt(slopes / values) : 0;
    return speed / (2 * kPi) *
           std::min(factor * std::max(wavenumber, kPi / norm(region.max - region.min)),
                    kPi / scenario.grid.finest_spacing());
  };
  const double high = frequency_of(squares[2], squares[1], kTopOverRms);
  return {0, std::min(frequency_of(squares[1], squares[0], 1), high / kTopOverRms), high};
}

}  // namespace

void resolve_initial(Draft& draft) {
  const Cursor at = draft.root["initial"]["p"];
  Scenario& scenario = draft.scenario;
  if (!draft.description.initial || !at.given()) return;
  const auto checked = open_property(
      draft, at, draft.description.initial->p, kPressure, kFinite, [](double value) { return value; }, 1, 0);
  if (!checked || !draft.grid_known || !draft.materials_known) return;
  const auto [squares, ends] = survey_samples(draft, *checked);
  scenario.initial = {checked->model, scenario.grid.region().clip(
                                          {{-ends[0], -ends[1], -ends[2]}, {ends[3], ends[4], ends[5]}})};
  const Band own = band_of_start(scenario, squares);
  Band& band = scenario.band;
  if (std::isfinite(own.high))
    band = band.high > 0 ? Band{0, std::sqrt(band.peak * own.peak), std::max(band.high, own.high)} : own;
}

}  // namespace undula
