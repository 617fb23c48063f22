#include "solvers/physics/elastic/tilted_elastic.hpp"
#include "solvers/physics/elastic/tilted_schemes.hpp"
#include "solvers/physics/mechanical/mechanical_sensitivity.hpp"

namespace undula::elastic {
namespace {

/// A change of the stiffness counts by the adjoint's strain, times that change, times what the forward strain
/// gains. So each root and each entry of a node's stiffness has one product of what the schemes keep, and the
/// products are numbered as those coefficients are. Only velocities can drive the adjoint.
class TiltedSensitivity final : public Sensitivity, TiltRows {
 public:
  explicit TiltedSensitivity(const TiltedElastic& physics) : physics_(physics) {
    for (int c = 0; c < 3; ++c) add_lone_channel({kV + c, Reading::gain, Reading::end});
    const int first_kept = static_cast<int>(physics.fields().size()) - kKept;
    for (int n = 0; n < kKept; ++n) channels_.push_back({first_kept + n, Reading::gain, Reading::start});
    for (int c = 0; c < 3; ++c) add_product(kKeptStrains + c, kKeptStresses + c);
    for (int b = 0; b < 6; ++b) {
      for (int a = 0; a <= b; ++a) add_product(kKeptAtNodes + a, kKeptAtNodes + b);
    }
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const override {
    return gains_of(physics_.derivative_use(0, field, field, coefficients), -1);
  }

  /// The derivative by a moment is the adjoint's strain.
  std::vector<SlotGain> reading_for_source(int field, const Index3& point,
                                           std::span<const double> coefficients) const override {
    if (field < kNormal) return Sensitivity::reading_for_source(field, point, coefficients);
    const int kept = (field < kShear ? kKeptAtNodes : kKeptStrains) + physics_.fields()[field].slot % 3;
    return {{physics_.fields()[channels_[3 + kept].field].slot, 1}};
  }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    // What each mechanism's coefficients count for in a modulus, by line; see ModulusSlopes.
    std::vector<std::vector<Complex>> lags;
    for (int l = 0; l < physics_.mechanisms(); ++l) {
      for (Complex& z : lags.emplace_back(advances))
        z = -1.0 / (z - physics_.stepping().weights.relaxation[l]);
    }
    return
        [this, lags, lines = advances.size()](const Index3& /*point*/, std::span<const double> coefficients,
                                              std::span<const Complex> spectra, std::span<double> slopes) {
          for (int c = 0; c < 3; ++c) {
            const int slot = physics_.fields()[c].slot;
            slopes[slot] += buoyancy_slope(coefficients[slot], spectra.subspan(c * lines, lines));
          }
          for (std::size_t n = kRoot * lines; n < kLossless * lines; ++n)
            slopes[n / lines] += spectra[n].real();
          for (int l = 0; l < physics_.mechanisms(); ++l)
            add_losses(l, lags[l], coefficients, spectra, slopes);
        };
  }

 private:
  /// Of two kept fields, each way round.
  void add_product(int first, int second) {
    products_.push_back({{3 + first, 3 + second}});
    if (first != second) products_.back().push_back({3 + second, 3 + first});
  }

  /// From the slope by each entry of a mechanism's stiffness to those by what StressScheme makes it of.
  static void add_losses(int mechanism, std::span<const Complex> lags, std::span<const double> coefficients,
                         std::span<const Complex> spectra, std::span<double> slopes) {
    const int share = kFirstLoss + kInLoss * mechanism;
    const int bulk = share + 1;
    for (int b = 0; b < 6; ++b) {
      for (int a = 0; a <= b; ++a) {
        const int row = stiffness_row(a, b);
        double slope = 0;
        for (std::size_t line = 0; line < lags.size(); ++line)
          slope += (lags[line] * spectra[row * lags.size() + line]).real();
        const auto add_share_of = [&](int part) {
          slopes[part] += slope * coefficients[share];
          slopes[share] += slope * coefficients[part];
        };
        add_share_of(row);
        if (a == b && a >= 3) add_share_of(kOnFaces + a - 3);
        slopes[bulk] += slope * coefficients[kVolume + a] * coefficients[kVolume + b];
        slopes[kVolume + a] += slope * coefficients[bulk] * coefficients[kVolume + b];
        slopes[kVolume + b] += slope * coefficients[bulk] * coefficients[kVolume + a];
      }
    }
  }

  const TiltedElastic& physics_;
};

}  // namespace

std::unique_ptr<Sensitivity> TiltedElastic::sensitivity() const {
  return std::make_unique<TiltedSensitivity>(*this);
}

}  // namespace undula::elastic
