#include "app/refinement/datasets.hpp"

#include <algorithm>

namespace undula {
namespace {

constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

bool is_of_resonances(const Dataset& dataset) { return dataset.axes.back().name == "resonance"; }

Dataset dataset_of(const MemorySink& sink, std::size_t id, std::size_t variable,
                   const std::vector<MemorySink::Values>& shots) {
  const Series series = sink.series()[id].as_for(variable);
  Dataset dataset{series.name,
                  series.variables[variable].name,
                  series.variables[variable].unit,
                  {{"shot", std::ssize(shots)}},
                  {}};
  const Index records = sink.records_of(id);
  if (series.timed) dataset.axes.push_back({series.lists.empty() ? "time" : "resonance", records});
  for (Index n = 0; n < records && series.timed && series.lists.empty(); ++n)
    dataset.axes.back().labels.push_back(series.time_of(n));
  dataset.axes.insert(dataset.axes.end(), series.dimensions.begin(), series.dimensions.end());
  const auto in_shot = static_cast<Index>(series.values_per_record()) * records;
  const int parts = series.complex ? 2 : 1;
  for (const MemorySink::Values& shot : shots) {
    const auto found = shot.find(dataset.name());
    for (Index n = 0; n < in_shot; ++n) {
      const bool is_there = found != shot.end() && parts * n < std::ssize(found->second);
      dataset.values.emplace_back(is_there ? found->second[parts * n] : kNoValue,
                                  is_there && series.complex ? found->second[2 * n + 1] : 0);
    }
  }
  return dataset;
}

/// Blanks the resonances that are too faint to be found alike on every grid.
void keep_the_strong(Dataset& frequencies, const Dataset& amplitudes) {
  constexpr double kLeastShare = 0.03;
  double strongest = 0;
  for (const std::complex<double>& amplitude : amplitudes.values)
    strongest = std::fmax(strongest, amplitude.real());
  for (std::size_t n = 0; n < frequencies.values.size(); ++n) {
    if (amplitudes.values[n].real() < kLeastShare * strongest) frequencies.values[n] = kNoValue;
  }
}

/// By a polynomial through the nearest samples. Beyond the ends there are no values.
void resample(Dataset& dataset, std::size_t axis, const Series::Dimension& wanted) {
  const std::vector<double> known = dataset.axes[axis].labels;
  const Index count = std::ssize(known);
  const Index taps = std::min<Index>(wanted.name == "time" ? 8 : 4, count);
  Index inner = 1;
  for (std::size_t n = axis + 1; n < dataset.axes.size(); ++n) inner *= dataset.axes[n].size;
  const Index outer = std::ssize(dataset.values) / (inner * count);
  std::vector<std::complex<double>> values(outer * wanted.size * inner);
  const double slack = count > 1 ? 1e-6 * (known[1] - known[0]) : kInfinity;
  for (Index n = 0; n < wanted.size; ++n) {
    const double at = wanted.labels[n];
    const Index first =
        std::clamp<Index>(std::ranges::lower_bound(known, at) - known.begin() - taps / 2, 0, count - taps);
    for (Index tap = first; tap < first + taps; ++tap) {
      double weight = at < known.front() - slack || at > known.back() + slack ? kNoValue : 1;
      for (Index other = first; other < first + taps; ++other)
        weight *= other == tap ? 1 : (at - known[other]) / (known[tap] - known[other]);
      for (Index k = 0; k < outer * inner; ++k)
        values[(k / inner * wanted.size + n) * inner + k % inner] +=
            weight * dataset.values[(k / inner * count + tap) * inner + k % inner];
    }
  }
  dataset.axes[axis] = wanted;
  dataset.values = std::move(values);
}

/// Takes the resonance of the same shot that is nearest to each of the reference's.
void match_resonances(Dataset& frequencies, Dataset& q, const Dataset& reference) {
  const Index wanted = reference.axes.back().size;
  const Index known = frequencies.axes.back().size;
  std::array<std::vector<std::complex<double>>, 2> matched;
  for (Index n = 0; n < std::ssize(reference.values); ++n) {
    std::array<std::complex<double>, 2> nearest{kNoValue, kNoValue};
    double least = kInfinity;
    for (Index place = n / wanted * known; place < (n / wanted + 1) * known; ++place) {
      const double distance = std::abs(frequencies.values[place] - reference.values[n]);
      if (distance < least) nearest = {frequencies.values[place], q.values[place]};
      least = std::fmin(least, distance);
    }
    for (const int k : {0, 1}) matched[k].push_back(nearest[k]);
  }
  frequencies.values = matched[0];
  q.values = matched[1];
  frequencies.axes = q.axes = reference.axes;
}

double squared_length_of(const Dataset& dataset) {
  double sum = 0;
  for (const std::complex<double>& value : dataset.values)
    sum += std::isfinite(std::norm(value)) ? std::norm(value) : 0;
  return sum;
}

}  // namespace

std::vector<Dataset> datasets_in(const MemorySink& sink) {
  std::vector<MemorySink::Values> shots;
  for (Index shot = 0; shot < std::max<Index>(sink.survey_shots(), 1); ++shot)
    shots.push_back(sink.values(shot));
  std::vector<Dataset> datasets;
  for (std::size_t id = 0; id < sink.series().size(); ++id) {
    const Series& series = sink.series()[id];
    for (std::size_t variable = 0; variable < (series.lists.empty() ? series.variables.size() : 2);
         ++variable) {
      datasets.push_back(dataset_of(sink, id, variable, shots));
      if (!series.lists.empty() && variable == 0)
        keep_the_strong(datasets.back(), dataset_of(sink, id, 2, shots));
      if (!series.as_for(variable).complex) continue;
      Dataset magnitude = datasets.back();
      magnitude.variable = "|" + magnitude.variable + "|";
      for (std::complex<double>& value : magnitude.values) value = std::abs(value);
      datasets.push_back(std::move(magnitude));
    }
  }
  return datasets;
}

void align(std::vector<Dataset>& datasets, const std::vector<Dataset>& reference) {
  for (std::size_t n = 0; n < datasets.size(); ++n) {
    Dataset& dataset = datasets[n];
    if (is_of_resonances(dataset) && dataset.variable == "frequency")
      match_resonances(dataset, datasets[n + 1], reference[n]);
    for (std::size_t axis = 0; axis < dataset.axes.size(); ++axis) {
      if (dataset.axes[axis].labels != reference[n].axes[axis].labels)
        resample(dataset, axis, reference[n].axes[axis]);
    }
  }
}

double change_between(const std::vector<Dataset>& one, const std::vector<Dataset>& other, std::size_t n) {
  double difference = 0;
  double length = 0;
  for (std::size_t k = 0; k < other[n].values.size(); ++k) {
    // Each resonance counts alike, whatever its Q.
    const double scale = is_of_resonances(other[n]) ? std::norm(other[n].values[k]) : 1;
    const double change = std::norm(one[n].values[k] - other[n].values[k]) / scale;
    if (!std::isfinite(change)) continue;
    difference += change;
    length += std::norm(other[n].values[k]) / scale;
  }
  // The rest is rounding, or the echo of an absorbing layer.
  constexpr double kLeastShare = 1e-3;
  const double own = length;
  for (const Dataset& beside : other) {
    if (beside.monitor == other[n].monitor && beside.unit == other[n].unit && beside.unit != "1" &&
        &beside != &other[n])
      length = std::max(length, squared_length_of(beside));
  }
  return own + difference > square(kLeastShare) * length ? std::sqrt(difference / length) : kNoValue;
}

}  // namespace undula
