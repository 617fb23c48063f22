#include "solvers/physics/elastic/solid_sensitivity.hpp"

namespace undula::elastic {
namespace {

/// The m normal stresses that a node has, off its free faces, have a mean whose modulus is m lambda + 2 mu.
/// What is left of them has the modulus 2 mu.
class ElasticSensitivity final : public SolidSensitivity {
 public:
  explicit ElasticSensitivity(const Elastic& physics) : SolidSensitivity(physics) {
    for (int c = 0; c < 3; ++c) {
      products_.push_back({{kFirstNormal, kFirstNormal + c},
                           {kFirstNormal + 1, kFirstNormal + c},
                           {kFirstNormal + 2, kFirstNormal + c}});
    }
    products_.push_back({{kFirstNormal, kFirstNormal},
                         {kFirstNormal + 1, kFirstNormal + 1},
                         {kFirstNormal + 2, kFirstNormal + 2}});
  }

  CoefficientRule rule() const override { return rule_by_way_of(node_arrays(), physics_); }

  std::optional<NodeArrays> node_arrays() const override {
    const std::optional<CoefficientRule> dense = physics_.dense_rule();
    if (!dense) return std::nullopt;
    return NodeArrays{*dense, 7, physics_.coefficient_count(),
                      [&physics = physics_](const NodeArrays::Corners& values, std::span<double> out) {
                        const DenseSite site(physics, values);
                        for (int c = 0; c < 3; ++c)
                          out[Rows::kBuoyancy + c] = buoyancy<MediumForm::dense>(site, c).value;
                        for (int set = 0; set <= physics.mechanisms(); ++set) {
                          const auto moduli = Rows::moduli_in_set(site, set);
                          for (int n = 0; n < Rows::kModuli; ++n)
                            out[Rows::kLambda + set * Rows::kModuli + n] = moduli[n].value;
                        }
                      }};
  }

  SlopesAt slopes_for(std::vector<Complex> advances) const override {
    return [this, lines = advances.size(), by_modulus = ModulusSlopes(physics_.stepping().weights, advances)](
               const Index3& point, std::span<const double> coefficients, std::span<const Complex> spectra,
               std::span<double> slopes) {
      const auto product = [&](int number) { return spectra.subspan(number * lines, lines); };
      // Of a modulus that is a sum of two rows, each times a factor.
      const auto add = [&](int row, double factor, int other_row, double other_factor,
                           const auto& spectrum_at) {
        ModulusSlopes::BySet modulus{};
        for (int set = 0; set <= physics_.mechanisms(); ++set)
          modulus[set] = factor * coefficients[row + set * Rows::kModuli] +
                         other_factor * coefficients[other_row + set * Rows::kModuli];
        const ModulusSlopes::BySet by_set = by_modulus(modulus, spectrum_at);
        for (int set = 0; set <= physics_.mechanisms(); ++set) {
          slopes[row + set * Rows::kModuli] += factor * by_set[set];
          slopes[other_row + set * Rows::kModuli] += other_factor * by_set[set];
        }
      };
      std::vector<std::span<const Complex>> traces;
      for (int c = 0; c < 3; ++c) {
        const int slot = physics_.fields()[c].slot;
        slopes[Rows::kBuoyancy + slot] += buoyancy_slope(coefficients[Rows::kBuoyancy + slot], product(c));
        add(Rows::kMu + slot, 1, Rows::kMu, 0, [shear = product(3 + c)](std::size_t n) { return shear[n]; });
        if (!physics_.is_on_free_face(point, c)) traces.push_back(product(kFirstNormal + c));
      }
      const auto normals = static_cast<double>(traces.size());
      if (traces.empty()) return;
      const auto of_mean = [&](std::size_t n) {
        Complex sum = 0;
        for (const auto& trace : traces) sum += trace[n];
        return sum / normals;
      };
      add(Rows::kLambda, normals, Rows::kTwiceMu, 1, of_mean);
      if (coefficients[Rows::kTwiceMu] < kLeastShear * coefficients[Rows::kLambda]) return;
      add(Rows::kTwiceMu, 1, Rows::kLambda, 0,
          [&, all = product(kFirstNormal + 3)](std::size_t n) { return all[n] - of_mean(n); });
    };
  }
};

}  // namespace

std::unique_ptr<Sensitivity> Elastic::sensitivity() const {
  return std::make_unique<ElasticSensitivity>(*this);
}

}  // namespace undula::elastic
