#include "solvers/gradient/cross_spectra.hpp"

#include <algorithm>

#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

using Complex = std::complex<double>;

template <class Real>
std::vector<Real> parts_of(const std::vector<Complex>& values) {
  std::vector<Real> parts;
  for (const Complex& value : values)
    parts.insert(parts.end(), {static_cast<Real>(value.real()), static_cast<Real>(value.imag())});
  return parts;
}

/// The stretch of the absorbing layers at each line, for the points of a box.
class Stretches {
 public:
  Stretches(const SymmetricForm& form, int field, const Box& points, std::span<const Complex> advances)
      : first_(points.low) {
    for (int a = 0; a < 3; ++a) {
      for (Index point = points.low[a]; point < points.high[a]; ++point) {
        std::vector<Complex>& by_line = along_[a].emplace_back();
        const LayerPoint& layer = form.layer(field, a, point);
        for (std::size_t n = 0; n < advances.size() && layer.gain != 0; ++n)
          by_line.push_back(SymmetricForm::stretch(layer, advances[n]));
      }
    }
  }

  void apply(const Index3& point, std::span<Complex> spectrum) const {
    for (int a = 0; a < 3; ++a) {
      const std::vector<Complex>& by_line = along_[a][point[a] - first_[a]];
      for (std::size_t n = 0; n < by_line.size(); ++n) spectrum[n] *= by_line[n];
    }
  }

 private:
  Index3 first_;
  std::array<std::vector<std::vector<Complex>>, 3> along_;
};

}  // namespace

template <class Real>
CrossSpectra<Real>::CrossSpectra(const CorrelationSetting& setting, const HistoryShape& shape)
    : setting_(setting), shape_(shape), factors_(context_.backend, shape.rows) {
  std::vector<Complex> roots;
  const std::vector<double> angles = shape.angles();
  for (int n = 0; n < shape.lines(); ++n) roots.push_back(std::polar(1.0, angles[n] / 2));
  roots_ = {context_.backend, parts_of<Real>(roots)};
  for (const Sensitivity::Product& product : sensitivity_.products())
    sums_.push_back(Buffer<Real>::zeros(
        context_.backend,
        is_idle(context_.physics, sensitivity_, product, shape.idle_slots) ? 0 : shape.values()));
}

template <class Real>
void CrossSpectra<Real>::add_track(Adjoinable<Real>& fields, History<Real>& forward) {
  tracks_.push_back({forward, {context_, sensitivity_, shape_, fields, true}});
}

template <class Real>
StepWatcher& CrossSpectra<Real>::begin_adjoint(int track, Index last_step, double scale) {
  tracks_[track].last_step = last_step;
  tracks_[track].scale = scale;
  tracks_[track].adjoint.begin(0);
  return tracks_[track].adjoint;
}

template <class Real>
void CrossSpectra<Real>::end_adjoint(int track) {
  auto& [forward, adjoint, last_step, scale] = tracks_[track];
  if (scale == 0) return;
  if (unit_ == 0) unit_ = scale;
  // What is wanted is their convolution at that step.
  const auto lag = static_cast<double>(last_step) / static_cast<double>(shape_.stride);
  std::vector<Complex> factors = shape_.exponents();
  for (Complex& factor : factors) factor = scale / unit_ * std::exp(lag * factor);
  factors_.upload(parts_of<Real>(factors));
  forward.transform(roots_.data());
  adjoint.transform(roots_.data());
  for (std::size_t n = 0; n < sums_.size(); ++n) {
    MultiplyTransforms<Real> task{.count = sums_[n].size() / 2,
                                  .lines = shape_.lines(),
                                  .factors = factors_.data(),
                                  .sums = sums_[n].data()};
    for (const auto& [of_adjoint, of_forward] : sensitivity_.products()[n])
      task.transforms[task.pairs++] = {adjoint.of(of_adjoint), forward.of(of_forward)};
    context_.backend.run(task);
  }
}

template <class Real>
void CrossSpectra<Real>::empty_into(CoefficientSlopes& slopes) {
  const SymmetricForm& form = setting_.form;
  const PointCoefficients& coefficients = setting_.coefficients;
  constexpr Index kValuesAtOnce = 1 << 23;
  if (unit_ == 0) return;
  const Index lines = shape_.lines();
  std::vector<Complex> advances = shape_.exponents();
  for (Complex& z : advances) z = std::exp(z / static_cast<double>(shape_.stride));
  const Sensitivity::SlopesAt add_slopes = sensitivity_.slopes_for(advances);
  std::vector<int> fields;
  std::vector<Stretches> stretches;
  for (const Sensitivity::Product& product : sensitivity_.products())
    stretches.emplace_back(form, fields.emplace_back(sensitivity_.channels()[product.front()[1]].field),
                           shape_.points, advances);
  const Frame frame = choose_frame(context_.scenario.grid);

  // Each sample stands for a stride of steps, and each line for its conjugate too.
  const double scale =
      std::exchange(unit_, 0) * static_cast<double>(shape_.stride) / static_cast<double>(lines);
  const Index at_once =
      std::min(round_up(kValuesAtOnce / (2 * lines) + 1, kInHistoryBlock), shape_.padded_points());
  std::vector<Buffer<Real>> on_host;
  for (const Buffer<Real>& sums : sums_)
    on_host.emplace_back(context_.backend, sums.size() > 0 ? at_once * 2 * lines : 0, Memory::staging);
  for (Index first = 0; first < shape_.points.size(); first += at_once) {
    const Index count = std::min(at_once, shape_.padded_points() - first);
    for (std::size_t n = 0; n < sums_.size(); ++n) {
      if (sums_[n].size() > 0)
        context_.backend.download(on_host[n].data(), sums_[n].data() + first * 2 * lines,
                                  count * 2 * lines * sizeof(Real));
    }
#pragma omp parallel
    {
      std::vector<Complex> spectra(sums_.size() * lines);
      std::vector<double> values(coefficients.count());
#pragma omp for schedule(dynamic, kInHistoryBlock)
      for (Index n = 0; n < std::min(count, shape_.points.size() - first); ++n) {
        const Index3 point = numbered_point(frame, shape_.points, first + n);
        for (std::size_t product = 0; product < sums_.size(); ++product) {
          if (on_host[product].size() == 0) continue;
          const Real* sums =
              on_host[product].data() + (n - n % kInHistoryBlock) * 2 * lines + n % kInHistoryBlock;
          const std::span spectrum = std::span(spectra).subspan(product * lines, lines);
          const double weight = scale * form.volume(fields[product], point);
          for (Index line = 0; line < lines; ++line)
            spectrum[line] = {weight * sums[line * kInHistoryBlock],
                              weight * sums[(lines + line) * kInHistoryBlock]};
          stretches[product].apply(point, spectrum);
        }
        coefficients.evaluate(point, values);
        add_slopes(point, values, spectra, slopes.at(point));
      }
    }
  }
  for (Buffer<Real>& sums : sums_) sums.fill_with_zeros();
}

template class CrossSpectra<float>;
template class CrossSpectra<double>;

}  // namespace undula
