#pragma once

#include "solvers/numerics/relaxation.hpp"
#include "solvers/physics/mechanical/medium_form.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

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

  MediumForm medium_form() const;
  /// Orders 2 and 6 use the kernels of 4 and 8, with an outermost weight of zero.
  int kernel_radius() const { return scenario_.order <= 4 ? 2 : 4; }

 protected:
  explicit Mechanical(const Scenario& scenario);

  struct Moduli {
    Modulus bulk;
    Modulus shear;
  };

  double mean_density(const Medium& medium, const Scene& scene, const Index3& point,
                      const Stagger3& stagger) const;
  /// Harmonic means, so that a cell with any fluid in it bears no shear.
  Moduli mean_moduli(const Medium& medium, const Scene& scene, const Index3& point,
                     const Stagger3& stagger) const;

  /// Writes what a step adds to a stress for a unit of strain difference, then at every `stride`
  /// what it adds to each mechanism. The mechanisms are stepped by the trapezoid rule.
  void write_modulus(const Modulus& modulus, double sign, double* out, int stride) const;

  /// The time step over the spacing, which every coefficient carries.
  double step_per_spacing() const { return scenario_.time_step / scenario_.grid.finest_spacing(); }
  int mechanisms() const { return relaxation_.mechanisms(); }
  bool has_constant_density() const { return lightest_ == heaviest_; }

  const Scenario& scenario_;
  Frame frame_;
  std::vector<FieldInfo> fields_;
  Stepping stepping_;

 private:
  Loss p_loss(const Substance& substance) const;
  Loss s_loss(const Substance& substance) const;
  Moduli moduli_of(const Substance& substance) const;
  double reference_of(const Substance& substance) const;

  Band band_;
  Relaxation relaxation_;
  double fastest_ = 0;
  double slowest_ = kInfinity;
  double stiffest_ = 0;
  double lightest_ = kInfinity;
  double heaviest_ = 0;
};

}  // namespace undula
