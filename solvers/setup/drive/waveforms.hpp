#pragma once

#include "solvers/setup/draft.hpp"

namespace undula {

/// What an entry's sources are driven by: one waveform for all, or a gather with one for each.
struct Waveforms {
  std::vector<Shared<Waveform>> traces;  ///< None if the entry has a mistake.
  std::vector<Vec3> receivers;           ///< See WaveformFile.
};

Waveforms resolve_waveforms(const Draft& draft, const Cursor& at, Waveform& given);

}  // namespace undula
