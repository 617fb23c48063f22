#include "solvers/physics/maxwell/maxwell.hpp"
#include "solvers/physics/maxwell/yee_scheme.hpp"

namespace undula::maxwell {
namespace {

/// With d = z - 1 and the rows of PoleRows, the impedance of a component of E is
///     (z - keep) / gain + Y / (1 - screening Y / d),
/// where each pole adds (direct d + driving) / (d - damping - restoring / d) to Y.
class MaxwellSensitivity final : public Sensitivity {
 public:
  explicit MaxwellSensitivity(const Maxwell& physics) : physics_(physics) {
    for (int field = 0; field < 3; ++field) add_lone_channel({field});
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  std::vector<SlotGain> unit_source(int field, std::span<const double> coefficients) const override {
    const int slot = physics_.fields()[field].slot;
    return {{slot, coefficients[YeeScheme::kGainE + slot]}};
  }

  int degree() const override { return 1; }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    return [this, z = std::move(advances)](const Index3& /*point*/, std::span<const double> coefficients,
                                           std::span<const Complex> spectra, std::span<double> slopes) {
      for (std::size_t field = 0; field < 3; ++field) {
        const int c = physics_.fields()[field].slot;
        add_slopes(z, coefficients.subspan(c), spectra.subspan(field * z.size(), z.size()),
                   slopes.subspan(c));
      }
    };
  }

 private:
  /// The rows are those of one component.
  void add_slopes(std::span<const Complex> z, std::span<const double> rows, std::span<const Complex> spectrum,
                  std::span<double> slopes) const {
    const double gain = rows[YeeScheme::kGainE];
    if (gain == 0) return;
    std::vector<int> poles;
    for (int pole = physics_.stepping().magnetic_poles; pole < physics_.stepping().poles; ++pole) {
      if (rows[PoleRows::of(pole, PoleRows::kDirect)] != 0 ||
          rows[PoleRows::of(pole, PoleRows::kDriving)] != 0)
        poles.push_back(pole);
    }
    for (std::size_t n = 0; n < z.size(); ++n) {
      slopes[YeeScheme::kKeepE] += spectrum[n].real() / gain;
      slopes[YeeScheme::kGainE] += (spectrum[n] * (z[n] - rows[YeeScheme::kKeepE])).real() / square(gain);
      if (!poles.empty()) add_slopes_of_poles(z[n] - 1.0, poles, rows, spectrum[n], slopes);
    }
  }

  static void add_slopes_of_poles(Complex d, const std::vector<int>& poles, std::span<const double> rows,
                                  Complex product, std::span<double> slopes) {
    const auto fraction_of = [&](int pole) {
      const auto row = [&](PoleRows::Term term) { return rows[PoleRows::of(pole, term)]; };
      const Complex inverse = 1.0 / (d - row(PoleRows::kDamping) - row(PoleRows::kRestoring) / d);
      return std::pair{(row(PoleRows::kDirect) * d + row(PoleRows::kDriving)) * inverse, inverse};
    };
    Complex all = 0;
    for (const int pole : poles) all += fraction_of(pole).first;
    const Complex screened = 1.0 - rows[PoleRows::kScreening] * all / d;
    const Complex by_all = -product / (screened * screened);
    slopes[PoleRows::kScreening] += (by_all * all * all / d).real();
    for (const int pole : poles) {
      const auto [fraction, inverse] = fraction_of(pole);
      const Complex by_numerator = by_all * inverse;
      slopes[PoleRows::of(pole, PoleRows::kDirect)] += (by_numerator * d).real();
      slopes[PoleRows::of(pole, PoleRows::kDriving)] += by_numerator.real();
      slopes[PoleRows::of(pole, PoleRows::kDamping)] += (by_numerator * fraction).real();
      slopes[PoleRows::of(pole, PoleRows::kRestoring)] += (by_numerator * fraction / d).real();
    }
  }

  const Maxwell& physics_;
};

}  // namespace

std::unique_ptr<Sensitivity> Maxwell::sensitivity() const {
  return std::make_unique<MaxwellSensitivity>(*this);
}

}  // namespace undula::maxwell
