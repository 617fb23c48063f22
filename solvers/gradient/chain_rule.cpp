#include "solvers/gradient/chain_rule.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/physics/cuts/substance_finder.hpp"

namespace undula {
namespace {

/// Calls `work` for the points of a box in turn, a few thousand on each thread, and then `collect` with what
/// it made of each thousand. So the order of any sum is the same on any number of threads.
template <class Result, class Work, class Collect>
void in_batches(const Box& points, const Work& work, const Collect& collect) {
  constexpr Index kInBatch = 512;
  constexpr Index kBatchesAtOnce = 512;
  for (Index first = 0; first < points.size(); first += kInBatch * kBatchesAtOnce) {
    std::vector<Result> results(std::min(kBatchesAtOnce, divide_up(points.size() - first, kInBatch)));
#pragma omp parallel for schedule(dynamic)
    for (Index batch = 0; batch < std::ssize(results); ++batch) {
      for (Index n = first + batch * kInBatch; n < std::min(first + (batch + 1) * kInBatch, points.size());
           ++n)
        work(point_in(points, n), results[batch]);
    }
    for (const Result& result : results) collect(result);
  }
}

/// From one set of coefficients in a row to the next; see change_along().
double steady_change(std::span<const double> slopes, const std::vector<std::vector<double>>& row) {
  if (row.size() == 2) return weighted_change(slopes, row[0], row[1]);
  const auto size_from = [&](std::size_t first) {
    double size = 0;
    for (std::size_t n = 0; n < slopes.size(); ++n)
      size += std::abs(slopes[n] * (row[first + 1][n] - row[first][n]));
    return size;
  };
  const auto on_one_side = [&](std::size_t inner, std::size_t outer) {
    const std::size_t first = size_from(inner) > 3 * size_from(outer) ? outer : inner;
    return weighted_change(slopes, row[first], row[first + 1]);
  };
  return (on_one_side(1, 0) + on_one_side(2, 3)) / 2;
}

double strength_of(const Physics& physics, const Source& source, const Substance& around) {
  const std::vector<Drive> drives = physics.drives(source, around);
  return drives.empty() ? 1 : drives.front().strength;
}

/// A small change of a property that has some value.
class Nudge {
 public:
  Nudge(const Scenario& scenario, const GradientRequest::Key& key)
      : property_(key.property),
        most_(scenario.materials[key.material].kinds.at(1).*key.property),
        least_conductivity_(2 * kPi * scenario.band.peak * kVacuumPermittivity) {}

  double operator()(double value) const {
    constexpr double kShare = 1e-6;
    // The losses are tabulated only up to the greatest.
    if (property_ == &Substance::inverse_qp || property_ == &Substance::inverse_qs ||
        property_ == &Substance::absorption)
      return value > most_ / 2 ? -kShare * most_ : kShare * most_;
    if (property_ == &Substance::conductivity) return kShare * std::max(value, least_conductivity_);
    return kShare * (is_of_anisotropy(property_) ? 1 : value);
  }

 private:
  Property property_;
  double most_;
  double least_conductivity_;
};

class SampleSlopes {
 public:
  SampleSlopes(const Scenario& scenario, const GradientRequest::Key& key)
      : scenario_(scenario),
        key_(key),
        gridded_(std::ranges::find(scenario.materials[key.material].gridded, key.property,
                                   &std::pair<Property, Model>::first) -
                 scenario.materials[key.material].gridded.begin()),
        all_{{}, scenario.materials[key.material].gridded[gridded_].second.samples->shape()},
        nudge_of_(scenario, key) {}

  /// One of these two comes first.
  void start_from_nodes(const NodeMedium& nodes, const CoefficientSlopes& at_nodes) {
    values_ = nodes.slopes_by_samples(at_nodes, gridded_, nudge_of_);
  }
  void start_from_cells(const PointCoefficients& coefficients, const CoefficientSlopes& slopes);

  using Shares = std::vector<std::pair<Index, double>>;

  /// Adds the slopes of something that is worked out from a medium. `evaluate(medium)` gives it first as it
  /// is, and after that each call of `change(medium)` how far the objective has moved from there.
  template <class Evaluate, class Change>
  void add_reads(const Medium& medium, const Evaluate& evaluate, const Change& change, Shares& shares) const {
    thread_local std::vector<std::pair<Vec3, double>> reads;
    reads.clear();
    evaluate(medium.read_through([&](int material, const Vec3& position, const Substance& substance) {
      if (material == key_.material &&
          std::ranges::find(reads, position, &std::pair<Vec3, double>::first) == reads.end())
        reads.emplace_back(position, nudge_of_(substance.*key_.property));
    }));
    // A fluid's coefficients have kinks where epsilon equals delta, which is where most inversions start.
    const bool has_kinks = is_of_anisotropy(key_.property) && !scenario_.physics->bears_shear();
    for (const std::pair<Vec3, double>& read : reads) {
      const auto slope_over = [&](double nudge) {
        return change(medium.read_through([&](int material, const Vec3& position, Substance& substance) {
                 if (material == key_.material && position == read.first) substance.*key_.property += nudge;
               })) /
               nudge;
      };
      const double slope =
          has_kinks ? (slope_over(read.second) + slope_over(-read.second)) / 2 : slope_over(read.second);
      medium.part_of(key_.material, gridded_)
          .for_each_share(read.first, [&](const Index3& sample, double share) {
            add_share(shares, place_in(all_, sample), share * slope);
          });
    }
  }

  void collect(const Shares& shares) {
    for (const auto& [sample, slope] : shares) values_[sample] += slope;
  }

  std::vector<double> take() && { return std::move(values_); }

 private:
  /// Neighbours mostly share their samples, and only one thread collects.
  static void add_share(Shares& shares, Index sample, double slope) {
    constexpr Index kCorners = 8;
    const auto known = std::ranges::find(shares.end() - std::min(kCorners, std::ssize(shares)), shares.end(),
                                         sample, &Shares::value_type::first);
    (known != shares.end() ? *known : shares.emplace_back(sample, 0)).second += slope;
  }

  const Scenario& scenario_;
  const GradientRequest::Key& key_;
  std::size_t gridded_;
  Box all_;
  Nudge nudge_of_;
  std::vector<double> values_;
};

void SampleSlopes::start_from_cells(const PointCoefficients& coefficients, const CoefficientSlopes& slopes) {
  values_.resize(all_.size());
  in_batches<Shares>(
      intersection(slopes.points, key_.points),
      [&](const Index3& point, Shares& shares) {
        if (!slopes.has_any_at(point)) return;
        const Scene scene = coefficients.scene_at(point);
        if (scene.uniform() && scene.backdrop() != key_.material) return;
        thread_local std::vector<double> before;
        thread_local std::vector<double> after;
        before.resize(coefficients.count());
        after.resize(coefficients.count());
        add_reads(
            coefficients.medium(),
            [&](const Medium& medium) { coefficients.evaluate(medium, scene, point, before); },
            [&](const Medium& medium) {
              coefficients.evaluate(medium, scene, point, after);
              return weighted_change(slopes.at(point), before, after);
            },
            shares);
      },
      [&](const Shares& shares) { collect(shares); });
}

}  // namespace

std::vector<double> slopes_by_samples(const Scenario& scenario, const Physics& physics,
                                      const PointCoefficients& coefficients, const MediumSlopes& slopes,
                                      const GradientRequest::Key& key) {
  SampleSlopes samples(scenario, key);
  if (coefficients.nodes()) {
    samples.start_from_nodes(*coefficients.nodes(), slopes.at_nodes.value());
  } else {
    samples.start_from_cells(coefficients, slopes.coefficients);
  }
  std::vector<double> values = std::move(samples).take();
  for (const auto& [sample, slope] : slopes_through_sources(scenario, physics, slopes, key))
    values[sample] += slope;
  return values;
}

std::map<Index, double> slopes_through_sources(const Scenario& scenario, const Physics& physics,
                                               const MediumSlopes& slopes, const GradientRequest::Key& key) {
  const SampleSlopes samples(scenario, key);
  const SubstanceFinder finder(scenario);
  std::map<Index, double> by_sample;
  for (const SourceSlope& each : slopes.sources) {
    const Vec3 position = each.source.region.center();
    const auto strength_in = [&](const Medium& medium) {
      return strength_of(physics, each.source, finder.at(position, medium));
    };
    double before = 0;
    SampleSlopes::Shares shares;
    samples.add_reads(
        finder.medium_of(Box::of(finder.cell_of(position))),
        [&](const Medium& medium) { before = strength_in(medium); },
        [&](const Medium& medium) {
          return before != 0 ? each.by_strength * (strength_in(medium) / before - 1) : 0;
        },
        shares);
    for (const auto& [sample, slope] : shares) {
      if (slope != 0) by_sample[sample] += slope;
    }
  }
  return by_sample;
}

double change_along(std::span<const Scenario> row, const MediumSlopes& slopes,
                    const GradientRequest::Key& key) {
  const Box points = intersection(slopes.coefficients.points, key.points);
  std::vector<std::unique_ptr<Physics>> physics;
  std::vector<PointCoefficients> coefficients;
  for (const Scenario& scenario : row) {
    CoefficientRule rule = physics.emplace_back(make_physics(scenario))->sensitivity()->rule();
    if (rule.count != slopes.coefficients.count || scenario.materials.size() != row.front().materials.size())
      throw InputError(fmt::format(
          "gradient: the least change of {} calls for another scheme, so it has no derivative here",
          key.name));
    if (!points.empty()) coefficients.emplace_back(scenario, std::move(rule), points);
  }
  double change = 0;
  in_batches<double>(
      points,
      [&](const Index3& point, double& sum) {
        std::vector<Scene> scenes;
        for (const PointCoefficients& each : coefficients) scenes.push_back(each.scene_at(point));
        const int backdrop = scenes.front().backdrop();
        const auto is_plain = [&](const Scene& scene) {
          return scene.uniform() && scene.backdrop() == backdrop;
        };
        if (std::ranges::all_of(scenes, is_plain) && (key.property == nullptr || backdrop != key.material))
          return;
        std::vector values(row.size(), std::vector<double>(slopes.coefficients.count));
        for (std::size_t n = 0; n < row.size(); ++n)
          coefficients[n].evaluate(coefficients[n].medium(), scenes[n], point, values[n]);
        sum += steady_change(slopes.coefficients.at(point), values);
      },
      [&](double sum) { change += sum; });
  if (key.property == nullptr) return change;
  const std::array finders{SubstanceFinder(row[0]), SubstanceFinder(row[1])};
  for (const auto& [source, by_strength] : slopes.sources) {
    const double from = strength_of(*physics[0], source, finders[0].at(source.region.center()));
    if (from != 0)
      change += by_strength *
                std::log(strength_of(*physics[1], source, finders[1].at(source.region.center())) / from);
  }
  return change;
}

}  // namespace undula
