#include "solvers/physics/maxwell/waves/stack.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/geometry/scene_index.hpp"
#include "solvers/geometry/uniformity.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula {

bool operator==(const Stack& one, const Stack& other) {
  return one.axis == other.axis && one.along == other.along && one.levels == other.levels;
}

namespace maxwell {
namespace {

bool can_be_a_layer(const Material& material, int axis) {
  const int b = (axis + 1) % 3;
  const int c = (axis + 2) % 3;
  const auto is_flat = [&](const Model& model) {
    return model.samples->shape()[b] * model.samples->shape()[c] == 1;
  };
  bool is_even = true;
  material.for_each_extreme([&](const Substance& substance) {
    is_even = is_even && Dielectric::of(substance, b) == Dielectric::of(substance, c) &&
              substance.permeability_along(b) == substance.permeability_along(c);
  });
  return is_even && (!material.labels || is_flat(*material.labels)) &&
         std::ranges::all_of(material.gridded, [&](const auto& entry) { return is_flat(entry.second); });
}

bool is_a_layer(const Scenario& scenario, const Solid& solid, int axis) {
  const auto* box = std::get_if<Cuboid>(&solid.shape);
  for (const int a : {(axis + 1) % 3, (axis + 2) % 3}) {
    const Axis& along = scenario.grid[a];
    if (box == nullptr || box->min[a] > along.min + along.tolerance() ||
        box->max[a] < along.max - along.tolerance())
      return false;
  }
  return can_be_a_layer(scenario.materials[solid.material], axis);
}

bool has_only_layers_around(Scenario scenario, int axis, std::span<const Box> nodes) {
  std::vector<bool> is_layer;
  for (const Solid& solid : scenario.geometry) is_layer.push_back(is_a_layer(scenario, solid, axis));
  // The layers all become one plain background, against which any other shape shows.
  scenario.materials.push_back(std::exchange(scenario.materials.front(), Material{}));
  for (std::size_t n = 0; n < is_layer.size(); ++n) {
    int& material = scenario.geometry[n].material;
    material = is_layer[n] ? 0 : (material == 0 ? static_cast<int>(scenario.materials.size()) - 1 : material);
  }
  const auto meets_a_load = [&](const Box& box) {
    return std::ranges::any_of(scenario.loads,
                               [&](const Load& load) { return !intersection(load.edges, box).empty(); });
  };
  return only_material_around(scenario, nodes) == 0 && std::ranges::none_of(nodes, meets_a_load);
}

/// Stands for the permittivity of metal, and for a permeability that keeps H out.
constexpr double kImpassable = 1e30;

/// A transmission line of nodes. The voltage lies on them, and the current between them.
struct Ladder {
  std::vector<Complex> series;  ///< The change of the voltage from the node before, for a unit current.
  std::vector<Complex> shunt;   ///< The change of the current across a node, for a unit voltage.
  std::vector<Complex> voltage;
  std::vector<Complex> current;  ///< Before each node.

  /// What a node's voltage is over the next one's, for the wave that would go on from it through equal cells.
  Complex fall_at(std::size_t node) const {
    const Complex product = series[node] * shunt[node];
    const Complex root = std::sqrt(product * (1.0 + product / 4.0));
    const Complex one = 1.0 + product / 2.0 + root;
    const Complex other = 1.0 + product / 2.0 - root;
    if (std::abs(std::abs(one) - std::abs(other)) < 1e-12) return one.imag() < 0 ? one : other;
    return std::abs(one) > std::abs(other) ? one : other;
  }

  /// For a unit wave that comes to the second node. Impedances are carried up from the end, since they stay
  /// finite in a layer that the wave dies away in.
  void solve(std::optional<Boundary> wall) {
    const std::size_t last = series.size() - 1;
    std::vector<Complex> impedance(series.size());
    std::vector<Complex> passed(series.size());
    impedance[last] =
        !wall ? series[last] / (1.0 - fall_at(last)) : (wall == Boundary::pmc ? -2.0 / shunt[last] : 0);
    for (std::size_t n = last; n-- > 0;) {
      const Complex beyond = impedance[n + 1] - series[n + 1];
      passed[n] = 1.0 / (1.0 - shunt[n] * beyond);
      impedance[n] = beyond * passed[n];
    }
    const Complex fall = fall_at(0);
    Complex flowing = (1.0 - fall * fall) / (series[0] - impedance[0] * (1.0 - 1.0 / fall));
    for (std::size_t n = 0; n <= last; flowing *= passed[n++]) {
      current.push_back(flowing);
      voltage.push_back(flowing * impedance[n]);
    }
  }
};

/// What the fields of a node, and of the cell before it, are multiplied by in the curl equations.
struct Rung {
  Index node = 0;
  Index cell = 0;
  // Each is i omega times a permittivity or a permeability: along the layers, and then across them.
  std::array<Complex, 2> electric{};
  std::array<Complex, 2> magnetic{};
  std::array<Complex, 2> widths{};  ///< By stagger.
};

Complex stretched_width(const Axis& axis, Index point, Stagger stagger, double frequency,
                        const LayerTuning* layers) {
  if (layers == nullptr) return axis.width(point, stagger);
  const auto [decay, gain] = layer_at(axis, point, stagger, *layers);
  return axis.width(point, stagger) * real_stretch_at(axis, point, stagger) /
         (1.0 + gain / (1.0 - std::polar(decay, 2 * kPi * frequency * layers->time_step)));
}

std::vector<Rung> rungs_of(const Stack& stack, const StackWave::Course& course, double frequency,
                           double time_step, const LayerTuning* layers) {
  const Index way = course.from == kLow ? 1 : -1;
  const Complex omega(0, stepped_omega(frequency, time_step));
  std::vector<Rung> rungs;
  for (Index node = course.first - way; node != course.last + way; node += way) {
    Rung& rung = rungs.emplace_back(Rung{node, way > 0 ? node - 1 : node});
    for (const int across : {0, 1}) {
      const auto& dielectric = stack.at(across == 0 ? node : rung.cell).dielectric[across];
      const Permeability& permeability = stack.at(across == 0 ? rung.cell : node).permeability[across];
      rung.electric[across] =
          omega * kVacuumPermittivity * (dielectric ? dielectric->at(frequency, time_step) : kImpassable);
      rung.magnetic[across] =
          omega * kVacuumPermeability *
          (std::isinf(permeability.instant) ? kImpassable : permeability.at(frequency, time_step));
    }
    rung.widths = {stretched_width(stack.along, node, kOnNode, frequency, layers),
                   stretched_width(stack.along, rung.cell, kBetweenNodes, frequency, layers)};
  }
  // The wave comes through cells like the last before its course.
  rungs[0].widths.fill(rungs[1].widths[kBetweenNodes]);
  rungs[0].electric = rungs[1].electric;
  rungs[0].magnetic = rungs[1].magnetic;
  return rungs;
}

}  // namespace

Shared<Stack> stack_around(const Scenario& scenario, int axis, std::span<const Box> nodes) {
  const Axis& along = scenario.grid[axis];
  if (along.collapsed() || along.periodic() || !can_be_a_layer(scenario.materials.front(), axis) ||
      !has_only_layers_around(scenario, axis, nodes))
    return {};
  Scenario layers = scenario;
  layers.loads.clear();
  layers.round_wires = {};
  std::erase_if(layers.geometry, [&](const Solid& solid) { return !is_a_layer(scenario, solid, axis); });
  const Box column =
      Box::of({scenario.grid[0].cells / 2, scenario.grid[1].cells / 2, scenario.grid[2].cells / 2})
          .with_range(axis, along.first_node(), along.last_node() + 1);
  const YeeMedium yee(layers);
  const Medium medium(layers, column);
  const SceneIndex scene(Scene(layers).around(column.grown(yee.reach())));
  Stack stack{axis, along, {}, {}, {}};
  for_each_point(column, [&](const Index3& point) {
    const Scene around = scene.around(Box::of(point).grown(yee.reach()));
    const int flat = (axis + 1) % 3;
    stack.levels.push_back(
        {{yee.dielectric_at(medium, around, point, flat), yee.dielectric_at(medium, around, point, axis)},
         {yee.permeability_at(medium, around, point, flat),
          yee.permeability_at(medium, around, point, axis)}});
  });
  for (const Side side : {kLow, kHigh}) {
    const Index end = side == kLow ? 0 : along.cells;
    const Box face = column.with_range(axis, end, end + 1);
    const std::optional<int> found = only_material_around(layers, {&face, 1});
    if (found && !is_wall(along.boundary[side]) && !scenario.materials[*found].impenetrable &&
        !scenario.materials[*found].anisotropy)
      stack.outermost[side] = found;
    Index& node = stack.first_change[side] = end;
    while (node != along.cells - end && stack.at(node) == stack.at(end)) node += side == kLow ? 1 : -1;
  }
  return std::make_shared<const Stack>(std::move(stack));
}

StackWave::Course StackWave::course_through(const Stack& stack, Side from, Index first) {
  const Boundary boundary = stack.along.boundary[from == kLow ? kHigh : kLow];
  const Index beyond = is_wall(boundary) ? 0 : 2;
  return {from, first, from == kLow ? stack.along.cells + beyond : -beyond,
          is_wall(boundary) ? std::optional(boundary) : std::nullopt};
}

StackWave::StackWave(const Stack& stack, const Course& course, double frequency, double time_step,
                     const Vec3& seen, const Complex3& electric, const LayerTuning* layers)
    : lowest_(std::min(course.first, course.last) - 2), fields_(std::abs(course.last - course.first) + 5) {
  const std::vector<Rung> rungs = rungs_of(stack, course, frequency, time_step, layers);

  const Vec3 onwards = (course.from == kLow ? 1 : -1) * unit_vector(stack.axis);
  const Complex turn(0, norm(seen));
  const Vec3 along = seen == Vec3{} ? unit_vector((stack.axis + 1) % 3) : normalized(seen);
  const Vec3 aside = cross(onwards, along);
  const auto add = [&](Index point, bool magnetic, const Vec3& direction, Complex value) {
    for (int a = 0; a < 3; ++a) fields_[point - lowest_][(magnetic ? 3 : 0) + a] += direction[a] * value;
  };
  for (const bool te : {true, false}) {
    const Vec3& of_voltage = te ? aside : along;
    const Complex incoming =
        electric[0] * of_voltage[0] + electric[1] * of_voltage[1] + electric[2] * of_voltage[2];
    if (incoming == 0.0) continue;
    Ladder ladder;
    for (const Rung& rung : rungs) {
      ladder.series.push_back(rung.widths[kBetweenNodes] *
                              (rung.magnetic[0] - (te ? 0 : turn * turn / rung.electric[1])));
      ladder.shunt.push_back(rung.widths[kOnNode] *
                             (rung.electric[0] - (te ? turn * turn / rung.magnetic[1] : 0)));
    }
    ladder.solve(course.wall);
    for (std::size_t n = 0; n < rungs.size(); ++n) {
      const Complex voltage = incoming * ladder.voltage[n];
      const Complex current = incoming * ladder.current[n];
      add(rungs[n].node, false, of_voltage, voltage);
      add(rungs[n].cell, true, cross(onwards, of_voltage), current);
      te ? add(rungs[n].node, true, onwards, turn * voltage / rungs[n].magnetic[1])
         : add(rungs[n].cell, false, onwards, -turn * current / rungs[n].electric[1]);
    }
  }
}

}  // namespace maxwell

}  // namespace undula
