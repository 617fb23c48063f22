#include "io/hdf5/results_index.hpp"

#include <map>
#include <numeric>

#include <hdf5_hl.h>

#include "io/formats/durable_file.hpp"
#include "io/hdf5/gradient_group.hpp"
#include "io/hdf5/results_heading.hpp"
#include "io/hdf5/variable_datasets.hpp"
#include "solvers/core/version.hpp"
#include "solvers/monitors/coordinates.hpp"

namespace undula {
namespace {

using MakeVariable = std::function<h5::Handle(hid_t group, std::size_t id, std::size_t variable)>;

class GroupWriter {
 public:
  GroupWriter(hid_t file, const ResultsIndex& index, std::size_t id)
      : index_(index), id_(id), series_(index.series[id]), group_(h5::create_group(file, series_.name)) {}

  void write(const MakeVariable& make_variable) {
    h5::write_attribute(group_, "type", series_.type);
    if (!series_.ports.empty()) add_ports();
    if (index_.is_survey()) add_scale({"shot", index_.shots()});
    add_coordinates(source_coordinates(index_.scenario, index_.shots()));
    if (!series_.lists.empty()) {
      add_scale({series_.lists, index_.records_of(id_)});
    } else if (series_.timed) {
      add_times(index_.records_of(id_));
    }
    for (const Series::Dimension& dimension : series_.dimensions) add_scale(dimension);
    add_coordinates(point_coordinates(index_.scenario, index_.scenario.monitors[id_], index_.shots()));
    for (std::size_t variable = 0; variable < series_.variables.size(); ++variable)
      describe_variable(variable, make_variable(group_, id_, variable));
  }

 private:
  void add_scale(const std::string& name, const std::string& unit, hid_t type, hsize_t size,
                 const void* values) {
    make_scale(name, unit, h5::write_in_chunks(group_, name, type, {size}, values));
  }

  /// A block at a time, since a run may be as long as it likes.
  void add_times(Index records) {
    constexpr Index kAtOnce = 1 << 17;
    h5::Handle dataset =
        h5::write_in_chunks(group_, "time", H5T_NATIVE_DOUBLE, {static_cast<hsize_t>(records)}, nullptr);
    for (Index first = 0; first < records; first += kAtOnce) {
      std::vector<double> times(std::min(kAtOnce, records - first));
      for (Index n = 0; n < std::ssize(times); ++n) times[n] = series_.time_of(first + n);
      h5::write_block(dataset, {static_cast<hsize_t>(first)}, {times.size()}, H5T_NATIVE_DOUBLE,
                      times.data());
    }
    make_scale("time", "s", std::move(dataset));
  }

  void make_scale(const std::string& name, const std::string& unit, h5::Handle dataset) {
    const h5::Handle& scale = scales_[name] = std::move(dataset);
    h5::write_attribute(scale, "units", unit);
    h5::check(H5DSset_scale(scale, name.c_str()));
    axes_.push_back(name);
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

  void add_coordinates(const std::vector<Coordinate>& coordinates) {
    for (const auto& [name, axes, extents, values] : coordinates) {
      const h5::Handle dataset = h5::write_in_chunks(group_, name, H5T_NATIVE_DOUBLE,
                                                     {extents.begin(), extents.end()}, values.data());
      h5::write_attribute(dataset, "units", "m");
      attach_scales(dataset, axes);
      coordinates_ += (coordinates_.empty() ? "" : " ") + name;
    }
  }

  void add_ports() {
    h5::write_attribute(group_, "ports", series_.ports);
    if (!index_.is_survey())
      h5::write_attribute(group_, "driven_port",
                          series_.ports[index_.scenario.sources.front().port.value_or(0)]);
  }

  void describe_variable(std::size_t variable, hid_t dataset) {
    h5::write_attribute(dataset, "units", series_.variables[variable].unit);
    if (!coordinates_.empty()) h5::write_attribute(dataset, "coordinates", coordinates_);
    attach_scales(dataset, {axes_.begin(), axes_.end() - series_.variables[variable].omitted});
  }

  const ResultsIndex& index_;
  std::size_t id_;
  const Series& series_;
  h5::Handle group_;
  std::map<std::string, h5::Handle> scales_;
  std::vector<std::string> axes_;  ///< Of the variables.
  std::string coordinates_;
};

/// All but the values: at most, and roughly.
double bytes_of_labels(const ResultsIndex& index) {
  auto bytes = static_cast<double>(index.config.size());
  for (const auto& array :
       index.gradient ? std::span(index.gradient->datasets) : std::span<const Gradient::Dataset>{})
    bytes += 16384 + 9.0 * static_cast<double>(array.values.size());
  double pieces = 0;
  for (const ResultsPart& part : index.contents.parts) pieces += static_cast<double>(part.pieces.size());
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    const Series& series = index.series[id];
    const Index records = index.records_of(id);
    bytes += 8.0 * static_cast<double>(records) +
             (4096 + 256 * pieces) * static_cast<double>(series.variables.size());
    if (const auto* probe = std::get_if<Probe>(&index.scenario.monitors[id].points))
      bytes += 32.0 * static_cast<double>(std::ssize(probe->positions) *
                                          (probe->spread == Probe::Spread::fixed ? 1 : index.shots()));
  }
  return bytes;
}

void write_index_file(const std::filesystem::path& path, const ResultsIndex& index, const std::string& status,
                      const ResultsContents& contents, const MakeVariable& make_variable) {
  const ResultsHeading heading{status, index.config, index.identity, to_text(contents)};
  h5::Handle file = h5::create_file(path, Communicator::alone());
  h5::write_attribute(file, "format_version", kResultsFormatVersion);
  h5::write_attribute(file, "undula_version", kVersion);
  h5::write_attribute(file, "status", status);
  h5::write_attribute(file, "physics", index.physics);
  h5::write_attribute(file, "config", heading.config);
  h5::write_attribute(file, "identity", heading.identity);
  h5::write_attribute(file, "contents", heading.contents);
  h5::write_attribute(file, "checksum", heading.checksum());
  for (std::size_t id = 0; id < index.series.size(); ++id) GroupWriter(file, index, id).write(make_variable);
  if (index.gradient) write_gradient(file, *index.gradient);
  h5::check(H5Fflush(file, H5F_SCOPE_LOCAL));
  file.close();
}

/// The shots that results.h5 shows, once it holds them itself, and then the parts of any others.
std::vector<ResultsPart> parts_once_standalone(const ResultsIndex& index, const std::string& name) {
  ResultsPart itself{name, 0, {}};
  for (Index shot = 0; shot < index.shots(); ++shot) itself.pieces.push_back(index.empty_piece(shot, shot));
  for (std::size_t id = 0; id < index.series.size(); ++id) {
    const Index records = index.records_of(id);
    for (std::size_t variable = 0; variable < index.series[id].variables.size(); ++variable) {
      for (const RecordSpan& span : spans_in(index.contents.parts, id, variable)) {
        if (span.shot < index.shots())
          itself.pieces[span.shot].records[id][variable] = std::min(span.first + span.count, records);
      }
    }
  }
  std::vector<ResultsPart> parts = shots_in(index.contents.parts, index.shots(), index.scenario.runs());
  parts.insert(parts.begin(), std::move(itself));
  return parts;
}

}  // namespace

Index ResultsIndex::records_of(std::size_t id) const {
  Index complete = series[id].records;
  for (std::size_t variable = 0; variable < series[id].variables.size() && !is_survey(); ++variable) {
    Index written = 0;
    for (const ResultsPart& part : contents.parts) written += part.pieces.front().records[id][variable];
    complete = std::min(complete, written);
  }
  return complete;
}

double ResultsIndex::bytes() const {
  double bytes = 0;
  for (std::size_t id = 0; id < series.size(); ++id) {
    for (std::size_t variable = 0; variable < series[id].variables.size(); ++variable) {
      const StoredVariable each = stored(id, variable);
      bytes +=
          static_cast<double>(h5::values_in(each.of_records(shots() * records_of(id))) * each.value_bytes);
    }
  }
  return bytes;
}

ResultsPart::Piece ResultsIndex::empty_piece(Index shot, Index row) const {
  ResultsPart::Piece piece{shot, row, {}};
  for (const Series& each : series) piece.records.emplace_back(each.variables.size());
  return piece;
}

void ResultsIndex::write(const std::filesystem::path& path, const std::string& status) const {
  replace_file(path, [&](const std::filesystem::path& temporary) {
    h5::require_room(temporary, bytes_of_labels(*this));
    write_index_file(temporary, *this, status, contents,
                     [&](hid_t group, std::size_t id, std::size_t variable) {
                       return refer_to_records(group, stored(id, variable), shots(), records_of(id),
                                               spans_in(contents.parts, id, variable));
                     });
  });
}

void ResultsIndex::write_standalone(const std::filesystem::path& path, const std::string& status,
                                    int compression, const std::function<void()>& when_ready) {
  ResultsContents standalone = contents;
  standalone.parts = parts_once_standalone(*this, path.filename());
  double in_parts = 0;
  for (const ResultsPart& part : contents.parts) in_parts += static_cast<double>(part.bytes);
  replace_file(path, [&](const std::filesystem::path& temporary) {
    constexpr double kWithPadding = 1.02;
    h5::require_room(temporary,
                     bytes_of_labels(*this) + kWithPadding * (compression > 0 ? in_parts : bytes()));
    write_index_file(temporary, *this, status, standalone,
                     [&](hid_t group, std::size_t id, std::size_t variable) {
                       RecordReader from = reader(path.parent_path(), id, variable);
                       return copy_records(group, from, shots(), records_of(id), compression);
                     });
    when_ready();
  });
  contents = std::move(standalone);
}

}  // namespace undula
