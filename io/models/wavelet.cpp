#include "io/models/wavelet.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/models/model_file.hpp"
#include "io/models/stored_array.hpp"
#include "io/segy/segy_file.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/strings.hpp"

namespace undula {
namespace {

void require_trace(const Tabulated& waveform, Index traces) {
  if (waveform.trace ? *waveform.trace < traces : traces == 1) return;
  throw file_error(waveform.path, fmt::format("it holds {}; choose one with 'trace', counting from 0",
                                              counted(traces, "trace")));
}

/// Returns the time of the first sample, and that between two.
std::array<double, 2> read_from_segy(Tabulated& waveform) {
  const SegyFile file(waveform.path);
  require_trace(waveform, file.traces());
  waveform.values.resize(file.samples());
  file.read(waveform.trace.value_or(0), 0, waveform.values);
  return {file.header(waveform.trace.value_or(0)).delay, waveform.interval.value_or(file.sample_interval())};
}

std::array<double, 2> read_from_array(Tabulated& waveform, const HeldArray* held) {
  ModelFile file;
  file.path = waveform.path;
  // Time is then along z, and the traces of a matrix along x.
  const std::array extends{true, false, true};
  const auto samples = held != nullptr ? open_model(file, *held, extends) : open_model(file, extends);
  const Index3 shape = samples->shape();
  if (shape[1] > 1)
    throw file_error(waveform.path, "a waveform's array has the shape (time) or (time, trace)");
  require_trace(waveform, shape[0]);
  const Index trace = waveform.trace.value_or(0);
  waveform.values.resize(shape[2]);
  samples->read({{trace, 0, 0}, {trace + 1, 1, shape[2]}}, waveform.values);
  return {0, waveform.interval.value_or(0)};
}

}  // namespace

bool read_wavelet(Tabulated& waveform, const HeldArray* held) {
  const std::string ending = lower_case(std::filesystem::path(waveform.path).extension().string());
  const bool is_segy = held == nullptr && (ending == ".sgy" || ending == ".segy" || ending == ".su");
  if (held == nullptr && !is_segy && ending != ".npy" && ending != ".h5" && ending != ".hdf5") {
    if (waveform.interval || waveform.trace)
      throw file_error(
          waveform.path,
          "'interval' and 'trace' are for SEG-Y and arrays, and this is read as a table; remove them");
    return false;
  }
  const auto [start, interval] = is_segy ? read_from_segy(waveform) : read_from_array(waveform, held);
  if (interval == 0)
    throw file_error(waveform.path,
                     "it does not say how far apart its samples are; add 'interval', as in 2 ms");
  if (waveform.values.size() < 2) throw file_error(waveform.path, "a waveform needs at least two samples");
  waveform.times.clear();
  for (const double value : waveform.values) {
    if (!std::isfinite(value))
      throw file_error(waveform.path, fmt::format("its sample {} is {}; every value must be finite",
                                                  waveform.times.size(), value));
    waveform.times.push_back(start + static_cast<double>(waveform.times.size()) * interval);
  }
  return true;
}

}  // namespace undula
