#pragma once

#include "solvers/physics/physics.hpp"

namespace undula::maxwell {

/// A solution of the stepped equations, of unit amplitude.
struct IncidentWave {
  Filters filters;
  /// Gets ready to give one field, numbered as Maxwell::fields() has them, at some of its points.
  std::function<Launch::TermsAt(int field, const Box& some)> prepare;
};

IncidentWave incident_wave(const Scenario& scenario, const Source& source, const PlaneWave& wave);
IncidentWave incident_wave(const Scenario& scenario, const Source& source, const Beam& beam);
IncidentWave incident_wave(const Scenario& scenario, const Source& source, const GuidedWave& wave);

/// E along the layers at a few heights in the box of a plane wave that has a stack, if it had some waveform.
std::vector<FilteredSignal> signals_in_stack(const Scenario& scenario, const Source& source,
                                             const Waveform& waveform);

/// The currents on a source's faces that make the wave on their inner side, and nothing on the other.
Launch launch_from_faces(const Scenario& scenario, const Physics& physics, const Source& source,
                         const IncidentWave& incident);

/// A voltage behind a port's resistor, as the current beside it that does the same.
Launch launch_voltage(const Scenario& scenario, const Source& source);

}  // namespace undula::maxwell
