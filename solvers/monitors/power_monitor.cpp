#include "solvers/monitors/power_monitor.hpp"

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/errors.hpp"
#include "solvers/physics/cuts/substance_finder.hpp"
#include "solvers/physics/mechanical/mechanical.hpp"

namespace undula {

template <class Real>
PowerMonitor<Real>::PowerMonitor(const Context& context, const Observable<Real>& observable,
                                 const MonitorRequest& request)
    : context_(context),
      request_(request),
      is_steady_(context.scenario.has_a_sine()),
      channels_(channels_of(context, observable, request)) {
  const Index points = channels_.front().sampler.count();
  for (Channel<Real>& channel : channels_) channel.sampler.reserve(1);
  for (int n = 0; n < (request.kind == MonitorKind::heating ? 1 : 3); ++n)
    totals_.push_back(Buffer<double>::zeros(context.backend, points));
  if (request.kind != MonitorKind::heating) return;
  moduli_ = {context.backend, moduli_at_points()};
  mechanisms_ = Buffer<double>::zeros(context.backend, moduli_.size());
}

template <class Real>
std::vector<Real> PowerMonitor<Real>::moduli_at_points() const {
  const auto& physics = dynamic_cast<const Mechanical&>(context_.physics);
  const Box places = channels_.front().written_box();
  std::vector<Real> moduli((1 + physics.mechanisms()) * places.size());
  if (places.empty()) return moduli;
  const auto along = lattice_coordinates(context_.scenario, std::get<Lattice>(request_.points));
  const auto position_of = [&](Index n) {
    const Index3 place = point_in(places, n);
    return Vec3{along[0][place[0]], along[1][place[1]], along[2][place[2]]};
  };
  const SubstanceFinder finder(context_.scenario);
  const Medium medium = finder.medium_of(
      {finder.cell_of(position_of(0)), Box::of(finder.cell_of(position_of(places.size() - 1))).high});
#pragma omp parallel for schedule(static)
  for (Index n = 0; n < places.size(); ++n) {
    const Modulus bulk = physics.moduli_of(finder.at(position_of(n), medium)).bulk;
    moduli[n] = static_cast<Real>(bulk.unrelaxed > 0 ? 1 / physics.at_once(bulk) : 0);
    for (int l = 0; l < physics.mechanisms(); ++l)
      moduli[(1 + l) * places.size() + n] = static_cast<Real>(bulk.defect[l]);
  }
  return moduli;
}

template <class Real>
void PowerMonitor<Real>::connect(Sink& sink) {
  sink_ = &sink;
  id_ = sink.declare(series_of(context_.scenario, context_.physics, request_));
}

template <class Real>
double PowerMonitor<Real>::weight_of(Index step) const {
  const Scenario& scenario = context_.scenario;
  // The mean of two half steps is smaller by this. A warped pulse is also shorter by as much.
  const double cosine = std::sqrt(std::max(1 - square(kPi * scenario.band.peak * scenario.time_step), 0.25));
  // A step's heat is an energy already.
  const double seconds =
      request_.kind == MonitorKind::heating ? 1 : static_cast<double>(request_.every) * scenario.time_step;
  if (!is_steady_) return seconds / (scenario.warps_time() ? square(cosine) : cosine);
  const auto window = static_cast<double>(scenario.steps - request_.first_step);
  return 2 * square(std::sin(kPi * static_cast<double>(step - request_.first_step) / window)) * seconds /
         (window * scenario.time_step * cosine);
}

template <class Real>
void PowerMonitor<Real>::observe(Index step) {
  if (step < request_.first_step || step % request_.every != 0) return;
  weight_ = weight_of(step);
  for (Channel<Real>& channel : channels_) channel.sampler.begin_record();
  add_if_complete();
}

template <class Real>
void PowerMonitor<Real>::complete() {
  for (Channel<Real>& channel : channels_) channel.sampler.complete_record();
  add_if_complete();
}

template <class Real>
void PowerMonitor<Real>::add_if_complete() {
  if (!channels_.back().sampler.full()) return;
  const Index points = channels_.front().sampler.count();
  const Real* pressure = channels_.front().sampler.take_in_place();
  for (std::size_t n = 1; n < channels_.size() && request_.kind == MonitorKind::intensity; ++n)
    context_.backend.run(AddProducts<Real>{points, weight_, pressure, channels_[n].sampler.take_in_place(),
                                           totals_[n - 1].data()});
  if (request_.kind != MonitorKind::heating) return;
  const Real* shock_loss = channels_.size() > 1 ? channels_.back().sampler.take_in_place() : nullptr;
  const Weights<double>& weights = context_.physics.stepping().weights;
  context_.backend.run(Dissipate<Real>{points, weights.mechanisms, weights.relaxation, weight_, pressure,
                                       shock_loss, moduli_.data(), mechanisms_.data(),
                                       totals_.front().data()});
}

template <class Real>
void PowerMonitor<Real>::finish() {
  for (int n = 0; n < std::ssize(totals_); ++n) {
    const std::vector<double> totals = totals_[n].download(0, totals_[n].size());
    sink_->append(id_, n, 1, channels_.front().slab, std::vector<Real>(totals.begin(), totals.end()).data());
  }
}

template <class Real>
void PowerMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index step) {
  Index first_step = request_.first_step;
  archive.common(name + "first_step", &first_step);
  if (first_step != request_.first_step) {
    if (step <= request_.first_step) return;
    throw InputError(fmt::format(
        "--resume: monitor '{}' takes its mean from step {} to the end of the run, and cannot go back there "
        "from step {}; lengthen the run by more than that window, or begin again with --overwrite",
        request_.name, request_.first_step, step));
  }
  const Channel<Real>& channel = channels_.front();
  for (std::size_t n = 0; n < totals_.size(); ++n)
    channel.keep(archive, fmt::format("{}total{}", name, n), context_.backend, totals_[n].data());
  for (int row = 0;
       request_.kind == MonitorKind::heating && row <= context_.physics.stepping().weights.mechanisms; ++row)
    channel.keep(archive, fmt::format("{}mechanism{}", name, row), context_.backend,
                 mechanisms_.data() + row * channel.sampler.count());
}

template class PowerMonitor<float>;
template class PowerMonitor<double>;

}  // namespace undula
