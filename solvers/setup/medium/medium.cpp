#include <fmt/format.h>

#include "solvers/core/text/units.hpp"
#include "solvers/geometry/metal/thin_shapes.hpp"
#include "solvers/geometry/shapes/outline.hpp"
#include "solvers/geometry/shapes/surface.hpp"
#include "solvers/geometry/shapes/terrain_shape.hpp"
#include "solvers/geometry/shapes/wrapping.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/setup/medium/materials.hpp"
#include "solvers/setup/medium/models.hpp"
#include "solvers/setup/places.hpp"
#include "solvers/setup/stages.hpp"

namespace undula {
namespace {

/// Makes a solid of each kind of entry.
struct SolidResolver {
  template <class Form>
  Solid operator()(Painted<Form>& given) const {
    Solid solid{shape_of(given), material, given.fill.value_or(Fill::exact)};
    if (can_place() && (conducts() || solid.fill == Fill::edges)) move_onto_nodes(draft.scenario.grid, solid);
    return solid;
  }

  Solid operator()(Painted<WireEntry>& given) const {
    if (given.radius && draft.grid_known && draft.scenario.grid.dimensions() < 3)
      at["radius"].error("radius: a round wire needs a 3D grid; use a cylinder");
    if (at["from"].given() && at["to"].given() && given.from == given.to)
      at["to"].error("to: the wire ends where it starts; give it a length");
    if (!can_place()) return {};
    // The radius decides later between a wire and a rod.
    if (given.radius)
      return {Cylinder{0.5 * (given.from + given.to), *given.radius, norm(given.to - given.from),
                       normalized(given.to - given.from)},
              material};
    return wire_between(draft.scenario.grid, given.from, given.to, material);
  }

  Shape shape_of(const Cuboid& cuboid) const {
    is_ordered(at, cuboid);
    return cuboid;
  }

  static Shape shape_of(const Sphere& sphere) { return sphere; }

  static Shape shape_of(Cylinder cylinder) {
    cylinder.axis = normalized(cylinder.axis);
    return cylinder;
  }

  Shape shape_of(const PolygonEntry& polygon) const {
    if (at["span"].given() && polygon.span[0] > polygon.span[1])
      at["span"].error("span: it ends before it starts; swap the two");
    if (polygon.vertices.empty()) return {};
    return Prism{std::make_shared<const Outline>(polygon.vertices), polygon.axis, polygon.span};
  }

  Shape shape_of(MeshEntry& given) const {
    const double metres = metres_in(given.unit);
    Shape shape;
    read_file(draft, at["file"], given.path, [&] {
      ClosedMesh mesh = draft.files.read_mesh(given.path);
      for (Triangle& triangle : mesh.triangles) {
        for (Vec3& corner : triangle) corner = metres * corner + given.shift;
      }
      shape = Mesh{std::make_shared<const Surface>(mesh)};
    });
    return shape;
  }

  Shape shape_of(TerrainEntry& given) const {
    const Grid& grid = draft.scenario.grid;
    if (!draft.extent_known || !at["height"].given()) return {};
    if (grid[2].collapsed()) at.error("a terrain needs a grid that extends in z");
    std::optional<Terrain> terrain = given.height.path.empty()
                                         ? Terrain{{}, {1, 1}, {given.height.value}}
                                         : open_terrain(draft, at["height"], given.height);
    if (!terrain || grid[2].collapsed()) return {};
    const Side side = given.side == TerrainEntry::Side::below ? kLow : kHigh;
    // Depth goes into the denser side.
    const bool fills_ground =
        heaviest_in(draft.scenario.materials[material]) >= heaviest_in(draft.scenario.materials.front());
    terrain->down = fills_ground == (side == kLow) ? -1 : 1;
    const auto is_terrain = [](const SolidEntry& entry) {
      return std::holds_alternative<Painted<TerrainEntry>>(entry);
    };
    if (given.ground.value_or(std::ranges::count_if(draft.description.geometry, is_terrain) == 1)) {
      if (draft.scenario.ground) at["ground"].error("ground: an earlier terrain has it too; keep one");
      draft.scenario.ground = std::make_shared<const Terrain>(*terrain);
    }
    return shape_beside(*terrain, side, grid);
  }

  static double heaviest_in(const Material& material) {
    double most = 0;
    material.for_each_extreme([&](const Substance& substance) { most = std::max(most, substance.density); });
    return most;
  }

  double metres_in(const std::string& unit) const {
    constexpr double kLongest = 1e9;
    if (!at["unit"].given()) return 1;
    try {
      const bool has_number = unit.find_first_of("0123456789.+-") == 0;
      const double metres = parse_quantity(has_number ? unit : "1 " + unit, kLength);
      if (metres > 0 && metres <= kLongest) return metres;
      at["unit"].error(fmt::format("unit: it must be above 0, and at most {:g} m", kLongest));
    } catch (const QuantityError& error) {
      at["unit"].error(std::string("unit: ") + error.what());
    }
    return 1;
  }

  bool conducts() const { return material_known && draft.scenario.materials[material].impenetrable; }
  bool can_place() const { return draft.grid_known && at.given(); }

  const Draft& draft;
  Cursor at;
  int material;
  bool material_known;
};

}  // namespace

void resolve_medium(Draft& draft) {
  Scenario& scenario = draft.scenario;
  Palette palette(draft);
  if (!draft.description.background && scenario.physics->is_electromagnetic())
    draft.description.background = "vacuum";
  if (!draft.description.background && draft.description.materials.size() == 1)
    draft.description.background = draft.description.materials.front().first;
  if (!draft.description.background && draft.root["materials"].usable()) {
    std::string names;
    constexpr std::size_t kMostNamed = 6;
    const auto& materials = draft.description.materials;
    for (std::size_t n = 0; n < materials.size() && materials.size() <= kMostNamed; ++n)
      names += (names.empty() ? ": " : " or ") + materials[n].first;
    draft.root["materials"].error(
        "'background' is missing; add it, with the name of the material that fills the grid" + names);
  }
  if (!draft.description.background) draft.description.background.emplace();
  palette.use(draft.root["background"], *draft.description.background);
  for (std::size_t n = 0; n < draft.description.geometry.size(); ++n) {
    const Cursor at = draft.root["geometry"][n];
    auto& name =
        std::visit([](auto& solid) -> std::string& { return solid.material; }, draft.description.geometry[n]);
    if (!at["shape"].given()) continue;
    const int material = palette.use(at["material"], name);
    scenario.geometry.push_back(
        std::visit(SolidResolver{draft, at, material, palette.all_known}, draft.description.geometry[n]));
  }
  if (draft.grid_known && draft.root["geometry"].usable() && scenario.numerics_version > 1)
    wrap_round_periodic_walls(scenario.grid, scenario.geometry);
  palette.check_unused();
  draft.materials_known = palette.all_known;
  for (const Material& material : scenario.materials) {
    bool is_nonlinear = false;
    material.for_each_extreme(
        [&](const Substance& each) { is_nonlinear = is_nonlinear || each.nonlinearity > 0; });
    scenario.is_nonlinear = scenario.is_nonlinear || is_nonlinear;
    if (is_nonlinear && is_anisotropic(scenario))
      draft.root["materials"][material.name]["b_over_a"].error(
          "b_over_a: a job cannot be both nonlinear and anisotropic; remove this, or 'epsilon' and 'delta'");
  }
}

}  // namespace undula
