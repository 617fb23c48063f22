#pragma once

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/portable.hpp"

// What a point update tells a back end about its needs.
namespace undula {

/// Names a derivative: of a field, taken where the field itself is not.
struct Derivative {
  int field = 0;
  Stagger at = kOnNode;
};

/// The planes of a field that an update reads, counted from its own. A kernel that marches through
/// the planes keeps these in registers.
struct Column {
  int field = 0;
  int first = 0;
  int last = 0;
};

/// The fields [first, end).
struct FieldRange {
  int first = 0;
  int end = 0;
};

/// One kernel launch of a step, and what it changes that neighbours need.
struct Phase {
  FieldRange slots;
  bool in_layer_memory = false;  ///< The slots then number the layers' memory, not fields.
  FieldRange more_slots{};

  bool changes(int slot) const {
    return (slot >= slots.first && slot < slots.end) || (slot >= more_slots.first && slot < more_slots.end);
  }
};

/// What a half-step reads from memory, for kernels that fetch it ahead of time.
struct Reads {
  unsigned fields = 0;         ///< As bits.
  unsigned fields_around = 0;  ///< Those that are in no column, and yet are read a radius further on.
  FieldRange coefficients{};   ///< Those of its packs that a model would make a stream of.
};

/// The bits of the fields [first, end).
UNDULA_INLINE constexpr unsigned bits_of(int first, int end) { return (1U << end) - (1U << first); }

/// A scheme is the update of one point; see backends/site.hpp. It derives from this, and says where it
/// differs. Besides, it declares
///
///   kRadius         how far its differences reach
///   kReach          how many points a whole step spoils of a halo that is not refreshed
///   kPhases         the kernel launches of a step
///   kFields         its arrays the size of the grid, less those of any mechanisms
///   kLayerMemories  its arrays for each axis, the size of the absorbing layers
///   kReads          by half-step, unless that is its kFields and at most one coefficient
struct BasicScheme {
  /// Whether its two half-steps reach one point, forwards and then backwards, and so can share a pass.
  static constexpr bool kCurlPair = false;
  /// Whether it takes second differences. Half 0 is then the layers' alone, and half 1 takes differences of
  /// their memory.
  static constexpr bool kSecondDifferences = false;
  /// Whether a step writes over the older of two fields, so that they change places.
  static constexpr bool kSwapsFields = false;
  static constexpr bool kHasEnergy = true;
  /// The arrays of the medium that it reads instead of packs.
  static constexpr int kDenseArrays = 0;
  /// The arrays that each relaxation mechanism has, after the fields. Half 1 steps them.
  static constexpr int kArraysInMechanism = 0;
  /// The sets of fields, as bits, that stay zero in the flat jobs which are worth kernels of their own. The
  /// first that fits is taken.
  static constexpr std::array<unsigned, 0> kIdleSets{};
};

/// Whether a site knows that a field stays zero; see BasicScheme::kIdleSets.
template <class Site>
UNDULA_INLINE constexpr bool is_idle(int field) {
  if constexpr (requires { Site::kIdleFields; }) return field < 32 && (Site::kIdleFields >> field & 1U) != 0;
  return false;
}

/// All the schemes of a physics. The build makes kernels of each for every back end.
template <class... Schemes>
struct SchemeList {};

inline constexpr int kWidestRadius = 4;
inline constexpr int kMostMechanisms = 5;

/// The numbers in an update that are the same everywhere.
template <class Real>
struct Weights {
  std::array<Real, kWidestRadius> slope{};          ///< Of a first difference, by distance.
  std::array<Real, kWidestRadius + 1> curvature{};  ///< Of a second difference, the centre first.
  int mechanisms = 0;
  std::array<Real, kMostMechanisms> relaxation{};  ///< What each mechanism keeps of its state in a step.
  /// Where a point has one loss for all mechanisms, each takes (share + share_slope * loss) of it.
  std::array<Real, kMostMechanisms> share{};
  std::array<Real, kMostMechanisms> share_slope{};
  /// Whether cut surfaces add to some arrays before the kernel, which then must not write over them.
  bool is_amended = false;
  bool keeps_strains = false;  ///< For a gradient, in a scheme whose stresses do not tell them.
};

}  // namespace undula
