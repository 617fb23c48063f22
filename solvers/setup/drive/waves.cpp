#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/geometry/uniformity.hpp"
#include "solvers/numerics/signals/band_samples.hpp"
#include "solvers/numerics/signals/filter_bank.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/maxwell/media/dielectric.hpp"
#include "solvers/physics/maxwell/waves/stack.hpp"
#include "solvers/setup/drive/layered_waves.hpp"
#include "solvers/setup/planes.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// Gives a source its wave, unless that has an error.
class WaveResolver {
 public:
  WaveResolver(Draft& draft, const Cursor& at, Source& source)
      : draft_(draft), scenario_(draft.scenario), grid_(scenario_.grid), at_(at), source_(source) {}

  void operator()(const PlaneWaveEntry& given) const {
    Wave wave;
    Vec3 origin{};
    bool enters = false;
    const Box nodes = snap();
    for (int a = 0; a < 3; ++a) {
      wave.has_face[a] = faces_along(a, given, nodes);
      wave.runs_on[a] = {!wave.has_face[a][kLow], !wave.has_face[a][kHigh]};
      const Side upstream = source_.direction[a] < 0 ? kHigh : kLow;
      origin[a] = (upstream == kLow ? source_.region.min : source_.region.max)[a];
      enters = enters || (source_.direction[a] != 0 && wave.has_face[a][upstream]);
      if (grid_[a].periodic() && (wave.has_face[a][kLow] || wave.has_face[a][kHigh]))
        return at_["min"].error(fmt::format(
            "{0} is periodic, so the wave must fill the period; write -.inf and .inf in {0}", kAxisNames[a]));
      if (!grid_[a].collapsed() && nodes.extent(a) == 1 && wave.has_face[a][kLow] && wave.has_face[a][kHigh])
        return at_["max"].error(
            fmt::format("the box that holds the wave has no thickness in {}; write .inf for the face that it "
                        "runs towards",
                        kAxisNames[a]));
    }
    if (!stays_in_the_grid()) return;
    if (!enters)
      return at_["min"].error(
          "the wave comes in through no face; move the side of the box that it meets first inside the grid");
    const auto polarization = polarization_of(given);
    const std::optional<PlaneWave> shape = in_its_medium(wave, {polarization.value_or(Vec3{}), origin});
    if (!polarization || !shape) return;
    const std::optional<int> across_layers = shape->stack ? std::optional(shape->stack->axis) : std::nullopt;
    if (const std::optional<int> axis = unevenly_spaced_axis(wave, across_layers))
      return at_["min"].error(
          fmt::format("the spacing in {} varies at or between this wave's faces, so it would leak; keep "
                      "them a cell inside one refined region, or clear of all",
                      kAxisNames[*axis]));
    if (!set_bloch_phases(shape->material) || !suits_open_sides(wave, *polarization, across_layers) ||
        !dies_away_in(shape->material))
      return;
    finish(wave, *shape);
    if (shape->stack) find_ringing(scenario_, at_, source_);
  }

  void operator()(const BeamEntry& given) const {
    constexpr double kShallowest = 0.17;  // 80 degrees from the normal
    const std::optional<int> axis = normal_of(draft_, at_, given);
    if (!axis || !stays_in_the_grid()) return;
    if (std::abs(source_.direction[*axis]) < kShallowest)
      return at_["direction"].error(
          "direction: the beam all but runs along its plane; start it from a plane across another axis");
    const std::optional<Wave> wave = from_one_face(*axis);
    const auto polarization = polarization_of(given);
    const auto material = wave ? material_on_faces(*wave, "a beam's plane") : std::nullopt;
    if (!wave || !polarization || !material) return;
    const double frequency = band_of(*source_.waveform).peak;
    const std::complex<double> index = index_of(*material, frequency);
    const double wavelength = kSpeedOfLight / (frequency * index.real());
    if (index.imag() > 1e-3 * index.real())
      return at_.error(fmt::format("a beam's plane must lie in a material without loss, which '{}' is not",
                                   scenario_.materials[*material].name));
    if (given.waist < wavelength / 4)
      return at_["waist"].error(
          fmt::format("waist: no beam is so much narrower than its wavelength of {}; check its unit",
                      with_prefix(wavelength, "m")));
    // The beam is summed from ever more plane waves, the more it has spread.
    constexpr double kMostSpread = 30;
    const double distance = (source_.region.min[*axis] - given.focus[*axis]) / source_.direction[*axis];
    if (std::abs(distance) * wavelength > kMostSpread * kPi * square(given.waist))
      return at_["focus"].error(
          "focus: at its plane the beam would be over 30 times as wide as its waist; move the two closer");
    finish(*wave, Beam{*polarization, given.focus, given.waist, *material});
  }

  void operator()(const ModeSourceEntry& given) const {
    const std::optional<int> axis = normal_of(draft_, at_, given);
    if (!axis || sense_along(at_["direction"], source_.direction, *axis) == 0) return;
    const std::optional<Wave> wave = from_one_face(*axis);
    const Band band = band_of(*source_.waveform);
    const auto guide =
        wave ? guide_across(draft_, at_, source_.region, *axis, samples_over(band.low, band.high), given.mode)
             : nullptr;
    if (wave && guide) finish(*wave, GuidedWave{guide, static_cast<int>(guide->modes.front().size()) - 1});
  }

  /// A mode starts a cell behind its port, so that the port sees all of it.
  void operator()(const PortSourceEntry& /*given*/) const {
    const Port& port = scenario_.ports[source_.port.value_or(0)];
    if (!port.guide) return;
    Index3 behind{};
    behind[port.axis] = -port.sense;
    source_.region = grid_.region_of(port.guide->nodes.shifted(behind));
    source_.direction = port.sense * unit_vector(port.axis);
    if (const std::optional<Wave> wave = from_one_face(port.axis))
      finish(*wave, GuidedWave{port.guide, port.mode});
  }

  template <class Other>
  void operator()(const Other& /*given*/) const {}

 private:
  Box snap() const {
    const Box nodes = grid_.nodes_in(source_.region);
    source_.region = grid_.region_of(nodes);
    return nodes;
  }

  template <class Shape>
  void finish(Wave wave, Shape shape) const {
    wave.shape = std::move(shape);
    source_.wave = std::make_shared<const Wave>(std::move(wave));
  }

  std::array<bool, 2> faces_along(int a, const Region& given, const Box& nodes) const {
    const Axis& axis = grid_[a];
    if (axis.collapsed()) return {};
    return {given.min[a] >= axis.min - axis.tolerance() &&
                (nodes.low[a] > 0 || axis.boundary[kLow] == Boundary::absorbing),
            given.max[a] <= axis.max + axis.tolerance() &&
                (nodes.high[a] <= axis.cells || axis.boundary[kHigh] == Boundary::absorbing)};
  }

  std::optional<Wave> from_one_face(int axis) const {
    const Index node = snap().low[axis];
    if ((node == 0 && is_wall(grid_[axis].boundary[kLow])) ||
        (node == grid_[axis].cells && is_wall(grid_[axis].boundary[kHigh]))) {
      at_["min"].error("a wave cannot start on a wall; move its plane at least a cell into the grid");
      return std::nullopt;
    }
    Wave wave;
    wave.has_face[axis][source_.direction[axis] > 0 ? kLow : kHigh] = true;
    return wave;
  }

  bool stays_in_the_grid() const {
    for (int a = 0; a < 3; ++a) {
      if (!grid_[a].collapsed() || source_.direction[a] == 0) continue;
      at_["direction"].error(fmt::format(
          "direction: {} is collapsed, so no wave can travel along it; write 0 there", kAxisNames[a]));
      return false;
    }
    return true;
  }

  std::optional<Vec3> polarization_of(const WaveEntry& given) const {
    // A direction that was rounded to a few digits is no mistake.
    constexpr double kMostAlong = 0.02;
    const Vec3 polarization = normalized(given.polarization);
    const double along = dot(polarization, source_.direction);
    if (std::abs(along) <= kMostAlong) return normalized(polarization - along * source_.direction);
    at_["polarization"].error(
        fmt::format("polarization: it is {:.3g} degrees from the direction, but must be 90",
                    std::acos(std::clamp(along, -1.0, 1.0)) * 180 / kPi));
    return std::nullopt;
  }

  std::vector<Box> face_nodes(const Wave& wave) const {
    Source trial = source_;
    trial.wave = std::make_shared<const Wave>(wave);
    std::vector<Box> nodes;
    for (const WaveFace& face : faces_of(grid_, trial))
      nodes.push_back(intersection(face.nodes, grid_.nodes_in(grid_.region())));
    return nodes;
  }

  std::optional<int> material_on_faces(const Wave& wave, const std::string& what) const {
    return material_around(draft_, at_, face_nodes(wave), what);
  }

  /// None after an error.
  std::optional<PlaneWave> in_its_medium(const Wave& wave, PlaneWave shape) const {
    const std::vector<Box> faces = face_nodes(wave);
    const std::optional<int> host = only_material_around(scenario_, faces);
    std::optional<int> wall;
    std::optional<int> special = unevenly_spaced_axis(wave, std::nullopt);
    for (int a = 0; a < 3; ++a) {
      const Side end = source_.direction[a] > 0 ? kHigh : kLow;
      if (source_.direction[a] != 0 && has_faces_up_to(wave, a, end))
        (is_wall(grid_[a].boundary[end]) ? wall : special) = a;
    }
    if (!host || wall) {
      if (auto layered = wave_in_layers(scenario_, source_, wave, shape, faces, wall)) return layered;
    } else if (special && scenario_.numerics_version > 1) {
      if (auto bare = wave_in_bare_layers(scenario_, source_, wave, shape, *host, *special)) return bare;
    }
    const auto material = material_around(draft_, at_, faces,
                                          "unless they cut only through flat layers that span the grid and "
                                          "that the wave comes towards, the faces of a plane wave's box");
    if (material) shape.material = *material;
    return material ? std::optional(shape) : std::nullopt;
  }

  /// A wave that met cells of another size between two faces would come out of step, and leak.
  std::optional<int> unevenly_spaced_axis(const Wave& wave, std::optional<int> across_layers) const {
    const std::vector<Box> faces = face_nodes(wave);
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = grid_[a];
      if (!axis.graded() || source_.direction[a] == 0 || axis.periodic() || a == across_layers) continue;
      const Index first = std::ranges::min(faces, {}, [&](const Box& box) { return box.low[a]; }).low[a];
      const Index end = std::ranges::max(faces, {}, [&](const Box& box) { return box.high[a]; }).high[a];
      for (Index cell = first; cell < end; ++cell) {
        if (std::abs(axis.width(cell, kBetweenNodes) / axis.width(first - 1, kBetweenNodes) - 1) >= 1e-5)
          return a;
      }
    }
    return std::nullopt;
  }

  /// Where the box has no face, the wave itself must meet the boundary's condition.
  bool suits_open_sides(const Wave& wave, const Vec3& polarization, std::optional<int> across_layers) const {
    for (int a = 0; a < 3; ++a) {
      for (const Side side : {kLow, kHigh}) {
        if (grid_[a].collapsed() || grid_[a].periodic() || a == across_layers || wave.has_face[a][side])
          continue;
        if (source_.direction[a] != 0 ? is_cut_off(wave, a, side) : !can_run_along(a, side, polarization))
          return false;
      }
    }
    return true;
  }

  bool can_run_along(int axis, Side side, const Vec3& polarization) const {
    const Boundary boundary = grid_[axis].boundary[side];
    const bool electric = boundary == Boundary::pec;
    if (!is_wall(boundary) || std::abs(std::abs(polarization[axis]) - (electric ? 1 : 0)) <= 1e-6)
      return true;
    at_[side == kLow ? "min" : "max"].error(
        fmt::format("a plane wave can run along the {} wall in {} only with E {} it; turn the "
                    "polarization, or keep the box clear of the wall",
                    electric ? "pec" : "pmc", kAxisNames[axis], electric ? "across" : "along"));
    return false;
  }

  /// Whether the box is open on a side, and has other faces that run into the wall or the layer there.
  bool has_faces_up_to(const Wave& wave, int axis, Side side) const {
    const auto has_face_along = [&](int a) {
      return wave.has_face[a % 3][kLow] || wave.has_face[a % 3][kHigh];
    };
    return !wave.has_face[axis][side] && !grid_[axis].periodic() &&
           (has_face_along(axis + 1) || has_face_along(axis + 2));
  }

  bool is_cut_off(const Wave& wave, int axis, Side side) const {
    const bool comes_in = (source_.direction[axis] > 0) == (side == kLow);
    const bool is_walled = is_wall(grid_[axis].boundary[side]);
    // A run that began with faces that leak in a layer goes on with them.
    if (!comes_in && !(has_faces_up_to(wave, axis, side) && (is_walled || scenario_.numerics_version > 1)))
      return false;
    at_[side == kLow ? "min" : "max"].error(
        fmt::format("the box has no face where the wave {} along {}, so it would be cut off there and leak; "
                    "keep the box inside the grid, or use periodic walls",
                    comes_in    ? "comes in"
                    : is_walled ? "meets a wall"
                                : "leaves",
                    kAxisNames[axis]));
    return true;
  }

  /// In a conductor, a waveform with a net area leaves an H that fades too slowly for a table to hold.
  bool dies_away_in(int material) const {
    const Waveform& waveform = *source_.waveform;
    if (std::holds_alternative<Sine>(waveform)) return true;
    const auto [begin, end] = span_of(waveform);
    const double slow = 0.25 / (end - begin);
    if (std::norm(index_of(material, slow / 1000)) <= 2 * std::norm(index_of(material, slow))) return true;
    if (spectral_share_of(waveform, 0) <= 0.01) return true;
    at_["waveform"].error(
        "this waveform has a net area, which a plane wave cannot carry through a medium that conducts; use a "
        "'ricker' or a 'pulse'");
    return false;
  }

  std::complex<double> index_of(int material, double frequency) const {
    const Material& substance = scenario_.materials[material];
    return std::sqrt(maxwell::Dielectric::of(substance, 0).at(frequency) * substance.permeability);
  }

  bool set_bloch_phases(int material) const {
    const double frequency = band_of(*source_.waveform).peak;
    const double wavenumber = 2 * kPi * frequency * index_of(material, frequency).real() / kSpeedOfLight;
    const bool declared = draft_.description.boundaries.bloch_phase.has_value();
    const bool first = std::ranges::none_of(scenario_.sources, [](const Source& other) {
      return other.wave && std::holds_alternative<PlaneWave>(other.wave->shape);
    });
    for (int a = 0; a < 3; ++a) {
      Axis& axis = grid_.axes[a];
      const double phase = wavenumber * source_.direction[a] * (axis.max - axis.min);
      if (!axis.periodic() || (declared && phase == 0)) continue;
      if (declared || (!first && std::abs(phase - axis.bloch_phase) > 1e-9)) {
        at_["direction"].error(fmt::format("direction: it sets the Bloch phase in {}, and so does {}",
                                           kAxisNames[a],
                                           declared ? "'bloch_phase'; remove that, or write 0 here"
                                                    : "another plane wave; give them one angle and band"));
        return false;
      }
      axis.bloch_phase = phase;
    }
    return true;
  }

  Draft& draft_;
  Scenario& scenario_;
  Grid& grid_;
  Cursor at_;
  Source& source_;
};

}  // namespace

void resolve_waves(Draft& draft) {
  Scenario& scenario = draft.scenario;
  draft.sources_known =
      draft.sources_known &&
      (draft.medium_known() || std::ranges::none_of(scenario.sources, [](const Source& source) {
         return source.excitation == Excitation::wave;
       }));
  if (!draft.sources_known || !draft.medium_known()) return;
  const auto resolve = [&](bool at_ports) {
    for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
      Source& source = scenario.sources[n];
      if (source.excitation != Excitation::wave || source.port.has_value() != at_ports) continue;
      const Cursor at = draft.root["sources"][draft.entry_of_source[n]];
      if (at.given() && std::isfinite(source.region.min[0]))
        std::visit(WaveResolver(draft, at, source), draft.description.sources[draft.entry_of_source[n]]);
      draft.sources_known = draft.sources_known && source.wave;
    }
  };
  resolve(false);
  const bool any_driven =
      std::ranges::any_of(scenario.sources, [](const Source& source) { return source.port.has_value(); });
  for (std::size_t n = 0; n < scenario.ports.size(); ++n) {
    Port& port = scenario.ports[n];
    const auto* given = std::get_if<ModePortEntry>(&(*draft.description.ports)[n].second);
    if (given == nullptr) continue;
    if (!any_driven)
      draft.root["ports"][n].warn(
          "no source drives a port, so this one has no effect; add a source of 'type: port'");
    if (any_driven)
      port.guide = guide_across(draft, draft.root["ports"][n], port.region, port.axis,
                                samples_over(scenario.band.low, scenario.band.high), given->mode);
    if (port.guide) port.mode = static_cast<int>(port.guide->modes.front().size()) - 1;
    const Cursor resistance = draft.root["ports"][n]["resistance"];
    if (!port.guide || !given->resistance) continue;
    if (!port.is_on_a_line()) {
      resistance.error(
          "resistance: this mode is not that of a line of two conductors, so it has no impedance; remove "
          "this");
    } else if (scenario.runs() != std::ssize(scenario.ports)) {
      resistance.error(
          "resistance: renormalising needs every port driven in turn; remove 'port' from the source, or "
          "this");
    }
  }
  resolve(true);

  for (std::size_t n = 0; n < scenario.sources.size(); ++n) {
    const Source& source = scenario.sources[n];
    const double steps = FilterBank::length_of(*source.waveform) / scenario.time_step;
    if ((!source.wave && !scenario.grid.has_bloch_walls()) || steps <= FilterBank::kMostSteps) continue;
    return draft.root["sources"][draft.entry_of_source[n]]["waveform"].error(
        fmt::format("this waveform spans {:.3g} steps, and a launched wave or one between Bloch walls may "
                    "span {}; check its units",
                    steps, count_text(static_cast<Index>(FilterBank::kMostSteps))));
  }
}

}  // namespace undula
