#pragma once

#include <map>
#include <memory>

#include "solvers/backends/buffer.hpp"
#include "solvers/gradient/symmetric_form.hpp"
#include "solvers/monitors/pullback.hpp"
#include "solvers/numerics/signals/thinning.hpp"

namespace undula {

/// One signal of a pullback, as some points of the adjoint run get it.
struct AdjointSignal {
  Index signal = 0;
  bool at_half_steps = false;       ///< What a step makes of such a field is seen a step later.
  SymmetricForm::Filters layers{};  ///< Their stretch must be taken out.

  auto operator<=>(const AdjointSignal&) const = default;
};

/// Plays the signals of pullbacks backwards, without their high tones, into tables in the back end's memory.
///
/// All that lies between a probe's records and those tables is linear, and is the same for every trace. So
/// where there are far more traces than records, the host works out only the response to each record, and the
/// back end mixes the traces from those.
template <class Real>
class SignalTables {
 public:
  struct Table {
    std::shared_ptr<Buffer<Real>> values;  ///< See SourceTerms::table.
    std::vector<double> sizes;             ///< What each signal has been divided by; zero if it is nothing.
  };

  /// A response is likely to serve so many `shots`; with none, nothing is mixed. The rest must outlive it.
  SignalTables(Backend& backend, const Thinning& thinning, Index shots)
      : backend_(backend), thinning_(thinning), shots_(shots) {}

  /// The signals of each of the pullback's traces must be listed together. The table begins with `last_step`.
  Table make(Pullback pullback, std::span<const AdjointSignal> signals, Index last_step);

 private:
  /// See MixRecords.
  struct Response {
    std::array<Index, 3> lengths{};  ///< Its records, and the last steps of its path and of its table.
    double size = 0;                 ///< What the weights have been divided by.
    Index taps = 0;
    Buffer<Index> first_records;
    Buffer<Real> weights;
  };

  bool mixes(const TraceCotangents& traces, Index last_step) const;
  const Response& response_for(const TraceCotangents& traces, bool at_half_steps, Index last_step);
  /// Fills the columns of some traces, whose first signal in the pullback is `first`.
  void mix(const TraceCotangents& traces, Index first, std::span<const AdjointSignal> signals,
           Index last_step, Table& table);

  Backend& backend_;
  const Thinning& thinning_;
  Index shots_;
  std::map<std::string, Response> responses_;  ///< The latest, by the name of its path.
};

}  // namespace undula
