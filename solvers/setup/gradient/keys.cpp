#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "solvers/core/errors.hpp"
#include "solvers/core/text/characters.hpp"
#include "solvers/core/text/strings.hpp"
#include "solvers/geometry/scene_index.hpp"
#include "solvers/geometry/shapes/shape_queries.hpp"
#include "solvers/setup/medium/materials.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

using Key = GradientRequest::Key;

/// Those whose cells a region may reach into. What lies on a face goes on through its layer.
Box points_around(const Grid& grid, const Region& region, Index margin) {
  Box points = grid.nodes_in(grid.region().clip(region)).grown(margin);
  for (int a = 0; a < 3; ++a) {
    const bool low = points.low[a] < 0;
    const bool high = points.high[a] > grid[a].cells + 1;
    const bool wraps = grid[a].periodic() && (low || high);
    if (low || wraps) points.low[a] = grid.points().low[a];
    if (high || wraps) points.high[a] = grid.points().high[a];
  }
  return intersection(points, grid.points());
}

Box around_both(Box box, const Box& other) {
  for (int a = 0; a < 3; ++a)
    box = box.with_range(a, std::min(box.low[a], other.low[a]), std::max(box.high[a], other.high[a]));
  return box;
}

/// Mistakes are thrown as InputError.
class KeyReader {
 public:
  explicit KeyReader(const Draft& draft)
      : description_(draft.description), scenario_(draft.scenario), entry_of_source_(draft.entry_of_source) {}

  Key key_named(const std::string& name) const {
    std::string path = replaced(replaced(name, "]", ""), "[", ".");
    // A change of that key leaves a model where it lies.
    if (folded(path).ends_with(".file")) path.erase(path.rfind('.'));
    const std::size_t dot = std::min(path.find('.'), path.size());
    const std::string rest = path.substr(std::min(dot + 1, path.size()));
    std::vector<Region> regions;
    Key key{name, path};
    if (scenario_.initial) {
      if (folded(path) != "initial.p")
        throw InputError("a job with an initial pressure has a gradient only by that, as initial.p");
      return {name, "initial.p", 0, nullptr, true, scenario_.grid.nodes_in(scenario_.grid.region())};
    }
    if (folded(path.substr(0, dot)) == "sources") {
      key.waveforms = waveforms_named(rest);
      return key;
    }
    if (folded(path.substr(0, dot)) == "materials") {
      regions = read_property(rest, key);
    } else if (folded(path.substr(0, dot)) == "geometry") {
      regions = read_shape(rest, key);
    } else {
      throw InputError(
          "a gradient is taken by a material's property, a shape's size or a source's waveform, as in "
          "materials.rock.vp, geometry.0.radius or sources.0.waveform");
    }
    // The means of a solid at order 4 and beyond reach that far.
    constexpr Index kReach = 4;
    key.points = points_around(scenario_.grid, regions.front(), kReach);
    for (const Region& region : regions) {
      key.points = around_both(key.points, points_around(scenario_.grid, region, kReach));
      require_clear_of_waves(region, key.property != nullptr && key.material == 0);
    }
    return key;
  }

 private:
  std::vector<Shared<Waveform>> waveforms_named(const std::string& rest) const {
    std::size_t number = 0;
    const auto [after, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc() || number >= description_.sources.size() || folded(after) != ".waveform")
      throw InputError(
          "of a source there is one only by the samples of its waveform, as in sources.0.waveform");
    if (description_.sources.size() > 1 && std::ranges::any_of(scenario_.grid.axes, &Axis::mirrored))
      throw InputError("the source may have a twin behind a mirror; take the gradient without 'symmetry'");
    for (const GradientRequest::Term& term : scenario_.gradient->terms) {
      if (scenario_.monitors[term.monitor].kind != MonitorKind::probe)
        throw InputError(fmt::format(
            "only the traces of a probe have one by a waveform; the spectra of '{}' are relative to it",
            term.name));
    }
    std::vector<Shared<Waveform>> waveforms;
    for (std::size_t n = 0; n < scenario_.sources.size(); ++n) {
      const Source& source = scenario_.sources[n];
      if (entry_of_source_[n] != number) continue;
      if (source.wave) throw InputError("there is none by the waveform of a plane wave, a beam or a mode");
      if (!std::holds_alternative<Tabulated>(*source.waveform))
        throw InputError("there is one by the samples of a waveform of the type 'file'; give it as those");
      if (waveforms.empty() || waveforms.back().get() != source.waveform.get())
        waveforms.push_back(source.waveform);
    }
    return waveforms;
  }

  /// Both return the regions that the key has to do with.
  std::vector<Region> read_property(const std::string& rest, Key& key) const {
    const std::size_t dot = std::min(rest.rfind('.'), rest.size());
    const std::string name = rest.substr(0, dot);
    const std::string property = folded(rest.substr(std::min(dot + 1, rest.size())));
    auto material = std::ranges::find(scenario_.materials, name, &Material::name);
    if (material == scenario_.materials.end())
      material = std::ranges::find(scenario_.materials, folded(name),
                                   [](const Material& each) { return folded(each.name); });
    if (material == scenario_.materials.end())
      throw InputError(fmt::format("nothing is made of a material '{}'", name));
    key.material = static_cast<int>(material - scenario_.materials.begin());
    key.property = property_of_key(property);
    key.path = fmt::format("materials.{}.{}", material->name, property);
    if (key.property == nullptr || key.property == &Substance::permeability ||
        key.property == &Substance::nonlinearity) {
      throw InputError(fmt::format(
          "there is none by '{}', but by {}", property,
          scenario_.physics->is_electromagnetic()
              ? "permittivity, index and conductivity"
              : "vp, vs, density, qp, qs, absorption_db_per_cm, epsilon, delta, gamma, tilt and azimuth"));
    }
    key.is_model =
        std::ranges::count(material->gridded, key.property, &std::pair<Property, Model>::first) > 0;
    const auto is_its_metal = [&](const Material& each) {
      return each.name == material->name && each.impenetrable;
    };
    if (std::ranges::any_of(scenario_.materials, is_its_metal))
      throw InputError("this material is stepped as a metal, which has no gradient");
    require_nonzero(*material, key);
    require_clear_of_sources(key);
    if (key.material == 0) return {scenario_.grid.region()};
    std::vector<Region> regions;
    for (const Solid& solid : scenario_.geometry) {
      if (solid.material == key.material) regions.push_back(bounds_of(solid.shape));
    }
    if (regions.empty()) throw InputError(fmt::format("nothing in the grid is made of '{}'", name));
    return regions;
  }

  std::vector<Region> read_shape(const std::string& rest, Key& key) const {
    std::size_t number = 0;
    const auto [after, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc() || number >= description_.geometry.size() || *after != '.')
      throw InputError(fmt::format("name one of the {} shapes by its number, from 0, as in geometry.0.radius",
                                   description_.geometry.size()));
    const std::string inner = folded(after + 1);
    const std::string member = inner.substr(0, inner.find('.'));
    key.path = fmt::format("geometry.{}.{}", number, inner);
    const SolidEntry& entry = description_.geometry[number];
    constexpr std::array kSizes{"min", "max", "center", "radius", "height", "vertices", "span"};
    if (std::ranges::count(kSizes, member) == 0 || std::holds_alternative<Painted<WireEntry>>(entry) ||
        std::holds_alternative<Painted<MeshEntry>>(entry) ||
        std::holds_alternative<Painted<TerrainEntry>>(entry))
      throw InputError(
          "there is one by the min, max, center, radius, height, vertices and span of boxes, spheres, "
          "cylinders and polygons");
    const std::string& material =
        std::visit([](const auto& shape) -> const std::string& { return shape.material; }, entry);
    std::vector<Region> regions;
    std::size_t drawn = 0;
    for (const Solid& solid : scenario_.geometry) {
      // The images across periodic walls are those of any shape of its material.
      if (solid.is_derived ? scenario_.materials[solid.material].name != material : drawn++ != number)
        continue;
      if (scenario_.materials[solid.material].impenetrable || solid.fill != Fill::exact)
        throw InputError("a shape of metal, or one that fills whole cells, does not change smoothly");
      regions.push_back(bounds_of(solid.shape));
    }
    if (regions.empty() || drawn != description_.geometry.size())
      throw InputError("some shapes lie wholly behind a mirror; take the gradient without 'symmetry'");
    return regions;
  }

  void require_nonzero(const Material& material, const Key& key) const {
    double most = 0;
    material.for_each_extreme(
        [&](const Substance& substance) { most = std::max(most, std::abs(substance.*key.property)); });
    if (most == 0 && key.property != &Substance::conductivity &&
        !(key.is_model && is_of_anisotropy(key.property)))
      throw InputError(
          std::string("the material has none of this, so there is nothing to vary; give it some") +
          (is_of_anisotropy(key.property) ? ", or a model of zeros" : ""));
  }

  /// The strength of an acoustic source goes with the substance around it.
  void require_clear_of_sources(const Key& key) const {
    if (scenario_.sources.size() < 2 || scenario_.physics->media != kFluids) return;
    const SceneIndex scene{Scene(scenario_)};
    for (Index shot = 0; shot < scenario_.runs(); ++shot) {
      for (const Source& source : scenario_.sources) {
        const bool depends =
            key.property == &Substance::density || (key.property == &Substance::vp && source.aperture);
        if (depends && scene.material_at(source.region.center() + scenario_.shift_of(shot)) == key.material)
          throw InputError(
              "the strength of a source goes with this, and there is a gradient of that only if the job has "
              "one source");
      }
    }
  }

  /// What a wave is launched as, or taken apart into, follows from the medium there.
  void require_clear_of_waves(const Region& region, bool is_background) const {
    const Grid& grid = scenario_.whole_grid();
    const auto require = [&](const Box& nodes, const std::string& what) {
      if (is_background || grid.region_of(nodes).touches(region.grown(
                               {grid.finest_spacing(), grid.finest_spacing(), grid.finest_spacing()})))
        throw InputError(fmt::format(
            "it changes the medium on {}, and there is no gradient of that; keep what varies a cell away",
            what));
    };
    for (const Port& port : scenario_.ports) {
      if (port.guide) require(port.guide->nodes, fmt::format("port '{}'", port.name));
    }
    for (const Source& source : scenario_.sources) {
      for (const WaveFace& face : source.wave ? faces_of(grid, source) : std::vector<WaveFace>{})
        require(face.nodes, "a plane from which a wave is launched");
    }
    for (const GradientRequest::Term& term : scenario_.gradient->terms) {
      const MonitorRequest& monitor = scenario_.monitors[term.monitor];
      const auto* surface = std::get_if<MonitoredSurface>(&monitor.points);
      if (surface == nullptr || monitor.kind == MonitorKind::flux ||
          monitor.kind == MonitorKind::s_parameters)
        continue;
      const Box nodes = grid.nodes_in(surface->region);
      for (int a = 0; a < 3; ++a) {
        if (surface->normal ? a != *surface->normal : grid[a].collapsed()) continue;
        for (const Index plane : {nodes.low[a], nodes.high[a] - 1})
          require(nodes.with_range(a, plane, plane + 1), fmt::format("monitor '{}'", monitor.name));
      }
    }
  }

  const Description& description_;
  const Scenario& scenario_;
  const std::vector<std::size_t>& entry_of_source_;
};

}  // namespace

void resolve_gradient_keys(Draft& draft) {
  if (!draft.scenario.gradient) return;
  const std::vector<std::string>& names = draft.description.gradient->by;
  const Cursor at = draft.root["gradient"]["by"];
  for (std::size_t n = 0; n < names.size(); ++n) {
    try {
      if (std::ranges::count(names, names[n]) > 1 || names[n].find('/') != std::string::npos)
        throw InputError("name each key once, and none with a slash");
      draft.scenario.gradient->keys.push_back(KeyReader(draft).key_named(names[n]));
    } catch (const InputError& error) {
      at[n].error(fmt::format("by: {}: {}", names[n], error.what()));
    }
  }
  GradientRequest& request = *draft.scenario.gradient;
  request.has_illumination = draft.description.gradient->illumination;
  const bool has_a_model = !draft.scenario.initial && std::ranges::any_of(request.keys, &Key::is_model);
  if (request.has_illumination && request.keys.size() == names.size() && !has_a_model)
    draft.root["gradient"]["illumination"].error(
        "illumination: it has the samples of a material's model in 'by', and that names none");
}

}  // namespace undula
