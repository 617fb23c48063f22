#include "solvers/physics/elastic/orthotropic_elastic.hpp"
#include "solvers/physics/elastic/orthotropic_scheme.hpp"
#include "solvers/physics/elastic/solid_sensitivity.hpp"

namespace undula::elastic {
namespace {

/// The normal stresses of a node have the impedance (z - 1) S(z)^-1, for a symmetric matrix S that relaxes as
/// ModulusSlopes says. So the derivative by S is S^-1 (adjoint times gain) S^-1.
class OrthotropicSensitivity final : public SolidSensitivity {
 public:
  explicit OrthotropicSensitivity(const OrthotropicElastic& physics) : SolidSensitivity(physics) {
    // In the order of the moduli.
    const Frame frame = choose_frame(physics.scenario().grid);
    products_.resize(kFirstNormal + Moduli::kOfShear);
    for_each_point({{}, {3, 3, 1}}, [&](const Index3& n) {
      const auto a = static_cast<int>(n[0]);
      const auto b = static_cast<int>(n[1]);
      products_[kFirstNormal + Moduli::normal_modulus(a, b)].push_back(
          {kFirstNormal + frame.grid_axis(a), kFirstNormal + frame.grid_axis(b)});
    });
  }

  CoefficientRule rule() const override { return physics_.coefficient_rule(); }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    return [this, advances, by_modulus = ModulusSlopes(physics_.stepping().weights, advances)](
               const Index3& point, std::span<const double> coefficients, std::span<const Complex> spectra,
               std::span<double> slopes) {
      const std::size_t lines = advances.size();
      std::array<bool, 3> is_free{};
      for (int c = 0; c < 3; ++c) {
        const int slot = physics_.fields()[c].slot;
        is_free[slot] = physics_.is_on_free_face(point, c);
        slopes[Rows::kBuoyancy + slot] +=
            buoyancy_slope(coefficients[Rows::kBuoyancy + slot], spectra.subspan(c * lines, lines));
        ModulusSlopes::BySet shear{};
        for (int set = 0; set <= physics_.mechanisms(); ++set)
          shear[set] = coefficients[row_of(set, Moduli::kOfShear + slot)];
        shear = by_modulus(shear, [&](std::size_t n) { return spectra[(3 + c) * lines + n]; });
        for (int set = 0; set <= physics_.mechanisms(); ++set)
          slopes[row_of(set, Moduli::kOfShear + slot)] += shear[set];
      }
      // Without mechanisms the matrix is the same for every line.
      Entries products{};
      for (std::size_t line = 0; line < lines; ++line) {
        for (int n = 0; n < Moduli::kOfShear; ++n) products[n] += spectra[(kFirstNormal + n) * lines + line];
        if (physics_.mechanisms() > 0 || line + 1 == lines)
          add_normals(advances[line], std::exchange(products, {}), is_free, coefficients, slopes);
      }
    };
  }

 private:
  using Moduli = OrthotropicScheme<2>;
  using Entries = std::array<Complex, Moduli::kOfShear>;  ///< Of a symmetric matrix.

  static int row_of(int set, int modulus) { return Moduli::kFirstModulus + set * Moduli::kModuli + modulus; }

  /// Its rows and columns across free faces are zero.
  static Entries inverse_of(Entries matrix, const std::array<bool, 3>& is_free) {
    const auto at = [&](int a, int b) -> Complex& { return matrix[Moduli::normal_modulus(a % 3, b % 3)]; };
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3 && is_free[a]; ++b) at(a, b) = a == b ? 1 : 0;
    }
    Entries inverse{};
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b)
        inverse[Moduli::normal_modulus(a, b)] =
            at(a + 1, b + 1) * at(a + 2, b + 2) - at(a + 1, b + 2) * at(a + 2, b + 1);
    }
    Complex determinant = 0;
    for (int b = 0; b < 3; ++b) determinant += at(0, b) * inverse[Moduli::normal_modulus(0, b)];
    for (Complex& entry : inverse) entry /= determinant;
    for (int a = 0; a < 3; ++a) inverse[a] *= is_free[a] ? 0 : 1;
    return inverse;
  }

  void add_normals(Complex z, const Entries& products, const std::array<bool, 3>& is_free,
                   std::span<const double> coefficients, std::span<double> slopes) const {
    std::array<Complex, 1 + kMostMechanisms> factors{1};
    Entries stiffness{};
    for (int set = 0; set <= physics_.mechanisms(); ++set) {
      if (set > 0) factors[set] = -1.0 / (z - physics_.stepping().weights.relaxation[set - 1]);
      for (int n = 0; n < Moduli::kOfShear; ++n) stiffness[n] += factors[set] * coefficients[row_of(set, n)];
    }
    const Entries compliance = inverse_of(stiffness, is_free);
    const auto entry = [](Index a, Index b) {
      return Moduli::normal_modulus(static_cast<int>(a), static_cast<int>(b));
    };
    std::array<std::array<Complex, 3>, 3> half{};
    // A product off the diagonal holds both of its entries.
    for_each_point({{}, {3, 3, 3}}, [&](const Index3& n) {
      half[n[0]][n[1]] +=
          compliance[entry(n[0], n[2])] * products[entry(n[2], n[1])] * (n[2] == n[1] ? 1 : 0.5);
    });
    Entries by_entry{};
    for_each_point({{}, {3, 3, 3}}, [&](const Index3& n) {
      by_entry[entry(n[0], n[1])] += half[n[0]][n[2]] * compliance[entry(n[2], n[1])];
    });
    for (int set = 0; set <= physics_.mechanisms(); ++set) {
      for (int n = 0; n < Moduli::kOfShear; ++n)
        slopes[row_of(set, n)] += (factors[set] * by_entry[n]).real();
    }
  }
};

}  // namespace

std::unique_ptr<Sensitivity> OrthotropicElastic::sensitivity() const {
  return std::make_unique<OrthotropicSensitivity>(*this);
}

}  // namespace undula::elastic
