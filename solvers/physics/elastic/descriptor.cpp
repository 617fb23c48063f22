#include "solvers/physics/elastic/descriptor.hpp"

#include "solvers/physics/elastic/orthotropic_elastic.hpp"
#include "solvers/physics/elastic/tilted_elastic.hpp"
#include "solvers/physics/mechanical/anisotropy.hpp"
#include "solvers/physics/mechanical/face_choices.hpp"

namespace undula::elastic {

const PhysicsDescriptor& descriptor() {
  static const PhysicsDescriptor described{
      .name = "elastic",
      .media = kSolids,
      .make = [](const Scenario& scenario) -> std::unique_ptr<Physics> {
        if (!is_anisotropic(scenario)) return std::make_unique<Elastic>(scenario);
        if (is_tilted(scenario)) return std::make_unique<TiltedElastic>(scenario);
        return std::make_unique<OrthotropicElastic>(scenario);
      },
      .order = 4,
      .absorbing_cells = 16,
      .point_source = Excitation::force,
      .walls = {Boundary::rigid, Boundary::free},
      .survey_walls = find_solid_on_free_walls,
      .choose_layers = choose_mechanical_layers,
      .pictured_fields = {"vx", "vy", "vz"},
      .pictured_property = {"vp", "m/s", &Substance::vp},
      .depth_beyond = 0,
  };
  return described;
}

}  // namespace undula::elastic
