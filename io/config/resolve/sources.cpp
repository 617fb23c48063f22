#include <fmt/core.h>

#include "io/config/resolve/resolve.hpp"
#include "io/formats/waveform_table.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/overloaded.hpp"
#include "solvers/numerics/signal.hpp"

namespace undula {
namespace {

void resolve_waveform(const Cursor& at, const std::filesystem::path& folder, Waveform& waveform) {
  std::visit(Overloaded{[](Sine&) {},
                        [&](Tabulated& table) {
                          table.path = std::filesystem::absolute(folder / table.path).lexically_normal();
                          if (!std::filesystem::is_regular_file(table.path)) {
                            return at["file"].error(fmt::format(
                                "there is no file {}; paths are relative to the config", table.path));
                          }
                          try {
                            read_samples(table);
                          } catch (const InputError& error) {
                            at["file"].error_elsewhere(error.what());
                          }
                        },
                        [](auto& delayed) { delayed.delay = delay_of(delayed); }},
             waveform);
}

/// In 2D or 1D the unit may be written with its "per metre", or without.
void check_amplitude(const Cursor& at, const Quantity& amplitude, const QuantityKind& kind, int per_metres) {
  Dimension per_length = kind.dimension;
  per_length[0] -= per_metres;
  if (!amplitude.dimension || amplitude.dimension == kind.dimension || amplitude.dimension == per_length)
    return;
  at.error(fmt::format("amplitude: it has the unit of {}, but {} is needed, such as {}",
                       noun_for(*amplitude.dimension), kind.noun, kind.example));
}

Region sheet_region(const Resolution& resolution, const Cursor& at, const Region& given) {
  const Region region = resolution.region_in_grid(at, given);
  if (!resolution.extent_known || !at["min"].given() || !at["max"].given()) return region;
  int flat = 0;
  int flat_once_clipped = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (resolution.scenario.grid[axis].collapsed()) continue;
    flat += given.min[axis] == given.max[axis] ? 1 : 0;
    flat_once_clipped += region.min[axis] == region.max[axis] ? 1 : 0;
  }
  if (flat != 1) {
    at["max"].error("a sheet needs max to equal min along exactly one of the axes that the grid extends in");
  } else if (flat_once_clipped != 1) {
    at["max"].error("all but an edge of the sheet is outside the grid; move it inside");
  }
  return region;
}

}  // namespace

void Resolution::resolve_sources() {
  bool waveforms_known = true;
  for (std::size_t n = 0; n < config.sources.size(); ++n) {
    const Cursor at = root["sources"][n];
    if (!at["type"].given()) continue;
    auto& given = std::visit([](DriveConfig& drive) -> DriveConfig& { return drive; }, config.sources[n]);
    const bool magnetic = given.current == Current::magnetic;
    const bool check_unit = at["current"].usable() && extent_known;
    Source source{{}, given.current, normalized(given.direction), given.amplitude.value, {}};
    std::visit(Overloaded{[&](const PointSourceConfig& point) {
                            source.region.min = source.region.max =
                                position_in_grid(at["position"], point.position, "position");
                            if (!check_unit) return;
                            check_amplitude(at["amplitude"], given.amplitude,
                                            magnetic ? kMagneticMoment : kCurrentMoment,
                                            3 - scenario.grid.dimensions());
                          },
                          [&](const SheetSourceConfig& sheet) {
                            source.region = sheet_region(*this, at, sheet);
                            if (!check_unit) return;
                            check_amplitude(at["amplitude"], given.amplitude,
                                            magnetic ? kElectricField : kSheetCurrent, 0);
                          }},
               config.sources[n]);
    if (at["waveform"].given()) resolve_waveform(at["waveform"], folder, given.waveform);
    waveforms_known = waveforms_known && at["waveform"].given() && at["waveform"]["file"].usable();
    source.waveform = given.waveform;
    scenario.sources.push_back(std::move(source));
  }
  if (waveforms_known) scenario.band = band_of(scenario.sources);
}

}  // namespace undula
