#include "solvers/gradient/running_products.hpp"

#include <algorithm>

namespace undula {

template <class Real>
RunningProducts<Real>::Track::Track(const RunningProducts& all, const Observable<Real>& fields,
                                    const History<Real>& forward)
    : all_(all), fields_(fields), forward_(forward) {
  const Context& context = all.setting_.context;
  const Sensitivity& sensitivity = all.setting_.sensitivity;
  for (const Sensitivity::Product& product : sensitivity.products()) {
    const bool is_kept = !is_idle(context.physics, sensitivity, product, all.shape_.idle_slots);
    for (int lag = 0; lag < all.lags(); ++lag)
      sums.push_back(Buffer<Real>::zeros(context.backend, is_kept ? all.shape_.points.size() : 0));
  }
  for (const Sensitivity::Channel& channel : sensitivity.channels()) {
    const Index points =
        is_idle(context.physics, channel, all.shape_.idle_slots) ? 0 : all.layer_points_.list().size();
    stretched_.push_back({{context.backend, 3 * points}, {context.backend, points}});
  }
}

template <class Real>
void RunningProducts<Real>::Track::begin(Index last_step, double factor) {
  last_step_ = last_step;
  factor_ = static_cast<Real>(factor);
  for (Stretched& channel : stretched_) {
    channel.memories.fill_with_zeros();
    channel.excess.fill_with_zeros();
  }
}

template <class Real>
bool RunningProducts<Real>::Track::needs_fields_at(Index step) const {
  return all_.takes_single_steps_ || step % all_.shape_.stride <= 1;
}

template <class Real>
void RunningProducts<Real>::Track::look(Index step, Moment moment) {
  const Sensitivity& sensitivity = all_.setting_.sensitivity;
  const Index stride = all_.shape_.stride;
  if (moment == Moment::before_sources || all_.shape_.points.empty()) return;
  if (moment == Moment::end) stretch(step % stride == 0 || (step + 1) % stride == 0);
  if (step % stride != 0) return;
  for (std::size_t n = 0; n < sums.size(); ++n) {
    const Sensitivity::Product& product = sensitivity.products()[n / all_.lags()];
    const bool at_end = n % all_.lags() == 1 ||
                        sensitivity.channels()[product.front()[0]].adjoint == Sensitivity::Reading::end;
    if (sums[n].size() > 0 && at_end == (moment == Moment::end))
      correlate(product, (last_step_ - step) / stride, sums[n].data());
  }
}

template <class Real>
const Real* RunningProducts<Real>::Track::first_point_of(int channel) const {
  const int field = all_.setting_.sensitivity.channels()[channel].field;
  return fields_.field(all_.setting_.context.physics.fields()[field].slot) +
         fields_.layout().view.offset(all_.shape_.points.low);
}

template <class Real>
void RunningProducts<Real>::Track::stretch(bool is_read) {
  for (int channel = 0; channel < std::ssize(stretched_); ++channel) {
    const Stretched& own = stretched_[channel];
    if (own.excess.size() == 0) continue;
    all_.setting_.context.backend.run(StretchField<Real>{
        own.excess.size(), numbered(fields_.layout(), all_.shape_.points), all_.layer_points_.list().data(),
        all_.layer_points_.filters_of(channel), first_point_of(channel), own.memories.data(),
        is_read ? own.excess.data() : nullptr});
  }
}

template <class Real>
void RunningProducts<Real>::Track::correlate(const Sensitivity::Product& product, Index sample,
                                             Real* sums_of_product) const {
  CorrelateSample<Real> everywhere{.count = all_.shape_.points.size(),
                                   .box = numbered(fields_.layout(), all_.shape_.points),
                                   .factor = factor_,
                                   .sums = sums_of_product};
  CorrelateSample<Real> in_layers = everywhere;
  in_layers.count = all_.layer_points_.list().size();
  in_layers.list = all_.layer_points_.list().data();
  for (const auto& [of_adjoint, of_forward] : product) {
    everywhere.adjoint[everywhere.pairs] = first_point_of(of_adjoint);
    in_layers.adjoint[in_layers.pairs] = stretched_[of_adjoint].excess.data();
    everywhere.forward[everywhere.pairs++] = in_layers.forward[in_layers.pairs++] =
        forward_.sample_of(of_forward, sample);
  }
  all_.setting_.context.backend.run(everywhere);
  all_.setting_.context.backend.run(in_layers);
}

template <class Real>
StepWatcher& RunningProducts<Real>::begin_adjoint(int track, Index last_step, double scale) {
  // All ranks must end their passes together.
  takes_single_steps_ =
      setting_.context.communicator.max(static_cast<double>(layer_points_.list().size())) > 0;
  if (unit_ == 0) unit_ = scale;
  tracks_[track].begin(last_step, scale > 0 ? scale / unit_ : 0);
  return tracks_[track];
}

template <class Real>
void RunningProducts<Real>::empty_into(CoefficientSlopes& slopes) {
  if (unit_ == 0) return;
  const double scale = std::exchange(unit_, 0) * static_cast<double>(shape_.stride);
  const std::vector<Buffer<Real>>& totals = tracks_.front().sums;
  std::vector<const Real*> on_device;
  for (std::size_t n = 0; n < totals.size(); ++n) {
    for (std::size_t track = 1; track < tracks_.size(); ++track)
      setting_.context.backend.run(
          AddScaled<Real>{totals[n].size(), 1, true, tracks_[track].sums[n].data(), totals[n].data()});
    on_device.push_back(totals[n].data());
  }
  if (chain_ != nullptr) chain_->add(shape_.points, on_device, scale);
  if (slopes.count > 0) add_on_host(totals, scale, slopes);
  for (Track& track : tracks_) {
    for (Buffer<Real>& sums : track.sums) sums.fill_with_zeros();
  }
}

template <class Real>
void RunningProducts<Real>::add_on_host(const std::vector<Buffer<Real>>& totals, double scale,
                                        CoefficientSlopes& slopes) const {
  using Complex = Sensitivity::Complex;
  const Sensitivity& sensitivity = setting_.sensitivity;
  std::vector<UnfilledVector<Real>> sums;
  for (const Buffer<Real>& total : totals) {
    sums.emplace_back(total.size());
    if (total.size() > 0) setting_.context.backend.download(sums.back().data(), total.data(), total.bytes());
  }
  // A weight that is linear in z cannot tell the spectra from two lines, at z = 1 and 2, with the same two
  // sums.
  const Sensitivity::SlopesAt add_slopes =
      sensitivity.slopes_for(lags() == 1 ? std::vector<Complex>{1} : std::vector<Complex>{1, 2});
  const Frame frame = choose_frame(setting_.context.scenario.grid);
#pragma omp parallel
  {
    std::vector<Complex> spectra(sums.size());
    std::vector<double> coefficients(setting_.coefficients.count());
#pragma omp for schedule(dynamic, 1024)
    for (Index number = 0; number < shape_.points.size(); ++number) {
      const Index3 point = numbered_point(frame, shape_.points, number);
      for (std::size_t n = 0; n < sums.size(); n += lags()) {
        if (sums[n].empty()) continue;
        const int field = sensitivity.channels()[sensitivity.products()[n / lags()].front()[1]].field;
        const double weight = scale * setting_.form.volume(field, point);
        spectra[n] = weight * sums[n][number];
        if (lags() == 1) continue;
        spectra[n + 1] = weight * sums[n + 1][number] - spectra[n];
        spectra[n] -= spectra[n + 1];
      }
      // A wave may not have come this far.
      if (std::ranges::all_of(spectra, [](const Complex& value) { return value == 0.0; })) continue;
      setting_.coefficients.evaluate(point, coefficients);
      add_slopes(point, coefficients, spectra, slopes.at(point));
    }
  }
}

template class RunningProducts<float>;
template class RunningProducts<double>;

}  // namespace undula
