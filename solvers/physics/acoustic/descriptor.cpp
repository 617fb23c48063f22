#include "solvers/physics/acoustic/descriptor.hpp"

#include "solvers/physics/acoustic/anisotropic_acoustic.hpp"
#include "solvers/physics/acoustic/nonlinear_acoustic.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/mechanical/face_choices.hpp"

namespace undula::acoustic {

const PhysicsDescriptor& descriptor() {
  static const PhysicsDescriptor described{
      .name = "acoustic",
      .media = kFluids,
      .make = [](const Scenario& scenario) -> std::unique_ptr<Physics> {
        if (scenario.is_nonlinear) return std::make_unique<NonlinearAcoustic>(scenario);
        if (is_anisotropic(scenario)) return std::make_unique<AnisotropicAcoustic>(scenario);
        return std::make_unique<Acoustic>(scenario);
      },
      .order = 8,
      .absorbing_cells = 16,
      .point_source = Excitation::pressure,
      .walls = {Boundary::rigid, Boundary::free},
      .survey_walls = nullptr,
      .choose_layers = choose_mechanical_layers,
      .pictured_fields = {"p"},
      .pictured_property = {"vp", "m/s", &Substance::vp},
      .depth_beyond = 10,  // Anything smaller is in a laboratory.
  };
  return described;
}

}  // namespace undula::acoustic
