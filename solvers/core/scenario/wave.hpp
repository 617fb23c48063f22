#pragma once

#include <memory>
#include <variant>

#include "solvers/core/scenario/guide.hpp"
#include "solvers/core/shared.hpp"

namespace undula {

/// Flat layers that fill the grid; see physics/maxwell/waves/stack.hpp.
struct Stack;
bool operator==(const Stack& one, const Stack& other);

struct PlaneWave {
  Vec3 polarization{};
  Vec3 origin{};          ///< Where it is the waveform itself.
  int material = 0;       ///< That it comes from.
  Shared<Stack> stack{};  ///< That reflects and refracts it, if its faces meet any.
  double ringing = 0;     ///< How long that takes to let a pulse go, in seconds.

  bool operator==(const PlaneWave&) const = default;
};

struct Beam {
  Vec3 polarization{};
  Vec3 focus{};
  double waist = 0;  ///< The radius at which the field has fallen by e, at the focus.
  int material = 0;

  bool operator==(const Beam&) const = default;
};

struct GuidedWave {
  Shared<Guide> guide;
  int mode = 0;

  bool operator==(const GuidedWave&) const = default;
};

/// A wave that exists only behind some faces of its source's region.
struct Wave {
  using ByFace = std::array<std::array<bool, 2>, 3>;

  ByFace has_face{};
  ByFace runs_on{};  ///< The other faces go on past this side, through any absorbing layer.
  std::variant<PlaneWave, Beam, GuidedWave> shape;

  bool operator==(const Wave&) const = default;
};

}  // namespace undula
