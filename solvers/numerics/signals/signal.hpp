#pragma once

#include <span>

#include "solvers/core/scenario/scenario.hpp"

namespace undula {

double value_at(const Waveform& waveform, double time);

double delay_of(const Ricker& ricker);
double delay_of(const Gaussian& gaussian);
double delay_of(const Pulse& pulse);

/// The times outside which a waveform is as good as zero.
std::array<double, 2> span_of(const Waveform& waveform);

/// Of a waveform that ends, its largest magnitude.
double peak_of(const Waveform& waveform);
/// Its spectrum at a frequency, as a share of the area of its magnitude, which is the most that it could be.
double spectral_share_of(const Waveform& waveform, double frequency);

/// When the last of some sources has ended; never, if one is a sine.
double end_of(std::span<const Source> sources);

/// A current with a net area leaves a charge behind, whose field stays. This tells whether that field is H
/// or E, or nothing if no source does so.
std::optional<bool> static_field_is_magnetic(const Scenario& scenario);

/// Where the amplitude spectrum is above a tenth of its peak; a pulse or a sine has its stated band.
Band band_of(const Waveform& waveform);

/// The bands of all sources together, with the geometric mean of their peaks. All zero without sources.
Band band_of(std::span<const Source> sources);

/// A time that lies some way along from one row of a table to the next.
struct PlaceInTable {
  Index after = 0;
  double along = 0;
};

/// None where the waveform is zero.
std::optional<PlaceInTable> place_in(const Tabulated& table, double time);

}  // namespace undula
