#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/engine/state/bookmark.hpp"
#include "solvers/engine/state/painted_medium.hpp"
#include "solvers/engine/state/state_layout.hpp"
#include "solvers/monitors/monitor.hpp"

namespace undula {

/// One rank's fields and medium in the back end's memory, as kernels want them.
template <class Real>
class Subdomain {
 public:
  /// The fields are undefined until they are cleared.
  Subdomain(const Context& context, const StateLayout& layout, bool in_place,
            std::shared_ptr<const PaintedMedium<Real>> medium);

  const PaintedMedium<Real>& medium() const { return *medium_; }
  std::shared_ptr<const PaintedMedium<Real>> shared_medium() const { return medium_; }
  /// See Sweep::idle_fields.
  void set_idle_fields(std::uint32_t fields) { sweep_.idle_fields = fields; }

  void clear();
  /// Both leave the step to their caller.
  void save(Bookmark<Real>& bookmark) const;
  void restore(const Bookmark<Real>& bookmark);

  Real* state() const { return copies_[current_].data(); }
  /// The array of a field, by the slot that it has now.
  Real* field(int slot) const { return state() + (sweep_.origin - first_point_) + slot * sweep_.field_size; }
  const CellShares& cell_shares() const { return shares_; }

  /// The arguments of each phase of the next pass; after the last, call stepped().
  Sweep<Real> next_sweep() const { return sweep_to((current_ + 1) % copies_.size()); }
  void stepped(int steps);

  /// The same sweep over the real part of the fields, 0, or their imaginary part.
  Sweep<Real> in_part(Sweep<Real> sweep, int part) const;

  void keep_poles(Archive& archive) {
    if (poles_) poles_->keep_state(archive, current_);
  }

  /// For kernels that only read.
  Sweep<Real> current_sweep() const { return sweep_to(current_); }

 private:
  Sweep<Real> sweep_to(std::size_t next_copy) const;
  void describe_axis(const Context& context, const StateLayout& layout, int storage_axis);

  Backend& backend_;
  std::shared_ptr<const PaintedMedium<Real>> medium_;
  Index first_point_;
  Index part_size_;
  bool swaps_fields_;
  std::vector<Buffer<Real>> copies_;
  std::size_t current_ = 0;
  std::optional<PoleState<Real>> poles_;
  std::vector<Buffer<Real>> tables_;
  std::vector<Buffer<double>> share_tables_;
  Sweep<Real> sweep_;
  CellShares shares_{};
};

}  // namespace undula
