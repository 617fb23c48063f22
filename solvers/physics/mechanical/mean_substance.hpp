#pragma once

#include "solvers/numerics/relaxation.hpp"

namespace undula {

class CutSurfaces;
class Medium;
class Scene;

struct Moduli {
  Modulus bulk;
  Modulus shear;
};

inline Modulus operator*(double factor, Modulus modulus) {
  modulus.unrelaxed *= factor;
  for (double& defect : modulus.defect) defect *= factor;
  return modulus;
}

/// Adds up compliances. To first order in the loss, a defect's share of its modulus mixes with them.
class HarmonicMean {
 public:
  void add(const Modulus& modulus, double share, int mechanisms) {
    if (modulus.unrelaxed <= 0) {
      compliance_ = kInfinity;
      return;
    }
    const double compliance = share / modulus.unrelaxed;
    compliance_ += compliance;
    for (int l = 0; l < mechanisms; ++l) weighted_[l] += compliance * modulus.defect[l] / modulus.unrelaxed;
  }

  Modulus mean() const {
    Modulus modulus{1 / compliance_, weighted_};
    for (double& defect : modulus.defect) defect *= square(modulus.unrelaxed);
    return modulus;
  }

 private:
  double compliance_ = 0;
  std::array<double, kMostMechanisms> weighted_{};
};

/// What a cell, or a part of one, is like on the whole.
struct MeanSubstance {
  double density = 0;
  Moduli moduli;
};

/// Takes the arithmetic mean of densities, and the harmonic mean of moduli.
class SubstanceMixer {
 public:
  explicit SubstanceMixer(int mechanisms) : mechanisms_(mechanisms) {}

  void add(const MeanSubstance& part, double share) {
    share_ += share;
    mass_ += share * part.density;
    bulk_.add(part.moduli.bulk, share, mechanisms_);
    shear_.add(part.moduli.shear, share, mechanisms_);
  }

  double share() const { return share_; }
  MeanSubstance mean() const { return {mass_ / share_, {share_ * bulk_.mean(), share_ * shear_.mean()}}; }

 private:
  int mechanisms_;
  double share_ = 0;
  double mass_ = 0;
  HarmonicMean bulk_;
  HarmonicMean shear_;
};

/// What the kernel is to take the medium at a point for, by grid axis. What cannot move is infinitely dense.
struct PointMedium {
  Vec3 density{};  ///< On the edges.
  Moduli at_node;
  std::array<Modulus, 3> shear;  ///< On the faces across each axis.

  // For a physics that reads more of the substances than these means; see Mechanical::reads_substances().
  const Medium* medium = nullptr;
  const Scene* scene = nullptr;
  const CutSurfaces* cuts = nullptr;  ///< Null unless a surface is near.
};

}  // namespace undula
