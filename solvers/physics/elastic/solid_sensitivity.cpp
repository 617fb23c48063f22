#include "solvers/physics/elastic/solid_sensitivity.hpp"

#include "solvers/numerics/linear_solve.hpp"

namespace undula::elastic {

/// A moment adds to a stress and not to its mechanisms, so its derivative is the adjoint's strain. That is
/// the strain of the one spring which does not relax; see spring_energy().
std::vector<SlotGain> SolidSensitivity::reading_for_source(int field, const Index3& point,
                                                           std::span<const double> coefficients) const {
  if (field < Rows::kNormal) return Sensitivity::reading_for_source(field, point, coefficients);
  std::vector<int> coupled;
  if (field >= Rows::kShear) coupled = {field};
  for (int c = 0; c < 3 && field < Rows::kShear; ++c) {
    if (!physics_.is_on_free_face(point, c)) coupled.push_back(Rows::kNormal + c);
  }
  const auto own = std::ranges::find(coupled, field) - coupled.begin();
  if (own == std::ssize(coupled)) return {};

  const auto lasting_stress = [&](int stress) {
    std::vector<SlotGain> terms{{physics_.fields()[stress].slot, 1}};
    for (int l = 0; l < physics_.mechanisms(); ++l)
      terms.push_back(
          {terms.front().slot + 6 * (l + 1), -1 / (1 - physics_.stepping().weights.relaxation[l])});
    return terms;
  };
  Matrix stiffness(coupled.size(), std::vector<double>(coupled.size()));
  for (std::size_t n = 0; n < coupled.size() * coupled.size(); ++n) {
    for (const SlotGain& gained : unit_source(coupled[n % coupled.size()], coefficients)) {
      for (const SlotGain& term : lasting_stress(coupled[n / coupled.size()]))
        stiffness[n / coupled.size()][n % coupled.size()] +=
            gained.slot == term.slot ? gained.gain * term.gain : 0;
    }
  }

  // A fluid has only the mean of the normal stresses.
  constexpr double kNoModulus = 1e-23;
  if (stiffness[0][0] < kNoModulus) return {};
  const bool is_fluid =
      coupled.size() > 1 && std::abs(stiffness[0][0] - stiffness[0][1]) < 1e-9 * stiffness[0][0];
  std::vector<double> compliance(
      coupled.size(),
      is_fluid ? 1 / (static_cast<double>(coupled.size() * coupled.size()) * stiffness[0][0]) : 0);
  if (!is_fluid) {
    compliance[own] = 1;
    compliance = solve_positive(stiffness, compliance);
  }
  std::vector<SlotGain> reading;
  for (std::size_t n = 0; n < coupled.size(); ++n) {
    for (const SlotGain& term : lasting_stress(coupled[n]))
      reading.push_back({term.slot, compliance[n] * term.gain});
  }
  return reading;
}

}  // namespace undula::elastic
