#include "solvers/physics/elastic/anisotropic_elastic.hpp"
#include "solvers/physics/elastic/anisotropic_schemes.hpp"
#include "solvers/physics/mechanical/mechanical_sensitivity.hpp"

namespace undula::elastic {
namespace {

/// A change of the stiffness counts by the adjoint's strain, times that change, times what the forward strain
/// gains. The stiffness is transposed(L) D L, as in TiltScheme, so each coefficient of D or L has one product
/// of what that scheme keeps. Only velocities can drive the adjoint.
class TiltedSensitivity final : public Sensitivity {
 public:
  explicit TiltedSensitivity(const AnisotropicElastic& physics) : physics_(physics) {
    for (int c = 0; c < 3; ++c) add_lone_channel({Rows::kV + c, Reading::gain, Reading::end});
    const int first_kept = static_cast<int>(physics.fields().size()) - TiltRows::kKept;
    for (int n = 0; n < TiltRows::kKept; ++n)
      channels_.push_back({first_kept + n, Reading::gain, Reading::start});
    for (int c = 0; c < 3; ++c) {
      add(Rows::kFirstModulus + Rows::kOfShear + c, TiltRows::kWholeShears + c, TiltRows::kWholeShears + c);
      for (int a = 0; a < 3; ++a) {
        add(TiltRows::kOfNormals + 3 * c + a, TiltRows::kStrains + a, TiltRows::kAtNodes + c);
        if (a <= c)
          add(Rows::kFirstModulus + Rows::normal_modulus(a, c), TiltRows::kStrains + a,
              TiltRows::kStrains + c);
        if (a < c)
          add(TiltRows::kOfShears + TiltRows::pair(c, a), TiltRows::kStrains + 3 + a,
              TiltRows::kAtFaces + TiltRows::pair(c, a));
      }
    }
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const override {
    return gains_of(physics_.derivative_use(0, field, field, coefficients), -1);
  }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    // What each set of coefficients counts for in a modulus, by line; see ModulusSlopes.
    std::vector factors(1, std::vector<Complex>(advances.size(), 1));
    for (int l = 0; l < physics_.mechanisms(); ++l) {
      for (Complex& z : factors.emplace_back(advances))
        z = -1.0 / (z - physics_.stepping().weights.relaxation[l]);
    }
    return [this, factors](const Index3& /*point*/, std::span<const double> coefficients,
                           std::span<const Complex> spectra, std::span<double> slopes) {
      const std::size_t lines = factors.front().size();
      for (int c = 0; c < 3; ++c) {
        const int slot = physics_.fields()[c].slot;
        slopes[slot] += buoyancy_slope(coefficients[slot], spectra.subspan(c * lines, lines));
      }
      for (std::size_t n = 0; n < rows_.size(); ++n) {
        for (std::size_t set = 0; set < (rows_[n] < Rows::kFirstModulus ? 1 : factors.size()); ++set) {
          for (std::size_t line = 0; line < lines; ++line)
            slopes[rows_[n] + set * Rows::kModuli] +=
                (factors[set][line] * spectra[(3 + n) * lines + line]).real();
        }
      }
    };
  }

 private:
  using Rows = OrthotropicScheme<2, true>;

  /// The product of two kept fields, each way round, for one coefficient.
  void add(int row, int first, int second) {
    rows_.push_back(row);
    products_.push_back({{3 + first, 3 + second}});
    if (first != second) products_.back().push_back({3 + second, 3 + first});
  }

  const AnisotropicElastic& physics_;
  std::vector<int> rows_;  ///< By product, after those of the velocities.
};

}  // namespace

std::unique_ptr<Sensitivity> sensitivity_if_tilted(const AnisotropicElastic& physics) {
  return std::make_unique<TiltedSensitivity>(physics);
}

}  // namespace undula::elastic
