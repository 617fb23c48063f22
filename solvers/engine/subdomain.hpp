#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/engine/state_layout.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// One rank's fields and medium in the back end's memory, as kernels want them.
template <class Real>
class Subdomain {
 public:
  Subdomain(const Job& job, const StateLayout& layout, const PackedCoefficients<Real>& medium, bool in_place);

  Real* state() const { return copies_[current_].data(); }
  const CellShares& cell_shares() const { return shares_; }

  /// The arguments of the next step; after it, call stepped().
  Sweep<Real> next_sweep() const { return sweep_to(copies_[(current_ + 1) % copies_.size()].data()); }
  void stepped() { current_ = (current_ + 1) % copies_.size(); }

  /// For kernels that only read.
  Sweep<Real> current_sweep() const { return sweep_to(state()); }

 private:
  Sweep<Real> sweep_to(Real* next) const;
  void describe_axis(const Job& job, const StateLayout& layout, int storage_axis);

  std::vector<Buffer<Real>> copies_;
  std::size_t current_ = 0;
  Buffer<std::uint32_t> pack_of_run_;
  Buffer<Real> packs_;
  std::vector<Buffer<Real>> tables_;
  std::vector<Buffer<double>> share_tables_;
  Sweep<Real> sweep_;
  CellShares shares_{};
};

}  // namespace undula
