#include "io/segy/convert.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <hdf5_hl.h>
#include <unistd.h>

#include "io/formats/destination.hpp"
#include "io/formats/durable_file.hpp"
#include "io/hdf5/handle.hpp"

namespace undula {
namespace {

namespace fs = std::filesystem;

constexpr Index kValuesAtOnce = Index{1} << 20;
constexpr Index kHeadersAtOnce = Index{1} << 14;

/// The narrowest type that holds every value. IBM floats reach 7e75, so they need a double.
hid_t lossless_type(const NumberFormat& format) {
  if (!format.is_integer()) {
    return format.kind == NumberKind::ieee_float && format.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  }
  const bool is_signed = format.kind == NumberKind::signed_integer;
  switch (format.bytes) {
    case 1: return is_signed ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
    case 2: return is_signed ? H5T_NATIVE_INT16 : H5T_NATIVE_UINT16;
    case 8: return is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
    default: return is_signed ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  }
}

h5::Extents extents(std::initializer_list<Index> sizes) { return {sizes.begin(), sizes.end()}; }

/// The values first + n * step.
h5::Handle write_scale(hid_t file, const char* name, hid_t type, const char* unit, Index size, double first,
                       double step) {
  h5::Handle scale = h5::create_dataset(file, name, type, extents({size}));
  std::vector<double> values;
  for (Index done = 0; done < size; done += kValuesAtOnce) {
    values.resize(std::min(kValuesAtOnce, size - done));
    for (Index n = 0; n < std::ssize(values); ++n) values[n] = first + static_cast<double>(done + n) * step;
    h5::write_block(scale, extents({done}), {values.size()}, H5T_NATIVE_DOUBLE, values.data());
  }
  h5::write_attribute(scale, "units", unit);
  h5::check(H5DSset_scale(scale, name));
  return scale;
}

h5::Handle write_time_scale(hid_t file, const SegyFile& segy) {
  if (segy.sample_interval() == 0)
    return write_scale(file, "time", H5T_NATIVE_DOUBLE, "1", segy.samples(), 0, 1);
  return write_scale(file, "time", H5T_NATIVE_DOUBLE, "s", segy.samples(), segy.header(0).delay,
                     segy.sample_interval());
}

struct Column {
  std::string name;
  std::string unit;  ///< empty for a whole number
  std::function<double(const SegyTraceHeader&)> value;
};

std::vector<Column> header_columns(bool is_geographic) {
  using Header = SegyTraceHeader;
  const char* horizontal = is_geographic ? "degree" : "m";
  std::vector<Column> columns{{"field_record", "", &Header::field_record},
                              {"trace_number", "", &Header::trace_number},
                              {"inline", "", &Header::inline_number},
                              {"crossline", "", &Header::crossline_number},
                              {"cdp", "", &Header::cdp},
                              {"cdp_x", horizontal, &Header::cdp_x},
                              {"cdp_y", horizontal, &Header::cdp_y},
                              {"offset", "m", &Header::offset},
                              {"delay", "s", &Header::delay}};
  for (int axis = 0; axis < 3; ++axis) {
    const char* unit = axis < 2 ? horizontal : "m";
    const std::string name = kAxisNames[axis];
    columns.push_back({"source_" + name, unit, [axis](const Header& header) { return header.source[axis]; }});
    columns.push_back(
        {"receiver_" + name, unit, [axis](const Header& header) { return header.receiver[axis]; }});
  }
  return columns;
}

/// Returns the names of the datasets, as a `coordinates` attribute lists them.
std::string write_headers(hid_t file, const SegyFile& segy, hid_t trace_scale) {
  const std::vector<Column> columns = header_columns(segy.header(0).is_geographic);
  std::vector<h5::Handle> datasets;
  std::string names;
  for (const Column& column : columns) {
    const hid_t type = column.unit.empty() ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE;
    datasets.push_back(h5::create_dataset(file, column.name, type, extents({segy.traces()})));
    h5::write_attribute(datasets.back(), "units", column.unit.empty() ? "1" : column.unit);
    h5::check(H5DSattach_scale(datasets.back(), trace_scale, 0));
    names += (names.empty() ? "" : " ") + column.name;
  }
  std::vector<SegyTraceHeader> headers;
  std::vector<double> values;
  for (Index done = 0; done < segy.traces(); done += kHeadersAtOnce) {
    headers.resize(std::min(kHeadersAtOnce, segy.traces() - done));
    values.resize(headers.size());
    for (Index n = 0; n < std::ssize(headers); ++n) headers[n] = segy.header(done + n);
    for (std::size_t n = 0; n < columns.size(); ++n) {
      std::transform(headers.begin(), headers.end(), values.begin(), columns[n].value);
      h5::write_block(datasets[n], extents({done}), {values.size()}, H5T_NATIVE_DOUBLE, values.data());
    }
  }
  for (h5::Handle& dataset : datasets) dataset.close();
  return names;
}

template <class Value>
void copy_samples(const SegyFile& segy, void (SegyFile::*read)(Index, Index, std::span<Value>) const,
                  hid_t type, hid_t dataset) {
  const Index samples_at_once = std::min(segy.samples(), kValuesAtOnce);
  const Index traces_at_once = kValuesAtOnce / samples_at_once;
  std::vector<Value> values;
  for (Index trace = 0; trace < segy.traces(); trace += traces_at_once) {
    for (Index sample = 0; sample < segy.samples(); sample += samples_at_once) {
      const Index traces = std::min(traces_at_once, segy.traces() - trace);
      const Index samples = std::min(samples_at_once, segy.samples() - sample);
      values.resize(traces * samples);
      for (Index n = 0; n < traces; ++n)
        (segy.*read)(trace + n, sample, std::span(values).subspan(n * samples, samples));
      h5::write_block(dataset, extents({trace, sample}), extents({traces, samples}), type, values.data());
    }
  }
}

void write_texts(hid_t file, const SegyFile& segy) {
  if (segy.layout().is_su()) return;
  h5::write_attribute(file, "text_header", segy.text(0));
  std::string extended;
  for (Index block = 1; block < segy.layout().text_blocks; ++block) extended += segy.text(block) + "\n";
  if (!extended.empty()) h5::write_attribute(file, "extended_text_header", extended);
}

void write_contents(hid_t file, const SegyFile& segy) {
  const NumberFormat& format = segy.layout().format;
  write_texts(file, segy);
  const h5::Handle trace = write_scale(file, "trace", H5T_NATIVE_INT64, "1", segy.traces(), 0, 1);
  const h5::Handle time = write_time_scale(file, segy);
  h5::Handle traces =
      h5::create_dataset(file, "traces", lossless_type(format), extents({segy.traces(), segy.samples()}));
  h5::check(H5DSattach_scale(traces, trace, 0));
  h5::check(H5DSattach_scale(traces, time, 1));
  h5::write_attribute(traces, "coordinates", write_headers(file, segy, trace));
  if (format.is_integer()) {
    const hid_t type = format.kind == NumberKind::signed_integer ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
    copy_samples(segy, &SegyFile::read_integers, type, traces);
  } else {
    copy_samples(segy, &SegyFile::read, H5T_NATIVE_DOUBLE, traces);
  }
  traces.close();
}

}  // namespace

void convert_segy(const fs::path& in, const fs::path& out, const SegyOptions& options, bool overwrite) {
  const SegyFile segy(in, options);
  check_destination(in, out, overwrite);
  const auto write = [&](const fs::path& temporary) {
    h5::Handle file = h5::create_file(temporary, Communicator::alone());
    write_contents(file, segy);
    file.close();
  };
  // The folder is the user's, so the name must not be one of theirs.
  replace_file(out, write, fmt::format(".{}.tmp", getpid()));
}

}  // namespace undula
