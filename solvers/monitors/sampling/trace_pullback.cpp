#include "solvers/monitors/sampling/trace_pullback.hpp"

#include <algorithm>

namespace undula {

void pull_back_traces(const TracePath& path, const MonitoredField& field, std::span<const Vec3> positions,
                      std::shared_ptr<const Buffer<double>> cotangent, Pullback& pullback) {
  const Index points = std::ssize(positions);
  const Index records = cotangent->size() / points;
  const Index terms = std::ssize(field.terms);
  std::vector<Pullback::Reads> reads(points * terms);
#pragma omp parallel for schedule(static) if (points > 64)
  for (Index n = 0; n < points * terms; ++n)
    reads[n] = pullback.reads_at(field.terms[n % terms].field, positions[n / terms],
                                 field.terms[n % terms].slope_axis);
  std::vector<Index> near;
  for (Index n = 0; n < points; ++n) {
    if (!std::ranges::all_of(std::span(reads).subspan(n * terms, terms), &Pullback::Reads::empty))
      near.push_back(n);
  }
  if (near.empty()) return;
  const Index first = pullback.add_signals(std::ssize(near), 0);
  pullback.traces.emplace(first, TraceCotangents{path, records, std::move(cotangent), near});
  for (Index n = 0; n < std::ssize(near); ++n) {
    for (Index term = 0; term < terms; ++term)
      pullback.add_terms(field.terms[term].field, reads[near[n] * terms + term], field.terms[term].weight,
                         first + n);
  }
}

}  // namespace undula
