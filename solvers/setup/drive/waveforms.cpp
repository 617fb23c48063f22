#include "solvers/setup/drive/waveforms.hpp"

#include <algorithm>

#include "solvers/core/overloaded.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/numerics/signals/table_refining.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

void reverse(Tabulated& table) {
  std::ranges::reverse(table.values);
  std::ranges::reverse(table.times);
  const double ends = table.times.front() + table.times.back();
  for (double& time : table.times) time = ends - time;
}

/// That of the loud traces.
Band band_of_gather(const std::vector<Tabulated>& traces) {
  constexpr double kLeastShare = 0.1;
  std::vector<double> peaks;
  for (const Tabulated& trace : traces)
    peaks.push_back(
        std::abs(std::ranges::max(trace.values, {}, [](double value) { return std::abs(value); })));
  const double least = kLeastShare * std::ranges::max(peaks);
  std::vector<Source> loud;
  for (std::size_t n = 0; n < traces.size(); ++n) {
    if (peaks[n] >= least) loud.emplace_back().waveform = std::make_shared<const Waveform>(traces[n]);
  }
  return band_of(loud);
}

Waveforms read_traces(const Draft& draft, const Cursor& at, Tabulated& table) {
  WaveformFile file;
  if (!read_file(draft, at["file"], table.path, [&] { file = draft.files.read_waveforms(table); })) return {};
  const std::optional<Band> band =
      file.traces.size() > 1 ? std::optional(band_of_gather(file.traces)) : std::nullopt;
  Waveforms waveforms{{}, std::move(file.receivers)};
  for (Tabulated& trace : file.traces) {
    if (trace.reversed.value_or(false)) reverse(trace);
    if (draft.scenario.numerics_version > 1) refine_if_band_limited(trace);
    trace.band_of_gather = band;
    waveforms.traces.emplace_back(std::make_shared<const Waveform>(std::move(trace)));
  }
  return waveforms;
}

}  // namespace

Waveforms resolve_waveforms(const Draft& draft, const Cursor& at, Waveform& given) {
  if (!at.given()) return {};
  if (auto* table = std::get_if<Tabulated>(&given)) return read_traces(draft, at, *table);
  std::visit(Overloaded{[](Sine&) {}, [](Burst&) {}, [](Tabulated&) {},
                        [](auto& delayed) { delayed.delay = delay_of(delayed); }},
             given);
  return {{std::make_shared<const Waveform>(given)}, {}};
}

}  // namespace undula
