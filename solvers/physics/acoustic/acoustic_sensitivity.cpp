#include "solvers/physics/acoustic/acoustic.hpp"
#include "solvers/physics/acoustic/acoustic_schemes.hpp"
#include "solvers/physics/mechanical/mechanical_sensitivity.hpp"

namespace undula::acoustic {
namespace {

/// The impedance is (z - 2 + 1 / z) / (c dt / h)^2.
class PressureSensitivity final : public Sensitivity {
 public:
  explicit PressureSensitivity(const Acoustic& physics) : physics_(physics) {
    add_lone_channel({0, Reading::second_difference});
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  std::vector<SlotGain> unit_source(int /*field*/, std::span<const double> coefficients) const override {
    return {{0, coefficients[0]}};
  }

  SlopesAt slopes_for(std::vector<Complex> /*advances*/) const override {
    return [](const Index3& /*point*/, std::span<const double> coefficients, std::span<const Complex> spectra,
              std::span<double> slopes) {
      for (const Complex& value : spectra) slopes[0] += value.real() / square(coefficients[0]);
    };
  }

 private:
  const Acoustic& physics_;
};

class VelocitySensitivity final : public Sensitivity {
 public:
  explicit VelocitySensitivity(const Acoustic& physics) : physics_(physics) {
    add_lone_channel({0, Reading::gain, Reading::start});
    for (int field = 1; field <= 3; ++field) add_lone_channel({field, Reading::gain, Reading::end});
  }

  CoefficientRule rule() const override { return rule_by_way_of(node_arrays(), physics_); }

  std::optional<NodeArrays> node_arrays() const override {
    const std::optional<CoefficientRule> dense = physics_.dense_rule();
    if (!dense) return std::nullopt;
    return NodeArrays{*dense, 4, physics_.coefficient_count(),
                      [&physics = physics_](const NodeArrays::Corners& values, std::span<double> out) {
                        const DenseSite site(physics, values);
                        for (int c = 0; c < 3; ++c)
                          out[Numbers::kBuoyancy + c] = buoyancy<MediumForm::dense>(site, c).value;
                        out[Numbers::kBulk] = site.dense(Numbers::kDenseBulk, {}).value;
                      }};
  }

  std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const override {
    return field == 0 ? gains_of(physics_.derivative_use(1, 0, 0, coefficients), 1)
                      : gains_of(physics_.derivative_use(0, field - 1, field - 1, coefficients), -1);
  }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    return [this, lines = advances.size(), by_modulus = ModulusSlopes(physics_.stepping().weights, advances)](
               const Index3& /*point*/, std::span<const double> coefficients,
               std::span<const Complex> spectra, std::span<double> slopes) {
      ModulusSlopes::BySet bulk{};
      std::ranges::copy(coefficients.subspan(Numbers::kBulk), bulk.begin());
      bulk = by_modulus(bulk, [&](std::size_t n) { return spectra[n]; });
      for (int set = 0; set <= physics_.mechanisms(); ++set) slopes[Numbers::kBulk + set] += bulk[set];
      for (int field = 1; field <= 3; ++field) {
        const int row = Numbers::kBuoyancy + physics_.fields()[field].slot - Numbers::kV;
        slopes[row] += buoyancy_slope(coefficients[row], spectra.subspan(field * lines, lines));
      }
    };
  }

 private:
  using Numbers = VelocityScheme<2, MediumForm::dense>;

  const Acoustic& physics_;
};

}  // namespace

std::unique_ptr<Sensitivity> Acoustic::sensitivity() const {
  if (pressure_alone()) return std::make_unique<PressureSensitivity>(*this);
  return std::make_unique<VelocitySensitivity>(*this);
}

}  // namespace undula::acoustic
