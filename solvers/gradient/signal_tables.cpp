#include "solvers/gradient/signal_tables.hpp"

#include <algorithm>
#include <limits>

namespace undula {
namespace {

using Bundles = std::vector<std::vector<double>>;

/// Takes the high tones out of the signals that there are, and returns the peak of each.
std::vector<double> filter(Bundles& bundles, const Thinning& thinning, Index last_step) {
  std::vector<double> peaks(bundles.size() * kInBundle);
  if (std::ranges::all_of(bundles, &std::vector<double>::empty)) return peaks;
  const Thinning::LowPass low_pass(thinning, last_step + 2);
#pragma omp parallel for schedule(dynamic)
  for (std::size_t n = 0; n < bundles.size(); ++n) {
    std::vector<double>& bundle = bundles[n];
    if (bundle.empty()) continue;
    bundle.resize((last_step + 2) * kInBundle);
    low_pass(bundle);
    std::array<double, kInBundle> most{};
    for (std::size_t k = 0; k < bundle.size(); ++k)
      most[k % kInBundle] = std::max(most[k % kInBundle], std::abs(bundle[k]));
    std::ranges::copy(most, &peaks[n * kInBundle]);
  }
  return peaks;
}

/// What a signal is in a step of the adjoint run.
double played(const Bundles& bundles, const AdjointSignal& signal, Index step, Index last_step) {
  return bundles[signal.signal / kInBundle]
                [(last_step - step + (signal.at_half_steps ? 1 : 0)) * kInBundle + signal.signal % kInBundle];
}

template <class Real>
std::vector<Real> table_of(const Bundles& bundles, std::span<const AdjointSignal> signals,
                           const std::vector<double>& sizes, Index last_step) {
  // Threads take whole cache lines of each step.
  constexpr Index kInTurn = 16;
  const Index count = std::ssize(signals);
  std::vector<Real> table((last_step + 1) * count);
#pragma omp parallel for schedule(static)
  for (Index first = 0; first < count; first += kInTurn) {
    for (Index step = 0; step <= last_step; ++step) {
      for (Index n = first; n < std::min(first + kInTurn, count); ++n) {
        if (sizes[n] > 0)
          table[step * count + n] =
              static_cast<Real>(played(bundles, signals[n], step, last_step) / sizes[n]);
      }
    }
  }
  return table;
}

}  // namespace

template <class Real>
typename SignalTables<Real>::Table SignalTables<Real>::make(Pullback pullback,
                                                            std::span<const AdjointSignal> signals,
                                                            Index last_step) {
  for (const auto& [first, traces] : pullback.traces) {
    if (!mixes(traces, last_step)) traces.to_steps(std::span(pullback.bundles).subspan(first / kInBundle));
  }
  const std::vector<double> peaks = filter(pullback.bundles, thinning_, last_step);
  const Index count = std::ssize(signals);
  Table table{
      std::make_shared<Buffer<Real>>(Buffer<Real>::zeros(backend_, (last_step + 1 + kLongestPass) * count)),
      {}};
  std::vector<typename UnstretchSignals<Real>::Signal> in_layers;
  for (const AdjointSignal& signal : signals) {
    if (signal.layers != SymmetricForm::Filters{})
      in_layers.push_back({std::ssize(table.sizes), signal.layers});
    table.sizes.push_back(peaks[signal.signal]);
  }
  if (std::ranges::count(table.sizes, 0) < count)
    table.values->upload(table_of<Real>(pullback.bundles, signals, table.sizes, last_step));
  for (const auto& [first, traces] : pullback.traces) {
    if (mixes(traces, last_step)) mix(traces, first, signals, last_step, table);
  }
  const Buffer<typename UnstretchSignals<Real>::Signal> listed(backend_, in_layers);
  backend_.run(
      UnstretchSignals<Real>{listed.size(), listed.data(), last_step + 1, table.values->data(), count});
  return table;
}

template <class Real>
bool SignalTables<Real>::mixes(const TraceCotangents& traces, Index last_step) const {
  constexpr Index kMostEntries = Index{1} << 25;
  return traces.traces() * shots_ >= 2 * traces.records &&
         traces.records * std::max(traces.records, last_step) <= kMostEntries;
}

template <class Real>
const typename SignalTables<Real>::Response& SignalTables<Real>::response_for(const TraceCotangents& traces,
                                                                              bool at_half_steps,
                                                                              Index last_step) {
  const Index records = traces.records;
  const std::array lengths{records, traces.path.last_step, last_step};
  Response& response = responses_[traces.path.name];
  if (response.lengths == lengths) return response;

  Bundles bundles(divide_up(records, kInBundle));
  to_steps(
      traces.path, records, records, [](Index record, Index trace) { return record == trace ? 1.0 : 0.0; },
      bundles);
  const double size = std::ranges::max(filter(bundles, thinning_, last_step));
  const auto weight = [&](Index step, Index record) {
    return played(bundles, {record, at_half_steps}, step, last_step) / size;
  };
  const auto counts = [&](Index step, Index record) {
    return std::abs(weight(step, record)) > std::numeric_limits<Real>::epsilon() / 8;
  };
  std::vector<Index> first_records(last_step + 1);
  Index taps = 1;
#pragma omp parallel for schedule(static) reduction(max : taps)
  for (Index step = 0; step <= last_step; ++step) {
    Index& first = first_records[step];
    Index end = records;
    while (first < end && !counts(step, first)) ++first;
    while (first < end && !counts(step, end - 1)) --end;
    taps = std::max(taps, end - first);
  }
  std::vector<Real> weights((last_step + 1) * taps);
#pragma omp parallel for schedule(static)
  for (Index step = 0; step <= last_step; ++step) {
    first_records[step] = std::min(first_records[step], records - taps);
    for (Index tap = 0; tap < taps; ++tap)
      weights[step * taps + tap] = static_cast<Real>(weight(step, first_records[step] + tap));
  }
  return response = {lengths, size, taps, {backend_, first_records}, {backend_, weights}};
}

template <class Real>
void SignalTables<Real>::mix(const TraceCotangents& traces, Index first,
                             std::span<const AdjointSignal> signals, Index last_step, Table& table) {
  const auto is_theirs = [&](const AdjointSignal& signal) {
    return signal.signal >= first && signal.signal < first + traces.traces();
  };
  const Index column = std::ranges::find_if(signals, is_theirs) - signals.begin();
  const std::span own = signals.subspan(column, std::ranges::count_if(signals, is_theirs));
  if (own.empty()) return;
  const Response& response = response_for(traces, own.front().at_half_steps, last_step);

  const Index count = std::ssize(own);
  std::vector<Index> points;
  for (const AdjointSignal& signal : own) points.push_back(traces.points[signal.signal - first]);
  const Buffer<Index> picked(backend_, points);
  const Buffer<double> peaks(backend_, count);
  const Buffer<Real> records(backend_, traces.records * count);
  backend_.run(ScaleTraces<Real>{count, picked.data(), traces.records, traces.in_record(),
                                 traces.values->data(), peaks.data(), records.data()});
  std::ranges::transform(peaks.download(), &table.sizes[column],
                         [&](double peak) { return response.size * peak; });
  backend_.run(MixRecords<Real>{(last_step + 1) * count, count, response.taps, response.first_records.data(),
                                response.weights.data(), records.data(), table.values->data() + column,
                                std::ssize(signals)});
}

template class SignalTables<float>;
template class SignalTables<double>;

}  // namespace undula
