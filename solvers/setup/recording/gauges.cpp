#include "solvers/setup/recording/gauges.hpp"

#include <map>

#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/space/aperture.hpp"
#include "solvers/setup/drive/transducers.hpp"
#include "solvers/setup/places.hpp"

namespace undula {
namespace {

/// Collects the points of some gauges, each once, and their terms.
class GaugeBuilder {
 public:
  GaugeBuilder(const std::string& name, const std::string& unit) : gauges{name, unit, {}, {}, {}} {}

  /// To the latest channel.
  void add(const std::string& field, const Vec3& position, double weight) {
    if (weight == 0) return;
    const auto [point, fresh] = numbers_.try_emplace(position, std::ssize(positions_));
    if (fresh) positions_.push_back(position);
    terms_[field].push_back({std::ssize(gauges.centres) - 1, point->second, weight});
  }

  void add_velocity(const Vec3& position, const Vec3& weights) {
    for (int a = 0; a < 3; ++a) add(std::string("v") + kAxisNames[a], position, weights[a]);
  }

  ProbeEntry finish(const Interval& every, MonitorRequest& request) && {
    ProbeEntry probe;
    probe.positions = std::move(positions_);
    probe.every = every;
    for (auto& [field, terms] : terms_) {
      probe.fields.push_back(field);
      gauges.terms.push_back(std::move(terms));
    }
    request.gauges = std::make_shared<const Gauges>(std::move(gauges));
    return probe;
  }

  Gauges gauges;

 private:
  std::vector<Vec3> positions_;
  std::map<Vec3, Index> numbers_;
  std::map<std::string, std::vector<Gauges::Term>> terms_;
};

/// A line of straight pieces.
class FibrePath {
 public:
  void extend_to(const Vec3& corner) {
    if (!corners_.empty() && corner == corners_.back()) return;
    distances_.push_back(corners_.empty() ? 0 : length() + norm(corner - corners_.back()));
    corners_.push_back(corner);
  }

  double length() const { return distances_.back(); }
  double pieces() const { return static_cast<double>(corners_.size() - 1); }

  Vec3 at(double distance) const {
    const std::size_t piece = piece_at(distance);
    return corners_[piece] + (distance - distances_[piece]) * direction_of(piece);
  }

  /// Visits the ends and the direction of each straight part between two distances.
  template <class Visit>
  void for_each_part(double from, double to, const Visit& visit) const {
    for (std::size_t piece = piece_at(from); piece + 1 < corners_.size() && distances_[piece] < to; ++piece)
      visit(from > distances_[piece] ? at(from) : corners_[piece],
            to < distances_[piece + 1] ? at(to) : corners_[piece + 1], direction_of(piece));
  }

 private:
  std::size_t piece_at(double distance) const {
    return std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance) - distances_.begin() - 1;
  }
  Vec3 direction_of(std::size_t piece) const { return normalized(corners_[piece + 1] - corners_[piece]); }

  std::vector<Vec3> corners_;
  std::vector<double> distances_;
};

FibrePath path_of(const Draft& draft, const Cursor& at, const FibreEntry& given, const Terrain* ground) {
  FibrePath path;
  for (std::size_t n = 0; n < given.path.size(); ++n) {
    const auto place = [&](const Vec3& point) {
      return position_in_grid(draft, at["path"][n], ground != nullptr ? ground->point_under(point) : point,
                              "position");
    };
    const Vec3 corner = place(given.path[n]);
    // It follows the ground from cell to cell.
    if (ground != nullptr && n > 0 && at["path"][n].given() && at["path"][n - 1].given()) {
      const Vec3 run = given.path[n] - given.path[n - 1];
      const auto parts =
          static_cast<Index>(std::ceil(std::hypot(run[0], run[1]) / draft.scenario.grid.finest_spacing()));
      for (Index part = 1; part < parts; ++part)
        path.extend_to(
            place(given.path[n - 1] + static_cast<double>(part) / static_cast<double>(parts) * run));
    }
    path.extend_to(corner);
  }
  return path;
}

std::vector<Source> elements_of_receiver(const Draft& draft, const Cursor& at, const ReceiverEntry& given) {
  if (given.count.has_value() != given.pitch.has_value()) at.error("an array needs both 'count' and 'pitch'");
  if (given.curvature_radius && (given.count || given.size))
    at["curvature_radius"].error(
        "curvature_radius: a bowl is a single round face; give it a 'diameter', and no 'count'");
  if (!at.given() || !at["curvature_radius"].usable()) return {};
  if (given.curvature_radius) return elements_of(draft, at, BowlEntry{given, *given.curvature_radius}, {});
  ArrayEntry array;
  static_cast<TransducerEntry&>(array) = given;
  array.count = given.count.value_or(std::array<Index, 2>{1, 1});
  array.pitch = given.pitch.value_or(array.pitch);
  return elements_of(draft, at, array, {});
}

}  // namespace

std::optional<ProbeEntry> resolve_gauges(const Draft& draft, const Cursor& at, const FibreEntry& given,
                                         MonitorRequest& request) {
  constexpr double kRounding = 1e-9;
  // A shorter one would be the difference of two velocities that rounding cannot tell apart.
  constexpr double kShortestGauge = 0.01;  // in cells
  request.kind = MonitorKind::fibre;
  const std::shared_ptr<const Terrain> ground = ground_of(draft, at, given.under_terrain);
  if (!at.given() || !draft.grid_known || (given.under_terrain.value_or(false) && !ground))
    return std::nullopt;
  const FibrePath path = path_of(draft, at, given, ground.get());
  const double spacing = given.spacing.value_or(given.gauge_length);
  const double channels = std::floor((path.length() * (1 + kRounding) - given.gauge_length) / spacing) + 1;
  if (channels < 1 || given.gauge_length < kShortestGauge * draft.scenario.grid.finest_spacing()) {
    at["gauge_length"].error(
        fmt::format("gauge_length: it must lie between a hundredth of a cell and the fibre's length of {}; "
                    "check its unit",
                    with_prefix(path.length(), "m")));
    return std::nullopt;
  }
  if (channels * (2 + 2 * path.pieces() * given.gauge_length / path.length()) > kMostProbePoints) {
    at["spacing"].error(
        fmt::format("spacing: it makes {:.3g} channels, which is too many; check its unit", channels));
    return std::nullopt;
  }
  GaugeBuilder builder("strain_rate", "1/s");
  for (Index channel = 0; channel < static_cast<Index>(channels); ++channel) {
    const double from = static_cast<double>(channel) * spacing;
    builder.gauges.distances.push_back(from + given.gauge_length / 2);
    builder.gauges.centres.push_back(path.at(builder.gauges.distances.back()));
    path.for_each_part(from, from + given.gauge_length,
                       [&](const Vec3& start, const Vec3& end, const Vec3& direction) {
                         builder.add_velocity(start, -1 / given.gauge_length * direction);
                         builder.add_velocity(end, 1 / given.gauge_length * direction);
                       });
  }
  ProbeEntry probe = std::move(builder).finish(given.every, request);
  probe.segy = given.segy;
  return probe;
}

std::optional<ProbeEntry> resolve_gauges(const Draft& draft, const Cursor& at, const ReceiverEntry& given,
                                         MonitorRequest& request) {
  request.kind = MonitorKind::transducer;
  const std::vector<Source> elements = elements_of_receiver(draft, at, given);
  if (elements.empty() || !draft.grid_known) return std::nullopt;
  const bool in_solid = draft.scenario.physics->bears_shear();
  GaugeBuilder builder(in_solid ? "v" : "p", in_solid ? "m/s" : "Pa");
  for (const Source& element : elements) {
    builder.gauges.centres.push_back(element.region.min);
    const std::vector<SurfacePoint> points =
        points_on(*element.aperture, element.region.min, draft.scenario.grid);
    double area = 0;
    for (const SurfacePoint& point : points) area += point.area;
    for (const SurfacePoint& point : points)
      in_solid ? builder.add_velocity(point.position, point.area / area * element.aperture->normal)
               : builder.add("p", point.position, point.area / area);
  }
  return std::move(builder).finish(given.every, request);
}

}  // namespace undula
