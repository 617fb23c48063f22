#pragma once

#include <optional>
#include <vector>

#include "solvers/backends/buffer.hpp"
#include "solvers/geometry/models/model_part.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

/// The models of a medium that has a NodeRule, in the back end's memory, as far as a block of nodes needs
/// them. Those that already lie there never pass through the host.
template <class Real>
class DeviceModels {
 public:
  using Slice = typename NodeReader<Real>::Slice;

  /// The block has these nodes along each axis, in rising order. One may come more than once.
  DeviceModels(Backend& backend, const Scenario& scenario, const Physics& physics,
               const std::array<std::vector<Index>, 3>& nodes);

  /// Its indices count from those of `first` in the block.
  NodeReader<Real> reader(const Index3& first = {}) const;

  // A property is one of kNodeProperties, by its place there.
  const SampleLattice& lattice_of(int property) const { return lattices_[property].value(); }
  const SamplePlace& place_of(int property, int axis, Index index) const {
    return slices_on_host_[axis][index].places[property];
  }

 private:
  std::array<double, 3> constants_{};
  std::array<std::optional<SampleLattice>, 3> lattices_;
  std::array<Buffer<Real>, 3> samples_;
  std::array<std::vector<Slice>, 3> slices_on_host_;
  std::array<Buffer<Slice>, 3> slices_;
};

/// Along each axis of a box, for that class.
std::array<std::vector<Index>, 3> indices_in(const Box& nodes);

}  // namespace undula
