#include "solvers/monitors/spectra/layered_far_field.hpp"

#include "solvers/core/constants.hpp"
#include "solvers/physics/maxwell/waves/stack.hpp"

namespace undula {

struct LayeredFarField::Incoming {
  Vec3 along_layers;  ///< Its wave vector, reversed.
  Complex scale;
  std::array<maxwell::StackWave, 2> polarized;
};

Complex far_field_factor(const Grid& grid, double wavenumber) {
  return Complex(0, wavenumber) *
         (grid.dimensions() == 2 ? std::polar(1 / std::sqrt(8 * kPi * wavenumber), kPi / 4) : 1 / (4 * kPi));
}

std::vector<Patch> LayeredFarField::patches(const std::vector<Patch>& faces) const {
  const int a = stack_.axis;
  std::vector<Patch> rows;
  for (const Patch& face : faces) {
    const Index low = face.points.low[a];
    if (face.normal == a && (low == 0 || low == stack_.along.cells) &&
        is_wall(stack_.along.boundary[low == 0 ? kLow : kHigh]))
      continue;
    for (Index level = low; level < face.points.high[a]; ++level)
      rows.emplace_back(face).points = face.points.with_range(a, level, level + 1);
  }
  return rows;
}

Side LayeredFarField::side_of(const Direction& direction) const {
  const double rise = direction.outward[stack_.axis];
  return (std::abs(rise) < 1e-9 ? stack_.outermost[kHigh].has_value() : rise > 0) ? kHigh : kLow;
}

std::optional<int> LayeredFarField::material_towards(const Direction& direction, double frequency) const {
  const std::optional<int> material = stack_.outermost[side_of(direction)];
  return material && maxwell::is_lossless(scenario_.materials[*material], frequency) ? material
                                                                                     : std::nullopt;
}

std::optional<LayeredFarField::Incoming> LayeredFarField::wave_from(const Direction& direction,
                                                                    double frequency) const {
  // A wave that runs along the layers cannot be told from its echo.
  constexpr double kLeastRise = 1e-4;
  const std::optional<int> material = material_towards(direction, frequency);
  if (!material) return std::nullopt;
  const Grid& grid = scenario_.whole_grid();
  const int a = stack_.axis;
  const Side from = side_of(direction);
  Vec3 outward = direction.outward;
  outward[a] = std::max(std::abs(outward[a]), kLeastRise) * (from == kHigh ? 1 : -1);
  outward = normalized(outward);
  Vec3 spacing = maxwell::spacing_at(grid, {});
  for (int n = 0; n < 3; ++n) spacing[n] = grid[n].graded() ? 0 : spacing[n];
  const maxwell::GridWaves waves(scenario_.materials[*material], frequency, scenario_.time_step, spacing);
  const Vec3 wave_vector = waves.wavenumber_along(outward).real() * outward;
  const Index change = stack_.first_change[from];
  const Index first =
      from == kLow ? std::min(nodes_.low[a], change - 1) : std::max(nodes_.high[a] - 1, change + 1);
  Vec3 along_layers = wave_vector;
  along_layers[a] = 0;
  Vec3 seen{};
  for (int n = 0; n < 3; ++n) seen[n] = -waves.seen(n, along_layers[n]).real();
  const auto polarized = [&](const Vec3& electric) {
    return maxwell::StackWave(stack_, maxwell::StackWave::course_through(stack_, from, first), frequency,
                              scenario_.time_step, seen, {electric[0], electric[1], electric[2]});
  };
  const Complex scale =
      far_field_factor(grid, waves.seen_wavenumber().real()) *
      std::polar(waves.impedance().real(), -wave_vector[a] * grid[a].position(first, kOnNode));
  return Incoming{along_layers, scale, {polarized(direction.theta), polarized(direction.phi)}};
}

void LayeredFarField::radiate(const SurfaceFields& fields, std::size_t patches, Index number,
                              double frequency, std::span<const Direction> directions, Complex* along_theta,
                              Complex* along_phi) const {
  constexpr std::size_t kAtOnce = 512;
  for (std::size_t first = 0; first < directions.size(); first += kAtOnce) {
    std::vector<std::optional<Incoming>> waves;
    std::vector<Vec3> wave_vectors;
    for (std::size_t n = first; n < std::min(first + kAtOnce, directions.size()); ++n) {
      waves.push_back(wave_from(directions[n], frequency));
      wave_vectors.push_back(waves.back() ? waves.back()->along_layers : Vec3{});
    }
    for (std::size_t row = 0; row < patches; ++row) {
      const Patch& patch = fields.patches[row];
      const int normal = patch.normal.value_or(0);
      const Index level = patch.points.low[stack_.axis];
      const double width = fields.grid[normal].width(patch.points.low[normal], kOnNode);
      const double of_below =
          stack_.along.width(level, kBetweenNodes) / (2 * stack_.along.width(level, kOnNode));
      const std::vector<FieldPair> integrals = fields.integrals(row, number, wave_vectors);
      for (std::size_t n = 0; n < 2 * waves.size(); ++n) {
        if (!waves[n / 2]) continue;
        const maxwell::StackWave& wave = waves[n / 2]->polarized[n % 2];
        // The wave's H is averaged across the surface, as the monitor's was.
        const int magnetic = 3 + patch.magnetic();
        const Complex mean = normal == stack_.axis ? of_below * wave.field_at(magnetic, level - 1) +
                                                         (1 - of_below) * wave.field_at(magnetic, level)
                                                   : std::cos(wave_vectors[n / 2][normal] * width / 2) *
                                                         wave.field_at(magnetic, level);
        const auto& [of_electric, of_magnetic] = integrals[n / 2];
        (n % 2 == 0 ? along_theta : along_phi)[first + n / 2] +=
            patch.outward * waves[n / 2]->scale *
            (patch.sign() * of_electric * mean - of_magnetic * wave.field_at(patch.electric, level));
      }
    }
  }
}

}  // namespace undula
