#include "solvers/gradient/initial_slopes.hpp"

#include "solvers/engine/state/initial_state.hpp"
#include "solvers/geometry/models/model_part.hpp"

namespace undula {

template <class Real>
InitialSlopes<Real>::InitialSlopes(const Context& context, const Observable<Real>& fields, Index last_step)
    : context_(context), fields_(fields), last_step_(last_step) {
  for (int set = 0; set <= context.physics.stepping().weights.mechanisms; ++set)
    sums_.push_back(Buffer<Real>::zeros(context.backend, fields.layout().size));
}

template <class Real>
void InitialSlopes<Real>::look(Index step, Moment moment) {
  const Stepping& stepping = context_.physics.stepping();
  const bool of_pressure_alone = stepping.has_second_differences;
  // The last step's own sources stand for what a monitor sees of the start itself, and count whole.
  Real weight = step != last_step_ || moment == Moment::start ? 0 : moment == Moment::end ? 1 : -0.5;
  if (moment == Moment::start && step == last_step_ - (of_pressure_alone ? 1 : 0))
    weight = of_pressure_alone ? -0.5 : 0.5;
  for (int set = 0; set < std::ssize(sums_) && weight != 0; ++set) {
    const int slot = set == 0 ? 0 : stepping.slots - stepping.weights.mechanisms + set - 1;
    context_.backend.run(
        AddScaled<Real>{sums_[set].size(), weight, true, fields_.field(slot), sums_[set].data()});
  }
}

template <class Real>
void InitialSlopes<Real>::add_to(std::span<double> slopes, const Box& nodes, double scale,
                                 const Sensitivity& sensitivity, const SymmetricForm& form,
                                 const PointCoefficients& coefficients) const {
  std::vector<std::vector<Real>> sums;
  for (const Buffer<Real>& sum : sums_) sums.push_back(sum.download(0, sum.size()));
#pragma omp parallel for schedule(static)
  for (Index n = 0; n < nodes.size(); ++n) {
    const Index3 node = point_in(nodes, n);
    std::vector<double> here(coefficients.count());
    coefficients.evaluate(node, here);
    const std::vector<SlotGain> gains = sensitivity.unit_source(0, here);
    // The strain is that of the one spring which does not relax; see spring_energy().
    double stress = 0;
    double modulus = 0;
    for (std::size_t set = 0; set < sums.size(); ++set) {
      const double factor = set == 0 ? 1 : -1 / (1 - context_.physics.stepping().weights.relaxation[set - 1]);
      stress += factor * sums[set][fields_.layout().view.offset(node)];
      modulus += factor * gains[set].gain;
    }
    slopes[n] += scale * form.volume(0, node) * stress / modulus;
  }
}

template class InitialSlopes<float>;
template class InitialSlopes<double>;

std::vector<double> slopes_by_initial_samples(const Scenario& scenario, std::span<const double> slopes,
                                              const Box& nodes) {
  const Model& model = scenario.initial.value().model;
  const Box all{{}, model.samples->shape()};
  std::vector<double> by_sample(all.size());
  const Box reached = intersection(nodes, initial_nodes(scenario));
  if (reached.empty() || slopes.empty()) return by_sample;
  const ModelPart part(model, scenario.grid.region_of(reached), false);
  for_each_point(reached, [&](const Index3& node) {
    part.for_each_share(scenario.grid.region_of(Box::of(node)).min, [&](const Index3& sample, double share) {
      by_sample[place_in(all, sample)] += share * slopes[place_in(nodes, node)];
    });
  });
  return by_sample;
}

}  // namespace undula
