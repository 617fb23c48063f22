#pragma once

#include <array>
#include <vector>

#include "solvers/numerics/signals/trace_pencil.hpp"

namespace undula {

/// The decaying tones that some traces share, between two turns, in rising order. They are resolved far
/// better than by a Fourier transform. Only those are given that two fits agree on. `companions` are more
/// traces of the same tones, which help to tell close ones apart, and get no amplitudes.
std::vector<Harmonic> harmonics_of(SampledTraces traces, const std::array<double, 2>& turns,
                                   SampledTraces companions = {});

}  // namespace undula
