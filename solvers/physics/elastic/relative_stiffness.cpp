#include "solvers/physics/elastic/relative_stiffness.hpp"

#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "solvers/core/scramble.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"

namespace undula::elastic {
namespace {

/// Along the solid's own axes. The energy is written as a sum of squares, of which the first takes all of zz
/// and the last two treat x and y alike. Those three are matched with the same squares of the isotropic
/// solid. So a strain along z is a unit change of volume, and a P wave along z has its own loss.
std::array<double, 6> volume_of(const Substance& solid, Stiffness c) {
  const std::array<double, 6> along_z = c[2];
  for (const int n : {2, 5, 4, 3}) {
    const std::array<double, 6> row = c[n];
    for (int a = 0; a < 6; ++a) {
      for (int b = 0; b < 6 && row[a] != 0; ++b) c[a][b] -= row[a] / row[n] * row[b];
    }
  }
  // Between the samples of a model a solid may be just short of positive.
  const double area = std::sqrt(std::max(c[0][0] * c[1][1] - square(c[0][1]), 0.0));
  const double size = std::sqrt(std::max(c[0][0] + c[1][1] + 2 * area, 1e-30 * along_z[2]));
  const double spread = 1 - 2 * square(solid.vs / solid.vp);
  const double across = (1 - spread) / (size * solid.vp * std::sqrt((1 - spread) * (1 + 2 * spread)));
  const double along = 1 / (solid.vp * std::sqrt(along_z[2]));
  std::array<double, 6> volume{};
  for (int n = 0; n < 6; ++n)
    volume[n] = along * along_z[n] + (n < 2 ? across * (c[n][n] + c[0][1] + area) : 0);
  return volume;
}

RelativeStiffness work_out(const Substance& solid, const Frame& frame) {
  const Stiffness upright = upright_stiffness(solid);
  const Rotation rotation(solid);
  const Stiffness whole = rotation.stiffness(upright);
  const std::array<double, 6> volume = rotation.stress(volume_of(solid, upright));
  const double bulk = square(solid.vp) - 4.0 / 3 * square(solid.vs);
  const double over_shear = 1 / square(solid.vs);
  const auto on_grid = [&](int n) { return n / 3 * 3 + frame.grid_axis(n % 3); };
  RelativeStiffness relative;
  for (int b = 0; b < 6; ++b) {
    relative.volume[b] = volume[on_grid(b)];
    for (int a = 0; a <= b; ++a)
      relative.distortion[entry_of(a, b)] =
          over_shear * (whole[on_grid(a)][on_grid(b)] - bulk * relative.volume[a] * relative.volume[b]);
    if (b >= 3) relative.shears[b - 3] = over_shear * whole[on_grid(b)][on_grid(b)];
  }
  return relative;
}

}  // namespace

const RelativeStiffness& RelativeStiffness::of(const Substance& solid, const Frame& frame) {
  static constexpr RelativeStiffness kIsotropic;
  if (!solid.has_directed_speeds()) return kIsotropic;
  thread_local RelativeStiffness of_matrix;
  if (solid.stiffness) return of_matrix = work_out(solid, frame);
  // A node of a model lies in thirteen cells, which are painted soon after each other.
  using Key = std::array<double, 8>;
  constexpr int kBitsOfPlace = 10;
  thread_local std::vector<std::pair<Key, RelativeStiffness>> latest(1 << kBitsOfPlace);
  const Key key{solid.vp,    solid.vs,   solid.epsilon, solid.delta,
                solid.gamma, solid.tilt, solid.azimuth, static_cast<double>(frame.row_axis)};
  auto& [known, relative] = latest[place_for(std::bit_cast<std::array<std::uint64_t, 8>>(key), kBitsOfPlace)];
  if (std::exchange(known, key) != key) relative = work_out(solid, frame);
  return relative;
}

void RelativeStiffness::mix(const RelativeStiffness& other, double share) {
  shears = shears + share * (other.shears - shears);
  for (int n = 0; n < 6; ++n) volume[n] += share * (other.volume[n] - volume[n]);
  for (int n = 0; n < kStiffnessEntries; ++n) distortion[n] += share * (other.distortion[n] - distortion[n]);
}

Stiffness RelativeStiffness::for_moduli(double bulk, double shear) const {
  Stiffness stiffness;
  for (int b = 0; b < 6; ++b) {
    for (int a = 0; a <= b; ++a)
      stiffness[a][b] = stiffness[b][a] = bulk * volume[a] * volume[b] + shear * distortion[entry_of(a, b)];
  }
  return stiffness;
}

}  // namespace undula::elastic
