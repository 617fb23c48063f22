#include "solvers/physics/mechanical/mechanical.hpp"

#include <numeric>

#include <fmt/format.h>

#include "solvers/core/constants.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/numerics/space/absorbing_layer.hpp"
#include "solvers/numerics/space/differences.hpp"
#include "solvers/physics/cuts/cut_surfaces.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/mechanical/shape_means.hpp"
#include "solvers/physics/wavelengths.hpp"

namespace undula {
namespace {

Relaxation::Economy economy_for(const Scenario& scenario, const Band& band) {
  if (scenario.numerics_version == 1) return Relaxation::Economy::none;
  bool speeds_are_in_band = true;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      const double reference = substance.reference_frequency;
      if (reference > 0 && (reference < band.low || reference > band.high)) speeds_are_in_band = false;
    });
  }
  return speeds_are_in_band ? Relaxation::Economy::within_the_band : Relaxation::Economy::for_constant_q;
}

}  // namespace

Mechanical::Mechanical(const Scenario& scenario)
    : scenario_(scenario),
      frame_(choose_frame(scenario.grid)),
      matters_(MatterRule(scenario).in(scenario)),
      is_anisotropic_(is_anisotropic(scenario)),
      band_(scenario.band.high > 0 ? scenario.band : Band{1, 1, 1}) {
  if (scenario.is_nonlinear) band_.high = highest_harmonic(scenario);
  std::vector<Loss> losses;
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      for (const Loss& loss : {p_loss(substance), s_loss(substance)}) {
        if (loss.at_reference > 0) losses.push_back(loss);
      }
    });
  }
  has_constant_q_ = std::ranges::all_of(losses, [](const Loss& loss) { return loss.exponent == 0; });
  relaxation_ = Relaxation(band_, losses, economy_for(scenario, band_));

  stepping_.has_cuts = scenario.numerics_version > 1 && matters_.count() > 1;
  const MatterRule rule(scenario);
  for (const Material& material : scenario.materials) {
    material.for_each_extreme([&](const Substance& substance) {
      if (rule.of(substance) == kVacuum) return;
      const SpeedRatios ratios = speed_ratios_of(substance);
      const double modulus =
          relaxation_.modulus(substance.density * square(ratios.fastest * substance.vp), p_loss(substance))
              .unrelaxed;
      stiffening_ = std::max(stiffening_, square(ratios.fastest));
      fastest_ = std::max(fastest_, std::sqrt(modulus / substance.density));
      stiffest_ = std::max(stiffest_, modulus);
      // No difference reaches from a gas into anything else.
      const bool apart = stepping_.has_cuts && rule.of(substance) == kGas;
      lightest_ = std::min(lightest_, apart ? material.lightest_beside_gas : substance.density);
      heaviest_ = std::max(heaviest_, substance.density);
      // Painted air need not be resolved, unless someone listens in it.
      if (!apart || !material.gridded.empty() || !(matters_[kSolid] || matters_[kLiquid]))
        slowest_ = std::min(slowest_, ratios.slowest * (substance.vs > 0 ? substance.vs : substance.vp));
    });
    slowest_ = std::min(slowest_, material.slowest_shear);
  }

  stepping_.halo_depth = kWidestRadius;
  stepping_.mirrors_walls = true;
  const std::vector<double> slope = staggered_weights(scenario.order);
  std::copy(slope.begin(), slope.end(), stepping_.weights.slope.begin());
  stepping_.weights.mechanisms = mechanisms();
  for (int l = 0; l < mechanisms(); ++l) {
    const double half_turn = relaxation_.rate(l) * scenario.time_step / 2;
    stepping_.weights.relaxation[l] = (1 - half_turn) / (1 + half_turn);
  }
  if (mechanisms() > 0) share_out_losses(losses);
}

void Mechanical::share_out_losses(const std::vector<Loss>& losses) {
  // The shares are all but linear in the loss, so two losses fix them.
  const auto shares_at = [&](double part) {
    Loss loss = std::ranges::max(losses, {}, &Loss::at_reference);
    loss.at_reference *= part;
    const Modulus modulus = relaxation_.modulus(1, loss);
    std::array<double, 1 + kMostMechanisms> gains{};
    write_modulus(modulus, 1, gains.data(), 1);
    const double all = loss_of(modulus);
    for (int l = 1; l <= mechanisms(); ++l) gains[l] /= gains[0] * all;
    gains[0] = all;
    return gains;
  };
  const auto low = shares_at(0.15);
  const auto high = shares_at(0.85);
  for (int l = 0; l < mechanisms(); ++l) {
    stepping_.weights.share_slope[l] = (high[1 + l] - low[1 + l]) / (high[0] - low[0]);
    stepping_.weights.share[l] = low[1 + l] - stepping_.weights.share_slope[l] * low[0];
  }
}

double Mechanical::loss_of(const Modulus& modulus) const {
  std::array<double, 1 + kMostMechanisms> gains{};
  write_modulus(modulus, 1, gains.data(), 1);
  return gains[0] > 0 ? std::accumulate(gains.begin() + 1, gains.end(), 0.0) / gains[0] : 0;
}

std::string Mechanical::description() const {
  const std::string order = fmt::format("order {}{}", scenario_.order,
                                        is_anisotropic_          ? ", anisotropic"
                                        : scenario_.is_nonlinear ? ", nonlinear"
                                                                 : "");
  if (stepping_.has_second_differences) return order + ", constant density";
  return mechanisms() > 0 ? order + ", " + counted(mechanisms(), "relaxation mechanism") : order;
}

MediumForm Mechanical::medium_form() const {
  const bool model_alone =
      scenario_.geometry.empty() && scenario_.has_models() && !stepping_.has_cuts && !reads_substances();
  if (mechanisms() == 0)
    return model_alone && !stepping_.has_second_differences ? MediumForm::dense : MediumForm::packed;
  const bool has_kernel = scenario_.physics->bears_shear() && kernel_radius() == 2 && has_constant_q_;
  return model_alone && has_kernel && scenario_.numerics_version > 1 ? MediumForm::dense_relaxing
                                                                     : MediumForm::relaxing;
}

std::optional<NodeRule> Mechanical::node_rule_of(NodeRule::Kind kind) const {
  const auto is_read = [](const auto& entry) { return std::ranges::count(kNodeProperties, entry.first) > 0; };
  if (!is_one_model(scenario_) || !std::ranges::all_of(scenario_.materials.front().gridded, is_read))
    return std::nullopt;
  return NodeRule{kind, step_per_spacing()};
}

bool Mechanical::sharpens_faces() const {
  return !scenario_.geometry.empty() && !scenario_.has_models() && scenario_.order > 2 &&
         scenario_.numerics_version > 1;
}

CoefficientRule Mechanical::coefficient_rule() const {
  const bool elastic = scenario_.physics->bears_shear();
  const bool needs_density = !stepping_.has_second_differences;
  std::shared_ptr<const ShapeMeans> shapes;
  if (sharpens_faces()) {
    std::vector<MeanSubstance> materials;
    materials.reserve(scenario_.materials.size());
    for (const Material& material : scenario_.materials)
      materials.push_back({material.density, moduli_of(material)});
    shapes = std::make_shared<const ShapeMeans>(scenario_.grid, std::move(materials), mechanisms(), fastest_);
  }
  CoefficientRule rule{coefficient_count(), {}, elastic};
  rule.reach = shapes ? ShapeMeans::kReach : 0;
  rule.evaluate = [=, this](const Medium& medium, const Scene& scene, const Index3& point,
                            std::span<double> out) {
    const auto moduli_at = [&](const Stagger3& stagger) {
      return shapes ? shapes->moduli_at(scene, Site::of(point, stagger))
                    : mean_moduli(medium, scene, point, stagger);
    };
    PointMedium mean{{}, moduli_at({}), {}, &medium, &scene};
    for (int c = 0; c < 3 && needs_density; ++c) {
      const double density = shapes ? shapes->density_on_edge(scene, point, c)
                                    : mean_density(medium, scene, point, edge_along(c));
      mean.density[c] = density > 0 ? density : kInfinity;
      if (elastic) mean.shear[c] = moduli_at(face_across(c)).shear;
    }
    write_coefficients(mean, point, out);
  };
  return rule;
}

std::shared_ptr<const CutSurfaces> Mechanical::cut_surfaces(const Box& stored) const {
  return stepping_.has_cuts ? std::make_shared<const CutSurfaces>(*this, stored) : nullptr;
}

double Mechanical::difference_scale(int axis, Index point, Stagger stagger) const {
  const Axis& along = scenario_.grid[axis];
  const double scale = along.collapsed() ? 0
                                         : scenario_.grid.finest_spacing() / along.spacing() /
                                               real_stretch_at(along, point, stagger);
  return stepping_.has_second_differences ? square(scale) : scale;
}

double Mechanical::stability_limit() const {
  const Weights<double>& weights = stepping_.weights;
  double reach = 0;
  if (stepping_.has_second_differences) {
    for (int r = 0; r <= kWidestRadius; ++r) reach += (r == 0 ? 1 : 2) * std::abs(weights.curvature[r]);
    reach = fastest_ * std::sqrt(reach) / 2;
  } else {
    // Nearest neighbours average overlapping cells, so they are never faster than the fastest
    // material. The others can pair the stiffest material with the lightest.
    for (int r = 0; r < kWidestRadius; ++r)
      reach += std::abs(weights.slope[r]) *
               (r == 0 ? fastest_ : std::max(std::sqrt(stiffest_ / lightest_), fastest_));
  }
  // The cells on the surface of a solid have a little less mass for their stiffness.
  constexpr double kShareWithCuts = 0.91;
  constexpr double kShareWithFreeWalls = 0.995;
  const bool on_free_wall = std::ranges::any_of(scenario_.grid.axes, [](const Axis& axis) {
    return axis.solid_on_free_wall[kLow] || axis.solid_on_free_wall[kHigh];
  });
  const double share = stepping_.has_cuts && matters_[kSolid] ? kShareWithCuts
                       : on_free_wall                         ? kShareWithFreeWalls
                                                              : 1;
  // Compressed tissue is stiffer, and the viscosity in shocks takes some of the step.
  constexpr double kShareIfNonlinear = 0.85;
  return share * (scenario_.is_nonlinear ? kShareIfNonlinear : 1) /
         (reach * inverse_diagonal(scenario_.grid));
}

double Mechanical::reference_of(const Substance& substance) const {
  return substance.reference_frequency > 0 ? substance.reference_frequency : band_.peak;
}

double Mechanical::as_mechanisms_feel(double frequency) const {
  // The trapezoid rule has a warp of its own. Far above the band there are no waves to feel it.
  const double sine = kPi * std::min(frequency, band_.high) * scenario_.time_step;
  return scenario_.warps_time() && sine < 0.7 ? frequency / std::sqrt(1 - square(sine)) : frequency;
}

Loss Mechanical::p_loss(const Substance& substance) const {
  constexpr double kMegahertz = 1e6;
  const double reference = reference_of(substance);
  if (substance.absorption == 0) return {substance.inverse_qp, 0, as_mechanisms_feel(reference)};
  const double nepers_per_metre =
      substance.absorption * std::pow(reference / kMegahertz, substance.absorption_power);
  return {nepers_per_metre * substance.vp / (kPi * reference), substance.absorption_power - 1,
          as_mechanisms_feel(reference)};
}

Loss Mechanical::s_loss(const Substance& substance) const {
  return {substance.inverse_qs, 0, as_mechanisms_feel(reference_of(substance))};
}

Moduli Mechanical::moduli_of(const Substance& substance) const {
  const double p_wave = substance.density * square(substance.vp);
  const double shear = substance.density * square(substance.vs);
  Moduli moduli{{p_wave, {}}, {shear, {}}};
  if (mechanisms() > 0)
    moduli = {relaxation_.modulus(p_wave, p_loss(substance)), relaxation_.modulus(shear, s_loss(substance))};
  moduli.bulk.unrelaxed -= 4.0 / 3 * moduli.shear.unrelaxed;
  for (int l = 0; l < mechanisms(); ++l) moduli.bulk.defect[l] -= 4.0 / 3 * moduli.shear.defect[l];
  return moduli;
}

double Mechanical::mean_density(const Medium& medium, const Scene& scene, const Index3& point,
                                const Stagger3& stagger) const {
  double mean = 0;
  medium.for_each_in_cell(scene, point, stagger, [&](const Substance& substance, double share) {
    mean += share * substance.density;
  });
  return mean;
}

Moduli Mechanical::mean_moduli(const Medium& medium, const Scene& scene, const Index3& point,
                               const Stagger3& stagger) const {
  HarmonicMean bulk;
  HarmonicMean shear;
  medium.for_each_in_cell(scene, point, stagger, [&](const Substance& substance, double share) {
    const Moduli moduli = moduli_of(substance);
    bulk.add(moduli.bulk, share, mechanisms());
    shear.add(moduli.shear, share, mechanisms());
  });
  return {bulk.mean(), shear.mean()};
}

MeanSubstance Mechanical::mean_substance(const Medium& medium, const Scene& scene,
                                         const Index3& point) const {
  double density = 0;
  HarmonicMean bulk;
  HarmonicMean shear;
  medium.for_each_in_cell(scene, point, {}, [&](const Substance& substance, double share) {
    const Moduli moduli = moduli_of(substance);
    density += share * substance.density;
    bulk.add(moduli.bulk, share, mechanisms());
    shear.add(moduli.shear, share, mechanisms());
  });
  return {density, {bulk.mean(), shear.mean()}};
}

double Mechanical::at_once(const Modulus& modulus) const {
  double left = modulus.unrelaxed;
  for (int l = 0; l < mechanisms(); ++l)
    left -= modulus.defect[l] * (1 - stepping_.weights.relaxation[l]) / 2;
  return left;
}

void Mechanical::write_modulus(const Modulus& modulus, double factor, double* out, int stride) const {
  const double scale = factor * step_per_spacing();
  out[0] = scale * modulus.unrelaxed;
  for (int l = 0; l < mechanisms(); ++l) {
    const double kept = stepping_.weights.relaxation[l];
    const double lost = scale * modulus.defect[l] * (1 - kept) / 2;
    out[0] -= lost;
    out[(l + 1) * stride] = lost * (1 + kept);
  }
}

}  // namespace undula
