// A plane wave that solves the stepped equations at every frequency, so that none of it leaks out of its
// region. Each filter gives one field at one of a row of knots along the wave's way; points interpolate
// between those. This is the TF/SF source of Taflove and Hagness (Computational Electrodynamics, third
// edition, chapter 5). In a stack the knots lie along the layers, and each node across them has filters of
// its own.
#include "solvers/core/constants.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"
#include "solvers/physics/maxwell/waves/grid_waves.hpp"
#include "solvers/physics/maxwell/waves/launches.hpp"
#include "solvers/physics/maxwell/waves/stack.hpp"
#include "solvers/physics/maxwell/yee_medium.hpp"

namespace undula::maxwell {
namespace {

constexpr int kFields = 6;

/// Falls smoothly from 1 at `from` to 0 at `to`.
double fade(double value, double from, double to) {
  return square(std::cos(kPi / 2 * std::clamp((value - from) / (to - from), 0.0, 1.0)));
}

class Front {
 public:
  Front(const Scenario& scenario, const Source& source, const PlaneWave& wave)
      : scenario_(scenario),
        source_(source),
        wave_(wave),
        spacing_(spacing_at(scenario.grid, faces_of(scenario.grid, source).front().nodes.low)) {
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = scenario.grid[a];
      (axis.periodic() ? bloch_[a] : way_[a]) =
          axis.periodic() ? axis.bloch_phase / (axis.max - axis.min) : source.direction[a];
      if (way_[a] != 0) knot_gap_ = std::min(knot_gap_, spacing_[a] / 2);
      if (axis.graded() && axis.periodic()) spacing_[a] = 0;
    }
    way_ = normalized(way_);
    along_knots_ = way_;
    if (wave.stack) enter_stack();
  }

  Filters::Responses responses_at(double frequency) const {
    // From four cells a wavelength to three, where waves all but stop.
    constexpr std::array kTooCoarse{0.71, 0.87};
    const GridWaves waves = waves_at(frequency);
    double share = frequency * scenario_.time_step < 0.5
                       ? fade(waves.coarseness(way_), kTooCoarse[0], kTooCoarse[1])
                       : 0;
    // Far below its cut-off, a wave between Bloch walls would have huge fields.
    if (bloch_ != Vec3{}) share *= fade(std::abs(waves.seen_wavenumber()) / norm(bloch_), 1, 0.5);
    if (share < 1e-12) return [](Index) { return 0.0; };
    const Complex wavenumber = waves.wavenumber_along(way_, bloch_);
    Complex3 wave_vector{};
    for (int a = 0; a < 3; ++a) wave_vector[a] = bloch_[a] + wavenumber * way_[a];
    const auto fields = waves.fields(wave_vector, source_.direction, wave_.polarization);
    if (wave_.stack)
      return responses_in_stack(frequency, share, wavenumber.real(), {fields[0], fields[1], fields[2]});
    return [share, turn = Complex(0, knot_gap_) * wavenumber, fields](Index filter) {
      const Index field = modulo(filter, kFields);
      const Index knot = (filter - field) / kFields;
      return share * fields[field] * std::exp(turn * static_cast<double>(knot));
    };
  }

  /// At the first knot.
  Index filter_of(int field, const Index3& point) const {
    return field +
           (wave_.stack ? kFields * (point[wave_.stack->axis] - wave_.stack->along.first_node() + 1) : 0);
  }

  double longest_delay() const {
    constexpr double kSlowestWaves = 3;
    double farthest = 0;
    for (const WaveFace& face : faces_of(scenario_.grid, source_)) {
      const Region region = scenario_.grid.region_of(face.nodes);
      double distance = 0;
      for (int a = 0; a < 3; ++a)
        distance += way_[a] * ((way_[a] > 0 ? region.max : region.min)[a] - wave_.origin[a]);
      farthest = std::max(farthest, distance);
    }
    return kSlowestWaves * farthest * index() / kSpeedOfLight + wave_.ringing;
  }

  Launch::TermsAt terms_of(int field) const {
    const Filters::Responses responses = responses_at(scenario_.band.peak);
    double size = 0;
    for (Index filter = field; filter < filters_in_knot_; filter += kFields)
      size = std::max(size, std::abs(responses(filter)));
    if (size * (field < 3 ? 1 : kVacuumImpedance) < 1e-12) return [](const Index3&, auto&) {};
    const double fastest = kSpeedOfLight / std::sqrt(YeeMedium(scenario_).least_permittivity());
    const double wavenumber = index() * 2 * kPi * scenario_.band.peak / kSpeedOfLight;
    return [*this, field, fastest, wavenumber](const Index3& point, auto& terms) {
      add_terms(field, point, fastest, wavenumber, terms);
    };
  }

 private:
  void enter_stack() {
    // In radians at the top of the band. Six such knots interpolate to a part in ten thousand.
    constexpr double kPhaseBetweenKnots = 0.5;
    const Stack& stack = *wave_.stack;
    const int a = stack.axis;
    const Side from = way_[a] > 0 ? kLow : kHigh;
    course_ = StackWave::course_through(stack, from, stack.along.nearest_node(wave_.origin[a]));
    if (source_.wave->runs_on[a][from == kLow ? kHigh : kLow] && !course_.wall) {
      course_.last = from == kLow ? stack.along.last_node() : stack.along.first_node();
      course_.wall = Boundary::pec;
      layers_ = {scenario_.time_step, fastest_speed(), scenario_.band};
    }
    spacing_[a] = stack.along.width(course_.first - (from == kLow ? 1 : 0), kBetweenNodes);
    along_knots_[a] = 0;
    const double highest = band_of(*source_.waveform).high;
    knot_gap_ = kPhaseBetweenKnots / std::abs(waves_at(highest).seen_wavenumber());
    knots_at_once_ = 6;
    filters_in_knot_ = kFields * (stack.along.total_cells() + 3);
  }

  Filters::Responses responses_in_stack(double frequency, double share, double wavenumber,
                                        const Complex3& electric) const {
    const GridWaves waves = waves_at(frequency);
    Vec3 seen{};
    for (int a = 0; a < 3; ++a) seen[a] = waves.seen(a, bloch_[a] + wavenumber * along_knots_[a]).real();
    return [wave = StackWave(*wave_.stack, course_, frequency, scenario_.time_step, seen, electric,
                             layers_ ? &*layers_ : nullptr),
            share, turn = knot_gap_ * wavenumber, in_knot = filters_in_knot_,
            lowest = wave_.stack->along.first_node() - 1](Index filter) {
      const Index place = modulo(filter, in_knot);
      const Index knot = (filter - place) / in_knot;
      return wave.field_at(static_cast<int>(place % kFields), lowest + place / kFields) *
             std::polar(share, turn * static_cast<double>(knot));
    };
  }

  double fastest_speed() const {
    const YeeMedium medium(scenario_);
    return kSpeedOfLight / std::sqrt(medium.least_permittivity() * medium.least_permeability());
  }

  GridWaves waves_at(double frequency) const {
    return {scenario_.materials[wave_.material], frequency, scenario_.time_step, spacing_};
  }

  double index() const {
    const double frequency = scenario_.band.peak;
    return std::abs(waves_at(frequency).seen_wavenumber()) * kSpeedOfLight / (2 * kPi * frequency);
  }

  void add_terms(int field, const Index3& point, double fastest_speed, double wavenumber,
                 std::vector<Launch::Term>& terms) const {
    const Grid& grid = scenario_.grid;
    const Vec3 from_origin = position_of(grid, field, point) - wave_.origin;
    const Stagger3 stagger = stagger_of(field % 3, field >= 3);
    Complex detour = 0;
    for (int a = 0; a < 3; ++a) {
      detour += std::abs(along_knots_[a]) *
                detour_into_layer(grid[a], point[a], stagger[a], scenario_.band.peak, fastest_speed);
    }
    const Complex weight = std::exp(Complex(0, 1) * (wavenumber * detour + dot(bloch_, from_origin)));
    const double knot = dot(along_knots_, from_origin) / knot_gap_;
    if (std::abs(knot - std::round(knot)) < 1e-6)
      return terms.push_back({weight, std::llround(knot) * filters_in_knot_ + filter_of(field, point)});
    const Index first = static_cast<Index>(std::floor(knot)) + 1 - knots_at_once_ / 2;
    for (Index n = first; n < first + knots_at_once_; ++n) {
      double share = 1;
      for (Index other = first; other < first + knots_at_once_; ++other)
        share *= other == n ? 1 : (knot - static_cast<double>(other)) / static_cast<double>(n - other);
      terms.push_back({share * weight, n * filters_in_knot_ + filter_of(field, point)});
    }
  }

  const Scenario& scenario_;
  const Source& source_;
  const PlaneWave& wave_;
  Vec3 spacing_;
  Vec3 bloch_{};        ///< The wave vector along the periodic axes, which is the same at every frequency.
  Vec3 way_{};          ///< The direction along the others.
  Vec3 along_knots_{};  ///< That, or its part along the layers of a stack.
  double knot_gap_ = kInfinity;
  Index knots_at_once_ = 4;  ///< That a point interpolates between.
  Index filters_in_knot_ = kFields;
  StackWave::Course course_;
  std::optional<LayerTuning> layers_;  ///< If the box goes on into the absorbing layer where the wave leaves.
};

}  // namespace

std::vector<FilteredSignal> signals_in_stack(const Scenario& scenario, const Source& source,
                                             const Waveform& waveform) {
  constexpr Index kLevels = 8;
  const auto& wave = std::get<PlaneWave>(source.wave->shape);
  const Front front(scenario, source, wave);
  const FilterBank bank(waveform, scenario.time_step, incident_wave(scenario, source, wave).filters);
  const Box nodes = scenario.grid.nodes_in(source.region);
  const int a = wave.stack->axis;
  std::vector<FilteredSignal> signals;
  for (Index level = 0; level <= kLevels; ++level) {
    Index3 point{};
    point[a] = nodes.low[a] + (nodes.extent(a) - 1) * level / kLevels;
    for (const int field : {(a + 1) % 3, (a + 2) % 3})
      signals.push_back(bank.signal(front.filter_of(field, point), false));
  }
  return signals;
}

IncidentWave incident_wave(const Scenario& scenario, const Source& source, const PlaneWave& wave) {
  const Front front(scenario, source, wave);
  return {{[front](double frequency) { return front.responses_at(frequency); }, front.longest_delay()},
          [front](int field, const Box&) { return front.terms_of(field); }};
}

}  // namespace undula::maxwell
