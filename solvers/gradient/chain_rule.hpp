#pragma once

#include <map>
#include <vector>

#include "solvers/gradient/coefficient_slopes.hpp"
#include "solvers/gradient/device_chain.hpp"
#include "solvers/gradient/point_coefficients.hpp"
#include "solvers/physics/physics.hpp"

namespace undula {

/// A source whose strength goes with the substance around it, and the derivative of the objective by the
/// logarithm of that strength.
struct SourceSlope {
  Source source;
  double by_strength = 0;
};

/// One rank's part of the derivatives by all that the painter and the sources take from the medium.
struct MediumSlopes {
  using ByWaveform = std::map<const Waveform*, std::vector<double>>;

  CoefficientSlopes coefficients;
  std::vector<SourceSlope> sources;
  std::vector<double> initial{};  ///< Instead of both: by the initial pressure, at the same points.
  ByWaveform waveforms{};         ///< By the values of each table.
  std::optional<CoefficientSlopes> at_nodes{};  ///< By the arrays of a NodeMedium, if there is one.
  DeviceSlopesByProperty on_device{};           ///< Those of a DeviceChain, which leave out the sources.
};

/// Takes them on to each sample of a model's property, with x fastest. It differentiates the painter's own
/// rule numerically, point by point, and so holds for every kind of averaging.
std::vector<double> slopes_by_samples(const Scenario& scenario, const Physics& physics,
                                      const PointCoefficients& coefficients, const MediumSlopes& slopes,
                                      const GradientRequest::Key& key);

/// What the sources add to those, by the places of the few samples that they read.
std::map<Index, double> slopes_through_sources(const Scenario& scenario, const Physics& physics,
                                               const MediumSlopes& slopes, const GradientRequest::Key& key);

/// The change of the objective from one scenario of a row to the next, to first order. They may differ from
/// that of the slopes only a little, and only in their materials and shapes. Throws InputError if they have
/// another scheme.
///
/// The row has two scenarios, or else five for a shape. A cell's mixture jumps a little when a surface passes
/// one of the rays that measure it, and the outer two are there to tell those jumps from the slope.
double change_along(std::span<const Scenario> row, const MediumSlopes& slopes,
                    const GradientRequest::Key& key);

}  // namespace undula
