#pragma once

#include "solvers/backends/buffer.hpp"
#include "solvers/monitors/monitor.hpp"
#include "solvers/physics/face_guard.hpp"

namespace undula {

/// Coordinates by axis: of each point in turn, or of a lattice that holds every combination.
struct SamplePoints {
  std::array<std::vector<double>, 3> coordinates;
  bool lattice = false;

  Index count() const;
};

/// The points of a lattice whose taps a face changes, so that they must be interpolated one by one.
struct PointsNearFaces {
  PointsNearFaces(const Context& context, const FaceGuard& guard, int field, const SamplePoints& lattice);

  SamplePoints points;
  std::vector<Index> places;  ///< In the lattice, with x fastest.
};

/// The weights that give one field at some points, in the back end's memory. A lattice's points share them
/// along each axis, and so take no notice of faces.
template <class Real>
class Interpolator {
 public:
  /// The term's weight is left out.
  Interpolator(const Context& context, const Layout& layout, const FaceGuard& guard, const FieldTerm& term,
               const SamplePoints& points);

  Index count() const { return task_.count; }
  /// Adds the runs that it reads; see run_of(). Some may come more than once.
  void list_runs(std::vector<Index>& runs) const;
  Sample<Real> task(typename Sample<Real>::Part part, const Real* field, Real* values) const;

 private:
  const Layout& layout_;
  std::array<std::vector<Index>, 3> first_taps_;
  std::array<Buffer<Index>, 3> offsets_;
  std::array<Buffer<Real>, 3> weights_;
  Sample<Real> task_;
};

}  // namespace undula
