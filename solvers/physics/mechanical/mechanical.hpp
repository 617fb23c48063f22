#pragma once

#include "solvers/core/scenario/matter.hpp"
#include "solvers/physics/mechanical/free_walls.hpp"
#include "solvers/physics/mechanical/mean_substance.hpp"
#include "solvers/physics/mechanical/medium_form.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

/// What one of a kernel's derivatives goes into.
struct DerivativeUse {
  int layer_memory = 0;
  std::vector<SlotGain> fields;
  std::vector<SlotGain> mechanisms;
};

/// What acoustic and elastic waves share: high-order differences, speeds and densities, relaxation.
class Mechanical : public Physics {
 public:
  const std::vector<FieldInfo>& fields() const override { return fields_; }
  const Stepping& stepping() const override { return stepping_; }
  std::string description() const override;

  double difference_scale(int axis, Index point, Stagger stagger) const override;
  double fastest_speed() const override { return fastest_; }
  double stability_limit() const override;
  double shortest_wavelength(double frequency) const override { return slowest_ / frequency; }

  CoefficientRule coefficient_rule() const override;
  std::shared_ptr<const CutSurfaces> cut_surfaces(const Box& stored) const override;

  MediumForm medium_form() const;
  /// Orders 2 and 6 use the kernels of 4 and 8, with an outermost weight of zero.
  int kernel_radius() const { return scenario_.order <= 4 ? 2 : 4; }

  const Scenario& scenario() const { return scenario_; }
  int mechanisms() const { return relaxation_.mechanisms(); }
  /// The time step over the spacing, which every coefficient carries.
  double step_per_spacing() const { return scenario_.time_step / scenario_.grid.finest_spacing(); }
  Moduli moduli_of(const Substance& substance) const;
  FreeWalls free_walls() const { return {scenario_.grid, scenario_.order, is_dense(medium_form())}; }

  /// Writes what a step adds to a stress for a unit of strain difference, then at every `stride`
  /// what it adds to each mechanism. The mechanisms are stepped by the trapezoid rule.
  void write_modulus(const Modulus& modulus, double factor, double* out, int stride) const;

  /// What is left of a modulus after the mechanisms have relaxed for half a step.
  double at_once(const Modulus& modulus) const;
  /// The most that anisotropy multiplies any substance's modulus by.
  double stiffening() const { return stiffening_; }
  /// Whether write_coefficients() looks at the substances themselves, for their anisotropy or nonlinearity.
  bool reads_substances() const { return is_anisotropic_ || scenario_.is_nonlinear; }

  virtual int coefficient_count() const = 0;
  virtual void write_coefficients(const PointMedium& medium, const Index3& point,
                                  std::span<double> out) const = 0;
  /// Of the derivative along a grid axis that has to do with one component of the velocity, in phase 0 or 1.
  virtual DerivativeUse derivative_use(int phase, int axis, int component,
                                       std::span<const double> coefficients) const = 0;

 protected:
  explicit Mechanical(const Scenario& scenario);

  /// Takes the instance of a scheme that suits this job's order and medium.
  template <template <int, MediumForm> class Scheme>
  void adopt_for_medium() {
    const auto with_radius = [&]<int kRadius>() {
      switch (medium_form()) {
        case MediumForm::packed: return stepping_.adopt<Scheme<kRadius, MediumForm::packed>>();
        case MediumForm::dense: return stepping_.adopt<Scheme<kRadius, MediumForm::dense>>();
        case MediumForm::dense_relaxing: return stepping_.adopt<Scheme<2, MediumForm::dense_relaxing>>();
        case MediumForm::relaxing: return stepping_.adopt<Scheme<kRadius, MediumForm::relaxing>>();
      }
    };
    kernel_radius() == 2 ? with_radius.template operator()<2>() : with_radius.template operator()<4>();
  }

  double mean_density(const Medium& medium, const Scene& scene, const Index3& point,
                      const Stagger3& stagger) const;
  /// Harmonic means, so that a cell with any fluid in it bears no shear.
  Moduli mean_moduli(const Medium& medium, const Scene& scene, const Index3& point,
                     const Stagger3& stagger) const;

  /// Both means, over the cell of a node.
  MeanSubstance mean_substance(const Medium& medium, const Scene& scene, const Index3& point) const;
  /// For arrays that `write` works out from those means alone.
  template <class Write>
  CoefficientRule rule_at_nodes(int arrays, const Write& write) const {
    CoefficientRule rule{arrays, [=, this](const Medium& medium, const Scene& scene, const Index3& point,
                                           std::span<double> out) {
                           write(mean_substance(medium, scene, point), point, out);
                         }};
    rule.of_one_substance = [=, this](const Substance& substance, const Index3& point,
                                      std::span<double> out) {
      write({substance.density, moduli_of(substance)}, point, out);
    };
    return rule;
  }
  /// None unless the medium is models of nothing but the properties that such a rule reads.
  std::optional<NodeRule> node_rule_of(NodeRule::Kind kind) const;
  /// What all mechanisms gain of a modulus, as a share of what the stress gains; see write_modulus().
  double loss_of(const Modulus& modulus) const;
  /// See ShapeMeans.
  bool sharpens_faces() const;
  bool has_constant_density() const { return lightest_ == heaviest_ && !stepping_.has_cuts; }

  const Scenario& scenario_;
  Frame frame_;
  Matters matters_;
  std::vector<FieldInfo> fields_;
  Stepping stepping_;

 private:
  Loss p_loss(const Substance& substance) const;
  Loss s_loss(const Substance& substance) const;
  double as_mechanisms_feel(double frequency) const;
  double reference_of(const Substance& substance) const;
  /// See Weights::share.
  void share_out_losses(const std::vector<Loss>& losses);

  bool is_anisotropic_;
  Band band_;
  Relaxation relaxation_;
  double fastest_ = 0;
  double slowest_ = kInfinity;
  double stiffest_ = 0;
  double stiffening_ = 1;
  double lightest_ = kInfinity;
  double heaviest_ = 0;
  bool has_constant_q_ = true;
};

}  // namespace undula
