#include "solvers/geometry/shape_queries.hpp"

#include "solvers/geometry/prism.hpp"

namespace undula {
namespace {

Chord straight_chord(double from, double to, int axis) {
  return {{from, to}, {unit_vector(axis), unit_vector(axis)}};
}

Region bounds(const Cuboid& cuboid) { return {cuboid.min, cuboid.max}; }

double distance(const Cuboid& cuboid, const Vec3& point) {
  double furthest = -kInfinity;
  for (int axis = 0; axis < 3; ++axis) {
    furthest = std::max({furthest, cuboid.min[axis] - point[axis], point[axis] - cuboid.max[axis]});
  }
  return furthest;
}

void cut(const Cuboid& cuboid, const Vec3& point, int axis, std::vector<Chord>& chords) {
  for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
    if (point[across] < cuboid.min[across] || point[across] > cuboid.max[across]) return;
  }
  chords.push_back(straight_chord(cuboid.min[axis], cuboid.max[axis], axis));
}

Region bounds(const Sphere& sphere) {
  return Region{sphere.center, sphere.center}.grown({sphere.radius, sphere.radius, sphere.radius});
}

double distance(const Sphere& sphere, const Vec3& point) {
  return norm(point - sphere.center) - sphere.radius;
}

void cut(const Sphere& sphere, const Vec3& point, int axis, std::vector<Chord>& chords) {
  Vec3 offset = point - sphere.center;
  offset[axis] = 0;
  const double half_squared = square(sphere.radius) - dot(offset, offset);
  if (half_squared <= 0) return;
  const double half = std::sqrt(half_squared);
  const Vec3 along = half * unit_vector(axis);
  chords.push_back({{sphere.center[axis] - half, sphere.center[axis] + half},
                    {(1 / sphere.radius) * (offset - along), (1 / sphere.radius) * (offset + along)}});
}

Vec3 radial_part(const Cylinder& cylinder, const Vec3& vector) {
  return vector - dot(vector, cylinder.axis) * cylinder.axis;
}

Region bounds(const Cylinder& cylinder) {
  Vec3 reach{};
  for (int axis = 0; axis < 3; ++axis) {
    const double cosine = std::abs(cylinder.axis[axis]);
    const double of_length = cosine > 0 ? cosine * cylinder.height / 2 : 0;
    reach[axis] = of_length + cylinder.radius * std::sqrt(std::max(1 - square(cosine), 0.0));
  }
  return Region{cylinder.center, cylinder.center}.grown(reach);
}

double distance(const Cylinder& cylinder, const Vec3& point) {
  const Vec3 offset = point - cylinder.center;
  return std::max(norm(radial_part(cylinder, offset)) - cylinder.radius,
                  std::abs(dot(offset, cylinder.axis)) - cylinder.height / 2);
}

void cut(const Cylinder& cylinder, const Vec3& point, int axis, std::vector<Chord>& chords) {
  Vec3 offset = point - cylinder.center;
  offset[axis] = 0;
  const Vec3 start = radial_part(cylinder, offset);
  const Vec3 drift = radial_part(cylinder, unit_vector(axis));
  Chord chord = straight_chord(-kInfinity, kInfinity, axis);
  if (const double rate = dot(drift, drift); rate > 0) {
    const double nearest = -dot(start, drift) / rate;
    const Vec3 closest = start + nearest * drift;
    const double half_squared = (square(cylinder.radius) - dot(closest, closest)) / rate;
    if (half_squared <= 0) return;
    const double half = std::sqrt(half_squared);
    chord = {{nearest - half, nearest + half},
             {normalized(closest - half * drift), normalized(closest + half * drift)}};
  } else if (norm(start) > cylinder.radius) {
    return;
  }

  const double level = dot(offset, cylinder.axis);
  if (const double climb = cylinder.axis[axis]; climb != 0) {
    const double half = cylinder.height / 2 / std::abs(climb);
    const std::array<double, 2> caps{-level / climb - half, -level / climb + half};
    for (const int end : {0, 1}) {
      if (end == 0 ? caps[0] <= chord.at[0] : caps[1] >= chord.at[1]) continue;
      chord.at[end] = caps[end];
      chord.normal[end] = cylinder.axis;
    }
  } else if (std::abs(level) > cylinder.height / 2) {
    return;
  }
  if (chord.at[0] > chord.at[1]) return;
  for (double& at : chord.at) at += cylinder.center[axis];
  chords.push_back(chord);
}

}  // namespace

Region bounds_of(const Shape& shape) {
  return std::visit([](const auto& kind) { return bounds(kind); }, shape);
}

double signed_distance(const Shape& shape, const Vec3& point) {
  return std::visit([&](const auto& kind) { return distance(kind, point); }, shape);
}

void append_chords(const Shape& shape, const Vec3& point, int axis, std::vector<Chord>& chords) {
  std::visit([&](const auto& kind) { cut(kind, point, axis, chords); }, shape);
}

}  // namespace undula
