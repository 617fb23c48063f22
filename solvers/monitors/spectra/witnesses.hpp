#pragma once

#include <functional>

#include "solvers/backends/buffer.hpp"
#include "solvers/backends/tasks/transforms.hpp"
#include "solvers/monitors/monitor.hpp"
#include "solvers/monitors/spectra/ringing.hpp"
#include "solvers/monitors/spectra/source_spectrum.hpp"

namespace undula {

/// A few of a monitor's points, whose transforms of one field tell whether all of them have converged. They
/// are chosen by their place among all the points, so every split of a job reads the same bits.
template <class Real>
class Witnesses {
 public:
  /// Where a rank holds a point's transforms: at value * place + frequency * number, in complex values.
  struct Strides {
    Index value = 1;
    Index frequency = 1;
  };

  /// `place_here` gives the place in this rank's records of one of all the `points`, if it has that one.
  /// `salt` sets its signs apart from those of the monitor's other witnesses.
  Witnesses(const Context& context, Index points, Index frequencies, Strides strides, bool at_half_steps,
            std::size_t salt, const std::function<std::optional<Index>(Index)>& place_here);

  Index count() const { return std::ssize(latest_); }
  /// Says where the monitor's newest record lies on the device.
  void note_record(const Real* record) { record_ = record; }

  /// Passes that record on, as the sums that a reading has. It waits on the device until flush(), or until
  /// there are many. All ranks call both together.
  void pass_to(Ringing& ringing, Index step);
  void flush(Ringing& ringing);
  /// Adds its transforms to a reading, each with its newest value times `tail`. All ranks call it together.
  void add_to(TransformReading& reading, const double* totals, std::span<const std::complex<double>> tail);
  void keep_state(Archive& archive, const std::string& name, const double* totals);

 private:
  /// For each witness, its transforms and then its newest value.
  std::vector<double> collect(const double* totals);

  Context context_;
  Index frequencies_;
  Strides strides_;
  std::vector<std::pair<int, double>>
      sums_;              ///< Which of a reading's sums each witness goes into, and its weight there.
  Buffer<Index> places_;  ///< -1 for another rank's.
  Buffer<double> picked_;
  Buffer<typename Gather<Real>::Pair> reads_;  ///< None if this rank has no witness.
  Buffer<Real> waiting_;
  std::vector<Index> waiting_steps_;
  const Real* record_ = nullptr;
  std::vector<double> latest_;  ///< Of the newest record, which a resumed run no longer has on the device.
};

/// How a monitor whose readings are its witnesses' sums is amended; see Ringing::Amend.
void amend_sum(TransformReading& reading, std::size_t sum, std::span<const std::complex<double>> gains);

}  // namespace undula
