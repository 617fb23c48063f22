#include "solvers/engine/sources/source_terms.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "solvers/engine/sources/spread_source.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/numerics/signals/signal.hpp"
#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {
namespace {

/// Near a free wall, the means that a kernel takes of dense arrays differ from those of the cells.
CoefficientRule rule_of_kernels(const Context& context) {
  return context.physics.dense_rule() ? context.physics.sensitivity()->rule()
                                      : coefficient_rule_of(context.physics, context.cuts);
}

/// Weighs spread sources by the medium. It takes that from the scene and not from the painted arrays, which
/// are on the device and in a form that only kernels read.
template <class Real>
class TermFinder {
 public:
  TermFinder(const Context& context, const StateLayout& layout)
      : context_(context),
        layout_(layout),
        rule_(rule_of_kernels(context)),
        owned_(context.decomposition.owned(context.communicator.rank())),
        substances_(context.scenario),
        varying_(varying_materials(context.scenario)) {}

  /// Both must outlive the finder.
  void add(const Source& source, const SpreadSource& spread) {
    const std::size_t before = shares_.size();
    const std::vector<std::array<int, 2>>& signals = number_signals(source, spread);
    std::optional<std::vector<Drive>> drives;
    for (const SpreadSource::Feed& feed : spread.feeds) {
      Drive drive = feed.drive;
      if (feed.of_drives) {
        if (!drives) drives = context_.physics.drives(source, substances_.at(source.region.center()));
        drive.strength = (*drives)[*feed.of_drives].strength;
      }
      // Nothing is driven in vacuum.
      if (std::isfinite(drive.strength)) add_feed(feed, drive, signals.data() - spread.first_filter);
    }
    found_.reached.push_back(shares_.size() > before);
  }

  SourceTerms<Real> finish() && {
    std::ranges::stable_sort(shares_, {}, &PointShare::offset);
    std::vector<Index> starts;
    Index terms = 0;
    for (const PointShare& share : shares_) {
      if (found_.offsets.empty() || found_.offsets.back() != share.offset) begin_point(share, terms);
      starts.push_back(std::exchange(terms, terms + share.terms));
    }
    found_.first_terms.push_back(terms);
    found_.terms.resize(terms);
#pragma omp parallel for schedule(static) if (terms > kWorthThreads)
    for (std::size_t n = 0; n < shares_.size(); ++n) {
      const PointShare& share = shares_[n];
      SourceTerm<Real>* next = &found_.terms[starts[n]];
      for_each_weight(*share.piece->points, share.point, share.part,
                      [&](Index filter, int of_signal, double weight) {
                        *next++ = {static_cast<Real>(share.piece->drive.strength * share.gain * weight),
                                   share.piece->signals[filter][of_signal]};
                      });
    }
    return std::move(found_);
  }

 private:
  static constexpr Index kWorthThreads = 1 << 14;

  struct DrivenPiece {
    const SpreadSource::Piece* points = nullptr;
    Drive drive;
    int slot = 0;
    const std::array<int, 2>* signals = nullptr;  ///< By filter.
  };

  /// What one point of a piece adds to one part of the fields.
  struct PointShare {
    Index offset = 0;
    const DrivenPiece* piece = nullptr;
    double gain = 0;
    int point = 0;
    int part = 0;
    int terms = 0;
  };

  template <class Visit>
  static void for_each_weight(const SpreadSource::Piece& piece, int point, int part, const Visit& visit) {
    for (std::size_t n = piece.first_terms[point]; n < piece.first_terms[point + 1]; ++n) {
      const std::array<double, 2> weights = weights_in_part(piece.terms[n], part);
      for (const int of_signal : {0, 1}) {
        if (weights[of_signal] != 0) visit(piece.terms[n].filter, of_signal, weights[of_signal]);
      }
    }
  }

  void add_feed(const SpreadSource::Feed& feed, const Drive& drive, const std::array<int, 2>* signals) {
    std::optional<Medium> medium;
    if (drive.coefficient) medium.emplace(context_.scenario, feed.box, varying_);
    const std::size_t first = pieces_.size();
    for (const SpreadSource::Piece& piece : feed.pieces)
      pieces_.push_back(
          {&piece, drive, drive.slot.value_or(context_.physics.fields()[drive.field].slot), signals});
    std::vector<std::vector<PointShare>> by_piece(feed.pieces.size());
#pragma omp parallel for schedule(dynamic) if (by_piece.size() > 1)
    for (std::size_t n = 0; n < by_piece.size(); ++n) by_piece[n] = shares_of(pieces_[first + n], medium);
    for (const std::vector<PointShare>& some : by_piece)
      shares_.insert(shares_.end(), some.begin(), some.end());
  }

  std::vector<PointShare> shares_of(const DrivenPiece& piece, const std::optional<Medium>& medium) const {
    std::vector<PointShare> shares;
    std::vector<double> coefficients(rule_.count);
    for (int n = 0; n < std::ssize(piece.points->points); ++n) {
      const Index3& point = piece.points->points[n];
      const double gain = medium ? gain_at(*medium, piece.drive, point, coefficients) : 1;
      for (int part = 0; part < layout_.parts && gain != 0; ++part) {
        PointShare share{layout_.arrays[piece.slot].offset(point) + part * layout_.size, &piece, gain, n,
                         part};
        for_each_weight(*piece.points, n, part, [&](Index, int, double) { ++share.terms; });
        if (share.terms > 0) shares.push_back(share);
      }
    }
    return shares;
  }

  double gain_at(const Medium& medium, const Drive& drive, const Index3& point,
                 std::span<double> coefficients) const {
    if (context_.cuts != nullptr && context_.cuts->is_apart(drive.field))
      return context_.cuts->gain_apart(drive.field, point);
    rule_.evaluate(medium, substances_.scene().around(Box::of(point).grown(rule_.reach)), point,
                   coefficients);
    return coefficients[*drive.coefficient];
  }

  void begin_point(const PointShare& share, Index first_term) {
    const Index3& point = share.piece->points->points[share.point];
    double inside = owned_.contains(point) && share.part == 0 ? 1 : 0;
    for (int a = 0; a < 3; ++a)
      inside *= context_.scenario.grid[a].weight_inside(
          point[a], context_.physics.fields()[share.piece->drive.field].stagger[a]);
    found_.offsets.push_back(share.offset);
    found_.points.push_back(
        {share.piece->slot, static_cast<int>(share.offset % kPackWidth), run_of(layout_.field, point)});
    found_.energy_weights.push_back(inside / std::abs(share.gain));
    found_.first_terms.push_back(first_term);
  }

  const std::vector<std::array<int, 2>>& number_signals(const Source& source, const SpreadSource& spread) {
    std::vector<std::array<int, 2>>& numbers = signal_numbers_.emplace_back(spread.signals.size());
    for (std::size_t n = 0; n < 2 * numbers.size(); ++n) {
      const SpreadSource::Signal& wanted = spread.signals[n / 2][n % 2];
      if (!wanted.is_used) continue;
      numbers[n / 2][n % 2] = static_cast<int>(found_.signals.size());
      SourceSignal& signal = found_.signals.emplace_back(SourceSignal{&source, spread.rule, wanted.filtered});
      if (wanted.filtered || !context_.scenario.warps_time()) continue;
      const double lag = spread.rule.sampled_at();
      auto& warp = warps_[lag];
      if (!warp) warp = std::make_shared<SourceWarp>(context_.scenario, lag);
      signal.stepped.emplace(warp, *source.waveform, source.delay);
    }
    return numbers;
  }

  const Context& context_;
  const StateLayout& layout_;
  CoefficientRule rule_;
  Box owned_;
  SubstanceFinder substances_;
  std::vector<int> varying_;
  std::map<double, std::shared_ptr<SourceWarp>> warps_;  ///< By lag.
  std::deque<std::vector<std::array<int, 2>>> signal_numbers_;
  std::deque<DrivenPiece> pieces_;
  std::vector<PointShare> shares_;
  SourceTerms<Real> found_;
};

}  // namespace

double SourceSignal::next(Index step, double time_step) {
  const double time = (static_cast<double>(step) + rule.sampled_at()) * time_step - source->delay;
  const double value = stepped    ? stepped->at(step)
                       : filtered ? filtered->at(time)
                                  : value_at(*source->waveform, time);
  if (rule.order > 0) return (value - std::exchange(previous, value)) / time_step;
  if (rule.order == 0) return value;
  integral += value * time_step;
  if (stepped) {
    // The warp keeps the sum only nearly, and what it missed would go on driving for ever.
    unwarped_integral += value_at(*source->waveform, time) * time_step;
    if (stepped->is_silent()) integral = unwarped_integral;
  }
  return integral;
}

template <class Real>
SourceTerms<Real> find_terms(const Context& context, const StateLayout& layout,
                             std::span<const Source> sources, bool half_step_fields) {
  const auto spreads = spread_sources(context, layout.field.box(), sources, half_step_fields);
  TermFinder<Real> finder(context, layout);
  for (std::size_t n = 0; n < sources.size(); ++n) finder.add(sources[n], *spreads[n]);
  return std::move(finder).finish();
}

template SourceTerms<float> find_terms(const Context&, const StateLayout&, std::span<const Source>, bool);
template SourceTerms<double> find_terms(const Context&, const StateLayout&, std::span<const Source>, bool);

}  // namespace undula
