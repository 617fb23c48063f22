#pragma once

#include "solvers/physics/maxwell/media/curved_metal.hpp"
#include "solvers/physics/maxwell/media/effective_medium.hpp"
#include "solvers/physics/maxwell/media/slanted_faces.hpp"
#include "solvers/physics/maxwell/metal/conformal_metal.hpp"
#include "solvers/physics/maxwell/metal/surface_impedance.hpp"

namespace undula::maxwell {

/// Where a component of E, or of H, lies in its cell.
inline Stagger3 stagger_of(int component, bool magnetic) {
  Stagger3 stagger{};
  for (int axis = 0; axis < 3; ++axis)
    stagger[axis] = (axis == component) != magnetic ? kBetweenNodes : kOnNode;
  return stagger;
}

/// What each point of the Yee grid sees of a scenario's materials and loads.
class YeeMedium {
 public:
  static constexpr int kMostReach =
      std::max({CurvedMetal::kReach, ConformalMetal::kReach, SlantedFaces::kReach});

  explicit YeeMedium(const Scenario& scenario);

  /// Bounds over all materials, at infinite frequency.
  double least_permittivity() const { return least_permittivity_; }
  double least_permeability() const { return least_permeability_; }
  int most_poles() const { return most_poles_; }
  int most_magnetic_poles() const { return most_magnetic_poles_; }
  bool permeability_varies() const { return permeability_varies_; }
  bool has_conductors() const { return has_conductors_; }
  /// How many cells around a point a scene must show, for dielectric_at().
  int reach() const {
    return std::max({curved_metal_.is_present() ? CurvedMetal::kReach : 0,
                     conformal_->is_present() ? ConformalMetal::kReach : 0,
                     slanted_faces_.is_present() ? SlantedFaces::kReach : 0});
  }
  const ConformalMetal& conformal_metal() const { return *conformal_; }
  /// The points that have loads, periodic images included.
  std::vector<Box> loaded_points() const;

  /// The share of an edge that impenetrable metal leaves open, and that of a face.
  double length_at(const Scene& scene, const Index3& point, int component) const;
  double area_at(const Scene& scene, const Index3& point, int component) const;

  /// None on perfect metal, or inside any. An edge that metal cuts holds E times its open length.
  std::optional<Dielectric> dielectric_at(const Medium& medium, const Scene& scene, const Index3& point,
                                          int component) const;
  /// Infinite in metal whose surface has an impedance, since H must stay zero there.
  Permeability permeability_at(const Medium& medium, const Scene& scene, const Index3& point,
                               int component) const;

 private:
  struct Skin {
    Dielectric admittance;
    Penetration depth;
  };

  void add_skins_of_sheets(Permeability& permeability, const Scene& scene, const Index3& point,
                           int component) const;
  std::optional<Dielectric> surface_at(const Scene& scene, const Index3& point, int component) const;
  PoleDamping damping_at(const Index3& point, const Stagger3& stagger) const;

  const Scenario& scenario_;
  CurvedMetal curved_metal_;
  SlantedFaces slanted_faces_;
  double densest_host_ = 1;
  bool has_conductors_ = false;
  double least_permittivity_ = kInfinity;
  double least_permeability_ = kInfinity;
  bool permeability_varies_ = false;
  int most_poles_ = 0;
  int most_magnetic_poles_ = 0;
  std::vector<PlacedLoad> loads_;
  std::shared_ptr<const ConformalMetal> conformal_;
  std::map<int, Skin> skins_;  ///< By material, of those with a surface impedance.
};

}  // namespace undula::maxwell
