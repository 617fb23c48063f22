#include "solvers/engine/state/painted_medium.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <stdexcept>

#include "solvers/engine/state/device_painter.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/geometry/shapes/outline.hpp"
#include "solvers/geometry/shapes/surface.hpp"
#include "solvers/physics/cuts/cut_surfaces.hpp"

namespace undula {
namespace {

template <class Real>
std::uint32_t counts_in(const Real* pack, int rows, int first_electric) {
  const auto any_in = [&](int row) {
    return std::any_of(pack + row * kPackWidth, pack + (row + 3) * kPackWidth,
                       [](Real value) { return value != 0; });
  };
  const int all = (rows - PoleRows::kFirstPole) / PoleRows::kInPole;
  const int poles = std::max(all - first_electric, 0);
  const auto up_to_last_with = [&](PoleRows::Term term, int first, int count) {
    while (count > 0 && !any_in(PoleRows::of(first + count - 1, term))) --count;
    return static_cast<unsigned>(count);
  };
  return PoleRun::Counts{static_cast<unsigned>(poles),
                         up_to_last_with(PoleRows::kRestoring, first_electric, poles),
                         poles > 0 && any_in(PoleRows::kScreening),
                         up_to_last_with(PoleRows::kDirect, 0, std::min(all, first_electric)),
                         static_cast<unsigned>(first_electric)}
      .packed();
}

template <class Real>
PoleRuns pole_runs_of(const PackedCoefficients<Real>& painted, int magnetic_poles, const Layout& layout,
                      Backend& backend) {
  std::vector<PoleRun> runs(painted.pack_of_run.size());
  Index rows = 0;
  int most_rows = 0;
  Index3 extents = layout.padded_extents();
  extents[0] /= kPackWidth;
  std::array<int, 3> begin{};
  begin.fill(std::numeric_limits<int>::max());
  std::array<int, 3> end{};
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const std::uint32_t pack = painted.pack_of_run[n];
    const bool as_before =
        n > 0 && pack == painted.pack_of_run[n - 1] && painted.rows_of_run[n] == painted.rows_of_run[n - 1];
    runs[n] = {static_cast<std::uint32_t>(rows), as_before
                                                     ? runs[n - 1].counts
                                                     : counts_in(&painted.packs[Index{pack} * kPackWidth],
                                                                 painted.rows_of_run[n], magnetic_poles)};
    most_rows = std::max(most_rows, runs[n].rows());
    rows += runs[n].rows();
    if (runs[n].rows() == 0) continue;
    const Index3 at = point_in({{}, extents}, static_cast<Index>(n));
    for (int a = 0; a < 3; ++a) {
      const int width = a == 0 ? kPackWidth : 1;
      begin[a] = std::min(begin[a], static_cast<int>(at[a]) * width);
      end[a] = std::max(end[a], static_cast<int>(at[a] + 1) * width);
    }
  }
  if (rows > std::numeric_limits<std::uint32_t>::max())
    throw std::runtime_error("one rank has too many dispersive cells to number; use more ranks");
  return {{backend, runs}, rows, most_rows, rows > 0 ? begin : end, end};
}

template <class Real>
CommonPacks<Real> common_packs_of(const PackedCoefficients<Real>& painted, int magnetic_poles) {
  constexpr std::size_t kLooks = 4099;
  std::map<std::uint32_t, int> counts;
  std::map<std::uint32_t, std::array<Real, CommonPacks<Real>::kMostRows>> alike;
  for (std::size_t look = 0; look < kLooks; ++look) {
    const std::size_t run = look * painted.pack_of_run.size() / kLooks;
    const std::uint32_t number = painted.pack_of_run[run];
    const int rows = painted.rows_of_run.empty() ? painted.count : painted.rows_of_run[run];
    const Real* pack = &painted.packs[Index{number} * painted.count * kPackWidth];
    const PoleRun poles{0, counts_in(pack, rows, magnetic_poles)};
    bool is_alike = rows <= CommonPacks<Real>::kMostRows && !poles.screened() && poles.magnetic() == 0;
    for (int n = 0; n < rows * kPackWidth && is_alike; ++n) is_alike = pack[n] == pack[n - n % kPackWidth];
    for (int row = 0; row < rows && is_alike; ++row) alike[number][row] = pack[row * kPackWidth];
    if (is_alike) ++counts[number];
  }
  CommonPacks<Real> common;
  for (int n = 0; n < CommonPacks<Real>::kCount && !counts.empty(); ++n) {
    const auto most = std::ranges::max_element(counts, {}, &std::pair<const std::uint32_t, int>::second);
    common.numbers[n] = most->first;
    common.coefficients[n] = alike[most->first];
    counts.erase(most);
  }
  return common;
}

/// Stands for samples whose file has been closed.
class ClosedSamples final : public Samples {
 public:
  explicit ClosedSamples(const Index3& shape) : shape_(shape) {}

  Index3 shape() const override { return shape_; }
  void read(const Box& /*box*/, std::span<double> /*values*/) const override {
    throw std::logic_error("a model was read after its medium had been painted");
  }

 private:
  Index3 shape_;
};

/// Between runs a job must not keep its user from writing those files again.
void close_models(Domain& domain) {
  const auto close = [](Model& model) {
    model.samples = std::make_shared<ClosedSamples>(model.samples->shape());
  };
  for (Material& material : domain.materials) {
    if (material.labels) close(*material.labels);
    for (auto& entry : material.gridded) close(entry.second);
  }
}

Scenario with_nothing_but(const Domain& domain) {
  Scenario scenario;
  static_cast<Domain&>(scenario) = domain;
  return scenario;
}

}  // namespace

template <class Real>
std::shared_ptr<const PaintedMedium<Real>> PaintedMedium<Real>::of(const Context& context,
                                                                   const StateLayout& layout) {
  const auto make = [&] { return std::make_shared<const PaintedMedium>(context, layout); };
  if (context.reuse == nullptr) return make();
  std::tuple key(static_cast<const Domain&>(context.scenario), layout.field.box(),
                 context.decomposition.owned(context.communicator.rank()));
  close_models(std::get<Domain>(key));
  if (auto kept = context.reuse->find<PaintedMedium>("medium", key)) return kept;
  context.reuse->forget("medium");
  const auto made = make();
  context.reuse->keep("medium", std::move(key), made);
  return made;
}

template <class Real>
PaintedMedium<Real>::PaintedMedium(const Context& context, const StateLayout& layout)
    : scenario_(with_nothing_but(context.scenario)),
      physics_(make_physics(scenario_)),
      cuts_(physics_->cut_surfaces(layout.field.box())),
      cut_steps_(own_context(context), layout),
      cut_energy_(own_context(context), layout) {
  paint_coefficients(context.backend, layout.field);
  close_models(scenario_);
}

template <class Real>
Context PaintedMedium<Real>::own_context(const Context& context) const {
  return {scenario_, *physics_, context.decomposition, context.communicator, context.backend,
          nullptr,   cuts()};
}

template <class Real>
void PaintedMedium<Real>::paint_coefficients(Backend& backend, const Layout& layout) {
  const bool has_node_rule = physics_->node_rule().has_value();
  if (const auto rule = physics_->dense_rule()) {
    coefficients_ = has_node_rule ? paint_dense_on<Real>(backend, scenario_, *physics_, layout)
                                  : Buffer<Real>(backend, paint_dense<Real>(scenario_, layout, *rule));
    return;
  }
  const CoefficientRule rule = coefficient_rule_of(*physics_, cuts());
  PackedCoefficients<Real> painted{{}, {}, rule.count};
  if (has_node_rule) {
    coefficients_ = paint_runs_on<Real>(backend, scenario_, *physics_, layout);
    painted.pack_of_run.resize(coefficients_.size() / kPackWidth);
    std::iota(painted.pack_of_run.begin(), painted.pack_of_run.end(), 0);
  } else {
    painted = paint<Real>(scenario_, layout, rule);
    coefficients_ = {backend, painted.packs};
  }
  pack_of_run_ = {backend, painted.pack_of_run};
  pack_size_ = painted.count * kPackWidth;
  if (!pools_packs(scenario_, rule)) {
    share_repeated_packs(layout, coefficients_, pack_size_, pack_of_run_);
    if (physics_->stepping().is_curl_pair) painted.pack_of_run = pack_of_run_.download();
  }
  if (physics_->stepping().is_curl_pair)
    common_packs_ = common_packs_of(painted, physics_->stepping().magnetic_poles);
  if (physics_->stepping().poles > 0)
    poles_ = pole_runs_of(painted, physics_->stepping().magnetic_poles, layout, backend);
}

template <class Real>
void PaintedMedium<Real>::describe(Sweep<Real>& sweep) const {
  (pack_of_run_.size() == 0 ? sweep.dense : sweep.packs) = coefficients_.data();
  sweep.pack_of_run = pack_of_run_.data();
  sweep.pack_size = pack_size_;
  sweep.common_packs = &common_packs_;
  if (!poles_) return;
  sweep.pole_runs = poles_->runs.data();
  sweep.most_pole_rows = poles_->most_rows;
  sweep.poles_begin = poles_->begin;
  sweep.poles_end = poles_->end;
}

template class PaintedMedium<float>;
template class PaintedMedium<double>;

}  // namespace undula
