#pragma once

#include <functional>

#include "solvers/core/scenario/triangles.hpp"
#include "solvers/setup/description/description.hpp"
#include "solvers/setup/description/gradient.hpp"

namespace undula {

/// The dataset of the results that some data must fit.
struct DataShape {
  std::string name;
  Index shots = 0;             ///< None unless the job is a survey.
  std::vector<Index> extents;  ///< In a shot.
  bool complex = false;
  bool may_end_early = false;  ///< The data may then have any number of records.
  /// Of a probe's records, in seconds; 0 for any other monitor.
  double interval = 0;
  /// For a probe: where a shot has its source, and then its receivers.
  std::function<std::vector<Vec3>(Index shot)> positions_in{};
};

/// The traces that a waveform names, with their times and values.
struct WaveformFile {
  std::vector<Tabulated> traces;
  std::vector<Vec3> receivers{};  ///< Where each was recorded, if the file says.
};

/// Reads what a description names, so that set-up knows no format. Mistakes are thrown as InputError.
class Files {
 public:
  virtual ~Files() = default;

  /// Turns a path into the one that the other calls take, and returns whether there is anything there.
  virtual bool locate(std::string& path) const = 0;
  /// Of all of a file's bytes.
  virtual std::uint32_t checksum(const std::string& path) const = 0;

  /// Gives a model its samples and their identity. `grid_extends` says along which axes the grid does.
  virtual Model open_model(const ModelFile& file, const std::array<bool, 3>& grid_extends) const = 0;
  virtual ClosedMesh read_mesh(const std::string& path) const = 0;
  virtual WaveformFile read_waveforms(const Tabulated& waveform) const = 0;
  virtual std::vector<Vec3> read_positions(const std::string& path, const Grid& grid) const = 0;
  /// A source for each row of a table. What a row does not say is as in `pattern`.
  virtual std::vector<Source> read_sources(const std::string& path, const Grid& grid, const Source& pattern,
                                           const QuantityKind& amplitude) const = 0;
  /// From the headers of SEG-Y.
  virtual std::vector<Shot> read_shots(const std::string& path, const Grid& grid) const = 0;

  /// With `is_real`, a complex dataset takes real data, which holds for both of its parts.
  virtual std::shared_ptr<const ShotData> open_data(const DataEntry& data, const DataShape& shape,
                                                    const Grid& grid, bool is_real) const = 0;
  virtual const Named<LibraryEntry>& material_library() const = 0;
  /// Throws unless SEG-Y can hold traces with this interval and so many samples.
  virtual void check_gather(double interval, Index samples) const = 0;
};

}  // namespace undula
