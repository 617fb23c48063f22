#include "io/models/wavelet.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/hdf5/handle.hpp"
#include "io/models/model_file.hpp"
#include "io/models/stored_array.hpp"
#include "io/segy/segy_file.hpp"
#include "solvers/core/text/figures.hpp"
#include "solvers/core/text/strings.hpp"

namespace undula {
namespace {

class WaveletReader {
 public:
  explicit WaveletReader(const Tabulated& waveform) : waveform_(waveform) {}

  WaveformFile from_segy() {
    const SegyFile file(waveform_.path);
    const auto [first, end] = chosen_among(file.traces());
    bool has_places = false;
    for (Index trace = first; trace < end; ++trace) {
      const SegyTraceHeader header = file.header(trace);
      file.read(trace, 0, add_trace(file.samples(), header.delay, file.sample_interval()));
      found_.receivers.push_back(header.receiver);
      has_places = has_places || (!header.is_geographic && header.receiver != Vec3{});
    }
    if (!has_places) found_.receivers.clear();
    return finished();
  }

  WaveformFile from_array(const HeldArray* held) {
    ModelFile file;
    file.path = waveform_.path;
    file.dataset = waveform_.dataset;
    // Time is then along z, and the traces of a matrix along x.
    const std::array extends{true, false, true};
    const auto samples = held != nullptr ? open_model(file, *held, extends) : open_model(file, extends);
    const Index3 shape = samples->shape();
    if (shape[1] > 1)
      throw file_error(waveform_.path, "a waveform's array has the shape (time) or (time, trace)");
    const std::vector<double> times = beside_the_dataset("time", shape[2]);
    const double interval =
        times.size() > 1 ? (times.back() - times.front()) / static_cast<double>(shape[2] - 1) : 0;
    const std::array along{beside_the_dataset("x", shape[0]), beside_the_dataset("y", shape[0]),
                           beside_the_dataset("z", shape[0])};
    const auto [first, end] = chosen_among(shape[0]);
    std::vector<double> values((end - first) * shape[2]);
    samples->read({{first, 0, 0}, {end, 1, shape[2]}}, values);
    for (Index trace = first; trace < end; ++trace) {
      const std::span<double> own = add_trace(shape[2], times.empty() ? 0 : times.front(), interval);
      for (Index n = 0; n < shape[2]; ++n) own[n] = values[n * (end - first) + trace - first];
      if (std::ranges::none_of(along, &std::vector<double>::empty))
        found_.receivers.push_back({along[0][trace], along[1][trace], along[2][trace]});
    }
    return finished();
  }

 private:
  std::array<Index, 2> chosen_among(Index traces) const {
    if (!waveform_.trace) return {0, traces};
    if (*waveform_.trace < traces) return {*waveform_.trace, *waveform_.trace + 1};
    throw file_error(waveform_.path, fmt::format("it holds {}; choose one with 'trace', counting from 0",
                                                 counted(traces, "trace")));
  }

  /// The results of a probe have their times and places there. It is empty unless it has so many values.
  std::vector<double> beside_the_dataset(const std::string& name, Index size) const {
    if (!waveform_.dataset) return {};
    ModelFile file;
    file.path = waveform_.path;
    file.dataset = waveform_.dataset->substr(0, waveform_.dataset->rfind('/') + 1) + name;
    if (H5Lexists(h5::open_file(file.path), file.dataset->c_str(), H5P_DEFAULT) <= 0) return {};
    const NumberArray array = open_hdf5_numbers(file);
    return array.shape == std::vector{size} && !array.complex ? array.read(0, size) : std::vector<double>{};
  }

  /// Returns its values, which are still to be filled in.
  std::span<double> add_trace(Index samples, double start, double own_interval) {
    const double interval = waveform_.interval.value_or(own_interval);
    if (!(interval > 0))
      throw file_error(waveform_.path,
                       "it does not say how far apart its samples are; add 'interval', as in 2 ms");
    if (samples < 2) throw file_error(waveform_.path, "a waveform needs at least two samples");
    Tabulated& trace = found_.traces.emplace_back(waveform_);
    trace.times.resize(samples);
    trace.values.resize(samples);
    for (Index n = 0; n < samples; ++n) trace.times[n] = start + static_cast<double>(n) * interval;
    return trace.values;
  }

  WaveformFile finished() {
    for (std::size_t n = 0; n < found_.traces.size(); ++n) {
      const std::vector<double>& values = found_.traces[n].values;
      const auto wrong = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
      if (wrong == values.end()) continue;
      throw file_error(
          waveform_.path,
          fmt::format("its sample {}{} is {}; every value must be finite", wrong - values.begin(),
                      found_.traces.size() > 1 ? fmt::format(" of trace {}", n) : "", *wrong));
    }
    return std::move(found_);
  }

  const Tabulated& waveform_;
  WaveformFile found_;
};

}  // namespace

std::optional<WaveformFile> read_wavelets(const Tabulated& waveform, const HeldArray* held) {
  const std::string ending =
      held != nullptr ? ".npy" : lower_case(std::filesystem::path(waveform.path).extension().string());
  const bool is_hdf5 = ending == ".h5" || ending == ".hdf5";
  if (waveform.dataset && !is_hdf5)
    throw file_error(waveform.path, "dataset applies only to HDF5; remove it");
  if (ending == ".sgy" || ending == ".segy" || ending == ".su") return WaveletReader(waveform).from_segy();
  if (is_hdf5 || ending == ".npy") return WaveletReader(waveform).from_array(held);
  if (waveform.interval || waveform.trace)
    throw file_error(
        waveform.path,
        "'interval' and 'trace' are for SEG-Y and arrays, and this is read as a table; remove them");
  return std::nullopt;
}

}  // namespace undula
