#include <set>

#include "solvers/core/overloaded.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/spacing/automatic.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// Stands in for an origin while some stages are tried out, and keeps their remarks from it.
class Rehearsal final : public Origin {
 public:
  explicit Rehearsal(Origin& origin) : origin_(origin) {}

  Spot root() override { return origin_.root(); }
  Spot child(Spot parent, std::string_view key) override { return origin_.child(parent, key); }
  Spot child(Spot parent, std::size_t number) override { return origin_.child(parent, number); }
  bool is_overridden(Spot spot) const override { return origin_.is_overridden(spot); }
  void spoil(Spot spot) override { spoilt_.insert(spot); }
  bool is_spoilt(Spot spot) const override { return spoilt_.contains(spot) || origin_.is_spoilt(spot); }
  void report(Spot /*spot*/, Remark /*remark*/, const std::string& /*message*/) override {}
  void throw_errors() const override {}

 private:
  Origin& origin_;
  std::set<Spot> spoilt_;
};

/// The places where a monitor records the phase of a wave, if it names them.
std::vector<Vec3> listening_points(const Draft& draft, std::size_t monitor) {
  const Cursor at = draft.root["monitors"][monitor];
  return std::visit(
      Overloaded{[&](ProbeEntry& probe) { return points_in_grid(draft, at, probe); },
                 [&](DftEntry& dft) { return points_in_grid(draft, at, dft); },
                 [](FibreEntry& fibre) { return fibre.path; },
                 [](ReceiverEntry& face) { return std::vector<Vec3>{face.position.value_or(Vec3{})}; },
                 [](auto&) { return std::vector<Vec3>{}; }},
      draft.description.monitors[monitor].second);
}

/// How far waves go from where they start to the farthest of those places; 0 if there is none.
double longest_path(const Draft& draft) {
  // Echoes come by a longer way.
  constexpr double kDetour = 1.5;
  const Scenario& scenario = draft.scenario;
  const std::vector<Source>& sources = scenario.sources;
  const Region all = scenario.grid.region();
  const bool is_anywhere = draft.description.survey || sources.size() > 1 ||
                           (!sources.empty() && sources.front().excitation == Excitation::wave);
  double longest = 0;
  for (std::size_t n = 0; n < draft.description.monitors.size(); ++n) {
    for (const Vec3& given : listening_points(draft, n)) {
      const Vec3 point = all.clamp(given);
      if (is_anywhere) return norm(all.max - all.min);
      if (!sources.empty()) longest = std::max(longest, norm(point - sources.front().region.clamp(point)));
      if (!scenario.initial) continue;
      const Region& start = scenario.initial->strong;
      longest = std::max(longest, norm(point - start.center()) + norm(start.max - start.min) / 2);
    }
  }
  return kDetour * longest;
}

void choose_automatically(Draft& draft, Origin& origin) {
  // Shapes that move onto nodes then stay where they were drawn.
  constexpr double kCellsInRehearsal = 1e5;
  GridEntry& grid = draft.description.grid;
  Description copy = draft.description;
  copy.grid.spacing = (1 / kCellsInRehearsal) * (grid.max - grid.min);
  copy.grid.refine.reset();
  Rehearsal rehearsal(origin);
  Scenario scenario = draft.scenario;
  std::map<std::string, std::uint32_t> checksums;
  std::vector<std::size_t> entries;
  Draft trial{copy,        Cursor(rehearsal), draft.files, draft.communicator,
              draft.reuse, scenario,          checksums,   entries};
  resolve_grid(trial);
  resolve_medium(trial);
  resolve_circuits(trial);
  resolve_sources(trial);
  resolve_initial(trial);
  if (draft.purpose == Purpose::modes || (copy.modes && copy.sources.empty())) prepare_for_modes(trial);
  resolve_losses(trial);
  if (trial.grid_known && trial.materials_known && scenario.band.high > 0)
    return choose_spacing(scenario, longest_path(trial), grid);
  // The real stages report what stood in the way.
  grid.spacing = (1.0 / 64) * (grid.max - grid.min);
  if (copy.sources.empty() && !copy.modes && !copy.initial && draft.root["sources"].usable())
    draft.root["grid"]["spacing"].error(
        "spacing: 'auto' goes by the band of the sources, and there is none; add one, or give a length");
}

void make_finer(Description& description, double factor) {
  GridEntry& grid = description.grid;
  for (int a = 0; a < 3; ++a) {
    // A whole factor then keeps every node.
    const double extent = grid.max[a] - grid.min[a];
    if (extent > 0 && grid.spacing[a] > 0 && !grid.refine)
      grid.spacing[a] = extent / cells_to_cover(extent, grid.spacing[a]);
    grid.spacing[a] /= factor;
  }
  for (std::size_t n = 0; grid.refine && n < grid.refine->size(); ++n)
    (*grid.refine)[n].second.spacing = (1 / factor) * (*grid.refine)[n].second.spacing;
  if (grid.refine)
    grid.growth = std::clamp(std::pow(grid.growth.value_or(GridEntry::kUsualGrowth), 1 / factor), 1.01, 2.0);
  TimeEntry& time = description.time;
  if (time.step) *time.step /= factor;
  if (time.steps) time.steps = std::max<Index>(std::llround(static_cast<double>(*time.steps) * factor), 1);
}

void put_nodes_on_mirrors(Description& description) {
  GridEntry& grid = description.grid;
  const std::array mirrors{description.symmetry->x, description.symmetry->y, description.symmetry->z};
  RefinementEntry planes{grid, grid.spacing};
  for (int a = 0; a < 3; ++a) {
    const double half = (grid.max[a] - grid.min[a]) / 2;
    if (!mirrors[a] || !(half > 0 && grid.spacing[a] > 0)) continue;
    planes.min[a] = planes.max[a] = grid.min[a] + half;
    if (!grid.refine) grid.spacing[a] = half / cells_to_cover(half, grid.spacing[a]);
  }
  if (grid.refine) grid.refine->emplace_back("on the mirrors", planes);
}

}  // namespace

void resolve_spacing(Draft& draft, Origin& origin) {
  GridEntry& grid = draft.description.grid;
  const bool automatic = grid.spacing == kAutomaticSpacing;
  if (automatic) choose_automatically(draft, origin);
  const std::optional<double> finer = std::exchange(grid.finer, std::nullopt);
  if (finer && draft.root["grid"]["finer"].given()) make_finer(draft.description, *finer);
  if ((automatic || finer) && draft.description.symmetry) put_nodes_on_mirrors(draft.description);
}

}  // namespace undula
