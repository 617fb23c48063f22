#include "solvers/monitors/sampling/field_sampler.hpp"

namespace undula {

template <class Real>
FieldSampler<Real>::FieldSampler(const Context& context, const Observable<Real>& observable, int field,
                                 const SamplePoints& points)
    : backend_(context.backend),
      field_(monitored_fields(context.physics)[field]),
      at_half_steps_(context.physics.fields()[field_.terms.front().field].at_half_steps &&
                     !field_.is_integral),
      time_step_(context.scenario.time_step),
      count_(points.count()) {
  readers_.reserve(field_.terms.size());
  for (const FieldTerm& term : field_.terms) readers_.emplace_back(context, observable, term, points);
  if (!field_.is_stepped()) term_values_ = {backend_, count_};
  if (integrates()) integral_ = Buffer<Real>::zeros(backend_, count_);
}

template <class Real>
void FieldSampler<Real>::list_runs(std::vector<Index>& runs) const {
  for (const TermReader<Real>& reader : readers_) reader.list_runs(runs);
}

template <class Real>
void FieldSampler<Real>::sum_terms(double factor, bool adds, Real* values) {
  for (std::size_t n = 0; n < readers_.size(); ++n) {
    readers_[n].read(Sample<Real>::Part::whole, term_values_.data());
    backend_.run(AddScaled<Real>{count_, static_cast<Real>(factor * field_.terms[n].weight), adds || n > 0,
                                 term_values_.data(), values});
  }
}

template <class Real>
void FieldSampler<Real>::follow() {
  if (integrates()) sum_terms(time_step_, true, integral_.data());
}

template <class Real>
void FieldSampler<Real>::reserve(Index records) {
  capacity_ = records;
  records_ = {backend_, records * count()};
}

template <class Real>
void FieldSampler<Real>::sample(typename Sample<Real>::Part part) {
  Real* record = records_.data() + complete_ * count();
  if (field_.is_stepped()) {
    readers_.front().read(part, record);
  } else if (integrates()) {
    backend_.run(AddScaled<Real>{count_, 1, false, integral_.data(), record});
  } else {
    sum_terms(at_half_steps_ ? 0.5 : 1, part == Sample<Real>::Part::second_half, record);
  }
  waiting_ = part == Sample<Real>::Part::first_half;
  if (!waiting_) ++complete_;
}

template <class Real>
void FieldSampler<Real>::begin_record() {
  sample(at_half_steps_ ? Sample<Real>::Part::first_half : Sample<Real>::Part::whole);
}

template <class Real>
void FieldSampler<Real>::complete_record() {
  if (waiting_) sample(Sample<Real>::Part::second_half);
}

template <class Real>
std::vector<Real> FieldSampler<Real>::take() {
  std::vector<Real> values = records_.download(taken_ * count(), complete_records() * count());
  take_in_place();
  return values;
}

template <class Real>
const Real* FieldSampler<Real>::take_in_place() {
  const Real* first = records_.data() + taken_ * count();
  if (full()) complete_ = 0;
  taken_ = complete_;
  return first;
}

template class FieldSampler<float>;
template class FieldSampler<double>;

}  // namespace undula
