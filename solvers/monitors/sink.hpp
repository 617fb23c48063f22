#pragma once

#include <span>
#include <string>
#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/core/scenario/scenario.hpp"
#include "solvers/core/unfilled_vector.hpp"

namespace undula {

/// What one monitor records: variables over time and some dimensions.
struct Series {
  struct Dimension {
    std::string name;
    Index size = 0;
    std::string unit = "1";
    std::vector<double> labels{};  ///< None where its entries are merely numbered.
  };
  struct Variable {
    std::string name;
    std::string unit;
    bool real = false;  ///< Even if the series is complex.
    int omitted = 0;    ///< The last dimensions, along which it does not vary.
  };

  std::string name;
  std::string type;
  Precision precision = Precision::float32;
  bool complex = false;
  bool timed = true;  ///< Otherwise it has one record, made at the end.
  /// Instead of times, its records are a list of these things. It is made at the end, and has at most
  /// `records`.
  std::string lists{};
  bool stored = true;  ///< Otherwise each record is shown at once, and then forgotten.
  Index every = 1;
  double interval = 0;  ///< Record n is at n * every * interval seconds.
  Index records = 0;
  std::vector<Dimension> dimensions;  ///< After time, slowest first.
  std::vector<Variable> variables;
  std::vector<std::string> ports{};  ///< The names of those that a dimension numbers.

  /// With the dimensions and the type of one variable.
  Series as_for(std::size_t variable) const {
    Series one = *this;
    one.complex = complex && !variables[variable].real;
    one.dimensions.resize(dimensions.size() - variables[variable].omitted);
    return one;
  }

  double values_per_record() const {
    double values = 1;
    for (const Dimension& dimension : dimensions) values *= static_cast<double>(dimension.size);
    return values;
  }
  int bytes_per_value() const { return (precision == Precision::float32 ? 4 : 8) * (complex ? 2 : 1); }
  /// How many records a timed series has at or before a step.
  Index records_up_to(Index step, double time_step) const {
    if (interval == time_step) return step / every + 1;
    return static_cast<Index>(static_cast<double>(step) * time_step / interval + 1e-9) + 1;
  }
  double time_of(Index record) const { return static_cast<double>(record * every) * interval; }
};

/// The part of a record that one rank holds, by dimension. It may be empty.
struct Slab {
  std::vector<Index> start;
  std::vector<Index> count;
  bool more_follow = false;  ///< The next slab is of the same records. This is the same on all ranks.
};

/// Bytes in a back end's memory.
struct DeviceBytes {
  Backend& backend;
  std::span<const std::byte> bytes;

  /// In the same memory.
  std::shared_ptr<const Buffer<std::byte>> copy() const {
    auto kept = std::make_shared<Buffer<std::byte>>(backend, std::ssize(bytes));
    if (!bytes.empty()) backend.copy(kept->data(), bytes.data(), bytes.size());
    return kept;
  }
};

/// Where results go. All ranks make the same calls in the same order.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Comes first, in a run that writes no folder. The scenario lasts only as long as the run.
  virtual void begin_job(const Scenario& /*scenario*/) {}
  /// The series are then declared again, in the same order. A job that is no survey has shot 0.
  virtual void begin_shot(Index /*shot*/) {}

  /// Returns the number by which append() knows the series.
  virtual int declare(Series series) = 0;

  /// Adds the next records of one variable. `values` holds this rank's slab of each, densely; a
  /// rank that has nothing to add may pass null.
  virtual void append(int series, int variable, Index records, const Slab& slab, const void* values) = 0;

  /// The same for values that the back end has, until the call returns.
  virtual void append_from_device(int series, int variable, Index records, const Slab& slab,
                                  const DeviceBytes& values) {
    if (values.bytes.empty()) return append(series, variable, records, slab, nullptr);
    if (values.backend.on_host()) return append(series, variable, records, slab, values.bytes.data());
    on_host_.resize(values.bytes.size());
    values.backend.download(on_host_.data(), values.bytes.data(), on_host_.size());
    append(series, variable, records, slab, on_host_.data());
  }

 private:
  UnfilledVector<std::byte> on_host_;  ///< It is kept, since fresh pages cost more than the copy.
};

}  // namespace undula
