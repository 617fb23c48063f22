#pragma once

#include "solvers/physics/elastic/elastic.hpp"
#include "solvers/physics/elastic/elastic_scheme.hpp"
#include "solvers/physics/mechanical/mechanical_sensitivity.hpp"

namespace undula::elastic {

/// What isotropic and orthotropic solids share. The first three products are of the velocities, and the next
/// three of the shear stresses. Those of the normal stresses are left to the kind of solid.
class SolidSensitivity : public Sensitivity {
 public:
  std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const override {
    const int c = field % 3;
    if (field < Rows::kNormal) return gains_of(physics_.derivative_use(0, c, c, coefficients), -1);
    if (field < Rows::kShear) return gains_of(physics_.derivative_use(1, c, c, coefficients), 1);
    return gains_of(physics_.derivative_use(1, (c + 1) % 3, (c + 2) % 3, coefficients), 1);
  }

  std::vector<SlotGain> reading_for_source(int field, const Index3& point,
                                           std::span<const double> coefficients) const override;

 protected:
  using Rows = ElasticScheme<2, MediumForm::dense_relaxing>;
  /// The channel of the first normal stress, and the first product that has to do with those.
  static constexpr int kFirstNormal = 6;

  explicit SolidSensitivity(const Elastic& physics) : physics_(physics) {
    for (int c = 0; c < 3; ++c) add_lone_channel({Rows::kV + c, Reading::gain, Reading::end});
    // A moment is no source of strain, so what it adds does not go with the moduli.
    for (int c = 0; c < 3; ++c)
      add_lone_channel({Rows::kShear + c, Reading::gain_without_sources, Reading::start});
    for (int c = 0; c < 3; ++c)
      channels_.push_back({Rows::kNormal + c, Reading::gain_without_sources, Reading::start});
  }

  const Elastic& physics_;
};

}  // namespace undula::elastic
