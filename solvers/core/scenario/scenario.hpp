#pragma once

#include <string>
#include <variant>
#include <vector>

#include "solvers/core/grid/grid.hpp"
#include "solvers/core/scenario/domain.hpp"
#include "solvers/core/scenario/gauges.hpp"
#include "solvers/core/scenario/gradient_request.hpp"
#include "solvers/core/scenario/source.hpp"
#include "solvers/core/scenario/terrain.hpp"

namespace undula {

/// Points one by one.
struct Probe {
  /// In a survey the points stay, keep their place beside the source, or are each shot's own.
  enum class Spread { fixed, moving, of_each_shot };

  std::vector<Vec3> positions;
  std::vector<Vec3> offsets;  ///< One for each field.
  Spread spread = Spread::fixed;
  std::shared_ptr<const Terrain> ground{};  ///< If they keep their depth under it as they move.
  std::vector<Vec3> companions{};           ///< Sampled after the positions, for the monitor's own use.

  std::vector<Vec3> sampled() const {
    std::vector<Vec3> all = positions;
    all.insert(all.end(), companions.begin(), companions.end());
    return all;
  }
};

/// The nodes of a region.
struct Lattice {
  Region region;
  Index3 stride{1, 1, 1};
  bool even = false;   ///< On a graded axis, as many evenly spaced points instead.
  bool whole = false;  ///< Otherwise only its part above the mirrors is recorded.
};

/// A rectangle on a plane of nodes, or the faces of a box of nodes.
struct MonitoredSurface {
  Region region;
  std::optional<int> normal;  ///< Of a rectangle.
  int material = 0;           ///< That lies on it, if its monitor needs just one.

  std::vector<double> theta{};  ///< The angles of a far field, in degrees.
  std::vector<double> phi{};
  Index3 highest_order{};  ///< Of diffraction, by axis.
  std::shared_ptr<const Guide> guide{};
  Shared<Stack> stack{};  ///< That a far field's box lies in, if that is more than one material.
};

/// `insitu` is a snapshot that is shown, not stored. It comes after all the others.
enum class MonitorKind {
  probe,
  snapshot,
  energy,
  peak,
  peak_negative,
  intensity,
  heating,
  fibre,
  transducer,
  rms,
  dft,
  insitu,
  flux,
  far_field,
  orders,
  mode,
  s_parameters,
  resonances,
  emission
};

/// What a monitor does with the fields: stores samples, sums over the grid, sums fields or their power over
/// time at each point, works something out from their spectra on a surface, or from their traces at a few
/// points.
enum class MonitorFamily { samples, energy, map, power, spectral, resonances, emission };

struct MonitorType {
  const char* name;
  MonitorFamily family;
};

constexpr MonitorType type_of(MonitorKind kind) {
  switch (kind) {
    case MonitorKind::probe: return {"probe", MonitorFamily::samples};
    case MonitorKind::snapshot: return {"snapshot", MonitorFamily::samples};
    case MonitorKind::insitu: return {"insitu", MonitorFamily::samples};
    case MonitorKind::energy: return {"energy", MonitorFamily::energy};
    case MonitorKind::peak: return {"peak", MonitorFamily::map};
    case MonitorKind::peak_negative: return {"peak_negative", MonitorFamily::map};
    case MonitorKind::intensity: return {"intensity", MonitorFamily::power};
    case MonitorKind::heating: return {"heating", MonitorFamily::power};
    case MonitorKind::fibre: return {"fibre", MonitorFamily::samples};
    case MonitorKind::transducer: return {"transducer", MonitorFamily::samples};
    case MonitorKind::rms: return {"rms", MonitorFamily::map};
    case MonitorKind::dft: return {"dft", MonitorFamily::map};
    case MonitorKind::flux: return {"flux", MonitorFamily::spectral};
    case MonitorKind::far_field: return {"far_field", MonitorFamily::spectral};
    case MonitorKind::orders: return {"orders", MonitorFamily::spectral};
    case MonitorKind::mode: return {"mode", MonitorFamily::spectral};
    case MonitorKind::s_parameters: return {"s_parameters", MonitorFamily::spectral};
    case MonitorKind::resonances: return {"resonances", MonitorFamily::resonances};
    case MonitorKind::emission: return {"emission", MonitorFamily::emission};
  }
  return {};
}

inline bool is_spectral(MonitorKind kind) { return type_of(kind).family == MonitorFamily::spectral; }

inline bool has_a_gradient(MonitorKind kind) {
  return kind == MonitorKind::probe || kind == MonitorKind::fibre || kind == MonitorKind::transducer ||
         kind == MonitorKind::dft || is_spectral(kind);
}

struct MonitorRequest {
  std::string name;
  MonitorKind kind = MonitorKind::probe;
  std::vector<int> fields;
  std::variant<std::monostate, Probe, Lattice, MonitoredSurface> points;
  Index every = 1;
  double interval = 0;   ///< If above zero, a probe is resampled to this many seconds.
  Index first_step = 0;  ///< Of a map or a transform.
  std::vector<double> frequencies;
  bool segy = false;
  std::shared_ptr<const Gauges> gauges;  ///< What is stored instead of the fields at its points.
  std::array<double, 2> band{};          ///< In which resonances are sought.
  Index most_modes = 0;
  std::vector<Source> emitters;  ///< One for each point of an emission, those behind mirrors included.
};

/// One run of a survey: where the first source is, and the receivers if the shot has its own.
struct Shot {
  Vec3 position{};
  std::vector<Vec3> receivers;
  std::optional<int> source =
      std::nullopt;  ///< The only one that runs, when ports take turns. Nothing moves.
};

/// A pressure at rest, from which a run starts.
struct InitialPressure {
  Model model;    ///< It is zero beyond this.
  Region strong;  ///< Around where it is more than a small share of its peak.
};

/// What differs from shot to shot.
struct Acquisition {
  std::vector<Source> sources;
  std::vector<MonitorRequest> monitors;
};

/// A whole job, validated and in SI units. Every position and region lies inside the grid.
struct Scenario : Domain, Acquisition {
  std::string step_set_by;  ///< What keeps the time step from being longer, for the user.
  Index steps = 0;
  /// If above zero, a run ends once what its monitors still see has fallen to this share; see Convergence.
  double until_decayed = 0;
  /// If the job has no duration, a guess at its length. It ends when its spectra have converged, and `steps`
  /// is only a limit.
  std::optional<Index> guessed_steps;
  std::optional<InitialPressure> initial;
  std::shared_ptr<const Terrain> ground;  ///< Under which depths are measured, if there is one.
  std::vector<Port> ports;
  std::vector<Shot> shots;  ///< None unless the job is a survey.
  std::optional<GradientRequest> gradient;

  Index likely_steps() const { return guessed_steps.value_or(steps); }
  bool may_end_early() const { return until_decayed > 0 || guessed_steps; }
  bool has_a_sine() const;
  /// Whether its monitors keep what tells if they have converged.
  bool follows_convergence() const { return numerics_version > 1 && !sources.empty() && !has_a_sine(); }

  /// Whether each run has a single source, and that is a port.
  bool driven_by_one_port() const;
  Index runs() const { return std::max<Index>(std::ssize(shots), 1); }

  /// How far a shot's sources and moving probes are from where the config has them.
  Vec3 shift_of(Index shot) const;
  std::vector<Vec3> positions_in(Index shot, const Probe& probe) const;
  Acquisition acquisition_of(Index shot) const;
};

}  // namespace undula
