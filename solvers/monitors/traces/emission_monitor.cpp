#include "solvers/monitors/traces/emission_monitor.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/monitors/spectra/analysis.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/cuts/substance_finder.hpp"
#include "solvers/physics/maxwell/waves/dipoles.hpp"

namespace undula {
namespace {

/// Each keeps a value for every step.
constexpr std::size_t kMostTermsHeard = 16;

bool is_magnetic(const Source& source) { return source.excitation == Excitation::magnetic_current; }

}  // namespace

Series series_of_emission(const Scenario& scenario, const MonitorRequest& request) {
  Series series;
  series.name = request.name;
  series.type = type_of(request.kind).name;
  series.precision = Precision::float64;
  series.timed = false;
  series.interval = scenario.time_step;
  series.records = 1;
  series.dimensions = {{"frequency", std::ssize(request.frequencies), "Hz", request.frequencies}};
  series.variables = {{"power", per_collapsed_metre("W", scenario.grid)}, {"purcell", "1"}};
  return series;
}

template <class Real>
EmissionMonitor<Real>::EmissionMonitor(const Context& context, const Observable<Real>& observable,
                                       const MonitorRequest& request)
    : TraceMonitor<Real>(context, observable, request),
      spectrum_(context.scenario, request, request.emitters.front().waveform) {
  for (const double frequency : request.frequencies)
    delays_.push_back(std::polar(1.0, -2 * kPi * frequency * context.scenario.time_step));
  for (std::size_t point = 0; point < request.emitters.size(); ++point) {
    const Source& source = request.emitters[point];
    term_of_emitter_.emplace_back();
    for (std::size_t variable = 0; variable < request.fields.size(); ++variable) {
      const int field = request.fields[variable];
      if ((field >= 3) != is_magnetic(source) || source.direction[field % 3] == 0) continue;
      auto term = std::ranges::find_if(terms_, [&](const Term& known) {
        return known.variable == variable && known.source->waveform == source.waveform &&
               known.source->delay == source.delay;
      });
      if (term == terms_.end())
        term = terms_.insert(term,
                             {variable, &source, {}, Transforms(delays_.size()), Transforms(delays_.size())});
      term->weights.emplace_back(point, source.amplitude * source.direction[field % 3]);
      term_of_emitter_.back() = term - terms_.begin();
    }
  }
}

template <class Real>
void EmissionMonitor<Real>::take_record(std::size_t variable, std::span<const double> values) {
  for (Term& term : terms_) {
    if (term.variable != variable) continue;
    double field = 0;
    for (const auto& [point, weight] : term.weights) {
      field += weight * values[point];
      term.peak = std::max(term.peak, std::abs(values[point]));
    }
    const Index step = term.records++;
    const auto driven = [&](double lag) {
      const double time = (static_cast<double>(step) + lag) * this->context_.scenario.time_step;
      return time < 0 ? 0 : value_at(*term.source->waveform, time - term.source->delay);
    };
    // Both lie half a step back. H is read as the mean of two half steps, and so its current is too.
    const double window = spectrum_.window_at(step);
    const double change = window * (field - std::exchange(term.last, field));
    const double signal = window * (is_magnetic(*term.source) ? (driven(0) + driven(-1)) / 2 : driven(-0.5));
    if (spectrum_.ringing().listens_at(step) && terms_.size() <= kMostTermsHeard)
      spectrum_.ringing().hear(&term - terms_.data(), step, change);
    const Transforms closing = spectrum_.ringing().factors_at(step);
    for (std::size_t f = 0; f < delays_.size(); ++f) {
      term.of_changes[f] = term.of_changes[f] * delays_[f] + (closing.empty() ? change : change * closing[f]);
      term.of_signal[f] = term.of_signal[f] * delays_[f] + signal;
    }
  }
}

template <class Real>
std::complex<double> EmissionMonitor<Real>::signal_of(const Term& term, std::size_t frequency) const {
  return term.of_signal[frequency] / (is_magnetic(*term.source) ? std::sqrt(delays_[frequency]).real() : 1);
}

template <class Real>
std::complex<double> EmissionMonitor<Real>::work_of(const Term& term, std::size_t frequency,
                                                    std::complex<double> of_changes) const {
  const std::complex<double> half_step = std::sqrt(delays_[frequency]);
  const std::complex<double> field = of_changes / std::complex(0.0, 2 * half_step.imag()) /
                                     (is_magnetic(*term.source) ? half_step.real() : 1);
  return -field * std::conj(signal_of(term, frequency)) / 2.0;
}

template <class Real>
std::complex<double> EmissionMonitor<Real>::work_at(std::size_t frequency) const {
  std::complex<double> work = 0;
  for (const Term& term : terms_) work += work_of(term, frequency, term.of_changes[frequency]);
  return work;
}

template <class Real>
double EmissionMonitor<Real>::try_closing(const TransformReading& reading, const Yardstick& yardstick) {
  return spectrum_.ringing().try_closing(
      reading, yardstick,
      [&](TransformReading& amended, std::size_t n, std::span<const std::complex<double>> gains) {
        for (std::size_t f = 0; f < gains.size(); ++f) {
          // Here the phasors are 1 at the latest record.
          const std::complex<double> gain =
              gains[f] * std::polar(1.0, std::arg(delays_[f]) * static_cast<double>(terms_[n].records - 1));
          amended.sums[place_in_reading(f)] += work_of(terms_[n], f, gain).real();
        }
      });
}

template <class Real>
std::vector<double> EmissionMonitor<Real>::unbounded_power() const {
  const MonitorRequest& request = this->request_;
  const Scenario& scenario = this->context_.scenario;
  const std::vector<Vec3>& positions = std::get<Probe>(request.points).positions;
  // Those in different substances have no unbounded medium in common, and so do not interfere.
  std::vector<std::pair<Substance, std::vector<std::size_t>>> hosts;
  const SubstanceFinder substances(scenario);
  for (std::size_t n = 0; n < positions.size(); ++n) {
    Vec3 folded = positions[n];
    for (int a = 0; a < 3; ++a) folded[a] = scenario.grid[a].folded(folded[a]);
    const Substance substance = substances.at(folded);
    const auto known = std::ranges::find(hosts, substance, [](const auto& host) { return host.first; });
    (known != hosts.end() ? *known : hosts.emplace_back(substance, std::vector<std::size_t>{}))
        .second.push_back(n);
  }
  std::vector<double> power(delays_.size());
#pragma omp parallel for schedule(dynamic)
  for (std::size_t f = 0; f < power.size(); ++f) {
    for (const auto& [substance, members] : hosts) {
      std::vector<maxwell::Dipole> dipoles;
      for (const std::size_t n : members) {
        const Source& source = request.emitters[n];
        dipoles.push_back(
            {positions[n], source.direction, is_magnetic(source),
             source.amplitude * signal_of(terms_[term_of_emitter_[n]], f) / signal_of(terms_.front(), f)});
      }
      power[f] += maxwell::unbounded_power(scenario.whole_grid(), substance, request.frequencies[f],
                                           scenario.time_step, dipoles);
    }
  }
  return power;
}

template <class Real>
std::size_t EmissionMonitor<Real>::place_in_reading(std::size_t frequency) const {
  return frequency * TransformReading::kSums +
         (is_magnetic(*terms_.front().source) ? TransformReading::kSumsOfKind : 0);
}

template <class Real>
void EmissionMonitor<Real>::read_transforms(TransformReading& reading, Yardstick& yardstick) {
  this->flush();
  const Term& first = terms_.front();

  reading.sums.resize(delays_.size() * TransformReading::kSums);
  // Of the complex power, so much counts as the source's peak field. Then its rounding is not taken for a
  // change.
  constexpr double kOverRounding = 1e8 * std::numeric_limits<Real>::epsilon();
  double most = 0;
  for (std::size_t f = 0; f < delays_.size(); ++f) {
    reading.sums[place_in_reading(f)] = work_at(f).real();
    const double driven = std::norm(signal_of(first, f));
    yardstick.by_frequency.push_back(driven > 0 ? 1 / driven : 0);
    most = std::max(most, std::max(std::abs(work_at(f).real()), kOverRounding * std::abs(work_at(f))) *
                              yardstick.by_frequency.back());
  }
  for (double& scale : yardstick.by_frequency) scale *= most > 0 ? first.peak / most : 0;
}

template <class Real>
void EmissionMonitor<Real>::finish() {
  this->flush();
  std::vector<double> power;
  std::vector<double> ratios = unbounded_power();
  for (std::size_t f = 0; f < ratios.size(); ++f) {
    power.push_back(work_at(f).real() / std::norm(signal_of(terms_.front(), f)));
    ratios[f] = power.back() / ratios[f];
  }
  const Slab whole{{0}, {std::ssize(power)}};
  this->write(0, 1, whole, power);
  this->write(1, 1, whole, ratios);
}

template <class Real>
void EmissionMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index step) {
  const bool goes_on = spectrum_.keep_state(archive, name, step);
  for (std::size_t n = 0; n < terms_.size(); ++n) {
    Term& term = terms_[n];
    const std::string prefix = name + "term" + std::to_string(n);
    term.records = step;
    archive.common(prefix + "/last", &term.last);
    archive.common(prefix + "/peak", &term.peak);
    if (!goes_on) continue;
    archive.common(prefix + "/changes", term.of_changes.data(), std::ssize(delays_));
    archive.common(prefix + "/signal", term.of_signal.data(), std::ssize(delays_));
  }
}

template class EmissionMonitor<float>;
template class EmissionMonitor<double>;

}  // namespace undula
