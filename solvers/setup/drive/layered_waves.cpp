#include "solvers/setup/drive/layered_waves.hpp"

#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/maxwell/waves/launches.hpp"
#include "solvers/physics/maxwell/waves/stack.hpp"
#include "solvers/physics/wavelengths.hpp"

namespace undula {
namespace {

double largest_between(const std::vector<FilteredSignal>& signals, double begin, double end) {
  constexpr int kSamples = 509;
  double largest = 0;
  for (const FilteredSignal& signal : signals) {
    for (int n = 0; n <= kSamples; ++n)
      largest = std::max(largest, std::abs(signal.at(std::lerp(begin, end, n / double{kSamples}))));
  }
  return largest;
}

}  // namespace

std::optional<PlaneWave> wave_in_layers(const Scenario& scenario, const Source& source, const Wave& wave,
                                        PlaneWave plain, std::span<const Box> faces,
                                        std::optional<int> axis) {
  for (int a = 2; a >= 0; --a) {
    const Side from = source.direction[a] > 0 ? kLow : kHigh;
    if (source.direction[a] == 0 || !wave.has_face[a][from] || axis.value_or(a) != a) continue;
    plain.stack = maxwell::stack_around(scenario, a, faces);
    if (!plain.stack || !plain.stack->outermost[from]) continue;
    plain.material = *plain.stack->outermost[from];
    // Layers that lie before the box act on the wave too.
    const Index change = plain.stack->first_change[from];
    const Index face = scenario.grid[a].nearest_node(plain.origin[a]);
    plain.origin[a] = scenario.grid[a].position(
        from == kLow ? std::min(face, change - 1) : std::max(face, change + 1), kOnNode);
    return plain;
  }
  return std::nullopt;
}

std::optional<PlaneWave> wave_in_bare_layers(const Scenario& scenario, const Source& source, const Wave& wave,
                                             const PlaneWave& plain, int material, int axis) {
  // The wave of a stack does not fade along its layers, as an oblique one would in a lossy material.
  if (std::abs(source.direction[axis]) < 1 &&
      !maxwell::is_lossless(scenario.materials[material], scenario.band.peak))
    return std::nullopt;
  Scenario bare = scenario;
  bare.materials.front() = scenario.materials[material];
  bare.geometry.clear();
  bare.loads.clear();
  const Box anywhere = Box::of({});
  std::optional<PlaneWave> found = wave_in_layers(bare, source, wave, plain, {&anywhere, 1}, axis);
  if (found) found->material = material;
  return found;
}

void find_ringing(const Scenario& scenario, const Cursor& at, Source& source) {
  constexpr double kLeastShare = 3e-5;
  constexpr double kMostAtTheStart = 1e-3;
  const auto* sine = std::get_if<Sine>(source.waveform.get());
  const Waveform waveform =
      sine != nullptr ? Pulse{{0.8 * sine->frequency, 1.2 * sine->frequency}, {}} : *source.waveform;
  const double ends = span_of(waveform)[1];
  const double peak = peak_of(waveform);
  Wave wave = *source.wave;
  double& ringing = std::get<PlaneWave>(wave.shape).ringing;
  // A table wraps round, so it must be long enough for the last echo.
  for (ringing = 4 * crossing_time(scenario); ringing < FilterBank::kMostSteps / 4 * scenario.time_step;
       ringing *= 2) {
    source.wave = std::make_shared<const Wave>(wave);
    const std::vector<FilteredSignal> signals = maxwell::signals_in_stack(scenario, source, waveform);
    if (largest_between(signals, ends + ringing / 2, ends + ringing) > kLeastShare * peak) continue;
    if (largest_between(signals, 0, 0) <= kMostAtTheStart * peak + 4 * std::abs(value_at(waveform, 0)))
      return;
    source.wave = {};
    return at["waveform"].error(
        "where these layers reflect it totally, this waveform has a forerunner that would start before the "
        "run; "
        "use a 'pulse', or give it a longer 'delay'");
  }
  source.wave = {};
  at["waveform"].error(
      fmt::format("in these layers this waveform has not died away after {}; use a 'ricker' or a 'pulse', "
                  "and a band that leaves out any sharp resonance of theirs",
                  with_prefix(ringing, "s")));
}

void refuse_gradients_by_layers(const Draft& draft) {
  const Scenario& scenario = draft.scenario;
  const Grid& grid = scenario.grid;
  for (const Source& source : scenario.sources) {
    const auto* wave = source.wave ? std::get_if<PlaneWave>(&source.wave->shape) : nullptr;
    if (wave == nullptr || !wave->stack || !wave->stack->reflects() || !scenario.gradient) continue;
    const std::vector<GradientRequest::Key>& keys = scenario.gradient->keys;
    for (std::size_t n = 0; n < keys.size(); ++n) {
      const auto spans = [&](int a) {
        return keys[n].points.low[a % 3] <= 0 && keys[n].points.high[a % 3] >= grid[a % 3].cells;
      };
      if (spans(wave->stack->axis + 1) && spans(wave->stack->axis + 2))
        return draft.root["gradient"]["by"].error(
            fmt::format("by: {}: it changes the layers that a plane wave is launched in, and there is no "
                        "gradient of that",
                        keys[n].name));
    }
  }
}

}  // namespace undula
