// A job is resolved on its whole grid, and only then cut down to the part above its mirrors.
#include <map>

#include <fmt/format.h>

#include "solvers/core/text/figures.hpp"
#include "solvers/physics/maxwell/asymmetry.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

bool drive_alike(const Source& one, const Source& other) {
  return one.excitation == other.excitation && one.delay == other.delay &&
         (one.waveform == other.waveform || *one.waveform == *other.waveform);
}

class Mirror {
 public:
  Mirror(Draft& draft, int axis, Boundary wall)
      : draft_(draft),
        scenario_(draft.scenario),
        at_(draft.root["symmetry"][kAxisNames[axis]]),
        a_(axis),
        whole_(scenario_.grid[axis]),
        wall_(wall),
        middle_(whole_.position(whole_.cells / 2, kOnNode)) {}

  /// Returns false after an error.
  bool check() const {
    const std::string why = why_not_on_this_grid();
    if (!why.empty()) {
      at_.error(fmt::format("{}: {}", kAxisNames[a_], why));
      return false;
    }
    const bool of_medium = check_medium();
    return check_sources() && check_monitors() && of_medium;
  }

  void fold_sources() const {
    std::vector<Source> kept;
    std::vector<std::size_t> entries;
    for (std::size_t n = 0; n < scenario_.sources.size(); ++n) {
      Source source = scenario_.sources[n];
      const bool flat = source.region.min[a_] == source.region.max[a_];
      const double top = whole_.index_of(source.region.max[a_]) - static_cast<double>(whole_.cells) / 2;
      if (!source.port && (top < 0 || (top == 0 && !flat))) continue;
      // The wall gives what lies on it an image too.
      if (flat && top == 0 && !source.port) source.amplitude /= 2;
      source.region.min[a_] = std::max(source.region.min[a_], middle_);
      source.region.max[a_] = std::max(source.region.max[a_], middle_);
      if (source.wave) {
        Wave wave = *source.wave;
        wave.has_face[a_][kLow] = false;
        source.wave = std::make_shared<const Wave>(std::move(wave));
      }
      kept.push_back(std::move(source));
      entries.push_back(draft_.entry_of_source[n]);
    }
    // Spectra are divided by the first source's waveform, so its image takes its place.
    const auto first = std::ranges::find_if(
        kept, [&](const Source& source) { return drive_alike(source, scenario_.sources.front()); });
    if (first != kept.end()) {
      std::swap(entries.front(), entries[first - kept.begin()]);
      std::swap(kept.front(), *first);
    }
    scenario_.sources = std::move(kept);
    draft_.entry_of_source = std::move(entries);
  }

  void fold_grid() const {
    for (MonitorRequest& monitor : scenario_.monitors) {
      auto* lattice = std::get_if<Lattice>(&monitor.points);
      if (lattice == nullptr || lattice->whole || is_behind(lattice->region.max[a_])) continue;
      // Its nodes stay those that it would have had.
      const auto first = static_cast<Index>(std::ceil(whole_.index_of(lattice->region.min[a_])));
      const Index kept = first + round_up(std::max<Index>(whole_.cells / 2 - first, 0), lattice->stride[a_]);
      if (kept > first)
        lattice->region.min[a_] = std::min(whole_.position(kept, kOnNode), lattice->region.max[a_]);
    }
    Axis& axis = scenario_.grid.axes[a_];
    axis.boundary = {wall_, whole_.periodic() ? wall_ : whole_.boundary[kHigh]};
    axis.layer_cells[kLow] = 0;
    axis.stretch[kLow].reset();
    axis.min = middle_;
    axis.cells /= 2;
    axis.mirrored = true;
    if (axis.graded())
      axis.grading = std::make_shared<const Grading>(
          std::vector(whole_.grading->nodes.begin() + axis.cells, whole_.grading->nodes.end()));
  }

 private:
  bool is_behind(double coordinate) const {
    return 2 * whole_.index_of(coordinate) < static_cast<double>(whole_.cells);
  }

  std::string why_not_on_this_grid() const {
    if (whole_.collapsed()) return "that axis is collapsed, so it has no mirror; remove this";
    if (whole_.boundary[kLow] != whole_.boundary[kHigh])
      return "the boundaries on the two sides of the mirror differ; make them alike";
    if (whole_.bloch_phase != 0) return "a Bloch phase along that axis breaks the mirror; remove one of them";
    if (draft_.description.survey)
      return "a survey moves the sources, which breaks the mirror; remove one of them";
    for (Index cell = 0; whole_.graded() && cell < whole_.cells / 2; ++cell) {
      if (std::abs(whole_.width(cell, kBetweenNodes) / whole_.width(whole_.cells - 1 - cell, kBetweenNodes) -
                   1) > 1e-5)
        return "the refined regions do not mirror each other; make them so";
    }
    if (whole_.cells % 2 == 0) return "";
    return fmt::format(
        "the mirror must lie on a plane of nodes, but the grid has {} across it; {}",
        counted(whole_.cells, "cell"),
        whole_.graded() ? "end a refined region on the mirror" : "choose a spacing that makes that even");
  }

  bool check_medium() const {
    const Communicator& ranks = draft_.communicator;
    const Grid& grid = scenario_.grid;
    std::string places;
    ranks.agree([&] {
      const std::optional<Index3> node = maxwell::find_asymmetry(scenario_, a_, ranks.rank(), ranks.size());
      if (!node) return;
      Index3 image = *node;
      image[a_] = whole_.cells - image[a_];
      places = fmt::format("near {} is not the mirror image of that near {}",
                           position_text(grid.region_of(Box::of(*node)).min),
                           position_text(grid.region_of(Box::of(image)).min));
    });
    const auto finder = static_cast<int>(ranks.min(places.empty() ? ranks.size() : ranks.rank()));
    if (finder == ranks.size()) return true;
    at_.error(fmt::format("{}: the medium {}; mend the geometry, or remove this", kAxisNames[a_],
                          ranks.broadcast(places, finder)));
    return false;
  }

  /// What the mirror makes of an electric current or field.
  Vec3 image_of(Vec3 vector, bool magnetic) const {
    vector[a_] = -vector[a_];
    return ((wall_ == Boundary::pec) != magnetic ? -1 : 1) * vector;
  }
  bool is_own_image(const Vec3& vector) const { return norm(image_of(vector, false) - vector) < 1e-9; }

  /// Corners in millionths of a cell, so that they can be compared.
  std::array<Index, 6> key_of(const Region& region, bool image) const {
    std::array<Index, 6> key{};
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario_.grid[a];
      std::array ends{axis.index_of(region.min[a]), axis.index_of(region.max[a])};
      if (image && a == a_)
        ends = {static_cast<double>(axis.cells) - ends[1], static_cast<double>(axis.cells) - ends[0]};
      for (const int side : {0, 1}) key[2 * a + side] = std::llround(1e6 * ends[side]);
    }
    return key;
  }

  bool is_own_image(const GuidedWave& wave) const {
    const Guide& guide = *wave.guide;
    if (!guide.is_solved()) return true;
    const Mode& mode = guide.modes[guide.modes.size() / 2][wave.mode];
    double product = 0;
    double size = 0;
    for (const int pair : {0, 1}) {
      const int component = (guide.axis + 1 + pair) % 3;
      const double sign = image_of(unit_vector(component), false)[component];
      for_each_point(guide.nodes, [&](const Index3& point) {
        Index3 image = point;
        image[a_] = whole_.cells - point[a_] - (component == a_ ? 1 : 0);
        if (!guide.nodes.contains(image)) return;
        const std::complex<double> here = mode.electric[pair][guide.place_of(point)];
        product += sign * (std::conj(here) * mode.electric[pair][guide.place_of(image)]).real();
        size += std::norm(here);
      });
    }
    return product > 0.99 * size;
  }

  bool is_own_image(const Source& source) const {
    if (key_of(source.region, true) != key_of(source.region, false)) return false;
    if (!source.wave) return is_own_image(unit_vector(scenario_.ports[source.port.value_or(0)].axis));
    const Wave& wave = *source.wave;
    if (source.direction[a_] != 0 || wave.has_face[a_][kLow] != wave.has_face[a_][kHigh]) return false;
    if (const auto* plane = std::get_if<PlaneWave>(&wave.shape)) return is_own_image(plane->polarization);
    if (const auto* beam = std::get_if<Beam>(&wave.shape))
      return is_own_image(beam->polarization) && std::abs(beam->focus[a_] - middle_) <= whole_.tolerance();
    return is_own_image(std::get<GuidedWave>(wave.shape));
  }

  bool check_sources() const {
    std::multimap<std::array<Index, 6>, const Source*> by_place;
    for (const Source& source : scenario_.sources) by_place.emplace(key_of(source.region, false), &source);
    const auto total_like = [&](const Source& source, bool at_image) {
      Vec3 total{};
      for (auto [entry, end] = by_place.equal_range(key_of(source.region, at_image)); entry != end; ++entry) {
        const Source& other = *entry->second;
        if (drive_alike(other, source)) total = total + other.amplitude * other.direction;
      }
      return total;
    };
    const auto has_image = [&](const Source& source) {
      const Vec3 wanted =
          image_of(total_like(source, false), source.excitation == Excitation::magnetic_current);
      return norm(total_like(source, true) - wanted) <= 1e-9 * norm(wanted);
    };
    for (std::size_t n = 0; n < scenario_.sources.size(); ++n) {
      const Source& source = scenario_.sources[n];
      if (source.wave || source.port ? is_own_image(source) : has_image(source)) continue;
      const std::string which =
          source.port ? fmt::format("port '{}'", scenario_.ports[*source.port].name) : "this source";
      draft_.root["sources"][draft_.entry_of_source[n]].error(fmt::format(
          "{5} breaks the symmetry in {0}: it must be its own image in the mirror at {0} = {1}{2}, with E "
          "{3} that; try '{0}: {4}', or no symmetry",
          kAxisNames[a_], with_prefix(middle_, "m"),
          source.wave || source.port ? "" : ", or have its image beside it",
          wall_ == Boundary::pec ? "across" : "along", wall_ == Boundary::pec ? "pmc" : "pec", which));
      return false;
    }
    return true;
  }

  bool check_monitors() const {
    for (const MonitorRequest& monitor : scenario_.monitors) {
      const auto* lattice = std::get_if<Lattice>(&monitor.points);
      if (lattice == nullptr || lattice->whole || lattice->region.min[a_] == lattice->region.max[a_] ||
          !is_behind(lattice->region.max[a_]))
        continue;
      (monitor.kind == MonitorKind::insitu ? draft_.root["insitu"] : draft_.root["monitors"][monitor.name])
          .error(fmt::format("this region lies behind the mirror, and only the part above {} = {} is "
                             "recorded; ask for its image",
                             kAxisNames[a_], with_prefix(middle_, "m")));
      return false;
    }
    return true;
  }

  Draft& draft_;
  Scenario& scenario_;
  Cursor at_;
  int a_;
  Axis whole_;
  Boundary wall_;
  double middle_;
};

}  // namespace

void resolve_symmetry(Draft& draft) {
  if (!draft.description.symmetry) return;
  const std::array walls{draft.description.symmetry->x, draft.description.symmetry->y,
                         draft.description.symmetry->z};
  std::vector<Mirror> mirrors;
  bool good = true;
  for (int a = 0; a < 3; ++a) {
    if (const std::optional<Boundary>& wall = walls[a])
      good = mirrors.emplace_back(draft, a, *wall).check() && good;
  }
  if (!good || mirrors.empty()) return;
  draft.scenario.unfolded = draft.scenario.grid;
  for (const Mirror& mirror : mirrors) {
    mirror.fold_sources();
    mirror.fold_grid();
  }
}

}  // namespace undula
