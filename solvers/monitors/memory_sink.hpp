#pragma once

#include <map>

#include "solvers/backends/device_array.hpp"
#include "solvers/monitors/coordinates.hpp"
#include "solvers/monitors/kept_bytes.hpp"
#include "solvers/monitors/sink.hpp"
#include "solvers/parallel/communicator.hpp"

namespace undula {

/// Keeps all records in memory, in the precision of their series. What it was not given is NaN.
class MemorySink final : public Sink {
 public:
  /// By "monitor/variable": the records one after another, with the parts of a complex value side by side.
  using Values = std::map<std::string, std::vector<double>>;

  /// One variable as results.h5 has it: by shot if the job is a survey, then by record if the series is
  /// timed, and then by its dimensions.
  struct Array {
    std::vector<Index> shape;
    std::vector<std::byte> bytes;
  };

  /// On a device it keeps the records that it gets whole from there, and must not outlive the job.
  enum class Place { host, device };

  MemorySink() = default;
  explicit MemorySink(Place place) : place_(place) {}

  /// One for each monitor.
  const std::vector<Series>& series() const { return series_; }
  const std::vector<Coordinate>& coordinates(std::size_t series) const { return coordinates_.at(series); }
  /// 0 unless the job is a survey.
  Index survey_shots() const { return survey_shots_; }
  /// The number of the port that a single run drives.
  int driven_port() const { return driven_port_; }
  /// In each shot.
  Index records_of(std::size_t series) const;

  /// Throws std::out_of_range for a shot in which this rank took no part.
  Values values(Index shot = 0) const;
  /// The sink no longer has it afterwards.
  Array take(std::size_t series, std::size_t variable, Index records);
  std::vector<Index> shape_of(std::size_t series, std::size_t variable, Index records) const;

  /// The same into an array on the device; or null, and nothing is taken, if it has them on the host.
  std::shared_ptr<DeviceArray> take_on_device(std::size_t series, std::size_t variable, Index records,
                                              const std::shared_ptr<Backend>& keeper);
  /// Of the first shot, by "monitor/variable".
  const KeptBytes& bytes_of(const std::string& name) const;

  /// Gives every rank all the records that any has. They call it together, after the run.
  void share(const Communicator& ranks);

  void begin_job(const Scenario& scenario) override;
  void begin_shot(Index shot) override;
  int declare(Series series) override;
  void append(int id, int variable, Index records, const Slab& slab, const void* values) override;
  void append_from_device(int id, int variable, Index records, const Slab& slab,
                          const DeviceBytes& values) override;

 private:
  using ByVariable = std::map<std::pair<std::size_t, std::size_t>, KeptBytes>;

  std::string name_of(const ByVariable::key_type& place) const;
  Index bytes_in_record(std::size_t series, std::size_t variable) const;

  Place place_ = Place::host;
  std::vector<Series> series_;
  std::vector<std::vector<Coordinate>> coordinates_;
  Index survey_shots_ = 0;
  int driven_port_ = 0;
  std::map<Index, ByVariable> shots_{{0, {}}};
  Index shot_ = 0;
  bool more_follow_ = false;
};

}  // namespace undula
