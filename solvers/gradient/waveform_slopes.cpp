#include "solvers/gradient/waveform_slopes.hpp"

#include "solvers/backends/tasks/correlating.hpp"
#include "solvers/numerics/signals/signal.hpp"

namespace undula {
namespace {

Index3 point_of(const Layout& layout, const DrivenPoint& driven) {
  const Index3 at = point_in({{}, layout.padded_extents()}, driven.run * kPackWidth + driven.lane);
  Index3 point = layout.box().low;
  for (int a = 0; a < 3; ++a) point[a] += at[layout.frame.storage_axis(a)];
  return point;
}

/// The transpose of the derivative or the integral that SourceSignal::next() takes.
void pull_back_rule(const SignalRule& rule, double time_step, std::vector<double>& slopes) {
  const Index steps = std::ssize(slopes);
  for (Index n = 0; n < steps && rule.order > 0; ++n)
    slopes[n] = (slopes[n] - (n + 1 < steps ? slopes[n + 1] : 0)) / time_step;
  for (Index n = steps - 1; n >= 0 && rule.order < 0; --n)
    slopes[n] = slopes[n] * time_step + (n + 1 < steps ? slopes[n + 1] : 0);
}

}  // namespace

template <class Real>
WaveformSlopes<Real>::WaveformSlopes(const CorrelationSetting& setting, const Adjoinable<Real>& simulation,
                                     Index shot, Index last_step)
    : setting_(setting),
      simulation_(simulation),
      sources_(setting.context.scenario.acquisition_of(shot).sources),
      last_step_(last_step) {
  std::erase_if(sources_, [&](const Source& source) {
    return !setting.context.scenario.gradient->varies(*source.waveform);
  });
  find_patches(halves_[0], true);
  find_patches(halves_[1], false);
}

template <class Real>
void WaveformSlopes<Real>::find_patches(Half& half, bool at_half_steps) {
  // A GPU's thread takes a whole sum.
  constexpr std::size_t kMostInSum = 256;
  Context context = setting_.context;
  context.reuse = nullptr;
  const Layout& layout = simulation_.layout();
  const Box owned =
      intersection(context.decomposition.owned(context.communicator.rank()), context.scenario.grid.points());
  const std::vector<FieldInfo>& fields = context.physics.fields();
  SourceTerms<Real> driven = find_terms<Real>(context, simulation_.state_layout(), sources_, at_half_steps);
  half.signals = std::move(driven.signals);

  std::map<Patch, std::vector<std::pair<Index, double>>> terms;
  std::vector<double> coefficients(setting_.coefficients.count());
  for (std::size_t n = 0; n < driven.points.size(); ++n) {
    const Index3 point = point_of(layout, driven.points[n]);
    const auto field =
        static_cast<int>(std::ranges::find(fields, driven.points[n].slot, &FieldInfo::slot) - fields.begin());
    // What a mechanism gains is part of the same source.
    if (field == std::ssize(fields) || !owned.contains(point)) continue;
    setting_.coefficients.evaluate(point, coefficients);
    for (const SlotGain& read : setting_.sensitivity.reading_for_source(field, point, coefficients)) {
      for (Index term = driven.first_terms[n]; term < driven.first_terms[n + 1]; ++term) {
        terms[{driven.terms[term].signal, setting_.form.filters_at(field, point)}].emplace_back(
            read.slot * layout.size + layout.view.offset(point),
            driven.terms[term].weight * setting_.form.volume(field, point) * read.gain);
      }
    }
  }
  for (const auto& [patch, all] : terms) {
    for (std::size_t n = 0; n < all.size(); ++n) {
      half.lists.add_term(all[n].first, all[n].second);
      if ((n + 1) % kMostInSum != 0 && n + 1 < all.size()) continue;
      half.lists.end_sum();
      half.patches.push_back(patch);
    }
  }
  half.sums = half.lists.upload(context.backend);
  half.readings = {context.backend, (last_step_ + 1) * std::ssize(half.patches)};
}

template <class Real>
void WaveformSlopes<Real>::look(Index step, Moment moment) {
  if (moment == Moment::before_sources) return;
  const Half& half = halves_[moment == Moment::end ? 0 : 1];
  const Index count = std::ssize(half.patches);
  setting_.context.backend.run(SampleSums<Real>{count, half.sums, 1, false, simulation_.field(0),
                                                half.readings.data() + step * count});
}

template <class Real>
std::map<int, std::vector<double>> WaveformSlopes<Real>::slopes_by_signals(const Half& half) const {
  const std::vector<Real> readings = half.readings.download(0, half.readings.size());
  std::map<int, std::vector<double>> slopes;
  for (std::size_t n = 0; n < half.patches.size(); ++n) {
    std::vector<double>& by_step = slopes[half.patches[n].signal];
    by_step.resize(last_step_ + 1);
    Vec3 memories{};
    for (Index step = 0; step <= last_step_; ++step) {
      double value = readings[step * half.patches.size() + n];
      for (int a = 0; a < 3; ++a)
        value = StretchFilter<double>{half.patches[n].layers[a][0], half.patches[n].layers[a][1]}(
            value, memories[a]);
      by_step[last_step_ - step] += value;
    }
  }
  return slopes;
}

template <class Real>
void WaveformSlopes<Real>::add_to(MediumSlopes::ByWaveform& slopes, double scale) const {
  const Scenario& scenario = setting_.context.scenario;
  for (const Half& half : halves_) {
    std::map<int, std::vector<double>> by_signal = slopes_by_signals(half);
    std::map<double, std::vector<std::vector<double>*>> by_lag;
    for (auto& [signal, by_step] : by_signal) {
      pull_back_rule(half.signals[signal].rule, scenario.time_step, by_step);
      if (half.signals[signal].stepped) by_lag[half.signals[signal].rule.sampled_at()].push_back(&by_step);
    }
    for (const auto& [lag, signals] : by_lag) SourceWarp(scenario, lag).pull_back(signals);
    for (const auto& [number, by_step] : by_signal) {
      const SourceSignal& signal = half.signals[number];
      const auto& table = std::get<Tabulated>(*signal.source->waveform);
      std::vector<double>& by_value = slopes[signal.source->waveform.get()];
      by_value.resize(table.values.size());
      for (Index step = 0; step < std::ssize(by_step); ++step) {
        const double time = (static_cast<double>(step) + signal.rule.sampled_at()) * scenario.time_step -
                            signal.source->delay;
        const std::optional<PlaceInTable> place = place_in(table, time);
        if (!place) continue;
        by_value[place->after - 1] += scale * (1 - place->along) * by_step[step];
        by_value[place->after] += scale * place->along * by_step[step];
      }
    }
  }
}

template class WaveformSlopes<float>;
template class WaveformSlopes<double>;

}  // namespace undula
