#pragma once

#include <complex>
#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/backends/tasks/histories.hpp"
#include "solvers/engine/step_watcher.hpp"
#include "solvers/monitors/monitor.hpp"
#include "solvers/physics/sensitivity.hpp"

namespace undula {

/// The size of the histories of a shot.
struct HistoryShape {
  Index stride = 1;  ///< The steps between samples.
  Index rows = 0;    ///< Each holds one sample.
  Box points;
  std::uint32_t idle_slots = 0;  ///< Those fields are not kept.
  /// Such histories are damped as they go on, so that a convolution of two does not wrap around however long
  /// the medium remembers.
  bool is_transformed = false;

  /// The fewest that a transform needs for so many samples.
  static Index rows_to_transform(Index samples);

  int lines() const { return static_cast<int>(rows / 2); }
  Index padded_points() const { return round_up(points.size(), kInHistoryBlock); }
  /// In the history of one field, or in the spectra of one product.
  Index values() const { return padded_points() * rows; }
  /// Of a sample against the one before, as a logarithm.
  double damping() const { return 2.5 / lines(); }
  /// The angle of each divisor's constant; see TransformHistories. The last `lines` are those of the delays.
  std::vector<double> angles() const;
  /// The logarithm of the advance by one sample, for each line.
  std::vector<std::complex<double>> exponents() const;

  bool operator==(const HistoryShape&) const = default;
};

/// Keeps every few steps of the fields that a gradient needs, in the back end's memory.
template <class Real>
class History final : public StepWatcher {
 public:
  /// All but the shape must outlive it.
  History(const Context& context, const Sensitivity& sensitivity, const HistoryShape& shape,
          const Observable<Real>& fields, bool of_adjoint);

  /// It then keeps the samples from that one on, as far as it has rows.
  void begin(Index first_sample);

  bool needs_fields_at(Index step) const override {
    return keeps(step) || (spans_a_step_ && keeps(step - 1));
  }
  void look(Index step, Moment moment) override;

  /// `roots` are those of TransformHistories.
  void transform(const Real* roots);
  /// Null if that channel is idle.
  const Real* of(int channel) const {
    return places_[channel] < 0 ? nullptr : values_.data() + places_[channel] * shape_.values();
  }

  /// Of a history that is not transformed. Null if that channel is idle.
  const Real* sample_of(int channel, Index sample) const {
    return places_[channel] < 0 ? nullptr : of(channel) + (sample - first_sample_) * shape_.padded_points();
  }

 private:
  bool keeps(Index step) const {
    const Index row = step / shape_.stride - first_sample_;
    return step % shape_.stride == 0 && row >= 0 && row < shape_.rows;
  }

  const Context& context_;
  const Sensitivity& sensitivity_;
  HistoryShape shape_;
  const Observable<Real>& fields_;
  bool of_adjoint_;
  bool spans_a_step_ = false;
  Index first_sample_ = 0;
  std::vector<int> places_;  ///< Of each channel among those that are kept.
  Buffer<Real> values_;
};

NumberedBox numbered(const Layout& layout, const Box& points);
/// The point of a box that has some number there.
Index3 numbered_point(const Frame& frame, const Box& points, Index number);

/// Whether the field of a channel is one of some idle slots.
bool is_idle(const Physics& physics, const Sensitivity::Channel& channel, std::uint32_t idle_slots);
/// The same for all the forward fields of a product.
bool is_idle(const Physics& physics, const Sensitivity& sensitivity, const Sensitivity::Product& product,
             std::uint32_t idle_slots);

}  // namespace undula
