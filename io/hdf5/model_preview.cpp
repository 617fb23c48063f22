#include "io/hdf5/model_preview.hpp"

#include "io/formats/text_file.hpp"
#include "io/hdf5/handle.hpp"
#include "solvers/geometry/scene.hpp"

namespace undula {
namespace {

/// Pixel centres, or the middle of an axis that the slice lies across.
std::vector<double> pixels_along(const Axis& axis, bool in_plane) {
  constexpr Index kMostPixels = 800;
  const Index count = in_plane ? std::min(8 * axis.cells, kMostPixels) : 1;
  std::vector<double> centres;
  for (Index n = 0; n < count; ++n) {
    centres.push_back(axis.position((static_cast<double>(n) + 0.5) * static_cast<double>(axis.cells) /
                                    static_cast<double>(count)));
  }
  return centres;
}

void write_slice(hid_t file, const Scene& scene, const std::string& axes) {
  const h5::Handle group = h5::create_group(file, axes);
  std::array<std::vector<double>, 3> pixels;
  for (int axis = 0; axis < 3; ++axis) {
    pixels[axis] = pixels_along(scene.grid()[axis], axes.find(kAxisNames[axis]) != std::string::npos);
    h5::write_attribute(h5::write_dataset(group, kAxisNames[axis], H5T_NATIVE_DOUBLE, {pixels[axis].size()},
                                          pixels[axis].data()),
                        "units", "m");
  }
  std::vector<int> materials;
  for (const double z : pixels[2]) {
    for (const double y : pixels[1]) {
      const Region row{{pixels[0].front(), y, z}, {pixels[0].back(), y, z}};
      const Scene seen = scene.where(
          [&](const Scene::Item& item) { return item.bounds.touches(row) ? Cover::part : Cover::none; });
      for (const double x : pixels[0]) materials.push_back(seen.material_at({x, y, z}));
    }
  }
  h5::write_dataset(group, "material", H5T_NATIVE_INT, {pixels[2].size(), pixels[1].size(), pixels[0].size()},
                    materials.data());
}

std::vector<std::string> slices_of(const Grid& grid) {
  if (grid.dimensions() == 3) return {"xy", "xz", "yz"};
  std::string extended;
  for (int axis = 0; axis < 3; ++axis) extended += grid[axis].collapsed() ? "" : kAxisNames[axis];
  return {extended};
}

}  // namespace

void write_model_preview(const Scenario& scenario, const std::string& physics,
                         const std::filesystem::path& path) {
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

  const std::filesystem::path temporary = path.string() + ".tmp";
  h5::Handle file = h5::create_file(temporary, Communicator::alone());
  h5::write_attribute(file, "physics", physics);
  h5::write_attribute(file, "materials", names);
  h5::write_dataset(file, "sources", H5T_NATIVE_DOUBLE, {sources.size(), 2, 3}, sources.data());
  h5::write_dataset(file, "probes", H5T_NATIVE_DOUBLE, {probes.size(), 3}, probes.data());
  const Scene scene(scenario);
  for (const std::string& axes : slices_of(scenario.grid)) write_slice(file, scene, axes);
  file.close();
  publish(temporary, path);
}

}  // namespace undula
