#include "solvers/monitors/spectra/spectral_monitor.hpp"

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/monitors/pullback.hpp"
#include "solvers/monitors/spectra/analysis_pullback.hpp"

namespace undula {
namespace {

constexpr Index kRecordsInBatch = 16;
constexpr int kFirstMagneticField = 3;

/// One of the values that a point of a patch is made of.
struct PatchRead {
  int field = 0;
  Index3 point{};  ///< Of the grid that is stepped.
  double weight = 0;
};

/// Of a point of the whole grid, which may lie behind a wall.
PatchRead read_of(const Context& context, int field, Index3 point, double weight) {
  const Grid& grid = context.scenario.grid;
  const FieldInfo& info = context.physics.fields()[field];
  point = grid.from_whole(Box::of(point)).low;

  for (int a = 0; a < 3; ++a) {
    for (const Side side : {kLow, kHigh}) {
      const Boundary wall = grid[a].boundary[side];
      const Index image = (side == kLow ? 0 : 2 * grid[a].cells) - point[a] - info.stagger[a];
      if (grid[a].collapsed() || !is_wall(wall) || (side == kLow ? point[a] >= image : point[a] <= image))
        continue;
      point[a] = image;
      weight *= context.physics.wall_rule(field, a, side, false).parity;
    }
  }
  return {field, point, weight};
}

/// The two for E, and the two for H. Any that is not needed has no weight.
std::array<std::array<PatchRead, 2>, 2> reads_at(const Context& context, const Patch& patch,
                                                 const Index3& point) {
  const PatchRead none = read_of(context, patch.electric, point, 0);
  std::array<std::array<PatchRead, 2>, 2> reads{
      {{read_of(context, patch.electric, point, 1), none}, {none, none}}};
  if (!patch.normal) return reads;
  const Axis& across = context.scenario.whole_grid()[*patch.normal];
  const Index node = point[*patch.normal];
  for (const int side : {kLow, kHigh}) {
    Index3 beside = point;
    beside[*patch.normal] += side - 1;
    const double share = across.width(node - side, kBetweenNodes) / (2 * across.width(node, kOnNode));
    reads[1][side] = read_of(context, kFirstMagneticField + patch.magnetic(), beside, patch.sign() * share);
  }
  return reads;
}

template <class Real>
typename Gather<Real>::Pair pair_of(const Context& context, const Layout& layout,
                                    const std::array<PatchRead, 2>& reads) {
  typename Gather<Real>::Pair pair;
  for (const int n : {0, 1}) {
    pair.offset[n] =
        context.physics.fields()[reads[n].field].slot * layout.size + layout.view.offset(reads[n].point);
    pair.weight[n] = static_cast<Real>(reads[n].weight);
  }
  return pair;
}

}  // namespace

template <class Real>
SpectralMonitor<Real>::SpectralMonitor(const Context& context, const Observable<Real>& observable,
                                       const MonitorRequest& request, const Source& source)
    : context_(context),
      observable_(observable),
      request_(request),
      reference_(source),
      analysis_(analysis_of(context.scenario, request, source)),
      spectrum_(context.scenario, request, source.waveform),
      pieces_(pieces_of(context.scenario.grid, analysis_.patches,
                        context.decomposition.owned(context.communicator.rank()))) {
  std::vector<typename Gather<Real>::Pair> pairs;
  std::vector<double> areas;
  for (const PatchPiece& piece : pieces_) {
    const Patch& patch = analysis_.patches[piece.patch];
    for_each_point(piece.points, [&](const Index3& point) {
      for (const auto& reads : reads_at(context, patch, point))
        pairs.push_back(pair_of<Real>(context, observable.layout(), reads));
      areas.push_back(patch.outward * patch.area(context.scenario.whole_grid(), point));
    });
  }
  pairs_ = {context.backend, pairs};
  areas_ = {context.backend, areas};
  records_ = {context.backend, kRecordsInBatch * pairs_.size()};
  phasors_on_device_ = {context.backend, kRecordsInBatch * frequencies()};
  totals_ = Buffer<Complex>::zeros(context.backend, pairs_.size() * frequencies());
  if (!context.scenario.follows_convergence()) return;
  Index points = 0;
  for (const Patch& patch : analysis_.patches) points += patch.points.size();
  for (const int magnetic : {0, 1}) {
    witnesses_.emplace_back(context, points, frequencies(),
                            typename Witnesses<Real>::Strides{frequencies(), 1}, magnetic == 1, 0,
                            [&](Index number) -> std::optional<Index> {
                              const std::optional<Index> place = place_here(number);
                              return place ? std::optional(2 * *place + magnetic) : std::nullopt;
                            });
  }
}

template <class Real>
std::optional<Index> SpectralMonitor<Real>::place_here(Index number) const {
  std::size_t patch = 0;
  while (number >= analysis_.patches[patch].points.size()) number -= analysis_.patches[patch++].points.size();
  const Index3 point = point_in(analysis_.patches[patch].points, number);
  Index before = 0;
  for (const PatchPiece& piece : pieces_) {
    if (piece.patch == patch && piece.points.contains(point)) return before + place_in(piece.points, point);
    before += piece.points.size();
  }
  return std::nullopt;
}

template <class Real>
void SpectralMonitor<Real>::connect(Sink& sink) {
  sink_ = &sink;
  id_ = sink.declare(analysis_.series);
}

template <class Real>
void SpectralMonitor<Real>::observe(Index step) {
  if (step % request_.every != 0) return;
  spectrum_.observe(step);
  record(step);
}

template <class Real>
void SpectralMonitor<Real>::observe_last(Index step) {
  if (spectrum_.observe_last(step)) record(step);
}

template <class Real>
void SpectralMonitor<Real>::read_transforms(TransformReading& reading, Yardstick& yardstick) {
  flush();
  for (Witnesses<Real>& witnesses : witnesses_)
    witnesses.add_to(reading, totals(), spectrum_.tail_from(reading.step));
  yardstick.by_frequency = spectrum_.scales();
  yardstick.of_power = request_.kind != MonitorKind::s_parameters;
}

template <class Real>
void SpectralMonitor<Real>::record(Index step) {
  if (step < request_.first_step) return;
  const Index held = std::ssize(phasors_) / frequencies();
  Real* values = records_.data() + held * pairs_.size();
  context_.backend.run(Gather<Real>{pairs_.size(), pairs_.data(), observable_.field(0), values});
  for (Witnesses<Real>& witnesses : witnesses_) {
    witnesses.note_record(values);
    witnesses.pass_to(spectrum_.ringing(), step);
  }
  phasors_.insert(phasors_.end(), spectrum_.phasors().begin(), spectrum_.phasors().end());
  if (held + 1 == kRecordsInBatch) add_records();
}

template <class Real>
void SpectralMonitor<Real>::flush() {
  add_records();
  for (Witnesses<Real>& witnesses : witnesses_) witnesses.flush(spectrum_.ringing());
}

template <class Real>
void SpectralMonitor<Real>::add_records() {
  if (phasors_.empty()) return;
  context_.backend.upload(phasors_on_device_.data(), phasors_.data(), phasors_.size() * sizeof(Complex));
  context_.backend.run(TransformRecords<Real>{
      2 * totals_.size(), static_cast<int>(2 * frequencies()),
      static_cast<int>(std::ssize(phasors_) / frequencies()), pairs_.size(), records_.data(),
      reinterpret_cast<const double*>(phasors_on_device_.data()), reinterpret_cast<double*>(totals_.data())});
  phasors_.clear();
}

template <class Real>
std::array<Complex, 2> SpectralMonitor<Real>::scales_at(Index frequency) const {
  const Complex scale = 1.0 / spectrum_.at(frequency);
  return {scale,
          scale * std::polar(1.0, -kPi * request_.frequencies[frequency] * context_.scenario.time_step)};
}

template <class Real>
std::vector<double> SpectralMonitor<Real>::power() const {
  const Buffer<Complex> sums(context_.backend,
                             divide_up(areas_.size(), SumProducts::kInChunk) * frequencies());
  context_.backend.run(SumProducts{sums.size(), frequencies(), areas_.size(), areas_.data(), totals(),
                                   reinterpret_cast<double*>(sums.data())});
  const std::vector<Complex> by_chunk = sums.download(0, sums.size());
  std::vector<double> power;
  for (Index f = 0; f < frequencies(); ++f) {
    Complex sum = 0;
    for (Index n = f; n < sums.size(); n += frequencies()) sum += by_chunk[n];
    const auto [electric, magnetic] = scales_at(f);
    power.push_back((sum * electric * std::conj(magnetic)).real() / 2);
  }
  context_.communicator.sum(power);
  return power;
}

template <class Real>
std::vector<Complex> SpectralMonitor<Real>::amplitudes() const {
  std::vector<Complex> scales(2 * frequencies());
  for (Index f = 0; f < frequencies(); ++f)
    std::tie(scales[f], scales[frequencies() + f]) = std::tuple_cat(scales_at(f));
  std::vector<Complex> values = totals_.download(0, totals_.size());
  for (std::size_t first = 0; first < values.size(); first += scales.size()) {
    for (std::size_t n = 0; n < scales.size(); ++n) values[first + n] *= scales[n];
  }
  return values;
}

template <class Real>
SurfaceFields SpectralMonitor<Real>::surface_fields(bool with_amplitudes) const {
  return {context_.scenario.whole_grid(),
          context_.communicator,
          analysis_.patches,
          pieces_,
          frequencies(),
          with_amplitudes ? amplitudes() : std::vector<Complex>{},
          power()};
}

template <class Real>
void SpectralMonitor<Real>::pull_back(const Cotangents& cotangents, Index last_step,
                                      Pullback& pullback) const {
  const SurfaceFields fields = surface_fields(true);
  const std::vector<Complex> by_value = pull_back_analysis(analysis_, fields, cotangents);
  const Index first = pullback.add_phasors(request_, reference_, last_step, false);
  const Index in_point = 2 * frequencies();
  std::vector<Complex> scales(in_point);
  for (Index n = 0; n < in_point; ++n) scales[n] = std::conj(scales_at(n % frequencies())[n / frequencies()]);
  for (std::size_t number = 0; number < analysis_.patches.size(); ++number) {
    // A rank drives its halo too, so it needs the points of the others.
    const Patch& patch = analysis_.patches[number];
    std::vector<Complex> all(patch.points.size() * in_point);
    fields.for_each_place(number, 0, [&](const Index3& point, Index place) {
      std::copy_n(&by_value[place], in_point, &all[place_in(patch.points, point) * in_point]);
    });
    fields.add_up(all);
    for_each_point(patch.points, [&](const Index3& point) {
      Index place = 0;
      for (const auto& reads : reads_at(context_, patch, point)) {
        for (const PatchRead& read : reads) {
          const Pullback::Reads here = pullback.reads_of(read.point, read.weight);
          for (Index f = 0; f < frequencies() && !here.empty(); ++f) {
            const Complex of_total =
                scales[place + f] * all[place_in(patch.points, point) * in_point + place + f];
            pullback.add_terms(read.field, here, of_total.real(), first + 2 * f);
            pullback.add_terms(read.field, here, of_total.imag(), first + 2 * f + 1);
          }
        }
        place += frequencies();
      }
    });
  }
}

template <class Real>
void SpectralMonitor<Real>::finish() {
  flush();
  const std::vector<Analysis::Values> results =
      analysis_.evaluate(surface_fields(!analysis_.needs_only_power));
  for (std::size_t variable = 0; variable < results.size(); ++variable) {
    const Series series = analysis_.series.as_for(variable);
    Slab whole{std::vector<Index>(series.dimensions.size()), {}};
    for (const Series::Dimension& dimension : series.dimensions) whole.count.push_back(dimension.size);
    std::vector<double> values;
    for (const Complex& value : results[variable]) {
      values.push_back(value.real());
      if (series.complex) values.push_back(value.imag());
    }
    sink_->append(id_, static_cast<int>(variable), 1, whole,
                  context_.communicator.is_root() ? values.data() : nullptr);
  }
}

template <class Real>
void SpectralMonitor<Real>::keep_state(Archive& archive, const std::string& name, Index step) {
  if (!spectrum_.keep_state(archive, name, step)) return;
  for (std::size_t n = 0; n < witnesses_.size(); ++n)
    witnesses_[n].keep_state(archive, fmt::format("{}witnesses{}", name, n), totals());
  const Index in_point = 2 * frequencies();
  Complex* first = totals_.data();
  for (const PatchPiece& piece : pieces_) {
    std::vector<Complex> held(piece.points.size() * in_point);
    const std::size_t bytes = held.size() * sizeof(Complex);
    if (!archive.loading()) context_.backend.download(held.data(), first, bytes);
    archive.array(fmt::format("{}patch{}/{}", name, piece.patch, piece.side), piece.points,
                  in_point * sizeof(Complex), [&](const Box& some, void* dense) {
                    auto* next = static_cast<Complex*>(dense);
                    for_each_point(some, [&](const Index3& point) {
                      Complex* own = &held[place_in(piece.points, point) * in_point];
                      archive.loading() ? std::copy_n(next, in_point, own) : std::copy_n(own, in_point, next);
                      next += in_point;
                    });
                  });
    if (archive.loading()) context_.backend.upload(first, held.data(), bytes);
    first += held.size();
  }
}

double bytes_of_transforms(const Scenario& scenario, const MonitorRequest& request, const Box& owned) {
  double points = 0;
  for (const PatchPiece& piece :
       pieces_of(scenario.grid, analysis_of(scenario, request, scenario.sources.front()).patches, owned))
    points += static_cast<double>(piece.points.size());
  const std::size_t in_value = sizeof(Gather<double>::Pair) + kRecordsInBatch * scenario.bytes_per_value() +
                               request.frequencies.size() * sizeof(Complex);
  return 2 * points * static_cast<double>(in_value);
}

template class SpectralMonitor<float>;
template class SpectralMonitor<double>;

}  // namespace undula
