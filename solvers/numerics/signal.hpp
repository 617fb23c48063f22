#pragma once

#include <span>

#include "solvers/core/scenario.hpp"

namespace undula {

double value_at(const Waveform& waveform, double time);

double delay_of(const Ricker& ricker);
double delay_of(const Gaussian& gaussian);
double delay_of(const Pulse& pulse);

/// The times outside which a waveform is as good as zero.
std::array<double, 2> span_of(const Waveform& waveform);

/// Where the amplitude spectrum is above a tenth of its peak; a pulse or a sine has its stated band.
Band band_of(const Waveform& waveform);

/// The bands of all sources together, with the geometric mean of their peaks. All zero without sources.
Band band_of(std::span<const Source> sources);

}  // namespace undula
