#include <fmt/core.h>

#include "io/config/keys/keys.hpp"

namespace undula::keys {
namespace {

Type<Interval> interval() {
  const auto parse = [](const Quantity& read) {
    if (read.dimension == kTime.dimension && read.value > 0) return Interval{0, read.value};
    if (!read.dimension && read.value >= 1 && read.value < 1e15 && read.value == std::floor(read.value)) {
      return Interval{static_cast<Index>(read.value), 0};
    }
    throw QuantityError("write a whole number of steps, such as 20, or a time with its unit, such as 0.1 ns");
  };
  Type<Interval> type = converted<Interval>(any_quantity(), parse, [](const Interval& every) {
    return Quantity{static_cast<double>(every.steps), std::nullopt};
  });
  type.syntax.noun = "a number of steps, or a time with its unit";
  return type;
}

Type<LineConfig> line() {
  return Record<LineConfig>()
      .required("from", &LineConfig::from, position(), "The first point.")
      .required("to", &LineConfig::to, position(), "The last point.")
      .required("count", &LineConfig::count, integer(2, kMostProbePoints), "The number of points.")
      .type();
}

Type<PointGridConfig> point_grid() {
  return Record<PointGridConfig>()
      .required("min", &Region::min, corner(), "The lowest corner.")
      .required("max", &Region::max, corner(), "The highest corner.")
      .required("count", &PointGridConfig::count, tuple_of<3>(integer(1, kMostProbePoints)),
                "The points along each axis, both ends included; a single one lies in the middle.")
      .type();
}

}  // namespace

Type<MonitorConfig> monitor() {
  const auto fields = list_of(text("a field's name"), 1);
  constexpr const char* kFieldsHelp = "Any of Ex, Ey, Ez, Hx, Hy, Hz.";
  constexpr const char* kEveryHelp = "The interval between records; a time is rounded to whole steps.";
  return Tagged<MonitorConfig>("type")
      .when("probe", "Fields over time at points, given as `positions`, a `line` or a `grid`.",
            Record<ProbeConfig>()
                .required("fields", &ProbeConfig::fields, fields, kFieldsHelp)
                .optional("positions", &ProbeConfig::positions, list_of(position(), 1),
                          "The points, one by one.")
                .optional("line", &ProbeConfig::line, line(), "Evenly spaced points.")
                .optional("grid", &ProbeConfig::grid, point_grid(),
                          "A lattice of points, listed with x fastest.")
                .optional("offsets", &ProbeConfig::offsets, by_name(position()),
                          "Shifts of single fields from the points.")
                .optional("every", &ProbeConfig::every, interval(), kEveryHelp))
      .when("snapshot",
            "Fields on the nodes of a region. One that is flat is a slice, taken exactly where it lies.",
            Record<SnapshotConfig>()
                .required("fields", &SnapshotConfig::fields, fields, kFieldsHelp)
                .optional("min", &Region::min, corner(), "The lowest corner.")
                .optional("max", &Region::max, corner(), "The highest corner.")
                .optional("stride", &SnapshotConfig::stride, per_axis(integer(1)), "Keeps every n-th node.")
                .optional("every", &SnapshotConfig::every, interval(),
                          fmt::format("{} By default a tenth of the run.", kEveryHelp)))
      .when("energy", "The electromagnetic energy in the grid, absorbing layers left out.",
            Record<EnergyConfig>().optional("every", &EnergyConfig::every, interval(), kEveryHelp))
      .type();
}

}  // namespace undula::keys
