#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// Coordinates by axis: of each point in turn, or of a lattice that holds every combination.
struct SamplePoints {
  std::array<std::vector<double>, 3> coordinates;
  bool lattice = false;

  Index count() const;
};

/// Interpolates one field at this rank's share of a monitor's points, and keeps the records on the
/// device until they are taken.
template <class Real>
class FieldSampler {
 public:
  FieldSampler(const Job& job, const Observable<Real>& observable, int field, const SamplePoints& points);

  Index count() const { return task_.count; }
  bool at_half_steps() const { return field_.at_half_steps; }
  /// Adds the runs that it reads; see run_of(). Some may come more than once.
  void list_runs(std::vector<Index>& runs) const;
  void reserve(Index records);

  void begin_record();
  void complete_record();
  bool waiting() const { return waiting_; }
  bool full() const { return complete_ == capacity_; }

  Index complete_records() const { return complete_ - taken_; }
  /// The complete records that have not been taken yet, one after another.
  std::vector<Real> take();
  /// The same for a sampler of one record, which stays on the device until the next is begun.
  const Real* take_in_place() {
    complete_ = 0;
    return records_.data();
  }

 private:
  void sample(typename Sample<Real>::Part part);

  Backend& backend_;
  const Observable<Real>& observable_;
  const FieldInfo& field_;
  std::array<std::vector<Index>, 3> first_taps_;
  std::array<Buffer<Index>, 3> offsets_;
  std::array<Buffer<Real>, 3> weights_;
  Sample<Real> task_;

  Buffer<Real> records_;
  Index capacity_ = 0;
  Index taken_ = 0;
  Index complete_ = 0;
  bool waiting_ = false;
};

}  // namespace undula
