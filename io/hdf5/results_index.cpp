#include "io/hdf5/results_index.hpp"

#include <map>
#include <numeric>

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
    const Index records = complete_records();
    std::vector<double> times(records);
    for (Index n = 0; n < records; ++n) times[n] = static_cast<double>(n * series_.every) * index_.time_step;
    add_scale("time", "s", H5T_NATIVE_DOUBLE, records, times.data());
    for (const Series::Dimension& dimension : series_.dimensions) add_scale(dimension);

    std::string others;
    for (const Series::Coordinate& coordinate : series_.coordinates) {
      if (coordinate.name == coordinate.dimension) continue;
      const h5::Handle dataset = h5::write_dataset(group_, coordinate.name, H5T_NATIVE_DOUBLE,
                                                   {coordinate.values.size()}, coordinate.values.data());
      h5::write_attribute(dataset, "units", coordinate.unit);
      h5::check(H5DSattach_scale(dataset, scales_.at(coordinate.dimension), 0));
      others += (others.empty() ? "" : " ") + coordinate.name;
    }
    for (std::size_t variable = 0; variable < series_.variables.size(); ++variable)
      add_variable(variable, records, others);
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
  }

  void add_scale(const Series::Dimension& dimension) {
    for (const Series::Coordinate& coordinate : series_.coordinates) {
      if (coordinate.name != dimension.name) continue;
      return add_scale(dimension.name, coordinate.unit, H5T_NATIVE_DOUBLE, dimension.size,
                       coordinate.values.data());
    }
    std::vector<Index> numbers(dimension.size);
    std::iota(numbers.begin(), numbers.end(), 0);
    add_scale(dimension.name, "1", H5T_NATIVE_INT64, dimension.size, numbers.data());
  }

  /// Makes a dataset virtual, as the run of its pieces in the parts.
  h5::Handle mapping_of(std::size_t variable, Index records) const {
    h5::Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    // HDF5 reads a missing part as the fill value, without a word. That should not look like a result.
    const double missing = std::numeric_limits<double>::quiet_NaN();
    h5::check(H5Pset_fill_value(properties, H5T_NATIVE_DOUBLE, &missing));
    const std::string source =
        fmt::format("/{}/{}", replaced(series_.name, "%", "%%"), series_.variables[variable].name);
    Index first = 0;
    for (const ResultsIndex::Part& part : index_.parts) {
      const Index held = part.records[id_][variable];
      const Index used = std::min(held, records - first);
      if (used == 0) continue;
      const h5::Extents count = extents_of(series_, used);
      h5::Extents start(count.size());
      const h5::Handle in_part = h5::create_space(extents_of(series_, held));
      h5::select(in_part, start, count);
      start[0] = first;
      const h5::Handle in_whole = h5::create_space(extents_of(series_, records));
      h5::select(in_whole, start, count);
      h5::check(H5Pset_virtual(properties, in_whole, part.path.c_str(), source.c_str(), in_part));
      first += used;
    }
    return properties;
  }

  void add_variable(std::size_t variable, Index records, const std::string& coordinates) {
    const h5::Handle dataset =
        h5::create_dataset(group_, series_.variables[variable].name, h5::type_of(series_.precision),
                           extents_of(series_, records), mapping_of(variable, records));
    h5::write_attribute(dataset, "units", series_.variables[variable].unit);
    if (!coordinates.empty()) h5::write_attribute(dataset, "coordinates", coordinates);
    h5::check(H5DSattach_scale(dataset, scales_.at("time"), 0));
    for (unsigned n = 0; n < series_.dimensions.size(); ++n) {
      h5::check(H5DSattach_scale(dataset, scales_.at(series_.dimensions[n].name), n + 1));
    }
  }

  const ResultsIndex& index_;
  std::size_t id_;
  const Series& series_;
  h5::Handle group_;
  std::map<std::string, h5::Handle> scales_;
};

}  // namespace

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
