#include "io/config/config_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/config/config_type.hpp"
#include "io/formats/binary_file.hpp"
#include "io/formats/stl.hpp"
#include "io/formats/tables/point_table.hpp"
#include "io/formats/tables/source_table.hpp"
#include "io/formats/tables/waveform_table.hpp"
#include "io/models/model_file.hpp"
#include "io/models/shot_data.hpp"
#include "io/models/wavelet.hpp"
#include "io/segy/segy_writer.hpp"
#include "io/segy/shots.hpp"

namespace undula {

bool ConfigFiles::locate(std::string& path) const {
  if (arrays_.contains(path)) return true;
  path = std::filesystem::absolute(folder_ / path).lexically_normal();
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

std::uint32_t ConfigFiles::checksum(const std::string& path) const {
  return arrays_.contains(path) ? 0 : BinaryFile(path).checksum();
}

Model ConfigFiles::open_model(const ModelFile& file, const std::array<bool, 3>& grid_extends) const {
  const std::string axes = file.axes.value_or("");
  if (const auto held = arrays_.find(file.path); held != arrays_.end())
    return {undula::open_model(file, held->second, grid_extends),
            {},
            fmt::format("array {} {}", held->second.serial, axes)};
  const auto samples = undula::open_model(file, grid_extends);
  std::error_code unknown;
  const auto written = std::filesystem::last_write_time(file.path, unknown).time_since_epoch().count();
  return {samples,
          {},
          fmt::format("{} {} {} {} {}", file.path, written, file.dataset.value_or(""), axes,
                      fmt::join(samples->shape(), "x"))};
}

ClosedMesh ConfigFiles::read_mesh(const std::string& path) const { return read_stl(path); }

WaveformFile ConfigFiles::read_waveforms(const Tabulated& waveform) const {
  const auto held = arrays_.find(waveform.path);
  if (auto file = read_wavelets(waveform, held != arrays_.end() ? &held->second : nullptr)) return *file;
  WaveformFile file{{waveform}};
  read_samples(file.traces.front());
  return file;
}

std::vector<Vec3> ConfigFiles::read_positions(const std::string& path, const Grid& grid) const {
  return undula::read_positions(path, grid);
}

std::vector<Source> ConfigFiles::read_sources(const std::string& path, const Grid& grid,
                                              const Source& pattern, const QuantityKind& amplitude) const {
  return undula::read_sources(path, grid, pattern, amplitude);
}

std::vector<Shot> ConfigFiles::read_shots(const std::string& path, const Grid& grid) const {
  return shots_in_segy(path, grid);
}

std::shared_ptr<const ShotData> ConfigFiles::open_data(const DataEntry& data, const DataShape& shape,
                                                       const Grid& grid, bool is_real) const {
  const auto held = arrays_.find(data.path);
  return open_shot_data(data, held != arrays_.end() ? &held->second : nullptr, shape, grid, is_real);
}

const Named<LibraryEntry>& ConfigFiles::material_library() const { return undula::material_library(); }

void ConfigFiles::check_gather(double interval, Index samples) const { check_segy_limits(interval, samples); }

}  // namespace undula
