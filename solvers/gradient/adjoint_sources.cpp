#include "solvers/gradient/adjoint_sources.hpp"

#include <algorithm>
#include <map>

#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

/// One signal of a pullback, as some points of the adjoint run get it.
struct AdjointSignal {
  Index signal = 0;
  bool at_half_steps = false;       ///< What a step makes of such a field is seen a step later.
  SymmetricForm::Filters layers{};  ///< Their stretch must be taken out.

  auto operator<=>(const AdjointSignal&) const = default;
};

struct AdjointTerm {
  Index offset = 0;
  DrivenPoint point;
  double weight = 0;
  int signal = 0;
};

/// Finds what each term of a pullback adds to the state.
class AdjointTerms {
 public:
  AdjointTerms(const AdjointSourceMaker& maker, const StateLayout& layout)
      : maker_(maker),
        layout_(layout),
        images_(maker.context.scenario.grid.periodic_images()),
        coefficients_(maker.coefficients.count()) {}

  void add(const Pullback::Term& term) {
    const double volume = maker_.form.volume(term.field, term.point);
    if (volume == 0) return;
    const AdjointSignal signal{term.signal, maker_.context.physics.fields()[term.field].at_half_steps,
                               maker_.form.filters_at(term.field, term.point)};
    const auto [known, fresh] = number_of_.try_emplace(signal, static_cast<int>(signals.size()));
    if (fresh) signals.push_back(signal);
    for (const PeriodicImage& image : images_) {
      const Index3 point = Box::of(term.point).shifted(image.shift).low;
      if (!layout_.field.box().contains(point)) continue;
      for (const auto& [slot, gain] : gains_at(term.field, point)) {
        const Index offset = layout_.arrays[slot].offset(point);
        if (gain != 0)
          terms[signal.at_half_steps ? 0 : 1].push_back(
              {offset,
               {slot, static_cast<int>(offset % kPackWidth), run_of(layout_.field, point)},
               gain * term.weight / volume,
               known->second});
      }
    }
  }

  std::vector<AdjointSignal> signals;
  std::array<std::vector<AdjointTerm>, 2> terms;

 private:
  const std::vector<SlotGain>& gains_at(int field, const Index3& point) {
    const auto [known, fresh] = gains_.try_emplace({point, field});
    if (!fresh) return known->second;
    maker_.coefficients.evaluate(point, coefficients_);
    return known->second = maker_.sensitivity.unit_source(field, coefficients_);
  }

  const AdjointSourceMaker& maker_;
  const StateLayout& layout_;
  std::vector<PeriodicImage> images_;
  std::vector<double> coefficients_;
  std::map<AdjointSignal, int> number_of_;
  std::map<std::pair<Index3, int>, std::vector<SlotGain>> gains_;
};

/// By step of the adjoint run, and then by signal. Each is divided by its peak.
template <class Real>
std::vector<Real> table_of(Pullback& pullback, const std::vector<AdjointSignal>& signals,
                           const std::vector<double>& peaks, Index last_step) {
  // Threads take whole cache lines of each step.
  constexpr Index kInTurn = 16;
  const Index count = std::ssize(signals);
  std::vector<Real> table((last_step + 1 + kLongestPass) * count);
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < count; first += kInTurn) {
    std::array<Vec3, kInTurn> memories{};
    for (Index step = 0; step <= last_step; ++step) {
      for (Index n = first; n < std::min(first + kInTurn, count); ++n) {
        const AdjointSignal& signal = signals[n];
        double value =
            peaks[n] > 0
                ? pullback.value(signal.signal, last_step - step + (signal.at_half_steps ? 1 : 0)) / peaks[n]
                : 0;
        for (int a = 0; a < 3; ++a) {
          const auto [decay, gain] = signal.layers[a];
          if (gain != 0) value += memories[n - first][a] = decay * memories[n - first][a] + gain * value;
        }
        table[step * count + n] = static_cast<Real>(value);
      }
    }
  }
  return table;
}

/// Takes the high tones out of the signals, and returns the peak of each.
std::vector<double> filter(Pullback& pullback, const Thinning& thinning, Index steps) {
  const Thinning::LowPass low_pass(thinning, steps);
  std::vector<double> peaks(pullback.bundles.size() * kInBundle);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t n = 0; n < pullback.bundles.size(); ++n) {
    std::vector<double>& bundle = pullback.bundles[n];
    bundle.resize(steps * kInBundle);
    low_pass(bundle);
    std::array<double, kInBundle> most{};
    for (std::size_t k = 0; k < bundle.size(); ++k)
      most[k % kInBundle] = std::max(most[k % kInBundle], std::abs(bundle[k]));
    std::ranges::copy(most, &peaks[n * kInBundle]);
  }
  return peaks;
}

}  // namespace

template <class Real>
AdjointSources<Real> AdjointSourceMaker::make(Pullback pullback, Index last_step,
                                              const StateLayout& layout) const {
  AdjointSources<Real> sources;
  sources.last_step = round_up(last_step + thinning.margin(), thinning.stride());
  AdjointTerms found(*this, layout);
  for (const Pullback::Term& term : std::exchange(pullback.terms, {})) found.add(term);
  const std::vector<double> all_peaks = filter(pullback, thinning, sources.last_step + 2);
  std::vector<double> peaks;
  for (const AdjointSignal& signal : found.signals) peaks.push_back(all_peaks[signal.signal]);
  for (const std::vector<AdjointTerm>& terms : found.terms) {
    for (const AdjointTerm& term : terms)
      sources.scale = std::max(sources.scale, std::abs(term.weight) * peaks[term.signal]);
  }
  // A power of two changes no digit.
  sources.scale = context.communicator.max(sources.scale);
  if (sources.scale > 0) sources.scale = std::exp2(std::ilogb(sources.scale));
  context.communicator.agree([&] {
    const auto table = std::make_shared<const Buffer<Real>>(
        context.backend, table_of<Real>(pullback, found.signals, peaks, sources.last_step));
    for (const int half : {0, 1}) {
      SourceTerms<Real>& terms = sources.terms[half];
      std::ranges::stable_sort(found.terms[half], {}, &AdjointTerm::offset);
      for (const AdjointTerm& term : found.terms[half]) {
        if (peaks[term.signal] == 0) continue;
        if (terms.offsets.empty() || terms.offsets.back() != term.offset) {
          terms.offsets.push_back(term.offset);
          terms.points.push_back(term.point);
          terms.first_terms.push_back(std::ssize(terms.terms));
        }
        terms.terms.push_back(
            {static_cast<Real>(term.weight * peaks[term.signal] / sources.scale), term.signal});
      }
      terms.first_terms.push_back(std::ssize(terms.terms));
      terms.table = table;
      terms.signals_in_table = std::ssize(peaks);
    }
  });
  return sources;
}

template AdjointSources<float> AdjointSourceMaker::make(Pullback, Index, const StateLayout&) const;
template AdjointSources<double> AdjointSourceMaker::make(Pullback, Index, const StateLayout&) const;

}  // namespace undula
