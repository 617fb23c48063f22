#include "solvers/gradient/adjoint_sources.hpp"

#include <algorithm>
#include <map>

#include "solvers/physics/physics.hpp"

namespace undula {
namespace {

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

}  // namespace

template <class Real>
AdjointSources<Real> AdjointSourceMaker::make(Pullback pullback, Index last_step, const StateLayout& layout,
                                              SignalTables<Real>& tables) const {
  AdjointSources<Real> sources;
  sources.last_step = round_up(last_step + thinning.margin(), thinning.stride());
  AdjointTerms found(*this, layout);
  for (const Pullback::Term& term : std::exchange(pullback.terms, {})) found.add(term);
  typename SignalTables<Real>::Table table;
  context.communicator.agree(
      [&] { table = tables.make(std::move(pullback), found.signals, sources.last_step); });
  for (const std::vector<AdjointTerm>& terms : found.terms) {
    for (const AdjointTerm& term : terms)
      sources.scale = std::max(sources.scale, std::abs(term.weight) * table.sizes[term.signal]);
  }
  // A power of two changes no digit.
  sources.scale = context.communicator.max(sources.scale);
  if (sources.scale > 0) sources.scale = std::exp2(std::ilogb(sources.scale));
  context.communicator.agree([&] {
    for (const int half : {0, 1}) {
      SourceTerms<Real>& terms = sources.terms[half];
      std::ranges::stable_sort(found.terms[half], {}, &AdjointTerm::offset);
      for (const AdjointTerm& term : found.terms[half]) {
        if (table.sizes[term.signal] == 0) continue;
        if (terms.offsets.empty() || terms.offsets.back() != term.offset) {
          terms.offsets.push_back(term.offset);
          terms.points.push_back(term.point);
          terms.first_terms.push_back(std::ssize(terms.terms));
        }
        terms.terms.push_back(
            {static_cast<Real>(term.weight * table.sizes[term.signal] / sources.scale), term.signal});
      }
      terms.first_terms.push_back(std::ssize(terms.terms));
      terms.table = table.values;
      terms.signals_in_table = std::ssize(table.sizes);
    }
  });
  return sources;
}

template AdjointSources<float> AdjointSourceMaker::make(Pullback, Index, const StateLayout&,
                                                        SignalTables<float>&) const;
template AdjointSources<double> AdjointSourceMaker::make(Pullback, Index, const StateLayout&,
                                                         SignalTables<double>&) const;

}  // namespace undula
