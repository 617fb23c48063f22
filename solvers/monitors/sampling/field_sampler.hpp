#pragma once

#include "solvers/monitors/sampling/term_reader.hpp"

namespace undula {

/// Interpolates one field at this rank's share of a monitor's points, and keeps the records on the
/// device until they are taken.
template <class Real>
class FieldSampler {
 public:
  /// The field is one of monitored_fields().
  FieldSampler(const Context& context, const Observable<Real>& observable, int field,
               const SamplePoints& points);

  Index count() const { return count_; }
  bool at_half_steps() const { return at_half_steps_; }
  bool integrates() const { return field_.is_integral; }
  /// Brings an integral up to the step that the fields are at. Call it at every step, before any record.
  void follow();
  /// On the device; null unless it integrates.
  Real* integral() const { return integrates() ? integral_.data() : nullptr; }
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
  /// The same on the device, where they stay until the next record is begun.
  const Real* take_in_place();

 private:
  void sample(typename Sample<Real>::Part part);
  /// Sets some values to the sum of the terms times a factor, or adds that to them.
  void sum_terms(double factor, bool adds, Real* values);

  Backend& backend_;
  MonitoredField field_;
  bool at_half_steps_;
  double time_step_;
  Index count_;
  std::vector<TermReader<Real>> readers_;  ///< By term.
  Buffer<Real> term_values_;               ///< Unless the field is a stepped one.
  Buffer<Real> integral_;

  Buffer<Real> records_;
  Index capacity_ = 0;
  Index taken_ = 0;
  Index complete_ = 0;
  bool waiting_ = false;
};

}  // namespace undula
