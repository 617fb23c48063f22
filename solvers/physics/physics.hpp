#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <typeindex>
#include <vector>

#include "solvers/core/grid/layout.hpp"
#include "solvers/core/grid/node_rule.hpp"
#include "solvers/core/grid/scheme.hpp"
#include "solvers/geometry/painter.hpp"
#include "solvers/numerics/space/interpolation.hpp"
#include "solvers/physics/launch.hpp"
#include "solvers/physics/sensitivity.hpp"

namespace undula {

class CutSurfaces;

/// A quantity that is stepped, as users and monitors see it.
struct FieldInfo {
  std::string name;
  std::string unit;  ///< None for an array that only a gradient uses.
  int slot = 0;      ///< Its place among the fields in memory.
  Stagger3 stagger{};
  /// It is advanced in the first half of a step, and so is known half a step before the others.
  bool at_half_steps = false;
  bool is_read_diagonally = false;  ///< It then needs images where two walls meet, too.
};

/// A multiple of a stepped field, or of its slope along an axis.
struct FieldTerm {
  int field = 0;
  double weight = 1;
  std::optional<int> slope_axis = std::nullopt;
};

/// What a monitor may ask for: a stepped field, or a sum of terms that all lie at one time.
struct MonitoredField {
  std::string name;
  std::string unit;
  std::vector<FieldTerm> terms;
  bool is_integral = false;  ///< Of that sum, over time. Its terms are then at half steps.

  bool is_stepped() const {
    return terms.size() == 1 && terms[0].weight == 1 && !terms[0].slope_axis && !is_integral;
  }
};

/// How a source's signal in step n follows from its waveform.
struct SignalRule {
  double lag = 0;  ///< It is taken at n + lag steps.
  int order = 0;   ///< 1 for the derivative, and -1 for the integral.

  /// The steps after n at which the waveform is read. A derivative is the difference from the step before.
  double sampled_at() const { return order > 0 ? lag + 0.5 : lag; }
};

/// The shape of a physics' state, and how a step goes through it.
struct Stepping {
  /// Takes over what a scheme declares. A job may then add slots and layer memories of its own.
  template <class Scheme>
  void adopt() {
    scheme = typeid(Scheme);
    is_curl_pair = Scheme::kCurlPair;
    has_second_differences = Scheme::kSecondDifferences;
    swaps_fields = Scheme::kSwapsFields;
    phases.assign(Scheme::kPhases.begin(), Scheme::kPhases.end());
    slots = Scheme::kFields;
    layer_memories = Scheme::kLayerMemories;
    reach = Scheme::kReach;
  }

  std::type_index scheme = typeid(void);
  std::type_index later_scheme = typeid(void);    ///< That of phases 2 and 3, if a step has them.
  std::type_index adjoint_scheme = typeid(void);  ///< Of a gradient, if the scheme is not its own adjoint.
  // See BasicScheme.
  bool is_curl_pair = false;
  bool has_second_differences = false;
  bool swaps_fields = false;
  std::vector<Phase> phases;
  int slots = 0;           ///< Arrays the size of the grid: the fields, and whatever else a point remembers.
  int layer_memories = 0;  ///< Arrays for each axis, the size of its layers.
  int halo_depth = 1;      ///< Also how far interpolation reaches.
  bool mirrors_walls = false;  ///< Walls are images in the border, not entries in the scale tables.
  Weights<double> weights;
  double values_moved = 0;  ///< The least that a step reads and writes for a point, layers aside.
  int reach = 1;            ///< How many points a whole step spoils of a halo that is not refreshed.
  int poles = 0;            ///< The most that a point can have.
  int magnetic_poles = 0;   ///< Of those.
  bool has_cuts = false;    ///< Whether a step is amended at surfaces; see CutSurfaces.
  int viscous_phase = 0;    ///< A supergrid smooths the fields that this one advances, just before it does.

  bool is_own_adjoint() const { return adjoint_scheme == typeid(void); }

  /// The time that a point in a layer takes, against one outside. Its memory costs about twice its bytes.
  double cost_of_layers() const { return 1 + 4 * layer_memories / values_moved; }
};

/// What the engine must know of a kind of wave to set a job up. The point update, which kernels
/// inline, is the physics' "scheme" and lives beside this.
class Physics {
 public:
  virtual ~Physics() = default;

  virtual const std::vector<FieldInfo>& fields() const = 0;
  /// Those that monitors work out from the others.
  virtual std::vector<MonitoredField> derived_fields() const { return {}; }
  virtual const Stepping& stepping() const = 0;
  /// "order 8, constant density", or nothing.
  virtual std::string description() const { return ""; }

  virtual WallRule wall_rule(int field, int axis, Side side, bool for_source) const = 0;
  /// What a difference along an axis is multiplied by, absorbing layers aside.
  virtual double difference_scale(int axis, Index point, Stagger stagger) const = 0;

  virtual double fastest_speed() const = 0;
  /// The longest time step that is sure to be stable.
  virtual double stability_limit() const = 0;
  virtual double shortest_wavelength(double frequency) const = 0;

  virtual CoefficientRule coefficient_rule() const = 0;
  /// What kernels read instead of packs, for a medium that is painted dense.
  virtual std::optional<CoefficientRule> dense_rule() const { return std::nullopt; }
  /// If a back end can paint the medium by itself: the same as that rule, or else as the one coefficient.
  virtual std::optional<NodeRule> node_rule() const { return std::nullopt; }
  /// For that rule.
  virtual WallWeights wall_weights(int /*axis*/, Index /*node*/) const { return {}; }

  /// For the rank that stores some points, if Stepping::has_cuts.
  virtual std::shared_ptr<const CutSurfaces> cut_surfaces(const Box& /*stored*/) const { return nullptr; }

  /// `around` is the substance at the middle of the source.
  virtual std::vector<Drive> drives(const Source& source, const Substance& around) const = 0;
  virtual SignalRule signal_rule(const Source& source) const = 0;
  /// Instead of those two, for a source that is no density. The source must outlive it.
  virtual std::optional<Launch> launch(const Source& /*source*/) const { return std::nullopt; }

  /// It refers to the physics. It knows nothing of cut surfaces.
  virtual std::unique_ptr<Sensitivity> sensitivity() const = 0;
};

/// Those of a NodeRule, in its order.
inline constexpr std::array kNodeProperties{&Substance::vp, &Substance::vs, &Substance::density};

/// The result refers to the scenario, which must outlive it.
inline std::unique_ptr<Physics> make_physics(const Scenario& scenario) {
  return scenario.physics->make(scenario);
}

/// Monitors number their fields by this list. It starts with the stepped ones that have names, under their
/// own numbers.
std::vector<MonitoredField> monitored_fields(const Physics& physics);

/// That of the cuts, if there are any.
CoefficientRule coefficient_rule_of(const Physics& physics, const CutSurfaces* cuts);

AxisSampling sampling_of(const Physics& physics, const Grid& grid, int field, int axis, bool for_source);

/// The root of the sum of 1 / narrowest cell^2 over the axes that the grid extends in.
double inverse_diagonal(const Grid& grid);

}  // namespace undula
