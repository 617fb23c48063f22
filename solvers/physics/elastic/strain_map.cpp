#include "solvers/physics/elastic/strain_map.hpp"

#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

#include "solvers/physics/mechanical/anisotropy.hpp"

namespace undula::elastic {
namespace {

/// The R with transposed(R) R = the normal block of a stiffness. Its last row takes all of zz, so a P wave
/// along z keeps its own loss. The rest is a symmetric root, so x and y are treated alike.
Matrix3 root_of(const Stiffness& c) {
  const double zz = std::sqrt(c[2][2]);
  const Vec3 last{c[2][0] / zz, c[2][1] / zz, zz};
  const double xx = c[0][0] - square(last[0]);
  const double yy = c[1][1] - square(last[1]);
  const double xy = c[0][1] - last[0] * last[1];
  // Between the samples of a model a solid may be just short of positive.
  const double area = std::sqrt(std::max(xx * yy - xy * xy, 0.0));
  const double size = std::sqrt(std::max(xx + yy + 2 * area, 1e-30 * c[2][2]));
  return {{{(xx + area) / size, xy / size, 0}, {xy / size, (yy + area) / size, 0}, last}};
}

/// With the axes turned, so that the given one comes first.
Stiffness renumbered(const Stiffness& c, int first_axis) {
  const auto old = [&](Index n) { return n / 3 * 3 + (n + first_axis) % 3; };
  Stiffness turned{};
  for_each_point({{}, {6, 6, 1}}, [&](const Index3& n) { turned[n[0]][n[1]] = c[old(n[0])][old(n[1])]; });
  return turned;
}

StrainMap work_out(const Substance& substance, const Frame& frame) {
  StrainMap map;
  Stiffness c = renumbered(stiffness_of(substance), frame.row_axis);
  for (int n = 5; n >= 3; --n) {
    map.shear[n - 3] = c[n][n] / square(substance.vs);
    for (int row = 0; row < n; ++row) {
      const double factor = map.added[n - 3][row] = c[row][n] / c[n][n];
      for (int column = 0; column < n; ++column) c[row][column] -= factor * c[n][column];
    }
  }
  Substance isotropic;
  isotropic.vp = substance.vp;
  isotropic.vs = substance.vs;
  const Matrix3 from = root_of(stiffness_of(isotropic));
  const Matrix3 to = root_of(renumbered(c, 3 - frame.row_axis));
  const double area = square(from[0][0]) - square(from[0][1]);
  map.normal[0] = 1 / area * (from[0][0] * to[0] - from[0][1] * to[1]);
  map.normal[1] = 1 / area * (from[0][0] * to[1] - from[0][1] * to[0]);
  map.normal[2] = 1 / from[2][2] * (to[2] - from[2][0] * (map.normal[0] + map.normal[1]));
  map.normal = frame.to_storage(map.normal);
  for (Vec3& row : map.normal) row = frame.to_storage(row);
  return map;
}

}  // namespace

StrainMap StrainMap::of(const Substance& substance, const Frame& frame) {
  if (!substance.has_directed_speeds()) return {};
  if (substance.stiffness) return work_out(substance, frame);
  // A node of a model lies in thirteen cells, which are painted soon after each other.
  using Key = std::array<double, 8>;
  constexpr std::size_t kRemembered = 1024;
  thread_local std::vector<std::pair<Key, StrainMap>> latest(kRemembered);
  const Key key{substance.vp,    substance.vs,   substance.epsilon, substance.delta,
                substance.gamma, substance.tilt, substance.azimuth, static_cast<double>(frame.row_axis)};
  auto& [known, map] =
      latest[std::hash<std::string_view>{}({reinterpret_cast<const char*>(key.data()), sizeof key}) %
             kRemembered];
  if (std::exchange(known, key) != key) map = work_out(substance, frame);
  return map;
}

void StrainMap::mix(const StrainMap& other, double share) {
  shear = shear + share * (other.shear - shear);
  for (int n = 0; n < 3; ++n) {
    normal[n] = normal[n] + share * (other.normal[n] - normal[n]);
    for (std::size_t m = 0; m < added[n].size(); ++m)
      added[n][m] += share * (other.added[n][m] - added[n][m]);
  }
}

Matrix3 StrainMap::normal_stiffness(double bulk, double shear_modulus) const {
  const Vec3 volume = normal[0] + normal[1] + normal[2];
  Matrix3 stiffness{};
  for (int a = 0; a < 3; ++a) {
    stiffness[a] = (bulk - 2.0 / 3 * shear_modulus) * volume[a] * volume;
    for (const Vec3& row : normal) stiffness[a] = stiffness[a] + 2 * shear_modulus * row[a] * row;
  }
  return stiffness;
}

}  // namespace undula::elastic
