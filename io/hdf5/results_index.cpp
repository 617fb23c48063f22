#include "io/hdf5/results_index.hpp"

#include <map>
#include <numeric>
#include <tuple>

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "io/formats/durable_file.hpp"
#include "io/formats/strings.hpp"
#include "io/hdf5/part_file.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/core/version.hpp"

namespace undula {
namespace {

class GroupWriter {
 public:
  GroupWriter(hid_t file, const ResultsIndex& index, std::size_t id)
      : index_(index), id_(id), series_(index.series[id]), group_(h5::create_group(file, series_.name)) {}

  void write() {
    h5::write_attribute(group_, "type", series_.type);
    if (!series_.ports.empty()) add_ports();
    const Index records = index_.records_of(id_);
    if (index_.is_survey()) add_shots();
    if (series_.timed) add_times(records);
    for (const Series::Dimension& dimension : series_.dimensions) add_scale(dimension);
    add_positions();
    for (std::size_t variable = 0; variable < series_.variables.size(); ++variable)
      add_variable(variable, records);
  }

 private:
  void add_scale(const std::string& name, const std::string& unit, hid_t type, hsize_t size,
                 const void* values) {
    make_scale(name, unit, h5::write_dataset(group_, name, type, {size}, values), size);
  }

  /// A block at a time, since a run may be as long as it likes.
  void add_times(Index records) {
    constexpr Index kAtOnce = 1 << 17;
    h5::Handle dataset =
        h5::create_dataset(group_, "time", H5T_NATIVE_DOUBLE, {static_cast<hsize_t>(records)});
    for (Index first = 0; first < records; first += kAtOnce) {
      std::vector<double> times(std::min(kAtOnce, records - first));
      for (Index n = 0; n < std::ssize(times); ++n) times[n] = series_.time_of(first + n);
      h5::write_block(dataset, {static_cast<hsize_t>(first)}, {times.size()}, H5T_NATIVE_DOUBLE,
                      times.data());
    }
    make_scale("time", "s", std::move(dataset), records);
  }

  void make_scale(const std::string& name, const std::string& unit, h5::Handle dataset, hsize_t size) {
    const h5::Handle& scale = scales_[name] = std::move(dataset);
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

  void add_ports() {
    h5::write_attribute(group_, "ports", series_.ports);
    if (!index_.is_survey())
      h5::write_attribute(group_, "driven_port",
                          series_.ports[index_.scenario.sources.front().port.value_or(0)]);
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

  template <class T>
  std::vector<T> of_variable(const std::vector<T>& by_axis, std::size_t variable) const {
    return {by_axis.begin(), by_axis.end() - series_.variables[variable].omitted};
  }

  /// Maps the first `used` of a piece's `held` records to a shot's records from `first` on.
  void map_piece(hid_t properties, const ResultsPart& part, std::size_t variable, Index shot, Index first,
                 Index used, Index held) const {
    const Series own = series_.as_for(variable);
    const h5::Handle in_part = h5::create_space(extents_of(own, held));
    h5::select(in_part, h5::Extents(own.dimensions.size() + 1), extents_of(own, used));
    h5::Extents count = of_variable(extents_, variable);
    h5::Extents start(count.size());
    const std::size_t time_axis = index_.is_survey() ? 1 : 0;
    if (index_.is_survey()) std::tie(start[0], count[0]) = std::pair(shot, 1);
    if (series_.timed) std::tie(start[time_axis], count[time_axis]) = std::pair(first, used);
    const h5::Handle in_whole = h5::create_space(of_variable(extents_, variable));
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
    h5::check(H5Pset_fill_value(properties, h5::type_of(Precision::float64, series_.as_for(variable).complex),
                                missing.data()));
    std::vector<Index> mapped(index_.is_survey() ? index_.shots : 1);
    for (const ResultsPart& part : index_.parts) {
      for (const auto& [shot, counts] : part.pieces) {
        if (shot >= std::ssize(mapped)) continue;
        const Index held = counts[id_][variable];
        const Index used = std::min(held, records - mapped[shot]);
        if (used > 0) map_piece(properties, part, variable, shot, mapped[shot], used, held);
        mapped[shot] += used;
      }
    }
    return properties;
  }

  void add_variable(std::size_t variable, Index records) {
    const h5::Handle dataset =
        h5::create_dataset(group_, series_.variables[variable].name,
                           h5::type_of(series_.precision, series_.as_for(variable).complex),
                           of_variable(extents_, variable), mapping_of(variable, records));
    h5::write_attribute(dataset, "units", series_.variables[variable].unit);
    if (!coordinates_.empty()) h5::write_attribute(dataset, "coordinates", coordinates_);
    attach_scales(dataset, of_variable(axes_, variable));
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

/// At most, and roughly.
double bytes_of(const ResultsIndex& index) {
  auto bytes = static_cast<double>(index.config.size());
  double pieces = 0;
  for (const ResultsPart& part : index.parts) pieces += static_cast<double>(part.pieces.size());
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    const Series& series = index.series[id];
    const Index records = index.records_of(id);
    bytes += 8.0 * static_cast<double>(records) +
             (4096 + 256 * pieces) * static_cast<double>(series.variables.size());
    if (const auto* probe = std::get_if<Probe>(&index.scenario.monitors[id].points))
      bytes += 32.0 * static_cast<double>(std::ssize(probe->positions) *
                                          (probe->spread == Probe::Spread::fixed ? 1 : index.shots));
  }
  return bytes;
}

}  // namespace

ResultsHeading read_heading(const std::filesystem::path& path) {
  const h5::Handle file = h5::open_file(path);
  const int version = h5::read_number_attribute(file, "format_version");
  if (version > kResultsFormatVersion) {
    throw InputError(fmt::format(
        "{}: has format version {}, and this program reads up to {}; use Undula {} or newer", path.string(),
        version, kResultsFormatVersion, h5::read_text_attribute(file, "undula_version")));
  }
  return {h5::read_text_attribute(file, "status"), h5::read_text_attribute(file, "config"),
          H5Aexists(file, "identity") > 0 ? h5::read_text_attribute(file, "identity") : ""};
}

Index ResultsIndex::records_of(std::size_t id) const {
  Index complete = series[id].records;
  for (std::size_t variable = 0; variable < series[id].variables.size() && !is_survey(); ++variable) {
    Index written = 0;
    for (const ResultsPart& part : parts) written += part.pieces.front().records[id][variable];
    complete = std::min(complete, written);
  }
  return complete;
}

ResultsPart::Piece ResultsIndex::empty_piece(Index shot) const {
  ResultsPart::Piece piece{shot, {}};
  for (const Series& each : series) piece.records.emplace_back(each.variables.size());
  return piece;
}

std::string ResultsIndex::name_in_part(std::size_t id, std::size_t variable, Index shot) const {
  const std::string& name = series[id].variables[variable].name;
  return is_survey() ? fmt::format("{}.{}", name, shot) : name;
}

void ResultsIndex::write(const std::filesystem::path& path, const std::string& status) const {
  replace_file(path, [&](const std::filesystem::path& temporary) {
    h5::require_room(temporary, bytes_of(*this));
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    h5::write_attribute(file, "format_version", kResultsFormatVersion);
    h5::write_attribute(file, "undula_version", kVersion);
    h5::write_attribute(file, "status", status);
    h5::write_attribute(file, "physics", physics);
    h5::write_attribute(file, "config", config);
    h5::write_attribute(file, "identity", identity);
    for (std::size_t id = 0; id < series.size(); ++id) GroupWriter(file, *this, id).write();
    file.close();
  });
}

}  // namespace undula
