#pragma once

#include <map>
#include <vector>

#include "solvers/monitors/monitor.hpp"
#include "solvers/monitors/sampling/trace_path.hpp"
#include "solvers/numerics/signals/real_fft.hpp"
#include "solvers/physics/face_guard.hpp"

namespace undula {

/// The derivative of an objective by the fields of every step. It is a sum of terms, each of which is one
/// point's weight times a signal.
class Pullback {
 public:
  struct Term {
    int field = 0;
    Index3 point{};  ///< One of the grid's own, which this rank stores or has an image of.
    double weight = 0;
    Index signal = 0;
  };

  /// A field's value at some place is the sum of those at these points, each times its weight.
  using Reads = std::vector<std::pair<Index3, double>>;

  /// `stored` are this rank's points.
  Pullback(const Context& context, const Box& stored);

  /// Those that concern this rank, of the points from which a monitor interpolates a field, or its slope.
  Reads reads_at(int field, const Vec3& position, std::optional<int> slope_axis = std::nullopt) const;
  /// The same for a point of the grid itself, which may lie past a periodic wall.
  Reads reads_of(Index3 point, double weight) const;

  /// Adds signals of zeros, and returns the number of the first. That is the first of a bundle.
  Index add_signals(Index count, Index steps);
  double& value(Index signal, Index step) {
    return bundles[signal / kInBundle][step * kInBundle + signal % kInBundle];
  }

  void add_terms(int field, const Reads& reads, double weight, Index signal);

  /// The real and the imaginary part of what each step counts for in a running transform, for each frequency
  /// in turn. Returns the number of the first. A field at half steps may count by its mean over each step.
  Index add_phasors(const MonitorRequest& request, const Source& reference, Index last_step, bool of_means);

  std::vector<Term> terms;
  std::vector<std::vector<double>> bundles;  ///< By step, as the fields stand before it.
  /// By their first signal. Their bundles are left empty, since there may be a quicker way than through
  /// those.
  std::map<Index, TraceCotangents> traces;

 private:
  const Context& context_;
  Box stored_;
  FaceGuard guard_;
  std::vector<PeriodicImage> images_;
};

/// The positions at which a monitor samples one of its fields, in the order of its records.
std::vector<Vec3> positions_of(const Scenario& scenario, const MonitorRequest& request, std::size_t variable);

}  // namespace undula
