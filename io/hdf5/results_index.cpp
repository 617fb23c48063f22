#include "io/hdf5/results_index.hpp"

#include <map>
#include <numeric>
#include <tuple>

#include <fmt/core.h>
#include <hdf5_hl.h>

#include "io/formats/text_file.hpp"
#include "io/hdf5/part_file.hpp"
#include "solvers/core/version.hpp"

namespace undula {
namespace {

class GroupWriter {
 public:
  GroupWriter(hid_t file, const ResultsIndex& index, std::size_t id)
      : index_(index), id_(id), series_(index.series[id]), group_(h5::create_group(file, series_.name)) {}

  void write() {
    h5::write_attribute(group_, "type", series_.type);
    const Index records = index_.is_survey() ? series_.records : complete_records();
    if (index_.is_survey()) add_shots();
    if (series_.timed) {
      std::vector<double> times(records);
      for (Index n = 0; n < records; ++n) times[n] = series_.time_of(n);
      add_scale("time", "s", H5T_NATIVE_DOUBLE, records, times.data());
    }
    for (const Series::Dimension& dimension : series_.dimensions) add_scale(dimension);
    add_positions();
    for (std::size_t variable = 0; variable < series_.variables.size(); ++variable)
      add_variable(variable, records);
  }

 private:
  /// Some variables are written a step after others; a record counts once all of them are.
  Index complete_records() const {
    Index complete = series_.records;
    for (std::size_t variable = 0; variable < series_.variables.size(); ++variable) {
      Index written = 0;
      for (const ResultsIndex::Part& part : index_.parts) written += part.records[id_][variable];
      complete = std::min(complete, written);
    }
    return complete;
  }

  void add_scale(const std::string& name, const std::string& unit, hid_t type, hsize_t size,
                 const void* values) {
    const h5::Handle& scale = scales_[name] = h5::write_dataset(group_, name, type, {size}, values);
    h5::write_attribute(scale, "units", unit);
    h5::check(H5DSset_scale(scale, name.c_str()));
    axes_.push_back(name);
    extents_.push_back(size);
  }

  void add_scale(const Series::Dimension& dimension) {
    if (!dimension.labels.empty())
      return add_scale(dimension.name, dimension.unit, H5T_NATIVE_DOUBLE, dimension.size,
                       dimension.labels.data());
    std::vector<Index> numbers(dimension.size);
    std::iota(numbers.begin(), numbers.end(), 0);
    add_scale(dimension.name, "1", H5T_NATIVE_INT64, dimension.size, numbers.data());
  }

  void attach_scales(hid_t dataset, const std::vector<std::string>& axes) {
    for (unsigned n = 0; n < axes.size(); ++n) h5::check(H5DSattach_scale(dataset, scales_.at(axes[n]), n));
  }

  /// x, y and z of some points, as coordinates over the given axes.
  void add_coordinates(const std::string& prefix, const std::vector<Vec3>& points,
                       const std::vector<std::string>& axes, const h5::Extents& extents) {
    for (int a = 0; a < 3; ++a) {
      std::vector<double> values(points.size());
      std::transform(points.begin(), points.end(), values.begin(),
                     [a](const Vec3& point) { return point[a]; });
      const h5::Handle dataset =
          h5::write_dataset(group_, prefix + kAxisNames[a], H5T_NATIVE_DOUBLE, extents, values.data());
      h5::write_attribute(dataset, "units", "m");
      attach_scales(dataset, axes);
      coordinates_ += (coordinates_.empty() ? "" : " ") + prefix + kAxisNames[a];
    }
  }

  void add_shots() {
    add_scale({"shot", index_.shots});
    std::vector<Vec3> sources(index_.shots);
    for (Index shot = 0; shot < index_.shots; ++shot) sources[shot] = index_.scenario.shots[shot].position;
    add_coordinates("source_", sources, {"shot"}, {sources.size()});
  }

  void add_positions() {
    const auto* probe = std::get_if<Probe>(&index_.scenario.monitors[id_].points);
    if (probe == nullptr) return;
    if (probe->spread == Probe::Spread::fixed)
      return add_coordinates("", probe->positions, {"point"}, {probe->positions.size()});
    std::vector<Vec3> all;
    for (Index shot = 0; shot < index_.shots; ++shot) {
      for (const Vec3& position : index_.scenario.positions_in(shot, *probe)) all.push_back(position);
    }
    add_coordinates("", all, {"shot", "point"},
                    {static_cast<hsize_t>(index_.shots), probe->positions.size()});
  }

  /// Maps the first `used` of a piece's `held` records to a shot's records from `first` on.
  void map_piece(hid_t properties, const ResultsIndex::Part& part, std::size_t variable, Index shot,
                 Index first, Index used, Index held) const {
    const h5::Handle in_part = h5::create_space(extents_of(series_, held));
    h5::select(in_part, h5::Extents(series_.dimensions.size() + 1), extents_of(series_, used));
    h5::Extents start(extents_.size());
    h5::Extents count = extents_;
    const std::size_t time_axis = index_.is_survey() ? 1 : 0;
    if (index_.is_survey()) std::tie(start[0], count[0]) = std::pair(shot, 1);
    if (series_.timed) std::tie(start[time_axis], count[time_axis]) = std::pair(first, used);
    const h5::Handle in_whole = h5::create_space(extents_);
    h5::select(in_whole, start, count);
    const std::string source =
        fmt::format("/{}/{}", replaced(series_.name, "%", "%%"), index_.name_in_part(id_, variable, shot));
    h5::check(H5Pset_virtual(properties, in_whole, part.path.c_str(), source.c_str(), in_part));
  }

  /// Makes a dataset virtual, as the run of its pieces in the parts.
  h5::Handle mapping_of(std::size_t variable, Index records) const {
    h5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    // HDF5 reads a missing part as the fill value, without a word. That should not look like a result.
    const std::array missing{std::nan(""), std::nan("")};
    h5::check(
        H5Pset_fill_value(properties, h5::type_of(Precision::float64, series_.complex), missing.data()));
    Index first = 0;
    for (const ResultsIndex::Part& part : index_.parts) {
      for (const Index shot : part.shots) map_piece(properties, part, variable, shot, 0, records, records);
      if (index_.is_survey()) continue;
      const Index held = part.records[id_][variable];
      const Index used = std::min(held, records - first);
      if (used > 0) map_piece(properties, part, variable, 0, first, used, held);
      first += used;
    }
    return properties;
  }

  void add_variable(std::size_t variable, Index records) {
    const h5::Handle dataset = h5::create_dataset(group_, series_.variables[variable].name,
                                                  h5::type_of(series_.precision, series_.complex), extents_,
                                                  mapping_of(variable, records));
    h5::write_attribute(dataset, "units", series_.variables[variable].unit);
    if (!coordinates_.empty()) h5::write_attribute(dataset, "coordinates", coordinates_);
    attach_scales(dataset, axes_);
  }

  const ResultsIndex& index_;
  std::size_t id_;
  const Series& series_;
  h5::Handle group_;
  std::map<std::string, h5::Handle> scales_;
  std::vector<std::string> axes_;  ///< Of the variables.
  h5::Extents extents_;
  std::string coordinates_;
};

}  // namespace

std::string ResultsIndex::name_in_part(std::size_t id, std::size_t variable, Index shot) const {
  const std::string& name = series[id].variables[variable].name;
  return is_survey() ? fmt::format("{}.{}", name, shot) : name;
}

void ResultsIndex::write(const std::filesystem::path& path, const std::string& status) const {
  const std::filesystem::path temporary = path.string() + ".tmp";
  try {
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    h5::write_attribute(file, "format_version", kResultsFormatVersion);
    h5::write_attribute(file, "undula_version", kVersion);
    h5::write_attribute(file, "status", status);
    h5::write_attribute(file, "physics", physics);
    h5::write_attribute(file, "config", config);
    for (std::size_t id = 0; id < series.size(); ++id) GroupWriter(file, *this, id).write();
    file.close();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.what()));
  }
  publish(temporary, path);
}

}  // namespace undula
