#include "io/hdf5/views/model_preview.hpp"

#include <set>

#include <fmt/format.h>

#include "io/formats/durable_file.hpp"
#include "io/hdf5/handle.hpp"
#include "io/hdf5/views/mesh_preview.hpp"
#include "io/hdf5/views/xdmf.hpp"
#include "solvers/geometry/material_map.hpp"
#include "solvers/geometry/shapes/shape_queries.hpp"
#include "solvers/monitors/series.hpp"

namespace undula {
namespace {

/// Where a slice across an axis is cut: through the last sheet that lies across it, or else in the middle.
double plane_across(const Scenario& scenario, int a) {
  const Axis& axis = scenario.grid[a];
  for (auto solid = scenario.geometry.rbegin(); solid != scenario.geometry.rend(); ++solid) {
    const Region bounds = bounds_of(solid->shape);
    if (bounds.min[a] < axis.min || bounds.min[a] > axis.max) continue;
    const bool is_foil =
        scenario.materials[solid->material].impenetrable && !std::holds_alternative<Wire>(solid->shape) &&
        bounds.max[a] - bounds.min[a] < 0.5 * axis.width(axis.cell_of(bounds.min[a]), kBetweenNodes);
    if (bounds.min[a] == bounds.max[a] || is_foil) return bounds.center()[a];
  }
  return 0.5 * axis.min + 0.5 * axis.max;
}

/// A lumped port shows best on a plane that holds it.
double plane_of_mesh(const Scenario& scenario, int a) {
  const auto lies_in_it = [&](const Port& port) { return port.resistor && port.axis != a; };
  const auto port = std::ranges::find_if(scenario.ports, lies_in_it);
  return port != scenario.ports.end() ? port->region.center()[a] : plane_across(scenario, a);
}

/// Their centres.
std::vector<double> pixels_along(const Axis& axis) {
  constexpr Index kMostPixels = 800;
  const Index count = std::min(8 * axis.cells, kMostPixels);
  std::vector<double> centres;
  for (Index n = 0; n < count; ++n) {
    centres.push_back(axis.position((static_cast<double>(n) + 0.5) * static_cast<double>(axis.cells) /
                                    static_cast<double>(count)));
  }
  return centres;
}

h5::Handle write_image(hid_t group, const char* name, hid_t type, const h5::Extents& extents,
                       const void* values) {
  const h5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  h5::check(H5Pset_chunk(properties, 3, extents.data()));
  h5::check(H5Pset_deflate(properties, 1));
  h5::Handle dataset = h5::create_dataset(group, name, type, extents, properties);
  h5::check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  return dataset;
}

void write_slice(hid_t file, XdmfFile& sidecar, const Scenario& scenario, const std::string& axes,
                 bool with_mesh) {
  const h5::Handle group = h5::create_group(file, axes);
  std::array<std::vector<double>, 3> pixels;
  double widest_pixel = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = scenario.grid[axis];
    const bool in_plane = axes.find(kAxisNames[axis]) != std::string::npos;
    pixels[axis] = in_plane ? pixels_along(along) : std::vector{plane_across(scenario, axis)};
    if (in_plane)
      widest_pixel =
          std::max(widest_pixel, (along.max - along.min) / static_cast<double>(pixels[axis].size()));
    h5::write_attribute(h5::write_dataset(group, kAxisNames[axis], H5T_NATIVE_DOUBLE, {pixels[axis].size()},
                                          pixels[axis].data()),
                        "units", "m");
  }
  const MaterialMap map(scenario, pixels, widest_pixel);
  const h5::Extents extents{pixels[2].size(), pixels[1].size(), pixels[0].size()};
  const std::string place = "preview.h5:/" + axes;
  write_image(group, "material", H5T_NATIVE_INT, extents, map.material.data());
  std::vector<XdmfFile::Array> arrays{{"material", place + "/material", "Int"}};
  if (!map.property.empty()) {
    const h5::Handle property =
        write_image(group, "property", H5T_NATIVE_FLOAT, extents, map.property.data());
    h5::write_attribute(property, "name", map.property_name);
    h5::write_attribute(property, "units", map.property_unit);
    arrays.push_back({map.property_name, place + "/property"});
  }
  for (int a = 0; a < 3 && with_mesh && axes.size() == 2; ++a) {
    if (axes.find(kAxisNames[a]) == std::string::npos)
      write_mesh_slice(group, scenario, a, plane_of_mesh(scenario, a));
  }
  sidecar.add_grid(axes, 0, place, {std::ssize(pixels[0]), std::ssize(pixels[1]), std::ssize(pixels[2])},
                   arrays);
}

/// The materials on the planes of a 3D grid that pictures of the monitors show, for the outlines in those.
void write_monitored_slices(hid_t file, const Scenario& scenario) {
  constexpr Index kMostPixels = 500;
  const h5::Handle all = h5::create_group(file, "monitored");
  std::set<std::tuple<int, double, Vec3, Vec3>> written;
  for (const MonitorRequest& monitor : scenario.monitors) {
    const auto* lattice = std::get_if<Lattice>(&monitor.points);
    if (lattice == nullptr || monitor.kind == MonitorKind::insitu) continue;
    const auto nodes = lattice_coordinates(scenario, *lattice);
    for (int across = 0; across < 3; ++across) {
      const double place = nodes[across][nodes[across].size() / 2];
      if (nodes[(across + 1) % 3].size() < 2 || nodes[(across + 2) % 3].size() < 2 ||
          place == plane_across(scenario, across) ||
          !written.emplace(across, place, lattice->region.min, lattice->region.max).second)
        continue;
      const h5::Handle group =
          h5::create_group(all, std::array{"yz", "xz", "xy"}[across] + std::to_string(written.size()));
      std::array<std::vector<double>, 3> pixels;
      for (int a = 0; a < 3; ++a) {
        const Index count = a == across ? 1 : std::min(8 * std::ssize(nodes[a]), kMostPixels);
        for (Index n = 0; n < count; ++n)
          pixels[a].push_back(a == across
                                  ? place
                                  : std::lerp(nodes[a].front(), nodes[a].back(),
                                              (static_cast<double>(n) + 0.5) / static_cast<double>(count)));
        h5::write_dataset(group, kAxisNames[a], H5T_NATIVE_DOUBLE, {pixels[a].size()}, pixels[a].data());
      }
      write_image(group, "material", H5T_NATIVE_INT, {pixels[2].size(), pixels[1].size(), pixels[0].size()},
                  MaterialMap(scenario, pixels, scenario.grid.finest_spacing() / 2).material.data());
    }
  }
}

void write_regions(hid_t file, const Scenario& scenario) {
  const Region extent = scenario.grid.region();
  Region layers = extent;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = scenario.grid[a];
    layers.min[a] -= static_cast<double>(axis.layer_cells[kLow]) * axis.width(0, kBetweenNodes);
    layers.max[a] += static_cast<double>(axis.layer_cells[kHigh]) * axis.width(axis.cells, kBetweenNodes);
  }
  std::vector<Region> regions;
  std::vector<std::string> names;
  for (const MonitorRequest& monitor : scenario.monitors) {
    if (const auto* lattice = std::get_if<Lattice>(&monitor.points)) {
      regions.push_back(lattice->region);
      names.push_back(monitor.name);
    }
    if (const auto* surface = std::get_if<MonitoredSurface>(&monitor.points)) {
      regions.push_back(surface->region);
      names.push_back(monitor.name);
    }
  }
  for (const Port& port : scenario.ports) {
    regions.push_back(port.region);
    names.push_back(port.name);
  }
  h5::write_dataset(file, "extent", H5T_NATIVE_DOUBLE, {2, 3}, &extent);
  h5::write_dataset(file, "layers", H5T_NATIVE_DOUBLE, {2, 3}, &layers);
  h5::write_dataset(file, "regions", H5T_NATIVE_DOUBLE, {regions.size(), 2, 3}, regions.data());
  const auto ports = static_cast<double>(scenario.ports.size());
  h5::write_dataset(file, "ports", H5T_NATIVE_DOUBLE, {1}, &ports);  // They are the last regions.
  if (!names.empty()) h5::write_attribute(file, "region_names", names);
}

std::vector<std::string> slices_of(const Grid& grid) {
  if (grid.dimensions() == 3) return {"xy", "xz", "yz"};
  std::string extended;
  for (int axis = 0; axis < 3; ++axis) extended += grid[axis].collapsed() ? "" : kAxisNames[axis];
  return {extended};
}

}  // namespace

void write_model_preview(const Scenario& scenario, const std::filesystem::path& folder, WrittenFiles& written,
                         bool with_mesh) {
  if (scenario.unfolded) {
    Scenario whole = scenario;
    whole.grid = scenario.whole_grid();
    whole.unfolded.reset();
    return write_model_preview(whole, folder, written, with_mesh);
  }
  std::vector<std::string> names;
  std::vector<Region> sources;
  std::vector<Vec3> probes;
  names.reserve(scenario.materials.size());
  sources.reserve(scenario.sources.size());
  for (const Material& material : scenario.materials) names.push_back(material.name);
  for (const Source& source : scenario.sources) sources.push_back(source.region);
  for (const MonitorRequest& monitor : scenario.monitors) {
    const auto* probe = std::get_if<Probe>(&monitor.points);
    if (probe != nullptr) probes.insert(probes.end(), probe->positions.begin(), probe->positions.end());
  }

  for (const char* name : kPreviewFiles) written.require_free(name);
  for (const char* name : kPreviewFiles) written.add(name);
  replace_file(folder / "preview.h5", [&](const std::filesystem::path& temporary) {
    h5::require_room(temporary,
                     static_cast<double>(sizeof(Region) * sources.size() + sizeof(Vec3) * probes.size()));
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    XdmfFile sidecar(folder / "preview.xdmf", false);
    h5::write_attribute(file, "physics", scenario.physics->name);
    h5::write_attribute(file, "materials", names);
    h5::write_dataset(file, "sources", H5T_NATIVE_DOUBLE, {sources.size(), 2, 3}, sources.data());
    h5::write_dataset(file, "probes", H5T_NATIVE_DOUBLE, {probes.size(), 3}, probes.data());
    write_regions(file, scenario);
    if (scenario.grid.dimensions() == 3 && !scenario.geometry.empty()) write_monitored_slices(file, scenario);
    for (const std::string& axes : slices_of(scenario.grid))
      write_slice(file, sidecar, scenario, axes, with_mesh && scenario.physics->is_electromagnetic());
    file.close();
    sidecar.close();
  });
}

}  // namespace undula
