#include "solvers/gradient/history.hpp"

#include <bit>

#include "solvers/core/constants.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

int HistoryShape::lines_for(Index last_step, Index stride) {
  // Some rows stay empty, so that the abrupt ends of two histories do not meet.
  const Index samples = last_step / stride + 1;
  return static_cast<int>(std::bit_ceil(static_cast<std::size_t>(samples + samples / 10 + 8)) / 2);
}

std::vector<double> HistoryShape::angles() const {
  std::vector<double> angles{0, -kPi / 2};
  for (int n = 2; n < 2 * lines; ++n)
    angles.push_back(std::remainder(angles[n / 2] / 2 + n % 2 * kPi, 2 * kPi));
  return angles;
}

std::vector<std::complex<double>> HistoryShape::exponents() const {
  const std::vector<double> all = angles();
  std::vector<std::complex<double>> exponents;
  for (int n = lines; n < 2 * lines; ++n) exponents.emplace_back(damping(), -all[n]);
  return exponents;
}

bool is_idle(const Physics& physics, const Sensitivity::Channel& channel, std::uint32_t idle_slots) {
  const int slot = physics.fields()[channel.field].slot;
  return slot < 32 && (idle_slots >> slot & 1U) != 0;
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
void History<Real>::look(Index step, Moment moment) {
  using Reading = Sensitivity::Reading;
  if (step % shape_.stride != 0 || shape_.points.empty()) return;
  const Index sample = step / shape_.stride;
  const Layout& layout = fields_.layout();
  const Index3 extents = layout.frame.to_storage(shape_.points.extents());
  const Index3 strides = layout.frame.to_storage(layout.view.stride);
  // The later rows are the imaginary parts of a remainder by x^lines + i.
  const double factor =
      (sample < shape_.lines ? 1 : -1) * std::exp(-shape_.damping() * static_cast<double>(sample));
  for (std::size_t n = 0; n < places_.size(); ++n) {
    const Sensitivity::Channel& channel = sensitivity_.channels()[n];
    const Reading reading = of_adjoint_ ? channel.adjoint : channel.forward;
    const bool is_gain = reading == Reading::gain || reading == Reading::gain_without_sources;
    const Moment last =
        reading == Reading::start
            ? Moment::start
            : (reading == Reading::gain_without_sources ? Moment::before_sources : Moment::end);
    if (places_[n] < 0 || (moment != last && !(is_gain && moment == Moment::start))) continue;
    context_.backend.run(KeepSample<Real>{
        shape_.points.size(),
        {static_cast<unsigned>(extents[0]), static_cast<unsigned>(extents[1])},
        {strides[1], strides[2]},
        fields_.field(context_.physics.fields()[channel.field].slot) + layout.view.offset(shape_.points.low),
        values_.data() + places_[n] * shape_.values() + sample * kInHistoryBlock,
        Index{2} * shape_.lines,
        static_cast<Real>(moment == last ? factor : 1),
        is_gain && moment == last});
  }
}

template <class Real>
void History<Real>::transform(const Real* roots) {
  context_.backend.run(
      TransformHistories<Real>{values_.size() / (2 * shape_.lines), shape_.lines, roots, values_.data()});
}

template class History<float>;
template class History<double>;

}  // namespace undula
