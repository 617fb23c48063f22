#include "solvers/gradient/history.hpp"

#include <algorithm>
#include <bit>

#include "solvers/core/constants.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

Index HistoryShape::rows_to_transform(Index samples) {
  // Some rows stay empty, so that the abrupt ends of two histories do not meet.
  return static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(samples + samples / 10 + 8)));
}

std::vector<double> HistoryShape::angles() const {
  std::vector<double> angles{0, -kPi / 2};
  for (int n = 2; n < rows; ++n) angles.push_back(std::remainder(angles[n / 2] / 2 + n % 2 * kPi, 2 * kPi));
  return angles;
}

std::vector<std::complex<double>> HistoryShape::exponents() const {
  const std::vector<double> all = angles();
  std::vector<std::complex<double>> exponents;
  for (int n = lines(); n < rows; ++n) exponents.emplace_back(damping(), -all[n]);
  return exponents;
}

bool is_idle(const Physics& physics, const Sensitivity::Channel& channel, std::uint32_t idle_slots) {
  const int slot = physics.fields()[channel.field].slot;
  return slot < 32 && (idle_slots >> slot & 1U) != 0;
}

bool is_idle(const Physics& physics, const Sensitivity& sensitivity, const Sensitivity::Product& product,
             std::uint32_t idle_slots) {
  return std::ranges::all_of(product, [&](const auto& pair) {
    return is_idle(physics, sensitivity.channels()[pair[1]], idle_slots);
  });
}

NumberedBox numbered(const Layout& layout, const Box& points) {
  const Index3 extents = layout.frame.to_storage(points.extents());
  const Index3 strides = layout.frame.to_storage(layout.view.stride);
  return {{static_cast<unsigned>(extents[0]), static_cast<unsigned>(extents[1])}, {strides[1], strides[2]}};
}

Index3 numbered_point(const Frame& frame, const Box& points, Index number) {
  const Index3 at = point_in({{}, frame.to_storage(points.extents())}, number);
  Index3 point = points.low;
  for (int a = 0; a < 3; ++a) point[a] += at[frame.storage_axis(a)];
  return point;
}

template <class Real>
History<Real>::History(const Context& context, const Sensitivity& sensitivity, const HistoryShape& shape,
                       const Observable<Real>& fields, bool of_adjoint)
    : context_(context), sensitivity_(sensitivity), shape_(shape), fields_(fields), of_adjoint_(of_adjoint) {
  int kept = 0;
  for (const Sensitivity::Channel& channel : sensitivity.channels()) {
    places_.push_back(is_idle(context.physics, channel, shape.idle_slots) ? -1 : kept++);
    spans_a_step_ =
        spans_a_step_ || (of_adjoint ? channel.adjoint : channel.forward) != Sensitivity::Reading::start;
  }
  values_ = {context.backend, kept * shape.values()};
}

template <class Real>
void History<Real>::begin(Index first_sample) {
  first_sample_ = first_sample;
  if (shape_.is_transformed) values_.fill_with_zeros();
}

template <class Real>
void History<Real>::look(Index step, Moment moment) {
  using Reading = Sensitivity::Reading;
  if (!keeps(step) || shape_.points.empty()) return;
  const Index row = step / shape_.stride - first_sample_;
  const Layout& layout = fields_.layout();
  // The later rows are the imaginary parts of a remainder by x^lines + i.
  const double factor = shape_.is_transformed ? (row < shape_.lines() ? 1 : -1) *
                                                    std::exp(-shape_.damping() * static_cast<double>(row))
                                              : 1;
  for (std::size_t n = 0; n < places_.size(); ++n) {
    if (places_[n] < 0) continue;
    const Sensitivity::Channel& channel = sensitivity_.channels()[n];
    const auto field = [&](int slots_on) {
      return fields_.field(context_.physics.fields()[channel.field].slot + channel.slots_on + slots_on) +
             layout.view.offset(shape_.points.low);
    };
    const auto keep = [&](Real weight, bool subtracts, double on_all, const Real* other = nullptr) {
      context_.backend.run(KeepSample<Real>{
          shape_.points.size(), numbered(layout, shape_.points), field(0),
          values_.data() + places_[n] * shape_.values() +
              row * (shape_.is_transformed ? kInHistoryBlock : shape_.padded_points()),
          shape_.is_transformed ? shape_.rows : 1, weight, subtracts, static_cast<Real>(on_all), other});
    };
    const Reading reading = of_adjoint_ ? channel.adjoint : channel.forward;
    const bool is_a_difference = reading != Reading::start && reading != Reading::end;
    const Moment last =
        reading == Reading::start
            ? Moment::start
            : (reading == Reading::gain_without_sources ? Moment::before_sources : Moment::end);
    if (moment == last) {
      keep(1, is_a_difference, factor);
    } else if (moment == Moment::start && reading == Reading::second_difference) {
      keep(2, false, 1, field(1));
    } else if (moment == Moment::start && is_a_difference) {
      keep(1, false, 1);
    }
  }
}

template <class Real>
void History<Real>::transform(const Real* roots) {
  context_.backend.run(
      TransformHistories<Real>{values_.size() / shape_.rows, shape_.lines(), roots, values_.data()});
}

template class History<float>;
template class History<double>;

}  // namespace undula
