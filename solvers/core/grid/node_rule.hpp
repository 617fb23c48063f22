#pragma once

#include <array>

#include "solvers/core/portable.hpp"

namespace undula {

/// With no stress across one face a plate is left, and with none across two a rod.
UNDULA_INLINE double effective_lambda(double bulk, double shear, int free_faces) {
  const double lambda = bulk - 2.0 / 3 * shear;
  if (free_faces == 0) return lambda;
  return shear > 0 ? 2 * lambda * shear / (free_faces * lambda + 2 * shear) : 0;
}

/// A fluid's compliance in dense arrays; infinity would send a GPU's division down its slow path.
inline constexpr double kFluidCompliance = 1e24;
/// Of lambda. In a fluid only rounding errors are left of the normal stresses.
inline constexpr double kLeastShear = 1e-12;

/// What the free walls of a solid do to the nodes at one index along an axis; see FreeWalls.
struct WallWeights {
  double mass = 1;
  double stiffness = 1;
  bool is_on_face = false;
};

/// What a kernel reads at the node of an isotropic medium without loss. Any processor can work it out, and
/// gets the bits that the painter would.
struct NodeRule {
  enum class Kind {
    pressure,  ///< The one coefficient of sound in a constant density.
    fluid,     ///< The dense arrays of sound.
    solid      ///< Those of elastic waves.
  };
  static constexpr int kMostArrays = 3;
  static constexpr int kMostProducts = 10;

  struct Node {
    enum { kVp, kVs, kDensity };

    std::array<double, 3> properties{};
    std::array<WallWeights, 3> walls{};

    UNDULA_INLINE int free_faces() const {
      return (walls[0].is_on_face ? 1 : 0) + (walls[1].is_on_face ? 1 : 0) + (walls[2].is_on_face ? 1 : 0);
    }
  };

  Kind kind = Kind::pressure;
  double scale = 0;  ///< The time step over the spacing.

  UNDULA_INLINE int array_count() const { return kind == Kind::pressure ? 1 : kind == Kind::fluid ? 2 : 3; }

  UNDULA_INLINE std::array<double, kMostArrays> arrays(const Node& node) const {
    const double vp = node.properties[Node::kVp];
    const double vs = node.properties[Node::kVs];
    const double density = node.properties[Node::kDensity];
    if (kind == Kind::pressure) return {scale * scale / (1 / (vp * vp))};
    // The painter takes harmonic means, even of one modulus.
    const auto as_mean = [](double modulus) UNDULA_LAMBDA { return modulus > 0 ? 1 / (1 / modulus) : 0; };
    const double shear = as_mean(density * (vs * vs));
    const double bulk = as_mean(density * (vp * vp) - 4.0 / 3 * (density * (vs * vs)));
    if (kind == Kind::fluid) return {-density / (2 * scale), -scale * bulk};
    const auto& walls = node.walls;
    const double stiffness = scale * (walls[0].stiffness * walls[1].stiffness * walls[2].stiffness);
    const double compliance = 1 / (4 * stiffness * shear);
    return {density * (walls[0].mass * walls[1].mass * walls[2].mass) / (2 * scale),
            stiffness * effective_lambda(bulk, shear, node.free_faces()),
            compliance < kFluidCompliance ? compliance : kFluidCompliance};
  }

  /// An objective changes by the sum of each product of fields times the change of its impedance; see
  /// Sensitivity. That impedance is the sum of these terms over the nodes around the product's point.
  UNDULA_INLINE std::array<double, kMostProducts> impedance_terms(const Node& node) const {
    const std::array<double, kMostArrays> values = arrays(node);
    if (kind == Kind::pressure) return {-1 / values[0]};
    if (kind == Kind::fluid) return {-1 / values[1], values[0], values[0], values[0]};
    std::array<double, kMostProducts> terms{values[0],  values[0],  values[0],
                                            -values[2], -values[2], -values[2]};
    // The normal stresses that are left have a mean, and a rest that meets only the shear modulus.
    const int normals = 3 - node.free_faces();
    if (normals == 0) return terms;
    const double twice_mu = 0.5 / values[2];
    const double of_mean = -1 / (normals * values[1] + twice_mu);
    const double of_rest = twice_mu < kLeastShear * values[1] ? 0 : -1 / twice_mu;
    UNDULA_UNROLL
    for (int c = 0; c < 3; ++c) terms[6 + c] = node.walls[c].is_on_face ? 0 : (of_mean - of_rest) / normals;
    terms[9] = of_rest;
    return terms;
  }
};

}  // namespace undula
