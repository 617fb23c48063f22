#include <fmt/core.h>

#include "io/config/resolve/resolve.hpp"
#include "solvers/engine/catalogue.hpp"

namespace undula {
namespace {

/// The n-th of `count` evenly spaced values, with both ends exact.
double spread(double first, double last, Index n, Index count) {
  const double along = count == 1 ? 0.5 : static_cast<double>(n) / static_cast<double>(count - 1);
  return first == last ? first : (1 - along) * first + along * last;
}

class MonitorResolver {
 public:
  MonitorResolver(const Resolution& resolution, Cursor at, MonitorRequest& request)
      : resolution_(resolution), at_(at), request_(request) {
    const auto physics = make_physics(resolution.scenario);
    for (const FieldInfo& field : physics->fields()) field_names_.push_back(field.name);
  }

  void operator()(ProbeConfig& given) const {
    Probe probe{fields_of(given.fields), {}, points_of(given)};
    probe.offsets.resize(probe.fields.size());
    for (std::size_t n = 0; given.offsets && n < given.offsets->size(); ++n) {
      const auto& [name, offset] = (*given.offsets)[n];
      const Cursor at = at_["offsets"][n];
      const auto listed = std::find(given.fields.begin(), given.fields.end(), name);
      if (listed == given.fields.end()) {
        if (at_["fields"].given())
          at.error(
              fmt::format("'{}' is not among this probe's fields; {}", name, suggestion(name, given.fields)));
        continue;
      }
      probe.offsets[listed - given.fields.begin()] = offset;
      for (const Vec3& position : probe.positions)
        resolution_.position_in_grid(at, position + offset, "the shifted position");
    }
    request_.quantity = std::move(probe);
    schedule(given.every);
  }

  void operator()(SnapshotConfig& given) const {
    constexpr Index kDefaultFrames = 10;
    request_.quantity =
        Snapshot{fields_of(given.fields), resolution_.region_in_grid(at_, given), given.stride};
    if (!given.every) given.every = {std::max<Index>(resolution_.scenario.steps / kDefaultFrames, 1)};
    schedule(*given.every);
  }

  void operator()(EnergyConfig& given) const {
    request_.quantity = TotalEnergy{};
    schedule(given.every);
  }

 private:
  void schedule(Interval& every) const {
    if (!resolution_.time_known) return;
    if (every.seconds > 0) {
      every = {static_cast<Index>(
          std::clamp(std::round(every.seconds / resolution_.scenario.time_step), 1.0, 1e15))};
    }
    request_.every = every.steps;
  }

  std::vector<int> fields_of(const std::vector<std::string>& names) const {
    std::vector<int> fields;
    for (std::size_t n = 0; n < names.size(); ++n) {
      const Cursor at = at_["fields"][n];
      const auto field = static_cast<int>(std::find(field_names_.begin(), field_names_.end(), names[n]) -
                                          field_names_.begin());
      if (at.given() && field == std::ssize(field_names_)) {
        at.error(fmt::format("'{}' is not a field of {}; {}", names[n], name_of(resolution_.scenario.physics),
                             suggestion(names[n], field_names_)));
      } else if (at.given() && std::find(fields.begin(), fields.end(), field) != fields.end()) {
        at.error(fmt::format("'{}' is listed twice; remove one", names[n]));
      }
      fields.push_back(field);
    }
    return fields;
  }

  std::vector<Vec3> points_of(const ProbeConfig& given) const {
    const int ways = (given.positions ? 1 : 0) + (given.line ? 1 : 0) + (given.grid ? 1 : 0);
    if (ways > 1 || (ways == 0 && at_.given()))
      at_.error("a probe needs exactly one of 'positions', 'line' and 'grid'");
    std::vector<Vec3> points;
    for (std::size_t n = 0; given.positions && n < given.positions->size(); ++n) {
      points.push_back(resolution_.position_in_grid(at_["positions"][n], (*given.positions)[n], "position"));
    }
    if (given.line) append_line(*given.line, points);
    if (given.grid && at_["grid"].given()) append_grid(*given.grid, points);
    return points;
  }

  void append_line(const LineConfig& line, std::vector<Vec3>& points) const {
    const Vec3 from = resolution_.position_in_grid(at_["line"]["from"], line.from, "position");
    const Vec3 to = resolution_.position_in_grid(at_["line"]["to"], line.to, "position");
    for (Index n = 0; n < line.count; ++n) {
      Vec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) point[axis] = spread(from[axis], to[axis], n, line.count);
    }
  }

  void append_grid(const PointGridConfig& grid, std::vector<Vec3>& points) const {
    const Index3& count = grid.count;
    if (count[0] * count[1] > kMostProbePoints / count[2]) {
      return at_["grid"]["count"].error(
          fmt::format("count: a probe holds at most {} points; use a snapshot", kMostProbePoints));
    }
    const Region region = resolution_.region_in_grid(at_["grid"], grid);
    for_each_point({{}, count}, [&](const Index3& n) {
      Vec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        point[axis] = spread(region.min[axis], region.max[axis], n[axis], count[axis]);
    });
  }

  const Resolution& resolution_;
  Cursor at_;
  MonitorRequest& request_;
  std::vector<std::string> field_names_;
};

bool can_name_a_group(const std::string& name) {
  const auto forbidden = [](char c) { return c == '/' || static_cast<unsigned char>(c) < ' '; };
  return !name.empty() && name != "." && name != ".." && std::none_of(name.begin(), name.end(), forbidden);
}

}  // namespace

void Resolution::resolve_monitors() {
  for (std::size_t n = 0; n < config.monitors.size(); ++n) {
    const Cursor at = root["monitors"][n];
    auto& [name, given] = config.monitors[n];
    if (!can_name_a_group(name))
      at.error(fmt::format(
          "'{}' cannot name a group in results.h5; choose a name without '/' that is more than dots", name));
    if (!at["type"].given()) continue;
    scenario.monitors.push_back({name, 1, {}});
    std::visit(MonitorResolver(*this, at, scenario.monitors.back()), given);
  }
}

}  // namespace undula
