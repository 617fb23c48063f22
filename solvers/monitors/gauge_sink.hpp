#pragma once

#include <vector>

#include "solvers/core/scenario/gauges.hpp"
#include "solvers/monitors/sink.hpp"
#include "solvers/parallel/communicator.hpp"

namespace undula {

/// Takes the traces of a probe, and hands the channels of some gauges to another sink. A probe gives all its
/// fields the same records in turn, so nothing is held back after the last of them.
template <class Real>
class GaugeSink final : public Sink {
 public:
  /// The gauges and the sink must outlive it.
  GaugeSink(const Gauges& gauges, Series of_channels, Communicator communicator, Sink& sink);

  int declare(Series of_points) override;
  void append(int series, int variable, Index records, const Slab& slab, const void* values) override;

 private:
  const Gauges& gauges_;
  Series of_channels_;
  Communicator communicator_;
  Sink& sink_;
  Index points_ = 0;
  std::vector<double> sums_;  ///< By record, then channel.
};

/// The transpose of that. It takes values by record and channel, and gives them by field, record and point.
std::vector<std::vector<double>> spread_over_points(const Gauges& gauges, Index points,
                                                    const std::vector<double>& of_channels);

}  // namespace undula
