#pragma once

#include <filesystem>
#include <map>

#include "io/models/held_array.hpp"
#include "solvers/setup/files.hpp"

namespace undula {

/// By the name that a config gives as a model's `file`.
using HeldArrays = std::map<std::string, HeldArray>;

/// The files that a config names, relative to its folder.
class ConfigFiles final : public Files {
 public:
  /// The arrays must outlive it.
  ConfigFiles(std::filesystem::path folder, const HeldArrays& arrays)
      : folder_(std::move(folder)), arrays_(arrays) {}

  bool locate(std::string& path) const override;
  std::uint32_t checksum(const std::string& path) const override;
  Model open_model(const ModelFile& file, const std::array<bool, 3>& grid_extends) const override;
  ClosedMesh read_mesh(const std::string& path) const override;
  WaveformFile read_waveforms(const Tabulated& waveform) const override;
  std::vector<Vec3> read_positions(const std::string& path, const Grid& grid) const override;
  std::vector<Source> read_sources(const std::string& path, const Grid& grid, const Source& pattern,
                                   const QuantityKind& amplitude) const override;
  std::vector<Shot> read_shots(const std::string& path, const Grid& grid) const override;
  std::shared_ptr<const ShotData> open_data(const DataEntry& data, const DataShape& shape, const Grid& grid,
                                            bool is_real) const override;
  const Named<LibraryEntry>& material_library() const override;
  void check_gather(double interval, Index samples) const override;

 private:
  std::filesystem::path folder_;
  const HeldArrays& arrays_;
};

}  // namespace undula
