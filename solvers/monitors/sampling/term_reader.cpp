#include "solvers/monitors/sampling/term_reader.hpp"

namespace undula {

template <class Real>
TermReader<Real>::TermReader(const Context& context, const Observable<Real>& observable,
                             const FieldTerm& term, const SamplePoints& points)
    : backend_(context.backend), observable_(observable), slot_(context.physics.fields()[term.field].slot) {
  const FaceGuard guard(context.scenario, observable.layout().box());
  all_.emplace(context, observable.layout(), guard, term, points);
  if (context.cuts != nullptr) {
    places_near_faces_ = {backend_, near_cuts_.emplace(context, observable.layout(), term, points).places()};
  } else if (points.lattice) {
    const PointsNearFaces near(context, guard, term.field, points);
    if (!near.places.empty()) near_faces_.emplace(context, observable.layout(), guard, term, near.points);
    places_near_faces_ = {backend_, near.places};
  }
  values_near_faces_ = {backend_, places_near_faces_.size()};
}

template <class Real>
void TermReader<Real>::list_runs(std::vector<Index>& runs) const {
  all_->list_runs(runs);
  if (near_faces_) near_faces_->list_runs(runs);
}

template <class Real>
void TermReader<Real>::read(typename Sample<Real>::Part part, Real* values) const {
  const Real* field = observable_.field(slot_);
  backend_.run(all_->task(part, field, values));
  if (near_faces_) backend_.run(near_faces_->task(part, field, values_near_faces_.data()));
  if (near_cuts_) backend_.run(near_cuts_->task(part, observable_.field(0), values_near_faces_.data()));
  backend_.run(
      Scatter<Real>{places_near_faces_.size(), places_near_faces_.data(), values_near_faces_.data(), values});
}

template class TermReader<float>;
template class TermReader<double>;

}  // namespace undula
